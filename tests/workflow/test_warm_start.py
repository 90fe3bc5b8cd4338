import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from vitalflow.experiment import warm_start

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="warm starts are for Linux")
STEPS = {
    "greets": "import os, sys; print(os.environ['NAME'], *sys.argv[1:], 'torch' in sys.modules)",
    "refuses": "import sys; sys.exit('vitalflow: no')",
    "crashes": "1 / 0",
    "dies": "import os; os.kill(os.getpid(), 9)",
    "hangs": "import os, time; print(os.getpid(), flush=True); time.sleep(60)",
}


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("steps")
    for name, code in STEPS.items():
        (folder / f"{name}.py").write_text(code)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("VITALFLOW_WARM_SOCKET", "")
        warm_start.start_server()
        environment = dict(os.environ)

    def start(*arguments, **variables):
        command = [sys.executable, "-m", warm_start.MODULE, *arguments]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=folder, env=environment | variables, **streams)

    return start


def test_a_step_gets_its_callers_arguments_and_environment_with_or_without_a_server(start):
    warm = start("greets", "a b", NAME="one")
    cold = start("greets", "a b", NAME="two", VITALFLOW_WARM_SOCKET="absent")
    assert (warm.communicate()[0], warm.returncode) == ("one a b True\n", 0)
    assert (cold.communicate()[0], cold.returncode) == ("two a b False\n", 0)


@pytest.mark.parametrize(
    ("step", "message"),
    [("refuses", "vitalflow: no"), ("crashes", "ZeroDivisionError"), ("dies", "killed")],
)
def test_any_failure_fails_the_job(start, step, message):
    job = start(step)
    assert message in job.communicate()[1]
    assert job.returncode == 1


def test_killing_the_job_ends_its_work(start):
    with start("hangs") as job:
        worker = Path("/proc", job.stdout.readline().strip())
        job.kill()
    deadline = time.monotonic() + 20
    while worker.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not worker.exists()
