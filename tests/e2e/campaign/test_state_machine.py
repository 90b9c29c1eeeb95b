"""Any order of sessions, commands and kills, held against a model made of sets.

Nothing stated is lost unless it was forgotten or cleared, nothing removed or kept out returns, a task keeps its
blockers through parallel sessions, closing and handoffs, and no project changes another.
"""

import itertools
import json
import os
import re
import shutil
from collections import defaultdict
from contextlib import contextmanager, suppress

from click.testing import CliRunner
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from hotctx import service
from hotctx.cli import group
from hotctx.notes import render, store
from hotctx.project.identity import Project
from hotctx.system import layout
from tests.support.transcripts import Transcript

PROJECT_OF = {"red": "red", "red-tree": "red", "blue": "blue"}
PROJECTS = ("red", "blue")
STATEMENTS = ("Use uv", "Use uvicorn with four workers", "Ship bindings for C", "Ship bindings for C++")
STATEMENTS += ("Sign with the Pelican key", "請求書は台帳で採番する")
TASKS = ("continue", "Add retries to the webhook sender", "Translate the checkout page into Dutch")
FATES = ("kept", "ends", "killed")
places, statements = st.sampled_from(list(PROJECT_OF)), st.sampled_from(STATEMENTS)
seats = st.sampled_from([0, 1])  # Two sessions can run side by side in each place.


class Killed(BaseException):
    pass


