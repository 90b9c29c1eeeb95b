import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.support.sandbox import ROOT


def tree(folder):
    """Every folder and file below `folder`, with its content."""
    return {path: path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def commands(path, event):
    groups = json.loads(path.read_bytes())["hooks"].get(event, [])
    return [entry["command"] for group in groups for entry in group["hooks"]]


def install_copy(user, name, *arguments):
    """Run `hotctx install` from a copy of the package in an environment of its own, and return that folder."""
    venv = user.folder / name
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copytree(ROOT / "hotctx", packages / "hotctx", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "hooks", packages / "hotctx_hooks")
    program = Path(shutil.copy(Path(sys.executable).parent / "hotctx", venv / "bin"))
    command = [venv / "bin" / "python", program, "install", *arguments]
    subprocess.run(command, cwd=user.repo, env=user.env, check=True, capture_output=True)
    return venv
