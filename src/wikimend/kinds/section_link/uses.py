"""The links of a batch that reach an article with sections, and the section that each one names."""

from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.ranges import expand
from wikimend.columnar.sorting import order_of
from wikimend.columnar.table import Table
from wikimend.index.batch import Batch
from wikimend.index.outlines import Outlines
from wikimend.index.shards import Shard
from wikimend.index.wiki import Wiki
from wikimend.kinds.section_link import KIND
from wikimend.site import Site
from wikimend.wikitext.words import Words, WordSplitter, joined_text

REACH = 14  # tokens on each side, within the sentence
HALF_WEIGHT_AT = 4  # tokens away


@dataclass(frozen=True)
class LinkUses(Table):
    link: Array  # a row of the batch's links
    target: Array
    section: Array  # a row of the outlines; ABSENT for the whole article
    is_inward: Array  # to the page that it stands on
    has_words: Array  # of the editor's own, unlike [[Tea#History]]
    in_prose: Array
    is_choice: Array  # where the editor chose between the article and a section for these words

    @property
    def is_open(self) -> Array:
        """Whether it may yet be pointed at a section."""
        return self.is_choice & self.in_prose & (self.section == ABSENT)


def find_uses(shard: Shard, batch: Batch, wiki: Wiki, outlines: Outlines) -> LinkUses:
    catalog, links = wiki.catalog, batch.links
    title = catalog.title_rows(links.title_key, links.variant_key)
    target = pick(catalog.titles.article, title, ABSENT)
    is_direct = links.fragment != ""
    fragment = np.where(is_direct, links.fragment, pick(catalog.titles.fragment, title, ""))
    aimed = np.flatnonzero((fragment != "") & (target != ABSENT))
    section = np.full(len(links), ABSENT)
    section[aimed] = outlines.resolve(target[aimed], fragment[aimed])
    has_words = np.ones(len(links), bool)
    has_words[is_direct] = ["#" not in label for label in batch.labels(shard, batch.links.take(is_direct))]
    is_inward = target == catalog.rows_of(batch)[links.page]
    # Links in tables and templates get no suggestions, but those with words of their own can teach.
    is_choice = (links.in_prose | links.piped) & has_words & ~is_inward & (is_direct | (fragment == ""))
    is_choice &= ~pick(KIND.rules.closed_targets(catalog), target, False)
    is_choice &= ~KIND.rules.closed_pages(batch, catalog)[links.page]
    has_sections = pick(np.diff(outlines.first), target) > 1
    uses = LinkUses(np.arange(len(links)), target, section, is_inward, has_words, links.in_prose, is_choice)
    return uses.take(has_sections & ((fragment == "") | (section != ABSENT)))


def words_around(shard: Shard, batch: Batch, rows: Array, site: Site) -> tuple[Words, Array]:
    """The words of these links' sentences, the nearest first, and how close each is from 0 to 1."""
    first, stop = batch.links.first[rows], batch.links.stop[rows]
    tokens, sentence = batch.tokens, batch.layout.sentence
    owner, at = expand(np.maximum(first - REACH, 0), np.minimum(stop + REACH, len(tokens)))
    distance = np.maximum(first[owner] - at, at - stop[owner] + 1)
    kept = np.flatnonzero((distance > 0) & tokens.is_word[at] & (sentence[at] == sentence[first[owner]]))
    kept = kept[order_of(owner[kept] * (REACH + 1) + distance[kept])]
    splitter = WordSplitter(joined_text(shard.texts(batch.pages.shard_row)), site)
    words = splitter.words(owner[kept], tokens.start[at[kept]], tokens.end[at[kept]])
    return words, HALF_WEIGHT_AT / (HALF_WEIGHT_AT + distance[kept] - 1)
