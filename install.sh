#!/bin/sh
# Installs or upgrades hotctx in an environment of its own, and registers it with your coding agent.
set -eu

usage() {
    cat <<'END'
Usage: ./install.sh [--scope user|project|local] [--agent AGENT]

Installs a copy of hotctx in ~/.local/share/hotctx, links ~/.local/bin/hotctx, runs `hotctx install` with
these arguments in the current folder, and tries the hooks. Run it again to upgrade or repair.

  HOTCTX_EXTRAS   extras besides mcp, such as semantic,team; remembered for later runs
  PYTHON          the interpreter to use, 3.10 or later
END
}

say() { printf '%s\n' "$*" >&2; }

fail() {
    say "install.sh: $*"
    exit 1
}

# Prints the first interpreter that is new enough and can make an environment.
find_python() {
    if [ -n "${PYTHON:-}" ]; then
        set -- "$PYTHON"
    else
        set -- python3 python3.15 python3.14 python3.13 python3.12 python3.11 python3.10 python
    fi
    complaint="needs Python 3.10 or later: install it, or name it in the variable PYTHON"
    for candidate; do
        "$candidate" -I -c 'import sys; sys.exit(sys.version_info < (3, 10))' >/dev/null 2>&1 || continue
        if "$candidate" -I -c 'import ensurepip, venv' >/dev/null 2>&1; then
            printf '%s\n' "$candidate"
            return
        fi
        complaint="$candidate can't make an environment; on Debian and Ubuntu, run: sudo apt install python3-venv"
    done
    fail "$complaint"
}

make_environment() {
    python=$(find_python)
    "$python" -I -m venv --clear "$venv" || fail "could not make an environment in $venv"
}

# pip installs a folder anew even where the version number is the same.
install_package() {
    (cd "$source" && "$venv/bin/python" -I -m pip install --quiet --disable-pip-version-check ".[$extras]") ||
        fail "pip could not install hotctx; its message is above"
}

package_works() {
    "$venv/bin/python" -I -m hotctx.install.loading
}

dry_run=
for argument; do
    case $argument in
    -h | --help) usage && exit ;;
    --dry-run) dry_run=yes ;;
    esac
done

git --version >/dev/null 2>&1 || fail "needs git: install it, and run this again"
source=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
[ -f "$source/hooks/hotctx_hook.py" ] || fail "must be run from a clone of hotctx"
folder=${XDG_DATA_HOME:-$HOME/.local/share}/hotctx
venv=$folder/venv
bin=$HOME/.local/bin
if [ -n "$dry_run" ]; then
    # The preview needs the package, so it gets an environment that doesn't last.
    folder=$(mktemp -d)
    venv=$folder/venv
    trap 'rm -rf "$folder"' EXIT
fi
requested=${HOTCTX_EXTRAS-$(cat "$folder/extras" 2>/dev/null || true)}
extras=mcp${requested:+,$requested}

say "Installing hotctx in $venv"
"$venv/bin/python" -I -m pip --version >/dev/null 2>&1 || make_environment
install_package
if ! package_works 2>/dev/null; then
    say "The environment is damaged, so it is made anew."
    make_environment
    install_package
    package_works || fail "the installed package does not load"
fi
printf '%s\n' "$requested" >"$folder/extras"

if [ -n "$dry_run" ]; then
    "$venv/bin/hotctx" install "$@"
    exit
fi

if [ -e "$bin/hotctx" ] && [ ! -L "$bin/hotctx" ]; then
    say "$bin/hotctx is another file, and was left alone. The command is $venv/bin/hotctx."
else
    mkdir -p "$bin"
    ln -sfn "$venv/bin/hotctx" "$bin/hotctx"
    case :$PATH: in
    *:"$bin":* | *:"$bin"/:*) ;;
    *) say "$bin is not on your PATH. Add this to your shell's profile: export PATH=\"\$HOME/.local/bin:\$PATH\"" ;;
    esac
fi

"$venv/bin/hotctx" install "$@"
"$venv/bin/python" -I -m hotctx.install.rehearsal
