"""The notes over an article that point to its namesakes."""

import re

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.wikitext.nodes import MaskType
from wikimend.wikitext.tokens import Shape

_NAMED_ARGUMENT = re.compile(r"\|[^|=\[\]{}]{1,60}=")


def in_hatnote(batch: Batch, token: Array) -> Array:
    """A hatnote written without a template: a line in italics, perhaps indented, over the first heading."""
    line, tokens = batch.layout.line, batch.tokens
    first, stop = np.searchsorted(line, line[token]), np.searchsorted(line, line[token], "right")
    upright_words = tokens.count(tokens.is_word & ~batch.layout.in_italics, first, stop)
    opens_as_note = (tokens.shape[first] == Shape.ITALIC) | (tokens.character[first] == ord(":"))
    in_lead = batch.sections.level[batch.section_of(token)] == 0
    return in_lead & opens_as_note & (upright_words == 0)


def in_hatnote_template(shard: Shard, batch: Batch, link: Array) -> Array:
    """A template over a page's first word is a hatnote, unless it has named fields as an infobox does."""
    mask, tokens = batch.links.first[link], batch.tokens
    is_first = tokens.words_in(batch.pages.first_token[batch.links.page[link]], mask) == 0
    found = tokens.is_mask(MaskType.TEMPLATE)[mask] & is_first & ~batch.links.in_prose[link]
    found &= batch.sections.level[batch.section_of(mask)] == 0
    masks, of_link = np.unique(mask[found], return_inverse=True)
    has_fields = [bool(_NAMED_ARGUMENT.search(each)) for each in batch.wikitext(shard, masks, masks + 1)]
    found[found] = ~np.array(has_fields, bool)[of_link]
    return found
