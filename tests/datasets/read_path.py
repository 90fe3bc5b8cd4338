"""Small downloads of every layout, and all that the workflow and `check` read from them."""

import io
import json
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from shutil import rmtree

import numpy as np
from PIL import Image

from tests.datasets import physdrive_trees, trees
from tests.datasets.files import clock, images, put, stmap
from tests.video.footage import encode
from vitalflow.commands.check import check
from vitalflow.datasets.contact import contact_signals
from vitalflow.datasets.duration import duration_s
from vitalflow.datasets.recording import RadarCapture, RadarClip, StmapImage
from vitalflow.errors import BadData, NoSubject
from vitalflow.prepared import Prepared
from vitalflow.radar.prepare import prepare_radar
from vitalflow.radar.settings import RadarSettings
from vitalflow.signals.beats import analyse
from vitalflow.video.decoding import open_footage
from vitalflow.video.prepare import prepare_video
from vitalflow.video.ready_made import prepare_stmap_image
from vitalflow.video.settings import VideoSettings

AWKWARD_NAME = """-数据 it's "a" {x} {0} $HOME `id` [ab]*? %d 100% #1; é: \\n"""


def physdrive_raw(root):
    driver = root / "AFH1"
    physdrive_trees.capture(driver, 30, parts=2)
    physdrive_trees.recorder(driver / "HRT/a.csv", clock(21, 25) + 9)
    table = physdrive_trees.segment(driver / "CT", 6) / "Recording_Physiological_Data.csv"
    physdrive_trees.recorder(table, clock(8, 100) - 1, zero_s=2)
    images(root / "BMZ1/A1/Align", [f"{10000 + number}.png" for number in range(120)])
    stmap(root / "BMZ1/B2/STMap/STMap_RGB.png", 120)
    for segment in ("A1", "B2"):
        physdrive_trees.labels(root / "BMZ1" / segment, clock(4, 30))


def codecs(root):
    """Containers are told by their content, so any can stand in a dataset."""
    frames = np.random.default_rng(0).integers(0, 256, (20, 32, 32, 3), np.uint8)
    formats = [("mp4", "libx264"), ("webm", "libvpx-vp9"), ("ts", "libx264"), ("avi", "mpeg4")]
    for number, (suffix, codec) in enumerate(formats):
        path = encode(put(root / f"subject{number}/vid.{suffix}"), frames, codec)
        path.rename(path.with_suffix(".avi"))


_DATASETS = ("physdrive", "pure", "ubfc", "mmpd", "ibvp", "scamps", "vipl", "v4v", "buaa")
LAYOUTS = {name: (name, getattr(trees, name)) for name in _DATASETS}
LAYOUTS |= {"physdrive_raw": ("physdrive", physdrive_raw), "codecs": ("ubfc", codecs)}
LAYOUTS |= {
    f"{d}_maps": (d, trees.ready_made_maps) for d in ("pure", "ubfc", "buaa", "vipl", "v4v")
}


def write(layout, root):
    dataset, build = LAYOUTS[layout]
    build(root)
    for suffix in ("png", "bmp"):
        picture = io.BytesIO()
        Image.new("RGB", (16, 16), "tan").save(picture, suffix)
        for path in root.rglob(f"*.{suffix}"):
            if not path.stat().st_size:
                path.write_bytes(picture.getvalue())
    return dataset


def checked(dataset, root, as_json=True):
    """What `vitalflow check` says of each recording."""
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        check(dataset, [root], as_json)
    return {r["id"]: r for r in json.loads(printed.getvalue())["recordings"]} if as_json else None


@dataclass
class Outcome:
    signals: dict = field(default_factory=dict)
    problems: list = field(default_factory=list)
    # By sensor, one or the other.
    seconds: dict = field(default_factory=dict)
    exclusions: dict = field(default_factory=dict)


def read(recording, scratch, track=False):
    """With `track` a face is looked for, which costs far more than decoding and finds none."""
    outcome = Outcome()
    outcome.signals = contact_signals(recording, outcome.problems)
    for signal, wave in outcome.signals.items():
        analyse(signal, wave)
    for sensor, source in recording.sources.items():
        scratch.mkdir()
        try:
            outcome.seconds[sensor] = _prepared_s(source, scratch, track)
        except NoSubject as absence:
            outcome.seconds[sensor] = absence.duration_s
        except BadData as error:
            outcome.exclusions[sensor] = str(error)
        finally:
            rmtree(scratch)
    return outcome


def _prepared_s(source, folder, track):
    if isinstance(source, RadarClip | RadarCapture):
        prepare_radar(source, folder, RadarSettings())
        assert np.isfinite(Prepared(folder)["cube"]).all()
    elif isinstance(source, StmapImage):
        prepare_stmap_image(source, folder)
    elif track:
        prepare_video(source, folder, VideoSettings())
    else:
        footage = open_footage(source, VideoSettings())
        times_s = [frame.time_s for frame in footage.frames]
        assert times_s == sorted(times_s)
        return duration_s(source)
    return Prepared(folder).duration_s
