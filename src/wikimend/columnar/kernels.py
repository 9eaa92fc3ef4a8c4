"""Loops over arrays, compiled by numba when they are first called.

A kernel takes a tenth of a second or more to compile, once for each installation. So a loop becomes one only
where numpy needs many passes. It allocates nothing, which would compile more slowly.
numba's cache notices a change only in the kernel's own file, so the helpers that it calls belong there.
"""

import operator
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial, wraps
from types import FunctionType
from typing import Annotated, Any, ParamSpec, TypeVar

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.utils.interrupts import interrupts_deferred

P = ParamSpec("P")
R = TypeVar("R")

# What a parameter's annotation asks for. A plain `Array` keeps its type, and each type is compiled apart.
Integers = Annotated[Array, np.int64]
Hashes = Annotated[Array, np.uint64]
Output = Annotated[Array, "written to"]

unsigned = np.uint64  # for an index, which then needs no test of whether it counts from the end

# The last two leave out what no kernel needs, which would only take time to compile.
_OPTIONS: dict[str, Any] = {
    "boundscheck": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}
_PREPARE: dict[object, Callable[[Any], Any]] = {
    Array: np.ascontiguousarray,
    Integers: partial(np.ascontiguousarray, dtype=np.int64),
    Hashes: partial(np.ascontiguousarray, dtype=np.uint64),
    Output: np.asarray,
    int: int,
}


def kernel(loop: Callable[P, R]) -> Callable[P, R]:
    """Arguments are positional. An index that is out of range raises IndexError, as it does in numpy."""
    hints = [hint for name, hint in loop.__annotations__.items() if name != "return"]
    preparers = [_PREPARE[hint] for hint in hints]
    varying = tuple(at for at, hint in enumerate(hints) if hint == Array)
    compiled: dict[tuple[object, ...], Callable[..., R]] = {}

    @wraps(loop)
    def call(*arguments: Any, **_: Any) -> R:
        prepared = tuple(map(operator.call, preparers, arguments))
        if (types := varying and tuple([prepared[at].dtype for at in varying])) not in compiled:
            with interrupts_deferred():  # or one that came within LLVM's callbacks would be lost
                compiled[types] = _compiled(loop, "_".join(map(str, types)), hints, prepared)
        return compiled[types](*prepared)

    return call


def _compiled(loop: Any, variant: str, hints: list[object], arguments: tuple[Any, ...]) -> Any:
    import numba  # which takes half a second, with its first kernel

    # A name for each variant: two workers that added one each to the same cache index could mix them up.
    own = FunctionType(loop.__code__, loop.__globals__)
    own.__qualname__ = f"{loop.__name__}_{variant}"
    for name in loop.__code__.co_names:
        if isinstance(helper := loop.__globals__.get(name), FunctionType):
            _allow_in_kernels(helper)
    signature = tuple(
        numba.typeof(each) if hint in (int, Output) else numba.typeof(each).copy(readonly=True)
        for hint, each in zip(hints, arguments, strict=True)
    )
    with suppress(Exception):  # no folder takes its cache, or that is damaged. Any other fault comes again
        return numba.njit(signature, cache=True, **_OPTIONS)(own)
    with suppress(RuntimeError, OSError):
        numba.njit(cache=True)(own).recompile()  # which empties the cache, for the next process to fill
    return numba.njit(signature, **_OPTIONS)(own)


@cache
def _allow_in_kernels(helper: FunctionType) -> None:
    from numba.extending import register_jitable

    register_jitable(**_OPTIONS)(helper)
