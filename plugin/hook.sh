# The plugin's hook. Sourced in a subshell, with the event's name as its argument.

root=${CLAUDE_PLUGIN_ROOT%/}
. "$root/plugin/launch.sh"

has_libraries && exec "$python" -I -S -X "$bytecode" "$root/hooks/hotctx_hook.py" claude plugin

python=unknown
# Where a search has found nothing, only the start of a session repeats it.
if knows_python || { { [ -n "$python" ] || [ "$1" = SessionStart ]; } && find_python; }; then
    exec "$python" -I -S -X "$bytecode" "$root/plugin/run.py" hook claude plugin
fi

case $1:${CLAUDE_CODE_SESSION_ATTENDED:-1} in
SessionStart:1 | UserPromptSubmit:1)
    told=$data/told-$(date +%F)
    [ -e "$told" ] || { rm -f "$data"/told-* && : >"$told" && printf '{"systemMessage": "%s"}\n' "$no_python"; }
    ;;
esac
