"""Decodes, tracks and crops one subject's videos from one camera."""

from functools import partial

from vitalflow.names import Sensor
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import prepare_subject
from vitalflow.video import prepare


def prepare_video(context: Context, dataset: str, camera: Sensor, subject: str) -> None:
    one = partial(prepare.prepare_video, settings=context.settings.video, grey=camera == "nir")
    prepare_subject(context, dataset, subject, camera, one)


if __name__ == "__main__":
    run(prepare_video)
