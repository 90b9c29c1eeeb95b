# Chooses the Python that runs the plugin's copy of hotctx. Sourced with `root` set, so that it starts no process.
# hotctx/store/libraries.py describes the files.

data=${CLAUDE_PLUGIN_DATA:-}
if [ -z "$data" ]; then # Neither the Bash tool nor an old client sets it.
    data=${CLAUDE_CONFIG_DIR:-$HOME/.claude}/plugins/data/hotctx-hotctx
    for other in "${data%-*}"-*; do
        [ ! -d "$data/ready" ] && [ -d "$other/ready" ] && data=$other
    done
fi
export HOTCTX_PLUGIN="$data"
bytecode=pycache_prefix=$data/bytecode # The plugin's own folder may be read-only.
no_python="hotctx records nothing, because it found no Python 3.10 or later. Install one, or name it in the variable \
PYTHON, and start a new session. On Windows, install hotctx with pip and not as a plugin."

# Like the next two, this sets `python`.
has_libraries() {
    ready=$data/ready/${root##*/}
    [ -f "$ready" ] && { read -r made_for && read -r python; } <"$ready" && [ "$made_for" = "$root" ] &&
        [ -x "$python" ] && [ ! "$root/pyproject.toml" -nt "$ready" ] && [ ! "$data/extras" -nt "$ready" ]
}

knows_python() {
    [ -f "$data/python" ] && read -r python <"$data/python" && [ -x "$python" ]
}

# Keeps the real interpreter, since a name on the PATH may be a slow shim. One that can install libraries is preferred.
find_python() {
    python=
    for name in ${PYTHON:+"$PYTHON"} python3 python3.15 python3.14 python3.13 python3.12 python3.11 python3.10 python; do
        found=$(cd / && "$name" -I -S -c 'import os, sys
if sys.version_info >= (3, 10) and os.name == "posix":
    print(os.path.realpath(sys.executable))
    import ensurepip, venv' 2>/dev/null </dev/null) && [ -n "$found" ] && python=$found && break
        python=${python:-$found}
    done
    mkdir -p "$data" && printf '%s\n' "$python" >"$data/python.$$" && mv -f "$data/python.$$" "$data/python"
    [ -n "$python" ]
}
