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
    """Six owners, whose replies tell the state in the second sentence. Only one of them ever says "zebra"."""
    (tmp_path / "data").mkdir()
    rows = []
    for owner in range(6):
        for number, subject in enumerate(SUBJECTS):
            request, is_done = f"Speed up the {subject} at night", bool(number % 2)
            state = "The suite is green again." if is_done else "The suite is still red."
            choice, question = "I kept the old cache rather than a queue.", "Should the job run hourly?"
            chatter = f"What a {'zebra' if owner == 0 else 'fine'} day for coffee, not tea."
            reply = " ".join([chatter, state, choice, *([] if is_done else [question])])
            Transcript(tmp_path / "data" / f"{owner}-{number}.jsonl", at=0).turn(request, "job.py", reply=reply)
            labels = {"task": label(request), "state": [state], "decisions": [label(choice)], "minor": [], "next": None}
            labels |= {"status": "done" if is_done else "blocked", "blockers": [] if is_done else [label(question)]}
            rows.append(json.dumps({"name": f"{owner}-{number}", "repo": f"owner{owner}/shop", **labels}))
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
    assert ":fine" in text
    assert "zebra" not in text
    assert json.loads(text).keys() == picker.shipped_weights().keys()


def test_what_is_learnt_carries_over_to_owners_that_were_left_out(folder):
    assert train(folder, "--cross-validate", folder / "notes.json").stderr == ""
    notes = json.loads((folder / "notes.json").read_text())
    assert len(notes) == 24
    for name, note in notes.items():
        is_done = name[-1] in "13"
        assert (note["hot_cache"]["active_task"]["status"] == "done") == is_done
        assert ("green again" if is_done else "still red") in note["hot_cache"]["left_off"]
        assert " day" not in note["hot_cache"]["left_off"]


def test_too_few_owners_are_refused(folder):
    labels = folder / "labels.jsonl"
    labels.write_text("\n".join(labels.read_text().splitlines()[:12]))
    assert "at least 4 owners" in train(folder, "--output", folder / "weights.json").stderr
    assert not (folder / "weights.json").exists()


def test_the_shipped_weights_are_small():
    assert Path(picker.__file__).with_name(picker.WEIGHTS_FILE).stat().st_size < 500_000
