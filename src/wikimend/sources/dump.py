"""Stream the current pages of a dump file."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from io import FileIO
from pathlib import Path

from wikimend.site import Site
from wikimend.sources.archives import Chunks, format_of, open_file, read_chunks
from wikimend.sources.page import Page
from wikimend.sources.parser import ExportParser


class Dump:
    """An open dump, which can be read once."""

    def __init__(self, file: FileIO, chunks: Chunks) -> None:
        self.bytes_read = 0  # of the file on disk, not of the XML inside it
        self._size = _size(file)
        self._chunks = chunks
        self._parser = ExportParser(str(file.name))
        self._finished = False
        while self._parser.site is None:
            self._advance()
        self.site: Site = self._parser.site

    def pages(self) -> Iterator[Page]:
        """Yield wikitext pages in the dump's order. Damage raises InputError when it is reached."""
        while self._parser.pages or not self._finished:
            pages, self._parser.pages = self._parser.pages, []
            yield from pages
            if not self._finished:
                self._advance()

    def _advance(self) -> None:
        chunk, self.bytes_read = next(self._chunks, (b"", self._size))
        if chunk:
            self._parser.feed(chunk)
        else:
            self._parser.close()
            self._finished = True


@contextmanager
def open_dump(path: Path) -> Iterator[Dump]:
    """Open export XML, plain or in an archive, and read as far as its siteinfo."""
    with open_file(path) as file, closing(read_chunks(file)) as chunks:
        yield Dump(file, chunks)


def estimated_text_bytes(path: Path) -> int:
    """Guess how much text a dump holds without reading it."""
    with open_file(path) as file:
        return _size(file) * format_of(file).expansion


def _size(file: FileIO) -> int:
    return os.fstat(file.fileno()).st_size
