import threading

import pytest

from hotctx.system.lockfile import BusyError, LockFile


def test_a_held_lock_is_refused_at_once_or_after_a_wait(tmp_path):
    path = str(tmp_path / "new" / "a.lock")
    with LockFile(path):
        assert not LockFile(path, 0).acquire()
        with pytest.raises(BusyError, match=r"has held .*a\.lock for 0\.03 s"), LockFile(path, 0.03):
            pass
    with LockFile(path, 0):
        pass


@pytest.mark.parametrize("seconds", [None, 60])
def test_whoever_waits_gets_the_lock_only_once_it_is_released(tmp_path, seconds):
    path, order = str(tmp_path / "a.lock"), []
    holder = LockFile(path)
    assert holder.acquire()
    threading.Timer(0.05, lambda: (order.append("released"), holder.release())).start()
    with LockFile(path, seconds):
        order.append("taken")
    assert order == ["released", "taken"]
