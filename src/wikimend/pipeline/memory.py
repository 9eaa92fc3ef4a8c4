"""What follows from the `memory` setting: how many workers there are, and how much a stage sorts at once."""

from dataclasses import dataclass

from wikimend.columnar.external_sort import LARGEST_PIECE
from wikimend.pipeline.memory_limit import memory_limit

GIGABYTE = 1_000_000_000
# The most that one process needs for a shard. The first is idle while workers work, and then holds half.
PROCESS_BYTES = 700_000_000
PIECES_IN_MEMORY = 48


@dataclass(frozen=True)
class Memory:
    gigabytes: float = 0  # 0 is half of what the process may use

    @property
    def piece_bytes(self) -> int:
        return min(self._bytes // PIECES_IN_MEMORY, LARGEST_PIECE)

    @property
    def most_workers(self) -> int:
        return max((self._bytes - PROCESS_BYTES // 2) // PROCESS_BYTES, 1)

    @property
    def _bytes(self) -> int:
        return int(self.gigabytes * GIGABYTE) or memory_limit() // 2


USUAL_MEMORY = Memory()
