import subprocess
import sys

from support.wire import PATIENT, written

# While the pool unpickles the first result, the worker fills the pipe with part of the second.
INTERRUPTED = """
    import pathlib, time
    from pursuit.launching.workers import worker_pool

    class SlowToArrive:
        def __reduce__(self):
            return time.sleep, (1,)

    def large():
        pathlib.Path("sending").touch()
        return bytes(10**7)

    if __name__ == "__main__":
        with worker_pool(1, "time") as pool:
            pool.submit(int).result()
            pool.submit(SlowToArrive), pool.submit(large)
            while not pathlib.Path("sending").exists():
                time.sleep(0.01)
            time.sleep(0.3)
            raise SystemExit(7)
"""


def test_a_pool_can_be_left_while_a_worker_is_sending_its_result(tmp_path):
    written(tmp_path / "interrupted.py", INTERRUPTED)
    command = sys.executable, "interrupted.py"
    left = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=PATIENT, check=False)

    assert (left.returncode, left.stderr) == (7, b"")
