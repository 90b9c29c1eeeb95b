"""Any order of sessions, commands and kills, held against a model made of sets.

Nothing stated is lost unless it was forgotten, nothing forgotten returns, and no project changes another.
"""

import json
import os
import re
import shutil
from contextlib import contextmanager, suppress

from click.testing import CliRunner
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from hotctx import service
from hotctx.cli import group
from hotctx.project.identity import Project
from hotctx.store import pending
from hotctx.system import layout
from hotctx.worker import scrubbing

PROJECT_OF = {"red": "red", "red-tree": "red", "blue": "blue"}
PROJECTS = ("red", "blue")
STATEMENTS = ("Use uv", "Use uvicorn with four workers", "Ship bindings for C", "Ship bindings for C++")
STATEMENTS += ("Sign with the Pelican key", "請求書は台帳で採番する")
TASKS = ("continue", "Add retries to the webhook sender", "Translate the checkout page into Dutch")
places, statements = st.sampled_from(list(PROJECT_OF)), st.sampled_from(STATEMENTS)


class Killed(BaseException):
    pass


class Memory(RuleBasedStateMachine):
    def __init__(self, user, run_hook, monkeypatch):
        super().__init__()
        self.user, self.run_hook, self.monkeypatch = user, run_hook, monkeypatch
        shutil.rmtree(user.state)
        (user.state / layout.ROOTS).mkdir(parents=True)
        for place in PROJECT_OF:
            self.check_out(place, "first")
        self.sessions, self.off = {}, set()
        # Under None, what holds for every project.
        self.stated = {scope: set() for scope in (None, *PROJECTS)}
        self.forgotten = {scope: set() for scope in (None, *PROJECTS)}

    def hotctx(self, place, *arguments, status=0):
        os.chdir(self.user.folder / place)
        result = CliRunner().invoke(group.hotctx, arguments, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result.stdout

    def hook(self, place, name, **fields):
        if place not in self.sessions:
            self.sessions[place] = self.user.session(cwd=self.user.folder / place)
            started = self.hook(place, "SessionStart", source="startup")
            assert not (started and PROJECT_OF[place] in self.off)
        return self.run_hook(json.dumps(self.sessions[place].payload(name, **fields)).encode())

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

        before, may_change = files(), is_global or pending.is_forgetting()
        yield
        assert may_change or files() == before

    def state(self, project, text):
        self.stated[project].add(text)
        self.forgotten[project].discard(text)

    @initialize(text=statements, other=statements)
    def begin_with_something_to_lose(self, text, other):
        for place in PROJECT_OF:
            self.turn(place, TASKS[1], other if place == "red-tree" else text, "kept")

    @rule(place=places, branch=st.sampled_from(["first", "second"]))
    def check_out(self, place, branch):
        self.user.sh(f"git checkout -qB {place}-{branch}", cwd=self.user.folder / place)

    @rule(place=places, task=st.sampled_from(TASKS), text=statements, fate=st.sampled_from(["kept", "ends", "killed"]))
    def turn(self, place, task, text, fate):
        project = PROJECT_OF[place]
        with self.alone(place):
            if fate == "killed":
                self.hook(place, "UserPromptSubmit", prompt=f"{task}\nDecision: {text}")
            else:
                self.hook(place, "UserPromptSubmit", prompt=task)
                self.hook(place, "Stop", last_assistant_message=f"That is in place.\nDecision: {text}")
            if fate == "ends":
                self.hook(place, "SessionEnd", reason="other")
        if fate != "kept":
            del self.sessions[place]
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
        if writes is None:
            assert self.decisions(place) >= before - {text}

    @contextmanager
    def killed_after(self, writes):
        """Counts a project's files that are replaced once the forgetting has begun."""
        replace, replaced = os.replace, []

        def counting(source, target):
            if pending.is_forgetting() and layout.PROJECTS in str(target).split(os.sep) and is_own_erasure():
                if len(replaced) == writes:
                    raise Killed
                replaced.append(target)
            replace(source, target)

        def is_own_erasure():
            return any(path not in earlier for path in self.user.state.glob(f"{layout.ERASURES}/*"))

        earlier = list(self.user.state.glob(f"{layout.ERASURES}/*"))
        with self.monkeypatch.context() as patch, suppress(Killed):
            patch.setattr(os, "replace", counting)
            yield

    @rule(place=places)
    def switch_off_or_on(self, place):
        self.hotctx(place, "on" if PROJECT_OF[place] in self.off else "off")
        self.off ^= {PROJECT_OF[place]}

    @rule()
    def look(self):
        for place, project in PROJECT_OF.items():
            assert self.decisions(place) <= self.stated[project]
        for project in PROJECTS:
            assert set(self.facts(project)) == self.stated[project] | self.stated[None]

    def teardown(self):
        self.look()
        scrubbing.finish_all()
        stored = self.user.stored()
        for text in set(STATEMENTS).difference(*self.stated.values()):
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
