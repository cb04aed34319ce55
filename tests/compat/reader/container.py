"""The outside of a file: its header, checksum and compression, and the sources kept after it."""

import struct
from typing import Any, Callable, NamedTuple, TypeVar

import xxhash
import zstandard

T = TypeVar("T")
MAGIC = b"\x89PFBND\r\n"


class Refused(Exception):
    """A file or a spawn breaks a rule of docs/file-format.md."""


def require(holds: object, rule: str) -> None:
    if not holds:
        raise Refused(rule)


class Cursor:
    """Takes bytes in turn. In the streams, where `unit` is 8, each take is one padded piece."""

    def __init__(self, data: bytes, unit: int = 1) -> None:
        self.data, self.unit, self.at = data, unit, 0

    def take(self, size: int) -> bytes:
        start, end = self.at, self.at + size
        self.at = end + -end % self.unit
        require(self.at <= len(self.data), "the data ends too soon")
        require(not any(self.data[end:self.at]), "padding is not zero")
        return self.data[start:end]

    def numbers(self, codes: str) -> tuple[Any, ...]:
        return struct.unpack("<" + codes, self.take(struct.calcsize("<" + codes)))

    def number(self, code: str) -> Any:
        return self.numbers(code)[0]

    def text(self) -> str:
        return self.take(self.number("Q")).decode("utf-8")

    def many(self, item: Callable[[], T], count: str = "Q") -> list[T]:
        return [item() for _ in range(self.number(count))]

    def rest(self) -> bytes:
        return self.take(len(self.data) - self.at)

    def finish(self) -> None:
        require(self.at == len(self.data), "bytes are left over")


class Body(NamedTuple):
    format: int
    metadata: Cursor
    streams: Cursor


def read_body(file: Cursor) -> Body:
    header = file.take(40)
    magic, version, compression, stored_size, size, metadata_size = struct.unpack("<8s2I3Q", header)
    require(magic == MAGIC, "not a bundle")
    require(version in (1, 2), "unknown format")
    require(compression in (0, 1), "unknown compression")
    checksum, body = file.number("Q"), file.take(stored_size)
    require(checksum == xxhash.xxh3_64_intdigest(body, xxhash.xxh3_64_intdigest(header)),
            "wrong checksum")
    if compression:
        frame = zstandard.ZstdDecompressor().decompressobj()
        body = frame.decompress(body)
        require(frame.eof and not frame.unused_data, "not one zstd frame")
    require(len(body) == size, "wrong size of the body")
    pieces = Cursor(body, unit=8)
    metadata = Cursor(pieces.take(metadata_size))
    require(metadata.number("B") == 1, "not little-endian")
    return Body(version, metadata, pieces)


class Source(NamedTuple):
    name: str
    kind: int
    data: bytes


def read_sources(file: Cursor) -> list[Source]:
    version, metadata, streams = read_body(file)
    require(version == 2, "kept sources need format 2")
    listed = metadata.many(lambda: (metadata.text(), *metadata.numbers("BQ")))
    joined = Cursor(streams.take(sum(size for _, _, size in listed)))
    metadata.finish()
    streams.finish()
    return [Source(name, kind, joined.take(size)) for name, kind, size in listed]