class Memory(RuleBasedStateMachine):
    def __init__(self, user, run_hook, monkeypatch):
        super().__init__()
        self.user, self.run_hook, self.monkeypatch = user, run_hook, monkeypatch
        shutil.rmtree(user.state)
        (user.state / layout.ROOTS).mkdir(parents=True)
        shutil.rmtree(user.home / ".claude", ignore_errors=True)
        for place in PROJECT_OF:
            self.check_out(place, "first")
        self.sessions, self.off = {}, set()
        # Under None, what holds for every project.
        self.stated = {scope: set() for scope in (None, *PROJECTS)}
        self.forgotten = {scope: set() for scope in (None, *PROJECTS)}
        self.handed = {project: set() for project in PROJECTS}  # What came by a handoff, which makes no facts.
        self.blockers = {project: defaultdict(set) for project in PROJECTS}  # By task.
        self.closed, self.tickets = set(), itertools.count()

    def hotctx(self, place, *arguments, status=0):
        os.chdir(self.user.folder / place)
        result = CliRunner().invoke(group.hotctx, arguments, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result.stdout

    def hook(self, place, seat, name, **fields):
        if (place, seat) not in self.sessions:
            session = self.sessions[place, seat] = self.user.session(cwd=self.user.folder / place)
            session.transcript = self.user.home / ".claude" / "projects" / place / f"{session.id}.jsonl"
            started = self.hook(place, seat, "SessionStart", source="startup")
            assert not (started and PROJECT_OF[place] in self.off)
        return self.run_hook(json.dumps(self.sessions[place, seat].payload(name, **fields)).encode())

    def current(self, place):
        """None where hotctx is off, since no command would change it."""
        return None if PROJECT_OF[place] in self.off else service.current(Project(self.user.folder / place))

    def facts(self, place):
        """Each text in force here, or superseded, with its id: the global one's, if there are two."""
        here = Project(self.user.folder / place).id
        records = [json.loads(line) for line in self.hotctx(place, "export").splitlines()]
        return {each["text"]: each["id"] for scope in (here, None) for each in records if each["project"] == scope}

    def decisions(self, place):
        snapshot = service.current(Project(self.user.folder / place))
        return set(snapshot["work"]["recent_decisions"]) if snapshot else set()

    @contextmanager
    def alone(self, place, is_global=False):
        other = Project(self.user.folder / ("red" if place == "blue" else "blue")).path()

        def files():
            return {path: path.read_bytes() for path in self.user.state.glob(f"*/{other[-16:]}/**/*.json*")}

        before, may_change = files(), is_global
        yield
        assert may_change or files() == before

    def state(self, project, text):
        self.stated[project].add(text)
        self.forgotten[project].discard(text)

    @initialize(text=statements, other=statements)
    def begin_with_something_to_lose(self, text, other):
        for place in PROJECT_OF:
            self.turn(place, 0, TASKS[1], other if place == "red-tree" else text, "kept")

    @rule(place=places, branch=st.sampled_from(["first", "second"]))
    def check_out(self, place, branch):
        self.user.sh(f"git checkout -qB {place}-{branch}", cwd=self.user.folder / place)

    @rule(place=places, seat=seats, task=st.sampled_from(TASKS), text=statements, fate=st.sampled_from(FATES))
    def turn(self, place, seat, task, text, fate):
        project, reply = PROJECT_OF[place], f"That is in place.\nDecision: {text}"
        prompt = f"{task}\nDecision: {text}" if fate == "killed" else task
        with self.alone(place):
            self.hook(place, seat, "UserPromptSubmit", prompt=prompt)
            transcript = Transcript.of(self.sessions[place, seat]).user(prompt)
            if fate != "killed":
                transcript.agent(reply)
                self.hook(place, seat, "Stop", last_assistant_message=reply)
            if fate == "ends":
                self.hook(place, seat, "SessionEnd", reason="other")
        if fate != "kept":
            del self.sessions[place, seat]
        if project not in self.off and text not in self.forgotten[project]:
            self.stated[project].add(text)

    @rule(place=places, text=statements)
    def decide(self, place, text):
        is_off = PROJECT_OF[place] in self.off
        with self.alone(place):
            self.hotctx(place, "decide", text, status=int(is_off))
        if not is_off:
            self.state(PROJECT_OF[place], text)

    @rule(place=places, text=statements, is_global=st.booleans())
    def remember(self, place, text, is_global):
        if PROJECT_OF[place] in self.off:
            return
        with self.alone(place, is_global):
            self.hotctx(place, "remember", "--global" if is_global else "--project", text)
        self.state(PROJECT_OF[place], text)
        if is_global:
            for scope in self.forgotten if text in self.forgotten[None] else ():
                self.forgotten[scope].discard(text)
            self.stated[None].add(text)

    @rule(place=places, choice=st.integers(0, 5), by_id=st.booleans(), writes=st.sampled_from([None, 0, 1, 3]))
    def forget(self, place, choice, by_id, writes):
        project = PROJECT_OF[place]
        known = sorted(self.stated[project] | self.stated[None])
        if not known:
            return
        text, before = known[choice % len(known)], self.decisions(place)
        is_global = text in self.stated[None]
        wanted = self.facts(place).get(text, text) if by_id else text
        with self.alone(place, is_global), self.killed_after(writes):
            self.hotctx(place, "forget", wanted)
        for scope in self.stated if is_global else [project]:
            self.stated[scope].discard(text)
            self.forgotten[scope].add(text)
        self.handed[project].discard(text)
        if writes is None:
            assert self.decisions(place) >= before - {text}

    @contextmanager
    def killed_after(self, writes):
        """Counts the journals that are replaced."""
        replace, replaced = os.replace, []

        def counting(source, target):
            if str(target).endswith(layout.JOURNAL):
                if len(replaced) == writes:
                    raise Killed
                replaced.append(target)
            replace(source, target)

        with self.monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(os, "replace", counting)
            yield

    @rule(place=places)
    def switch_off_or_on(self, place):
        self.hotctx(place, "on" if PROJECT_OF[place] in self.off else "off")
        self.off ^= {PROJECT_OF[place]}

    @rule(place=places)
    def block(self, place):
        if (snapshot := self.current(place)) and snapshot["task"] not in self.closed:
            self.hotctx(place, "block", text := f"Waiting for ticket {next(self.tickets)}")
            self.blockers[PROJECT_OF[place]][snapshot["task"]].add(text)

    @rule(place=places)
    def close(self, place):
        if snapshot := self.current(place):
            self.hotctx(place, "done")
            self.closed.add(snapshot["task"])
            assert render.status(self.current(place)["work"]) == "done"

    @rule(place=places, choice=st.integers(0, 5))
    def resume(self, place, choice):
        if self.current(place):
            tasks = json.loads(self.hotctx(place, "tasks", "--json"))
            self.hotctx(place, "resume", task := tasks[choice % len(tasks)]["id"])
            self.closed.discard(task)
            assert self.current(place)["task"] == task

    @rule(place=places, receiver=places)
    def hand_over(self, place, receiver):
        theirs, ours, file = PROJECT_OF[place], PROJECT_OF[receiver], str(self.user.folder / "handoff.md")
        if theirs != ours and ours not in self.off and (snapshot := self.current(place)):
            with suppress(FileNotFoundError):
                os.unlink(file)
            self.hotctx(place, "handoff", file)
            with self.alone(receiver):
                self.hotctx(receiver, "import", file)
            self.handed[ours] |= self.stated[theirs] | self.handed[theirs]
            taken = self.current(receiver)
            self.closed.discard(taken["task"])
            assert taken["work"]["active_task"]["description"] == snapshot["work"]["active_task"]["description"]

    @rule(place=places)
    def clear(self, place):
        with self.alone(place):
            self.hotctx(place, "clear", "--yes")
        for model in (self.stated, self.handed, self.blockers):
            model[PROJECT_OF[place]].clear()
        assert json.loads(self.hotctx(place, "tasks", "--json")) == []

    @rule(place=places)
    def import_all(self, place):
        """Every transcript is of a session that was recorded, cleared or kept out, so it brings nothing."""
        before = self.hotctx(place, "log", "--all-projects", "--json")
        self.hotctx(place, "import", "--all")
        assert self.hotctx(place, "log", "--all-projects", "--json") == before

    @rule()
    def lose_the_database(self):
        (self.user.state / layout.DATABASE).unlink(missing_ok=True)

    @rule()
    def look(self):
        for place, project in PROJECT_OF.items():
            assert self.decisions(place) <= self.stated[project] | (self.handed[project] - self.forgotten[project])
            for task, blockers in self.blockers[project].items():
                work = store.of_task(Project(self.user.folder / place), task)["work"]
                assert task in self.closed or blockers <= set(work["blockers"])
        for project in PROJECTS:
            assert set(self.facts(project)) == self.stated[project] | self.stated[None]

    def teardown(self):
        self.look()
        stored = self.user.stored()
        for text in set(STATEMENTS).difference(*self.stated.values(), *self.handed.values()):
            spellings = b"|".join(re.escape(each.encode()) for each in (text, json.dumps(text)[1:-1]))
            assert not re.search(b"(%s)(?![a-z+])" % spellings, stored), text
        assert self.user.errors() == ""


def test_the_model_holds(user, run_hook, monkeypatch, size, request):
    user.make_repo("blue")
    user.sh("git worktree add -q ../red-tree", cwd=user.make_repo("red"))
    limits = settings(
        max_examples=size(15, 300), stateful_step_count=20, suppress_health_check=list(HealthCheck), phases=["generate"]
    )
    machine = seed(request.config.getoption("--seed"))(lambda: Memory(user, run_hook, monkeypatch))
    run_state_machine_as_test(machine, settings=limits)
