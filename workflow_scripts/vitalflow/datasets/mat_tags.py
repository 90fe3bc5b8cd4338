"""The structure of a MAT v5 file, checked before SciPy reads it.

SciPy allocates whatever size a tag claims, and crashes the process on an unknown data type.
"""

import math
import os
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NoReturn

from vitalflow.errors import BadData
from vitalflow.limits import MAX_MAT_MEMBERS, refuse_over

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
# The classes of arrays.
_CELL, _STRUCT, _TEXT, _NUMERIC, _OPAQUE = 1, 2, 4, range(6, 16), 17
_COMPLEX_FLAG = 0x800
_LONGEST_NAMES_BYTES = 2**16
_DEEPEST_NESTING = 16
_BLOCK_BYTES = 2**12


class Variable:
    """One variable's tags, in the order in which SciPy reads them. Values are skipped."""

    def __init__(self, path: Path, file: BinaryIO, order: str, start: int) -> None:
        self._path, self._file, self._order = path, file, order
        self._values = self._members = 0
        file.seek(start)
        kind, size = struct.unpack(f"{order}II", file.read(8).ljust(8, b"\xff"))
        self.end = start + 8 + size
        if self.end > file.seek(0, os.SEEK_END):
            raise BadData(f"{path} is a MAT file that is cut short")
        self._inflater = zlib.decompressobj() if kind == _COMPRESSED else None
        self._file_at = start + 8 if self._inflater else start
        # Within the variable: the next byte to read, and the block that is in memory.
        self._at, self._block_at, self._block = 0, 0, b""
        if not self._matrix_bytes():
            self._refuse("an empty element")
        self._flags, self.shape, self.name = self._header()

    def check(self, max_values: int) -> None:
        """Call once. The limit holds for all the members of a struct together."""
        self._check_contents(self._flags, self.shape, max_values, depth=0)

    def _check_contents(self, flags: int, shape: tuple[int, ...], limit: int, depth: int) -> None:
        kind, count, members = flags & 0xFF, math.prod(shape), 0
        self._values += count
        refuse_over(limit, self._values, "values in one variable", self._path)
        if kind in _NUMERIC or kind == _TEXT:
            for _ in range(2 if flags & _COMPLEX_FLAG and kind != _TEXT else 1):
                self._element(8 * count, keep=False)
            return
        if kind == _CELL:
            members = count
        elif kind == _STRUCT:
            lengths = self._integers()
            if len(lengths) != 1 or lengths[0] < 1:
                self._refuse("a struct without field names")
            members = count * (len(self._element(_LONGEST_NAMES_BYTES)) // lengths[0])
        elif kind == _OPAQUE:
            for _ in range(3):
                self._element(_LONGEST_NAMES_BYTES)
            members = 1
        else:
            raise BadData(f"{self._path}: variable {self.name!r} is not an array of numbers")
        self._members += max(members, count)
        refuse_over(MAX_MAT_MEMBERS, self._members, "cells and fields", self._path)
        refuse_over(_DEEPEST_NESTING, depth, "levels of cells and structs", self._path)
        for _ in range(members):
            if self._matrix_bytes():
                self._check_contents(*self._header()[:2], limit, depth + 1)

    def _matrix_bytes(self) -> int:
        kind, size = struct.unpack(f"{self._order}II", self._read(8))
        if kind != _MATRIX:
            self._refuse(f"an element of type {kind} in place of an array")
        return size

    def _header(self) -> tuple[int, tuple[int, ...], str]:
        flags = struct.unpack(f"{self._order}4I", self._read(16))[2]
        # Objects such as dates and strings have neither shape nor name here.
        if flags & 0xFF == _OPAQUE:
            return flags, (1, 1), ""
        shape = self._integers()
        if not shape or min(shape) < 0:
            self._refuse(f"an array of shape {shape}")
        return flags, shape, self._element(_LONGEST_NAMES_BYTES).decode("latin1")

    def _integers(self) -> tuple[int, ...]:
        data = self._element(4 * 32)
        return struct.unpack_from(f"{self._order}{len(data) // 4}i", data)

    def _element(self, most_bytes: int, keep: bool = True) -> bytes:
        tag = self._read(8)
        kind, size = struct.unpack(f"{self._order}II", tag)
        # A small element packs its size into the type's upper half, and its value into the tag.
        small_size, kind = divmod(kind, 2**16)
        if kind not in _DATA_TYPES:
            self._refuse(f"an element of unknown type {kind}")
        if small_size > 4 or (not small_size and size > most_bytes):
            self._refuse("an element that is larger than its array")
        if small_size:
            return tag[4 : 4 + small_size]
        data = self._read(size) if keep else b""
        self._at += size - len(data) + -size % 8
        return data

    def _read(self, count: int) -> bytes:
        while self._block_at + len(self._block) < self._at + count:
            passed = min(self._at - self._block_at, len(self._block))
            self._block_at += passed
            self._block = self._block[passed:] + self._next_block()
        first = self._at - self._block_at
        self._at += count
        return self._block[first : first + count]

    def _next_block(self) -> bytes:
        data = self._inflater.unconsumed_tail if self._inflater else b""
        if not data:
            self._file.seek(self._file_at)
            data = self._file.read(min(_BLOCK_BYTES, self.end - self._file_at))
            self._file_at += len(data)
        try:
            block = self._inflater.decompress(data, _BLOCK_BYTES) if self._inflater else data
        except zlib.error:
            self._refuse("compressed data that cannot be unpacked")
        if not block and (not data or (self._inflater and self._inflater.eof)):
            self._refuse("a variable that ends early")
        return block

    def _refuse(self, damage: str) -> NoReturn:
        raise BadData(f"{self._path} is a damaged MAT file: it has {damage}")


def variables(path: Path, file: BinaryIO) -> Iterator[Variable]:
    """The named variables, from their headers alone."""
    file.seek(0)
    order = {b"\x00\x01IM": "<", b"\x01\x00MI": ">"}.get(file.read(_HEADER_BYTES)[124:])
    if order is None:
        raise BadData(f"{path} is not a readable MAT file of version 5 to 7.3")
    start, size, count = _HEADER_BYTES, file.seek(0, os.SEEK_END), 0
    while start < size:
        variable = Variable(path, file, order, start)
        start, count = variable.end, count + 1
        refuse_over(MAX_MAT_MEMBERS, count, "variables", path)
        if variable.name and not variable.name.startswith("__"):
            yield variable
