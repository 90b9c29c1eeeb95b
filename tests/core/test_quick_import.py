import shutil
import subprocess
import sys

from tests.support.sandbox import ROOT

PROBE = """
import sys
sys.path.append(sys.argv[1])
from hotctx.core import quick_import
quick_import.install()
from hotctx.core.util import text
print(type(text.__loader__).__name__, text.DAY, text.__file__.endswith("text.py"))
"""


def test_only_bytecode_that_is_up_to_date_is_taken(tmp_path):
    shutil.copytree(ROOT / "hotctx", tmp_path / "hotctx", ignore=shutil.ignore_patterns("__pycache__"))

    def probe():
        return subprocess.check_output([sys.executable, "-I", "-S", "-c", PROBE, tmp_path], text=True).split()

    assert [probe(), probe()] == [["SourceFileLoader", "86400", "True"], ["_Importer", "86400", "True"]]
    with (tmp_path / "hotctx/core/util/text.py").open("a") as source:
        source.write("DAY = 1\n")
    assert [probe(), probe()] == [["SourceFileLoader", "1", "True"], ["_Importer", "1", "True"]]
