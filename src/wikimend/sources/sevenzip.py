"""Read a 7z member as a stream. py7zr can only push data, so it runs in a thread."""

from collections.abc import Generator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from queue import Queue

from py7zr import SevenZipFile
from py7zr.io import NullIO, Py7zIO, WriterFactory


def read_member(archive: SevenZipFile, name: str, chunk_bytes: int) -> Generator[bytes, None, None]:
    channel = _Channel(chunk_bytes)
    chunks = iter(channel.queue.get, None)
    with ThreadPoolExecutor(1) as pool:
        extraction = pool.submit(archive.extract, targets=[name], factory=channel)
        extraction.add_done_callback(lambda _: channel.queue.put(None))
        try:
            yield from chunks
        finally:
            # A reader that stops early must unblock the thread, or the pool would wait for ever.
            channel.abandoned = True
            for _ in chunks:
                pass
        extraction.result()


class _Channel(NullIO, WriterFactory):
    """The file that py7zr writes to. The short queue makes it wait for the reader."""

    def __init__(self, chunk_bytes: int) -> None:
        self.queue: Queue[bytes | None] = Queue(maxsize=4)
        self.abandoned = False
        self._chunk_bytes = chunk_bytes

    def create(self, filename: str) -> Py7zIO:
        return self

    def write(self, data: bytes | bytearray) -> int:
        for start in range(0, len(data), self._chunk_bytes):
            if self.abandoned:
                raise CancelledError
            self.queue.put(bytes(data[start : start + self._chunk_bytes]))
        return len(data)
