"""Turns one subject's radar clips or captures into cubes."""

from functools import partial

from vitalflow.radar import prepare
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import prepare_subject


def prepare_radar(context: Context, dataset: str, subject: str) -> None:
    one = partial(prepare.prepare_radar, settings=context.settings.radar)
    prepare_subject(context, dataset, subject, "mmwave", one)


if __name__ == "__main__":
    run(prepare_radar)
