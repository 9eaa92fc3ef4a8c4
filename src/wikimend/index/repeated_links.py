"""Which of the links that templates make do not count as made, since editors make them again in prose."""

from collections.abc import Iterable

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine
from wikimend.columnar.keyed_table import KeySums
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import among
from wikimend.index.batch import Batch
from wikimend.index.catalog import Catalog
from wikimend.index.link_parameters import LinkParameters
from wikimend.retrieval.phrases import LONGEST_PHRASE
from wikimend.site import Site
from wikimend.wikitext.tokens import phrase_spans

FEWEST_REPEATED = 5
LEAST_SHARE_REPEATED = 0.5  # of the pages whose prose names the article too
LEAST_SHARE_IF_LEARNED = 0.1  # such a parameter may be no link at all, so less is enough


def count_repeated(batches: Iterable[Batch], catalog: Catalog, site: Site) -> KeySums:
    """For each parameter, how many of its links the prose names, and how many it links."""
    return KeySums.merge(_count(batch, catalog, site) for batch in batches)


def repeated_parameters(counts: KeySums, parameters: LinkParameters) -> Array:
    """Many wikis link a town's country both in its infobox and in its first sentence."""
    named, repeated = counts.sums.T
    least = np.where(among(counts.key, parameters.learned), LEAST_SHARE_IF_LEARNED, LEAST_SHARE_REPEATED)
    return counts.key[(repeated >= FEWEST_REPEATED) & (repeated >= least * named)]


def _count(batch: Batch, catalog: Catalog, site: Site) -> KeySums:
    made, links = catalog.argument_links(batch), batch.links
    target = catalog.targets(made)
    rows = np.flatnonzero((target != ABSENT) & (target != catalog.rows_of(batch)[made.page]))
    page, target = made.page[rows], target[rows]
    is_repeated = among(combine(target, page), combine(catalog.targets(links), links.page)[links.in_prose])
    articles = Groups(target)
    names = catalog.qualifiers.names(catalog.articles.title[articles.keys])
    is_named = is_repeated | _is_named(batch, page, names, articles.of_row, site)
    return KeySums.of(made.parameter[rows], is_named, is_repeated)


def _is_named(batch: Batch, page: Array, names: list[str], name: Array, site: Site) -> Array:
    tokens, first, stop = phrase_spans(names, site)
    wanted, pages = combine(tokens.phrase_keys(first, stop)[name], page), np.unique(page)
    row, token = expand(batch.pages.first_token[pages], batch.pages.stop_token[pages])
    opens = among(combine(batch.tokens.word[token], pages[row]), combine(tokens.word[first[name]], page))
    row, token, is_named = row[opens], token[opens], np.zeros(len(page), bool)
    for length in range(1, LONGEST_PHRASE + 1):
        fits = token + length <= batch.pages.stop_token[pages[row]]
        row, token = row[fits], token[fits]
        if (stop - first == length).any():
            keys = combine(batch.tokens.phrase_keys(token, token + length), pages[row])
            is_named |= among(wanted, keys[among(keys, wanted)])  # so that only the few are sorted
    return is_named
