"""Gives each job a CUDA card of its own."""

import os
import socket
import time
from pathlib import Path
from typing import IO

import torch

from vitalflow.locks import hold

_RETRY_S = 1.0


def claim_card(locks: Path) -> IO[bytes] | None:
    """Waits for a free card and makes it the current one, until the lock is closed."""
    cards = range(torch.cuda.device_count())
    # SLURM numbers each allocation's cards from 0, so two allocations never compete.
    place = [socket.gethostname(), os.environ.get("SLURM_JOB_ID", "")]
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, cards))).split(",")
    while cards:
        for card in cards:
            if lock := hold(locks / "-".join([*place, visible[card].strip()]), wait=False):
                torch.cuda.set_device(card)
                return lock
        time.sleep(_RETRY_S)
    return None
