# Written by `hotctx install`. Delete this line to keep your own changes.
exec /tmp/hotctx-formats/venv/bin/python -I -S /tmp/hotctx-formats/venv/lib/python3.11/site-packages/hotctx_hooks/hotctx_hook.py "$@"
