"""Seeded ways to spoil a file: cut, garbled, mis-shaped or of the wrong type."""

import io
import json
import re
import struct
import zlib

import h5py
import numpy as np
import scipy.io
import scipy.sparse
from PIL import Image

from tests.datasets.files import mat73, video

_WORDS = ["", "nan", "inf", "-1", "0", "1e308", "-1e308", "1e-320", "1e15", "99999", "9" * 400]
_WORDS += ["x", "七", '"', "\0", "1,5", "1 2", "\n", "9999-12-31 23:59:59", "0001"]
_INTEGERS = [0, 1, 14, 15, 255, 2**16, 2**24, 2**31 - 1, 2**31, 2**32 - 1]
_JSON = [None, [], {}, "x", True, -1, 1e308, 10**400, [[1, 2]], {"Value": []}, [None]]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def cut(path, rng):
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * rng.random() ** pick(rng, [0.2, 1, 4]))])


def garble(path, rng):
    path.write_bytes(_garbled(path.read_bytes(), rng))


def _garbled(content, rng):
    """Headers and indexes lie at the ends, and their sizes are mostly aligned integers."""
    data = bytearray(content)
    for _ in range(pick(rng, [1, 1, 3, 20])):
        reach = min(len(data), pick(rng, [256, 2048, len(data)]))
        at = int(rng.integers(reach))
        at = pick(rng, [at, at, len(data) - 1 - at])
        if rng.random() < 0.5:
            data[at] = rng.integers(256)
        else:
            at -= at % 4
            data[at : at + 4] = struct.pack(pick(rng, ["<I", ">I"]), pick(rng, _INTEGERS))
    return bytes(data)


def replace(path, rng):
    """With what a failed download or a mix-up leaves."""
    picture, arrays = io.BytesIO(), io.BytesIO()
    Image.new("RGB", (3, 2)).save(picture, "PNG")
    scipy.io.savemat(arrays, {"other": np.ones(5)})
    pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
    contents = [b"", bytes(5000), rng.bytes(5000), b"<html>404</html>", b"[" * 5000, pointer]
    path.write_bytes(pick(rng, [*contents, picture.getvalue(), arrays.getvalue()]))


def retype_words(path, rng):
    pieces = re.split(r"([\d.]+)", path.read_text("latin1"))
    for _ in range(pick(rng, [1, 1, 3, 50])):
        at = pick(rng, [1, len(pieces) - 2, rng.integers(len(pieces)) | 1])
        pieces[min(at, len(pieces) - 1)] = pick(rng, _WORDS).encode().decode("latin1")
    path.write_text("".join(pieces), "latin1")


def reshape_text(path, rng):
    rows = [re.split(r",|\s+", line.strip()) for line in path.read_text("latin1").splitlines()]
    shapes = [
        rows[:1],
        rows[:2],
        rows[::-1],
        rows + rows,
        rows[:1] + rows[-1:] * 50,
        list(zip(*rows, strict=False)),
        [row[1:] for row in rows],
        [row + row for row in rows],
        [row[: rng.integers(len(row) + 1)] for row in rows],
    ]
    separator = pick(rng, ", ")
    path.write_text("\n".join(map(separator.join, pick(rng, shapes))), "latin1")


def retype_json(path, rng):
    node = root = [json.loads(path.read_text())]
    key = 0
    while isinstance(node[key], dict | list) and rng.random() < 0.8:
        node = node[key]
        key = pick(rng, list(node) if isinstance(node, dict) else [0, -1, len(node) // 2])
    node[key] = pick(rng, _JSON)
    path.write_text(json.dumps(root[0]))


def _arrays(path):
    if h5py.is_hdf5(path):
        with h5py.File(path) as file:
            return {name: file[name][()].T for name in file}
    return {name: value for name, value in scipy.io.loadmat(path).items() if name[0] != "_"}


def reshape_mat(path, rng):
    arrays = _arrays(path)
    name = pick(rng, [n for n, array in arrays.items() if array.dtype.kind != "U"])
    old = arrays[name] if arrays[name].dtype.kind in "iuf" else np.ones((1, 200))
    noise = rng.normal(size=old.shape)
    numbers = [old.T, old[:0], old[:1], old[..., :1], old.ravel()[:2], np.stack([old, old])]
    numbers += [old + 1j, old > 0, old.astype(np.int8), noise * 1e307, noise * 1e-320, noise]
    numbers += [np.full(old.shape, value) for value in (0, np.nan, np.inf)]
    others = ["text", {"data": old, "fs": "x"}, {"data": "x"}, {}, np.array([[old, "x"]], object)]
    others += [scipy.sparse.eye(3, format="csc"), np.zeros(2, [("data", "f8")])]
    if rng.random() < 0.6:
        arrays[name] = pick(rng, numbers)
        if rng.random() < 0.4:
            mat73(path, **{n: a.T for n, a in arrays.items() if a.dtype.kind in "biufc"})
            return
    else:
        arrays[name] = pick(rng, others)
    scipy.io.savemat(path, arrays, do_compression=rng.random() < 0.5)


def garble_inside_compression(path, rng):
    """The checksums hold, so only the parser can notice."""
    plain = io.BytesIO()
    scipy.io.savemat(plain, _arrays(path))
    content, at = plain.getvalue(), 128
    packed = content[:at]
    while at < len(content):
        end = at + 8 + struct.unpack_from("<I", content, at + 4)[0]
        data = zlib.compress(_garbled(content[at:end], rng), 1)
        packed, at = packed + struct.pack("<2I", 15, len(data)) + data, end
    path.write_bytes(packed)


def reshape_image(path, rng):
    size = pick(rng, [(1, 1), (1, 300), (5000, 2), (7, 9)])
    mode = pick(rng, ["1", "L", "P", "RGBA", "I;16", "F", "CMYK"])
    Image.new(mode, size).save(path, "TIFF" if mode in ("F", "CMYK") else "PNG")


def retime_video(path, rng):
    ticks = pick(rng, [[0], [0, 1], [0, 1, 2, 20_000], [0, 100, 200], [*range(50), 500]])
    video(path, len(ticks), pick(rng, [1, 25, 1000]), ticks)


def ways_to_spoil(path):
    if path.suffix == ".mat":
        own = [reshape_mat, reshape_mat, garble_inside_compression]
    elif path.suffix in (".mp4", ".avi", ".mkv"):
        own = [retime_video, garble]
    elif path.suffix in (".png", ".bmp"):
        own = [reshape_image]
    elif path.suffix == ".json":
        own = [retype_json, retype_words]
    else:
        own = [] if path.suffix == ".bin" else [retype_words, retype_words, reshape_text]
    return [cut, garble, replace, *own]
