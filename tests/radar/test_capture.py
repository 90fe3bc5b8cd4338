import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.radar.targets import SMALL, echo, prepared, save, stream
from vitalflow.datasets.faults import Inaccessible
from vitalflow.datasets.recording import RadarCapture
from vitalflow.errors import BadData
from vitalflow.radar.capture import find_parts, to_complex, to_stream

FRAMES = 24
SAMPLES = echo(SMALL, FRAMES, 0.94, speed_m_s=0.01) + echo(SMALL, FRAMES, 9.0, levels=3000)
DATA = stream(SAMPLES)


def test_four_numbers_are_two_samples():
    assert to_complex(np.array([1, 2, 3, 4]), "real_first").tolist() == [1 + 3j, 2 + 4j]
    assert to_complex(np.array([1, 2, 3, 4]), "imaginary_first").tolist() == [3 + 1j, 4 + 2j]
    assert to_stream(np.array([1 + 3j, 2 + 4j])).tolist() == [1, 2, 3, 4]


def test_any_part_finds_all_in_numeric_order(tmp_path):
    parts = tuple(tmp_path / f"a [1]_Raw_{number}.bin" for number in range(12))
    others = ["b_Raw_0.bin", "._a [1]_Raw_0.bin", "take_3.bin", "take_4.bin"]
    for path in (*parts, *(tmp_path / name for name in others)):
        path.touch()
    assert find_parts(parts[7]) == parts
    assert find_parts(tmp_path / "take_3.bin") == (tmp_path / "take_3.bin",)


@pytest.mark.parametrize("lost", [0, 1])
def test_a_missing_part_is_refused(tmp_path, lost):
    source = save(tmp_path, SMALL, DATA, cuts=[1000, 2000])
    source.parts[lost].unlink()
    with pytest.raises(BadData, match=f"adc_data_Raw_{lost}.bin is missing"):
        find_parts(source.parts[2])
    with pytest.raises(Inaccessible, match=f"adc_data_Raw_{lost}.bin"):
        prepared(source, tmp_path / "out")
    with pytest.raises(BadData, match="is missing"):
        prepared(RadarCapture(source.parts[2:], source.config), tmp_path / "out")


def test_a_part_that_was_copied_only_in_part_is_refused(tmp_path):
    full = 2**20 // 1456 * 1456
    source = save(tmp_path, SMALL, 2 * DATA, cuts=[full, 2 * full])
    assert prepared(source, tmp_path).frames == 2 * FRAMES
    source.parts[1].write_bytes(DATA[:5000])
    with pytest.raises(BadData, match=r"adc_data_Raw_1\.bin is cut short"):
        prepared(source, tmp_path)


@given(st.lists(st.integers(0, len(DATA)), max_size=5), st.sampled_from(["phase", "physdrive"]))
def test_cuts_and_a_partial_last_frame_change_nothing(tmp_path_factory, cuts, cube):
    one, many = tmp_path_factory.mktemp("one"), tmp_path_factory.mktemp("many")
    whole = prepared(save(one, SMALL, DATA), one, cube=cube)
    cut = prepared(save(many, SMALL, DATA + DATA[:777], cuts), many, cube=cube)
    assert cut.about == whole.about
    assert np.array_equal(cut["cube"], whole["cube"])


def test_iq_order_follows_motion_not_a_strong_mirrored_wall(tmp_path):
    usual = prepared(save(tmp_path, SMALL, DATA), tmp_path / "usual")
    source = save(tmp_path, SMALL, stream(SAMPLES, swapped=True))
    swapped = prepared(source, tmp_path / "swapped")
    assert (usual.about["iq_order"], swapped.about["iq_order"]) == ("real_first", "imaginary_first")
    assert swapped.about["range_m"] == pytest.approx(0.94, abs=0.04)
    assert np.abs(swapped["cube"] - usual["cube"]).max() < 0.01 * np.abs(usual["cube"]).max()
    forced = prepared(source, tmp_path / "forced", iq_order="real_first")
    assert np.abs(forced["cube"]).max() < 0.01 * np.abs(usual["cube"]).max()


@pytest.mark.parametrize("cube", ["phase", "physdrive"])
def test_zero_filled_packets_are_counted_and_their_frames_not_trusted(tmp_path, cube):
    data, packets = bytearray(DATA), [3, 4, 5, 10 * SMALL.frame_bytes // 1456]
    for packet in packets:
        data[packet * 1456 : (packet + 1) * 1456] = bytes(1456)
    recording = prepared(save(tmp_path, SMALL, data, cuts=[5000]), tmp_path, cube=cube)
    assert recording.about["zero_filled_packets"] == 4
    assert np.flatnonzero(~recording["valid"]).tolist() == [0, 9, 10]
    assert not recording["cube"][[0, 9, 10]].any()
    assert not recording["gap"].any()
    assert recording.about["range_m"] == pytest.approx(0.94, abs=0.04)


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "less than one frame"), (DATA[:999], "less than one"), (bytes(len(DATA)), "only zeros")],
    ids=["empty", "short", "zeros"],
)
def test_captures_without_frames(tmp_path, data, cause):
    with pytest.raises(BadData, match=cause):
        prepared(save(tmp_path, SMALL, data), tmp_path)


def test_frames_outside_the_stream_are_a_gap(tmp_path):
    whole = prepared(save(tmp_path, SMALL, DATA), tmp_path / "whole")
    wide = prepared(save(tmp_path, SMALL, DATA, start_s=-0.25, duration_s=2), tmp_path / "wide")
    assert wide["gap"].tolist() == [True] * 5 + [False] * FRAMES + [True] * 11
    assert np.array_equal(wide["valid"], ~wide["gap"])
    assert np.array_equal(wide["cube"], np.pad(whole["cube"], [(5, 11), (0, 0), (0, 0), (0, 0)]))


def test_a_span_is_its_own_frames(tmp_path):
    span = prepared(save(tmp_path, SMALL, DATA, start_s=0.5, duration_s=0.5), tmp_path / "span")
    data = DATA[10 * SMALL.frame_bytes : 20 * SMALL.frame_bytes]
    alone = prepared(save(tmp_path, SMALL, data), tmp_path / "alone")
    assert np.array_equal(span["cube"], alone["cube"])


@pytest.mark.parametrize(
    ("span", "cause"), [({"start_s": 60}, "holds nothing"), ({"duration_s": 1e9}, "over the limit")]
)
def test_impossible_spans(tmp_path, span, cause):
    with pytest.raises(BadData, match=cause):
        prepared(save(tmp_path, SMALL, DATA, **span), tmp_path)


def test_the_setting_overrides_the_captures_own_config(tmp_path):
    source = save(tmp_path, SMALL, DATA)
    assert prepared(RadarCapture(source.parts), tmp_path / "built-in").frames == FRAMES // 8
    wrong = RadarCapture(source.parts, tmp_path / "absent.cfg")
    assert prepared(wrong, tmp_path / "set", config=source.config).frames == FRAMES
