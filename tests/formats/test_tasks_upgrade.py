"""What the first release stored becomes one task for each snapshot."""

import shutil
from pathlib import Path

from tests.formats import make


def test_each_snapshot_becomes_a_task_that_can_be_resumed():
    with make.machine_in_place() as user:
        home = Path(__file__).parent / "1" / "home"
        shutil.copytree(home, user.home, copy_function=shutil.copyfile, dirs_exist_ok=True)
        user.run("install")

        def tasks():
            return sorted((task["description"], task["id"]) for task in user.json("tasks"))

        before = tasks()
        assert [name for name, _ in before] == sorted([make.TASK, make.KILLED_TASK])
        session = user.session()
        session.start()
        session.turn("Bump the year in LICENSE", "LICENSE").end()
        assert set(before) < set(tasks())
        assert make.DECISION in user.run("resume", make.TASK).stdout
        assert len(tasks()) == 3
