import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.video.footage import encode
from vitalflow.datasets.clocks import frame_times_s, image_files
from vitalflow.datasets.faults import Inaccessible
from vitalflow.datasets.recording import ImageFolder, VideoFile
from vitalflow.errors import BadData
from vitalflow.simulation.video_files import write_video

NOISE = np.random.default_rng(0).integers(0, 255, (120, 32, 32, 3), np.uint8)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("clocks") / "视频 [1]: a.mp4", NOISE, rate=25)


def touch(folder, *names):
    for name in names:
        (folder / name).touch()
    return folder


@given(st.lists(st.integers(10, 400), min_size=2, max_size=20))
def test_uneven_times_survive_writing(tmp_path_factory, steps_ms):
    times_s = np.cumsum(steps_ms) / 1000
    path = tmp_path_factory.mktemp("uneven") / "video.mp4"
    write_video(path, NOISE[: len(times_s)], times_s, crf=30)
    assert frame_times_s(VideoFile(path)) == pytest.approx(times_s - times_s[0], abs=1e-4)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "avi", "ts", "mov"])
def test_reordered_frames_get_sorted_times(tmp_path, suffix):
    path = encode(tmp_path / f"video.{suffix}", [NOISE[0]] * 40, rate=25)
    assert frame_times_s(VideoFile(path)) == pytest.approx(np.arange(40) / 25, abs=1e-3)


def test_a_stated_rate_overrides_the_container(video):
    assert frame_times_s(VideoFile(video, rate_hz=30)) == pytest.approx(np.arange(120) / 30)


@pytest.mark.parametrize("rows", [118, 120, 122])
def test_a_times_file_is_cut_to_the_overlap(video, tmp_path, rows):
    log = tmp_path / "time.txt"
    log.write_text(
        "\r\n".join(str(500 + 35 * row) for row in range(rows)) + "\r\n\r\n", "utf-8-sig"
    )
    expected_s = 0.035 * np.arange(min(rows, 120))
    assert frame_times_s(VideoFile(video, times_file=log)) == pytest.approx(expected_s)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("0\n33\n", "lists 2 times"), ("zero", "milliseconds"), ("5\n" * 120, "do not increase")],
)
def test_a_bad_times_file_is_named(video, tmp_path, text, cause):
    (tmp_path / "time.txt").write_text(text)
    with pytest.raises(BadData, match=cause):
        frame_times_s(VideoFile(video, times_file=tmp_path / "time.txt"))


def test_images_are_in_numeric_order_without_junk(tmp_path):
    touch(tmp_path, "10.png", "9.PNG", "100.png", "._9.png", "Thumbs.db", "01-01.avi", "cover.jpg")
    assert [path.name for path in image_files(tmp_path)] == ["9.PNG", "10.png", "100.png"]


def test_a_stray_copy_is_skipped_but_a_second_series_is_refused(tmp_path):
    touch(tmp_path, "1.png", "2.png", "3.png", "2 (1).png")
    assert [path.stem for path in image_files(tmp_path)] == ["1", "2", "3"]
    with pytest.raises(BadData, match="more than one series"):
        image_files(touch(tmp_path, "depth1.png", "depth2.png", "depth3.png"))


def test_nanosecond_names_keep_their_precision(tmp_path):
    touch(tmp_path, *(f"Image{1392643993642815001 + ns}.png" for ns in (0, 33333333, 70000001)))
    times_s = frame_times_s(ImageFolder(tmp_path, rate_hz=None, name_unit_s=1e-9))
    assert times_s == pytest.approx([0, 0.033333333, 0.070000001], abs=1e-12)


def test_a_missing_image_leaves_a_hole_in_time(tmp_path):
    touch(tmp_path, *(f"{number}.png" for number in (10000, 10001, 10002, 10030, 10031)))
    assert 30 * frame_times_s(ImageFolder(tmp_path)) == pytest.approx([0, 1, 2, 30, 31])


@pytest.mark.parametrize(
    ("name", "script"),
    [
        ("video.mp4", "ffconcat version 1.0\nfile other.ts\n"),
        ("video.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:4,\nother.ts\n#EXT-X-ENDLIST\n"),
    ],
)
def test_a_playlist_is_not_followed(tmp_path, name, script):
    encode(tmp_path / "other.ts", NOISE)
    (tmp_path / name).write_text(script)
    with pytest.raises(BadData, match="not a video"):
        frame_times_s(VideoFile(tmp_path / name))


@pytest.mark.parametrize(
    ("name", "muxing"),
    [("a.mp4", None), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", None), ("a.avi", None)],
)
def test_a_truncated_file_is_refused(tmp_path, name, muxing):
    path = encode(tmp_path / name, NOISE, muxing=muxing)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(BadData, match="cut short"):
        frame_times_s(VideoFile(path))


def test_what_is_no_video_is_refused(tmp_path):
    with pytest.raises(BadData):
        frame_times_s(VideoFile(touch(tmp_path, "empty.mp4") / "empty.mp4"))
    for path in (tmp_path / "absent.mp4", tmp_path):
        with pytest.raises(Inaccessible):
            frame_times_s(VideoFile(path))
    with pytest.raises(BadData, match="fewer than two"):
        frame_times_s(ImageFolder(tmp_path))


def test_size_and_duration_have_limits(tmp_path):
    wide = encode(tmp_path / "wide.mp4", np.zeros((2, 16, 4112, 3), np.uint8))
    with pytest.raises(BadData, match="4096"):
        frame_times_s(VideoFile(wide))
    with pytest.raises(BadData, match="limit is 4 h"):
        frame_times_s(ImageFolder(touch(tmp_path, "0.png", "1.png", "2.png", "9999999.png")))
