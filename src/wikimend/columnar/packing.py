"""Two numbers in one integer, so that one plain sort orders rows by both."""

from typing import NamedTuple

from wikimend.columnar.arrays import Array


class Packing(NamedTuple):
    """Cells with a high part, and a low part of so many bits. Both must have the same integer type."""

    low_bits: int

    @property
    def largest_low(self) -> int:
        return (1 << self.low_bits) - 1

    def pack(self, high: Array, low: Array | int) -> Array:
        return (high << self.low_bits) | low

    def high(self, cells: Array) -> Array:
        return cells >> self.low_bits

    def low(self, cells: Array) -> Array:
        return cells & self.largest_low

    def with_low(self, cells: Array, low: Array | int) -> Array:
        return self.pack(self.high(cells), low)
