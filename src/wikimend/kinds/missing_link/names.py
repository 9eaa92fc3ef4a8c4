"""Whether a phrase is only a part of some name, or names the very page that it stands on."""

from functools import cache

import numpy as np
from babel import localedata

from wikimend.columnar.arrays import Array, rolled, run_starts
from wikimend.columnar.hashing import combine
from wikimend.columnar.ranges import expand, offsets
from wikimend.columnar.search import among
from wikimend.index.batch import Batch
from wikimend.index.wiki import Wiki
from wikimend.kinds.missing_link.selection import LinkSpans
from wikimend.site import Site
from wikimend.wikitext.tokens import Shape, phrase_keys, phrase_spans

LONGEST_MARKED_NAME = 6  # words. A longer run of italics or bold is stress, not a name.
LONGEST_SURNAME = 2  # words
_PARTICLES = ["da", "de", "del", "della", "der", "di", "du", "van", "von", "bin", "ibn"]


def inside_marked_name(batch: Batch, spans: LinkSpans) -> Array:
    """Italics, bold and quotation marks show where a name starts and ends: "London Traffic"."""
    tokens, layout = batch.tokens, batch.layout
    before = offsets(tokens.is_word & (tokens.shape != Shape.NUMBER))
    own, inside = before[spans.stop] - before[spans.first], np.zeros(len(spans), bool)
    for marked in (layout.in_italics, layout.in_bold, layout.quoted_words > 0):
        rows, runs = marked[spans.first].nonzero()[0], np.append(run_starts(marked).nonzero(), len(marked))
        run = runs.searchsorted(spans.first[rows], "right")
        words = before[runs[run]] - before[runs[run - 1]]
        inside[rows] |= (own[rows] < words) & (words <= LONGEST_MARKED_NAME)
    return inside


def is_proper_noun(batch: Batch, at: Array) -> Array:
    """Whether the page capitalises the word there inside a sentence, and never writes it in lower case."""
    tokens = batch.tokens
    same = np.flatnonzero(among(tokens.word, tokens.word[at]) & ~batch.layout.opens_sentence)
    keys, wanted = (combine(tokens.word[rows], batch.page_of(rows)) for rows in (same, at))
    return among(wanted, keys[tokens.is_capital[same]]) & ~among(wanted, keys[~tokens.is_capital[same]])


def joined_by_particle(batch: Batch, wiki: Wiki, spans: LinkSpans, everyday_pages: float) -> Array:
    """Either end of "Odile de Brannock", unless "de" is an everyday word of the wiki's language."""
    tokens = batch.tokens
    at = np.flatnonzero((tokens.shape == Shape.LOWER) & rolled(tokens.is_capital, 1))
    at = at[tokens.is_capital[at + 1] & among(tokens.phrase_keys(at, at + 1), _particles(wiki.site))]
    at = at[wiki.vocabularies.words.frequency(tokens.word[at]) < everyday_pages]
    return among(spans.first - 1, at) | among(spans.stop, at)


@cache
def _particles(site: Site) -> Array:
    return phrase_keys(_PARTICLES, site)


def ends_a_linked_name(batch: Batch, spans: LinkSpans) -> Array:
    """A page that links "Isaac Slade" means him by "Slade"."""
    tokens, links = batch.tokens, batch.links.take(batch.links.in_prose)
    links = links.take(tokens.capitals_in(links.first, links.stop) == links.stop - links.first)
    link, start = expand(
        np.minimum(np.maximum(links.first + 1, links.stop - LONGEST_SURNAME), links.stop), links.stop
    )
    surnames = combine(tokens.phrase_keys(start, links.stop[link]), links.page[link])
    return tokens.is_capital[spans.first] & among(combine(spans.phrase, spans.page), surnames)


def names_own_subject(batch: Batch, wiki: Wiki, spans: LinkSpans) -> Array:
    """A bold name in the first sentence, or on `Qi/ru` the article that it translates."""
    originals = [_original(title) for title in batch.pages.title.tolist()]
    is_original = any(originals) and wiki.catalog.resolve(originals, wiki.site)[spans.page] == spans.target
    layout, words = batch.layout, np.flatnonzero(batch.tokens.is_word)
    first_word = words[np.searchsorted(words, batch.pages.first_token[spans.page])]
    opens_page = layout.sentence[spans.first] == layout.sentence[first_word]
    in_lead = batch.sections.level[batch.section_of(spans.first)] == 0
    return is_original | (layout.in_bold[spans.first] & opens_page & in_lead & ~layout.in_list[spans.first])


def share_in_title(batch: Batch, wiki: Wiki, spans: LinkSpans) -> Array:
    """The share of each phrase's tokens that its page's title has too."""
    titles, first, stop = phrase_spans(batch.pages.title.tolist(), wiki.site)
    page, at = expand(first, stop)
    span, token = expand(spans.first, spans.stop)
    is_shared = among(combine(batch.tokens.word[token], spans.page[span]), combine(titles.word[at], page))
    return np.bincount(span, is_shared, len(spans)) / (spans.stop - spans.first)


def _original(title: str) -> str:
    parent, _, code = title.rpartition("/")
    language = code.replace("_", "-").partition("-")[0]
    return parent if parent and language.islower() and localedata.exists(language) else ""
