"""The batch of a few unedited pages, cut from the batches that they are in, which is quicker than a scan."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.ranges import expand, offsets
from wikimend.columnar.search import find
from wikimend.index.batch import Batch
from wikimend.index.scanning import scan_shard
from wikimend.index.shards import Shard
from wikimend.site import Site

LEAST_SHARE = 0.07  # of a batch's tokens. Fewer are scanned sooner than the batch is unpacked
_BY_PAGE = ("links", "arguments", "sections", "tags")
# The columns that count from the start of a batch, each with the column of `Pages` that it moves with.
_PLACES = {
    "tokens": {"start": "origin", "end": "origin"},
    "links": {"first": "first_token", "stop": "first_token"},
    "sections": {"first_token": "first_token"},
    "pages": {"stop_token": "first_token"},
}


class _Rows(NamedTuple):
    """Some of a table, with places that count from the start of each page."""

    shard_row: Array
    table: Any


def cut_batch(shard: Shard, batches: Iterable[Batch], site: Site) -> Batch:
    """What `scan_shard` gives. What is not cut from the batches is scanned, such as redirects."""
    keys = hash_strings(shard.title)
    cuts = [_cut(b, rows) for b in batches if _is_worth_it(b, rows := find(keys, b.pages.key))]
    known = np.concatenate([np.empty(0, int), *(cut["pages"].shard_row for cut in cuts)])
    rest = scan_shard(shard.view(np.delete(np.arange(len(shard)), known)), site)
    cuts.append(_cut(rest, find(keys, rest.pages.key)))
    return replace(rest, **_placed({name: _joined([cut[name] for cut in cuts]) for name in cuts[0]}, shard))


def _is_worth_it(batch: Batch, shard_row: Array) -> bool:
    tokens = batch.pages.stop_token - batch.pages.first_token
    return bool(tokens[shard_row != ABSENT].sum() > LEAST_SHARE * tokens.sum())


def _cut(batch: Batch, shard_row: Array) -> dict[str, _Rows]:
    """`shard_row` is ABSENT for the pages that are left out."""
    pages = np.flatnonzero(shard_row != ABSENT)
    owner, tokens = expand(batch.pages.first_token[pages], batch.pages.stop_token[pages])
    wanted = {"pages": (pages, pages), "tokens": (tokens, pages[owner]), "layout": (tokens, pages[owner])}
    for name in _BY_PAGE:
        page = getattr(batch, name).page
        wanted[name] = (rows := np.flatnonzero(shard_row[page] != ABSENT)), page[rows]
    cut = {}
    for name, (rows, page) in wanted.items():
        table = _moved(name, getattr(batch, name).view(rows), batch.pages, page, -1)
        if name == "sections":
            table = replace(table, parent=np.where(table.parent == ABSENT, 0, table.parent - rows))
        cut[name] = _Rows(shard_row[page], table)
    return cut


def _joined(parts: list[_Rows]) -> _Rows:
    order = np.argsort(shard_row := np.concatenate([part.shard_row for part in parts]), kind="stable")
    return _Rows(shard_row[order], parts[0].table.concat(part.table for part in parts).take(order))


def _placed(cut: dict[str, _Rows], shard: Shard) -> dict[str, Any]:
    rows, pages = cut["pages"]
    origin = offsets(np.array([len(text) + 1 for text in shard.text[rows]], np.int64))[:-1]
    pages = replace(pages, shard_row=rows, origin=origin, first_token=offsets(pages.stop_token)[:-1])
    tables = {}
    for name, (shard_row, own) in (cut | {"pages": _Rows(rows, pages)}).items():
        page = np.searchsorted(rows, shard_row)
        table = _moved(name, own, pages, page, 1)
        tables[name] = replace(table, page=page.astype(table.page.dtype)) if name in _BY_PAGE else table
    parent = tables["sections"].parent
    parent = np.where(parent == 0, ABSENT, parent + np.arange(len(parent)))
    return tables | {"sections": replace(tables["sections"], parent=parent)}


def _moved(name: str, table: Any, pages: Any, page: Array, sign: int) -> Any:
    moved = {
        column: (own := getattr(table, column)) + sign * getattr(pages, by)[page].astype(own.dtype)
        for column, by in _PLACES.get(name, {}).items()
    }
    return replace(table, **moved)
