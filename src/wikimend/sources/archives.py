"""A file's content in chunks, whichever way it was compressed."""

import gzip
import lzma
import stat
import sys
import zipfile
from collections.abc import Callable, Generator
from contextlib import closing
from io import BufferedIOBase, FileIO
from pathlib import Path
from typing import IO, NamedTuple

import indexed_bzip2

from wikimend.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CHUNK_BYTES = 1 << 18

# Each chunk comes with how far into the file on disk reading has got.
Chunks = Generator[tuple[bytes, int], None, None]


class Format(NamedTuple):
    name: str
    magic: tuple[bytes, ...]
    # Current text per byte on disk. Histories compress far better, but little of them is current.
    expansion: int
    read: Callable[[FileIO], Chunks]


def open_file(path: Path) -> FileIO:
    try:
        mode = path.stat().st_mode
        if stat.S_ISREG(mode):
            return FileIO(path)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path to the dump.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check its path and rights.") from error
    if stat.S_ISDIR(mode):
        raise InputError(f"{path} is a folder. Name the dump file inside it.")
    raise InputError(f"{path} is a pipe or a device. Save the dump to a file and name that.")


def format_of(file: FileIO) -> Format:
    """Judge by content, since browsers unpack downloads and keep their names."""
    head = file.read(8)
    file.seek(0)
    return next(candidate for candidate in _FORMATS if head.startswith(candidate.magic))


def read_chunks(file: FileIO) -> Chunks:
    kind = format_of(file)
    try:
        yield from kind.read(file)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The decompressors' errors share no narrower base.
        raise InputError(
            f"{file.name} is a cut-off or damaged {kind.name} file. Download or export it again."
        ) from error


def _drain(stream: IO[bytes] | BufferedIOBase, tell: Callable[[], int]) -> Chunks:
    with stream:
        while chunk := stream.read(CHUNK_BYTES):
            yield chunk, tell()


def _plain(file: FileIO) -> Chunks:
    while chunk := file.read(CHUNK_BYTES):
        yield chunk, file.tell()


def _bzip2(file: FileIO) -> Chunks:
    # Several times cheaper than the standard library. More threads would cost more CPU in all.
    stream = indexed_bzip2.open(file.fileno(), parallelization=1)
    return _drain(stream, lambda: stream.tell_compressed() // 8)


def _gzip(file: FileIO) -> Chunks:
    return _drain(gzip.GzipFile(fileobj=file), file.tell)


def _xz(file: FileIO) -> Chunks:
    return _drain(lzma.LZMAFile(file), file.tell)


def _zstd(file: FileIO) -> Chunks:
    # WikiTeam compresses with --long=31, which is past the default limit.
    return _drain(zstd.ZstdFile(file, options={zstd.DecompressionParameter.window_log_max: 31}), file.tell)


def _zip(file: FileIO) -> Chunks:
    with zipfile.ZipFile(file) as archive:
        name = _dump_member(file, [member.filename for member in archive.infolist() if not member.is_dir()])
        try:
            stream = archive.open(name)
        except RuntimeError as error:
            raise _locked(file) from error
        yield from _drain(stream, file.tell)


def _seven_zip(file: FileIO) -> Chunks:
    # Imported late: py7zr is slow to load, and most runs never need it.
    import py7zr

    from wikimend.sources.sevenzip import read_member

    try:
        with py7zr.SevenZipFile(file) as archive:
            name = _dump_member(file, [member.filename for member in archive.list() if member.is_file])
            with closing(read_member(archive, name, CHUNK_BYTES)) as chunks:
                for chunk in chunks:
                    yield chunk, file.tell()
    except (py7zr.PasswordRequired, py7zr.UnsupportedCompressionMethodError) as error:
        raise _locked(file) from error


def _dump_member(file: FileIO, names: list[str]) -> str:
    """WikiTeam packs title lists and web pages beside the dump, and macOS adds shadow copies."""
    names = [name for name in names if not name.startswith("__MACOSX/")]
    dumps = names if len(names) == 1 else [name for name in names if name.lower().endswith(".xml")]
    if len(dumps) != 1:
        raise InputError(f"{file.name} holds {len(dumps) or 'no'} XML files. Unpack it and name the dump.")
    return dumps[0]


def _locked(file: FileIO) -> InputError:
    return InputError(f"{file.name} is encrypted or packed in a rare way. Unpack it and name the dump.")


_FORMATS = (
    Format("bz2", (b"BZh",), 5, _bzip2),
    Format("gzip", (b"\x1f\x8b",), 4, _gzip),
    Format("xz", (b"\xfd7zXZ\x00",), 6, _xz),
    Format("zstd", (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"), 5, _zstd),  # pzstd writes the second
    Format("zip", (b"PK\x03\x04", b"PK\x05\x06"), 4, _zip),
    Format("7z", (b"7z\xbc\xaf\x27\x1c",), 6, _seven_zip),
    Format("XML", (b"",), 1, _plain),
)
