"""A check of a MAT v5 file's element tags. SciPy crashes the process on an unknown data type."""

import os
import struct
import zlib
from pathlib import Path

from vitalflow.errors import BadData

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
# A variable's tags come before its values.
_HEAD_BYTES = 4096


def check_tags(path: Path) -> None:
    with path.open("rb") as file:
        order = {b"IM": "<", b"MI": ">"}.get(file.read(_HEADER_BYTES)[-2:])
        while order and len(tag := file.read(8)) == 8:
            kind, size = struct.unpack(f"{order}II", tag)
            head = file.read(min(size, _HEAD_BYTES))
            file.seek(size - len(head), os.SEEK_CUR)
            if kind == _COMPRESSED:
                tag, head = b"", zlib.decompressobj().decompress(head, _HEAD_BYTES)
            _check_elements(path, tag + head, order)


def _check_elements(path: Path, data: bytes, order: str) -> None:
    at = 0
    while at + 8 <= len(data):
        kind, size = struct.unpack_from(f"{order}II", data, at)
        at += 8
        # A small element packs its size into the type's upper half, and its value into the tag.
        if kind >> 16:
            kind, size = kind & 0xFFFF, 0
        if kind in _DATA_TYPES:
            at += size + -size % 8
        elif kind != _MATRIX:
            raise BadData(f"{path} is a damaged MAT file: it has an element of unknown type {kind}")
