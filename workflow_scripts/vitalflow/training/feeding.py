"""Reads training batches. For a CUDA card, other processes read them ahead."""

import signal
from collections.abc import Generator

import torch
from torch.utils.data import DataLoader

from vitalflow.methods.contract import Batch
from vitalflow.training.batches import TrainingBatches
from vitalflow.training.resuming import REQUESTS_TO_END


def feed(batches: TrainingBatches, steps: range, device: torch.device) -> Generator[Batch]:
    """Draws nothing from PyTorch's global generator. Closing it ends the readers."""
    readers = _readers(device)
    loader = iter(
        DataLoader(
            batches,
            batch_size=None,
            sampler=steps,
            num_workers=readers,
            pin_memory=device.type == "cuda",
            # Any other start would pickle the clips' reader, with its buffers on the card.
            multiprocessing_context="fork" if readers else None,
            worker_init_fn=_leave_signals_to_the_loop,
            generator=torch.Generator(),
        )
    )
    try:
        yield from loader
    finally:
        # Ends the readers now, even if a traceback keeps this frame.
        del loader


def _readers(device: torch.device) -> int:
    # On a CPU the network needs every core. A GPU leaves them free to read ahead.
    return torch.get_num_threads() - 1 if device.type == "cuda" else 0


def _leave_signals_to_the_loop(_reader: int) -> None:
    """A scheduler signals every process of a job, and a dying reader would abort the step."""
    for number in REQUESTS_TO_END:
        signal.signal(number, signal.SIG_IGN)
