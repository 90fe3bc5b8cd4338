"""However the same frames are stored, they are prepared alike."""

import subprocess
import sys

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.video.footage import centres, driver, encode, prepare
from vitalflow.datasets.recording import ImageFolder, VideoFile
from vitalflow.errors import BadData, UserError
from vitalflow.simulation.video_files import write_images
from vitalflow.video.decoding import open_footage
from vitalflow.video.frame import Frame, Square
from vitalflow.video.settings import VideoSettings

FRAMES = driver()[:12]


@pytest.fixture(scope="module")
def lossless(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lossless")
    write_images(folder / "图 [1]", FRAMES)
    return prepare(ImageFolder(folder / "图 [1]"), folder / "prepared")


def assert_alike(recording, lossless):
    assert recording.frames == len(FRAMES) and recording["valid"].all()
    assert np.abs(centres(recording) - centres(lossless)).max() < 1
    assert np.abs(recording["traces"] - lossless["traces"]).max() < 2
    assert np.abs(recording["crops"] - lossless["crops"].astype(float)).mean() < 4


@pytest.mark.parametrize(
    ("name", "codec", "pixels"),
    [
        ("a.webm", "libvpx-vp9", "yuv420p"),
        ("a.mp4", "libx265", "yuv420p10le"),
        ("a.avi", "rawvideo", "bgr24"),
        ("a.avi", "mjpeg", "yuvj422p"),
        ("a.avi", "libx264", "yuv420p"),
        ("a.ts", "libx264", "yuv444p"),
    ],
)
def test_formats(tmp_path, lossless, name, codec, pixels):
    assert_alike(prepare(encode(tmp_path / name, FRAMES, codec, pixels), tmp_path), lossless)


def test_raw_avi_stored_bottom_up(tmp_path, lossless):
    muxing = {"flipped_raw_rgb": "1"}
    path = encode(tmp_path / "a.avi", FRAMES[:, ::-1], "rawvideo", "bgr24", muxing=muxing)
    assert_alike(prepare(path, tmp_path), lossless)


@given(st.sampled_from(["mp4", "mkv", "avi"]), st.integers(0, 2**32))
def test_a_damaged_file_gives_frames_in_order_or_a_clear_error(tmp_path_factory, suffix, seed):
    path = encode(tmp_path_factory.mktemp("damaged") / f"a.{suffix}", FRAMES[:, ::4, ::4])
    rng = np.random.default_rng(seed)
    content = np.fromfile(path, np.uint8)
    content[rng.integers(0, len(content), 12)] = rng.integers(0, 256, 12)
    content.tofile(path)
    try:
        times_s = [frame.time_s for frame in open_footage(VideoFile(path), VideoSettings()).frames]
    except BadData as error:
        assert path.name in str(error)
    else:
        assert times_s == sorted(times_s)


def test_a_tag_that_is_not_utf8(tmp_path):
    def name(stream):
        stream.metadata["handler_name"] = stream.container.metadata["title"] = "Kamera-XX"

    path = encode(tmp_path / "a.mp4", driver()[:10], adjust=name)
    assert path.read_bytes().count(b"Kamera-XX") == 2
    path.write_bytes(path.read_bytes().replace(b"Kamera-XX", "Kamera-üß".encode("latin-1")))
    assert len(list(open_footage(VideoFile(path), VideoSettings()).frames)) == 10


def test_odd_sizes(tmp_path, lossless):
    path = encode(tmp_path / "a.mkv", FRAMES[:, :119, :157], "ffv1")
    assert_alike(prepare(path, tmp_path), lossless)


@pytest.mark.parametrize("decoder", ["pyav", "decord"])
@pytest.mark.parametrize("turns", range(4))
def test_rotation_tags(tmp_path, lossless, decoder, turns):
    path = encode(
        tmp_path / "a.mp4",
        np.rot90(FRAMES, -turns, (1, 2)),
        adjust=lambda stream: stream.set_display_rotation(90 * turns),
    )
    recording = prepare(path, tmp_path, decoder=decoder)
    assert recording.about["source_size_px"] == [160, 120]
    assert_alike(recording, lossless)


@pytest.mark.parametrize("colour_space", [1, 5])
@pytest.mark.parametrize("colour_range", [1, 2])
def test_colours_match_ffmpeg(tmp_path, colour_space, colour_range):
    def tag(stream):
        stream.cctx.colorspace = colour_space
        stream.cctx.color_range = colour_range

    path = encode(tmp_path / "a.mp4", FRAMES, pixels="yuv444p", adjust=tag)
    with av.open(str(path)) as container:
        decoded = next(container.decode(video=0))
        expected = decoded.to_ndarray(format="rgb24", src_color_range=colour_range)[:, :120]
    frame = next(open_footage(VideoFile(path), VideoSettings()).frames)
    assert np.abs(frame.rgb(Square(60, 60, 120), 120) - expected).max() < 1


@given(st.floats(90, 110), st.floats(90, 110), st.floats(8, 100), st.floats(-3, 3))
def test_a_square_is_cut_where_it_says(x, y, side, roll_rad):
    rows, columns = np.indices((200, 200), np.uint8)
    frame = Frame.of_pixels(0, np.dstack([columns, rows, rows]))
    square = Square(x, y, side, roll_rad)
    pixel_centres = np.dstack(np.indices((16, 16))[::-1]) + 0.5
    expected = square.to_frame(pixel_centres, 16) - 0.5
    assert np.abs(frame.rgb(square, 16)[..., :2] - expected).max() < 0.15


@given(st.floats(-500, 500), st.floats(-500, 500), st.floats(1, 5000))
def test_a_square_may_lie_outside_the_frame(x, y, side):
    frame = Frame.of_pixels(0, np.full((7, 31), 9, np.uint8))
    assert frame.rgb(Square(x, y, side), 8) == pytest.approx(9)


def test_a_broken_image_is_named(tmp_path):
    write_images(tmp_path, FRAMES)
    (tmp_path / "5.png").write_bytes((tmp_path / "5.png").read_bytes()[:500])
    with pytest.raises(BadData, match=r"5\.png"):
        prepare(ImageFolder(tmp_path), tmp_path / "prepared")
    assert not list(tmp_path.glob("prepared/*"))


def test_missing_decord_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "decord", None)
    with pytest.raises(UserError, match="pip install decord"):
        prepare(encode(tmp_path / "a.mp4", FRAMES), tmp_path, decoder="decord")


def test_opencv_without_libgl_names_the_fix(tmp_path):
    (tmp_path / "cv2.py").write_text("raise ImportError('libGL.so.1: cannot open shared object')")
    command = [sys.executable, "-c", "import vitalflow.video.prepare"]
    last_line = subprocess.run(command, cwd=tmp_path, capture_output=True).stderr.splitlines()[-1]
    assert b"UserError" in last_line and b"opencv-python-headless" in last_line


def test_nothing_is_printed(tmp_path):
    script = (
        "from pathlib import Path; from vitalflow.datasets.recording import VideoFile;"
        "from vitalflow.video.prepare import VideoSettings, prepare_video;"
        "prepare_video(VideoFile(Path('a.mp4')), Path('out'), VideoSettings())"
    )
    encode(tmp_path / "a.mp4", FRAMES)
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
