"""Starts single-threaded steps from one process that has already imported the libraries.

Importing takes longer than most jobs' work: about 3 s for torch and 2 s for NeuroKit2. Each job is
still its own process, forked with the caller's arguments, environment and streams.

    python -m vitalflow.steps.warm --serve SOCKET [SNAPSHOT]   serves until its input closes
    python -m vitalflow.steps.warm MODULE ARGUMENT...          runs one step
"""

import gc
import json
import os
import runpy
import select
import signal
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path

_LIBRARIES = (
    *("torch", "torch._dynamo", "pandas", "pyarrow.parquet", "scipy.signal", "scipy.io"),
    *("neurokit2", "av", "cv2", "ai_edge_litert.interpreter", "matplotlib.figure"),
    "vitalflow.scoring.scores",
)
_REQUEST_BYTES = 2**20


def _run(arguments: list[str]) -> None:
    sys.argv = arguments
    runpy.run_module(arguments[0], run_name="__main__")


def ask(address: str, arguments: list[str]) -> None:
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as server:
        if not address or server.connect_ex(address):
            # A cluster's node has no server.
            _run(arguments)
            return
        request = json.dumps([arguments, dict(os.environ)]).encode()
        socket.send_fds(server, [request], [1, 2])
        if (outcome := server.recv(1)) != b"0":
            sys.exit(1 if outcome else "vitalflow: the job was killed, perhaps for want of memory")


def serve(address: str, *snapshots: str) -> None:
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as server:
        server.bind(address)
        server.listen()
        for library in _LIBRARIES:
            # The step that needs it will name the cause.
            with suppress(ImportError):
                import_module(library)
        for snapshot in snapshots:
            import_module("vitalflow.steps.job").load_plan(snapshot)
        # Otherwise each job's garbage collector would copy the whole heap.
        gc.freeze()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while server in select.select([server, sys.stdin], [], [])[0]:
            client, _ = server.accept()
            if os.fork() == 0:
                server.close()
                _work_for(client)
            client.close()


def _work_for(client: socket.socket) -> None:
    """Only a step that returns is reported as a success, so a crash or a kill fails the job."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    request, streams, *_ = socket.recv_fds(client, _REQUEST_BYTES, 2)
    arguments, environment = json.loads(request)
    for stream, number in zip(streams, (1, 2), strict=True):
        os.dup2(stream, number)
    os.environ.clear()
    os.environ.update(environment)

    def end_with_the_caller() -> None:
        client.recv(1)
        # A request, so that training can save its state first.
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=end_with_the_caller, daemon=True).start()
    outcome = b"1"
    try:
        _run(arguments)
        sys.stdout.flush()
        outcome = b"0"
    except KeyboardInterrupt:
        pass
    except SystemExit as stop:
        print(stop.code, file=sys.stderr)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        with suppress(OSError):
            client.send(outcome)
        # Unloading the libraries in good order would take half a second.
        os._exit(0)


if __name__ == "__main__":
    # A conda environment has the libraries but not this package, and runs this file by its path.
    sys.path.append(str(Path(__file__).parents[2]))
    if sys.argv[1] == "--serve":
        serve(*sys.argv[2:])
    else:
        ask(os.environ.get("VITALFLOW_WARM_SOCKET", ""), sys.argv[1:])
