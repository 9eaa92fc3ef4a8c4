"""Reads around links in tables, captions and templates, where the index holds no tokens."""

import re

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.ranges import expand
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.site import Site
from wikimend.wikitext.tokens import phrase_spans

REACH = 120  # characters on each side
_ROW_BREAK = re.compile(r"\n\|-|\n\|[^|=\n]*=")  # a table's next row, or a template's next field


def terms_beside(shard: Shard, batch: Batch, link: Array, site: Site) -> tuple[Array, Array]:
    """The words in each link's row, field or caption: a position in `link`, and a term."""
    beside = [
        f"{_ROW_BREAK.split(before[-REACH:])[-1]} {_ROW_BREAK.split(after)[0]}"
        for before, after in _sides(shard, batch, link)
    ]
    tokens, first, stop = phrase_spans(beside, site)
    at, token = expand(first, stop)
    is_word = tokens.is_word[token]
    return at[is_word], tokens.terms(token[is_word])


def _sides(shard: Shard, batch: Batch, link: Array) -> list[tuple[str, str]]:
    links = batch.links.take(link)
    opening, closing = batch.span_of(links.first, links.first + 1)
    opening, closing = np.maximum(opening, links.start - REACH), np.minimum(closing, links.end + REACH)
    rows = zip(
        shard.texts(batch.pages.shard_row[links.page]), opening, links.start, links.end, closing, strict=True
    )
    return [(text[a:b], text[c:d]) for text, a, b, c, d in rows]
