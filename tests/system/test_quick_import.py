import shutil
import subprocess
import sys

import pytest

from tests.support.sandbox import ROOT

START = """
import sys
sys.path.append(sys.argv[1])
from hotctx.core import quick_import
quick_import.install()
"""
# Only the standard import gives a module the path of its bytecode.
PROBE = """
from hotctx.system import text
print("standard" if text.__spec__.cached else "quick", text.DAY, text.__file__.endswith("text.py"))
"""


@pytest.fixture
def package(tmp_path):
    return shutil.copytree(ROOT / "hotctx", tmp_path / "hotctx", ignore=shutil.ignore_patterns("__pycache__"))


def run(package, code):
    return subprocess.check_output([sys.executable, "-I", "-S", "-c", START + code, package.parent], text=True).strip()


def test_only_bytecode_that_is_up_to_date_is_taken(package):
    assert [run(package, PROBE), run(package, PROBE)] == ["standard 86400 True", "quick 86400 True"]
    with (package / "core/util/text.py").open("a") as source:
        source.write("DAY = 1\n")
    assert [run(package, PROBE), run(package, PROBE)] == ["standard 1 True", "quick 1 True"]


@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("import hotctx.text.strings; print(hotctx.text.strings.DAY)", "86400"),
        ("import hotctx.text.strings as text; print(text.DAY)", "86400"),
        ("from hotctx.text.strings import *; print(DAY)", "86400"),
        ("from hotctx.first import second; print(second.first.NAME)", "first"),
        ("from hotctx.core import nothing", "ImportError"),
        ("from hotctx.core.nothing import something", "ModuleNotFoundError"),
        ("from hotctx.store.layout.nothing import something", "ModuleNotFoundError"),
        ("from hotctx.broken import NAME", "ZeroDivisionError"),
    ],
)
def test_each_import_does_as_the_standard_one_did(package, code, printed):
    (package / "first.py").write_text("from hotctx import second\nNAME = 'first'\n")
    (package / "second.py").write_text("from hotctx import first\n")
    (package / "broken.py").write_text("NAME = 'broken'\n1 / 0\n")
    attempt = f"try:\n    {code}\nexcept Exception as error:\n    print(type(error).__name__)\n"
    for _ in ("without bytecode", "with it"):
        assert run(package, attempt * 2).split() == [printed, printed]


def test_a_module_too_large_for_one_read_is_loaded_whole(package):
    (package / "large.py").write_text(f"TEXT = '{'x' * 200_000}'\n")
    assert [run(package, "from hotctx.large import TEXT; print(len(TEXT))") for _ in range(2)] == ["200000"] * 2
