"""Small sessions, written as lists of events."""

from hotctx import capture, extract
from hotctx.notes import render


def user(text, **fields):
    return {"kind": "prompt", "text": text, **fields}


def agent(text):
    return {"kind": "reply", "text": text}


def remark(text):
    return {"kind": "remark", "text": text}


def edit(path, action="modified"):
    return {"kind": "file", "path": path, "action": action}


def commit(subject):
    return {"kind": "commit", "text": subject}


def answer(question, text, topic=""):
    return {"kind": "answer", "question": question, "topic": topic, "text": text}


def by_hand(field, text):
    return {"kind": "set", "field": field, "text": text}


def state(description, status="in-progress", *, files=(), decisions=(), blockers=(), step=None, change=None):
    return {
        "active_task": {
            "description": description,
            "sdd_change": change,
            "sdd_phase": None,
            "task_id": None,
            "status": status,
        },
        "working_files": [{"path": path, "action": "modified"} for path in files],
        "recent_decisions": list(decisions),
        "blockers": list(blockers),
        "next": step,
        "engram_refs": [],
    }


LATER = {"kind": "session"}  # What follows is the next session.


def handed(work):
    return ({"kind": "note", "work": work}, LATER)


def journal(*events):
    """As they are stored: through capture, which also finds the markers, and in time order."""
    return [{**event, "at": at} for at, event in enumerate(capture.prepare(events, "/repo", "/repo"), 1)]


def replay(*events):
    """Of the last session's last stretch. Each session is handed the task that the one before ended on."""
    sessions = [[]]
    for event in journal(*events):
        sessions += [[]] * (event["kind"] == "session")
        sessions[-1].append(event)
    stretches = []
    for own in sessions:
        while change := extract.next_change(own, stretches):
            mark = {"kind": "task", "task": "another", "at": change[0]["at"]}
            own, stretches = extract.split(sorted([*own, mark], key=lambda event: event["at"]))[-1].events, []
        stretches.append(own)
    return extract.Replay(stretches[-1], stretches[:-1])


def work(*events, forgotten=()):
    return replay(*events).work(lambda text: any(each in text for each in forgotten))


def stated(work):
    """Without the quotations, and what goes with them."""
    return {key: work[key] for key in state("")}


def note(*events):
    return render.body(work(*events), None)


def task(*events, **options):
    return work(*events, **options)["active_task"]["description"]


def status(*events):
    return work(*events)["active_task"]["status"]


def decisions(*events):
    return work(*events)["recent_decisions"]


def blockers(*events):
    return work(*events)["blockers"]
