import json
import subprocess
import sys
from pathlib import Path

import pytest

from hotctx.extract import picker
from tests.support.transcripts import Transcript

ROOT = Path(__file__).parents[2]
SUBJECTS = ("invoice mailer", "search index", "avatar upload", "audit trail")


def label(line):
    return {"keys": [], "lines": [line]}


@pytest.fixture
def folder(tmp_path):
    """Six owners, whose sessions are best named by the reply's second sentence. Only one of them ever says "zebra"."""
    (tmp_path / "data").mkdir()
    rows = []
    for owner in range(6):
        for number, subject in enumerate(SUBJECTS):
            name = f"Made the {subject} faster at night."
            reply = f"{'Zebra' if owner == 0 else 'Fine'} weather for coffee or tea. {name}"
            Transcript(tmp_path / "data" / f"{owner}-{number}.jsonl", at=0).turn("fix it", "job.py", reply=reply)
            rows.append(json.dumps({"name": f"{owner}-{number}", "repo": f"owner{owner}/shop", "task": label(name)}))
    (tmp_path / "labels.jsonl").write_text("\n".join(rows))
    return tmp_path


def train(folder, *arguments, seed="1"):
    command = [sys.executable, "-m", "training", folder, *arguments]
    env = {"HOME": str(folder), "PYTHONHASHSEED": seed}
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


def test_training_repeats_itself_and_keeps_nobodys_own_words(folder):
    for seed in "12":
        assert train(folder, "--output", folder / seed, seed=seed).stderr == ""
    text = (folder / "1").read_text()
    assert text == (folder / "2").read_text()
    assert "begins fine" in text
    assert "zebra" not in text


def test_what_is_learnt_carries_over_to_owners_that_were_left_out(folder):
    assert train(folder, "--cross-validate", folder / "notes.json").stderr == ""
    notes = json.loads((folder / "notes.json").read_text())
    assert len(notes) == 24
    assert all(note["hot_cache"]["active_task"]["description"].startswith("Made the") for note in notes.values())


def test_too_few_owners_are_refused(folder):
    labels = folder / "labels.jsonl"
    labels.write_text("\n".join(labels.read_text().splitlines()[:12]))
    assert "at least 4 owners" in train(folder, "--output", folder / "weights.json").stderr
    assert not (folder / "weights.json").exists()


def test_the_shipped_weights_are_small():
    assert Path(picker.__file__).with_name(picker.WEIGHTS_FILE).stat().st_size < 500_000
