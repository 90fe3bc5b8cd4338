"""The mean embedding of a checkpoint's test clips at each whole heart rate."""

import numpy as np
import pyarrow as pa
import torch

from vitalflow.experiment.training_sets import TrainingSet
from vitalflow.steps.examples import read_examples
from vitalflow.steps.job import Context, run
from vitalflow.steps.stored_model import placed_model
from vitalflow.storage import write_parquet
from vitalflow.training.batches import usable_clips
from vitalflow.training.model import stack

_BATCH = 32
_STRIDE_FRAMES = 30


@torch.no_grad()
def embed(
    context: Context,
    method: str,
    variant: str,
    modality: str,
    train_set: str,
    seed: int,
    test_set: str,
) -> None:
    model, _ = placed_model(context, method, variant, modality, train_set, seed)
    subjects = context.plan.tested(modality, train_set, seed, test_set)
    source = TrainingSet.model_validate({"datasets": test_set})
    examples = list(read_examples(context, model, source, test_set, modality, subjects))
    rows = usable_clips(examples, model.clips.shape.frames, _STRIDE_FRAMES, ["hr_bpm"])
    by_rate: dict[int, list[np.ndarray]] = {}
    for first in range(0, len(rows), _BATCH):
        chosen = [(examples[index], int(start)) for index, start in rows[first : first + _BATCH]]
        batch = stack([own.sample(model.clips.read(own.recording, start)) for own, start in chosen])
        embeddings = model(model.on_device(batch))["embedding"].cpu().numpy()
        for bpm, embedding in zip(batch["hr_bpm"].tolist(), embeddings, strict=True):
            by_rate.setdefault(round(bpm), []).append(embedding)
    rates = sorted(by_rate)
    means = [np.mean(by_rate[bpm], axis=0) for bpm in rates]
    table = pa.table(
        {"hr_bpm": rates, "clips": [len(by_rate[bpm]) for bpm in rates], "embedding": means}
    )
    write_parquet(context.output, table, fingerprint=context.fingerprint)


if __name__ == "__main__":
    run(embed)
