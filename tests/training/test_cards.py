import subprocess
import sys

from vitalflow.training.cards import claim_card

# Two pretended cards. The process prints the one that it gets, and holds it until its input closes.
JOB = """
import sys, types, pathlib
cuda = types.SimpleNamespace(device_count=lambda: 2, set_device=lambda n: print(n, flush=True))
sys.modules["torch"] = types.SimpleNamespace(cuda=cuda)
from vitalflow.training.cards import claim_card
lock = claim_card(pathlib.Path(sys.argv[1]))
sys.stdin.read()
"""


def test_each_job_gets_its_own_card_and_a_killed_job_frees_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,5")

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return subprocess.Popen([sys.executable, "-c", JOB, tmp_path], **pipes)

    with start() as first:
        assert first.stdout.readline() == b"0\n"
        with start() as second:
            assert second.stdout.readline() == b"1\n"
            with start() as third:
                second.kill()
                assert third.stdout.readline() == b"1\n"


def test_without_a_card_nothing_is_claimed(tmp_path, monkeypatch):
    monkeypatch.setattr("torch.cuda.device_count", lambda: 0)
    assert claim_card(tmp_path) is None
