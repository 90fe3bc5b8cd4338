"""Fills the cache of Face Mesh's weights before any job needs it."""

from vitalflow.steps.job import Context, run
from vitalflow.storage import write_json
from vitalflow.video.mesh_weights import fetch_weights


def download_tracker(context: Context) -> None:
    write_json(context.output, sorted(path.name for path in fetch_weights().iterdir()))


if __name__ == "__main__":
    run(download_tracker)
