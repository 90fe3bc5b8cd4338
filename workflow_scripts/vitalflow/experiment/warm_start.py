"""Keeps the server of `steps/warm.py` alive for as long as the workflow runs."""

import atexit
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

MODULE = "vitalflow.steps.warm"
SCRIPT = Path(__file__).parents[1] / "steps" / "warm.py"
# Libraries size their thread pools on import, and pools do not survive a fork.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def start_server(*snapshots: Path) -> None:
    """Its socket lies in a folder that only this user can enter. Jobs inherit the address."""
    folder = TemporaryDirectory(prefix="vitalflow-")
    address = Path(folder.name, "warm")
    server = subprocess.Popen(
        [sys.executable, "-m", MODULE, "--serve", address, *snapshots],
        stdin=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _ONE_THREAD,
    )
    atexit.register(folder.cleanup)
    atexit.register(server.kill)
    while not address.exists() and server.poll() is None:
        time.sleep(0.01)
    os.environ["VITALFLOW_WARM_SOCKET"] = str(address) if address.exists() else ""
