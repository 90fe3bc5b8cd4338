"""Decodes, tracks and crops one subject's videos from one camera."""

from pathlib import Path

from vitalflow.datasets.recording import StmapImage
from vitalflow.names import Sensor
from vitalflow.steps.job import Context, run
from vitalflow.steps.preparation import prepare_subject
from vitalflow.video import prepare
from vitalflow.video.decoding import VideoSource
from vitalflow.video.ready_made import prepare_stmap_image


def prepare_video(context: Context, dataset: str, camera: Sensor, subject: str) -> None:
    def prepare_one(source: VideoSource | StmapImage, folder: Path) -> None:
        if isinstance(source, StmapImage):
            prepare_stmap_image(source, folder)
        else:
            prepare.prepare_video(source, folder, context.settings.video, grey=camera == "nir")

    prepare_subject(context, dataset, subject, camera, prepare_one)


if __name__ == "__main__":
    run(prepare_video)
