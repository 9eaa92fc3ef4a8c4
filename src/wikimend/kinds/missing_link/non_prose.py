"""Text that MediaWiki shows as prose, but that a reader takes for an address, a note or a plain list."""

import numpy as np

from wikimend.columnar.arrays import Array, rolled, run_starts
from wikimend.columnar.ranges import covered
from wikimend.index.batch import Batch
from wikimend.kinds.missing_link.selection import LinkSpans
from wikimend.wikitext.nodes import MaskType
from wikimend.wikitext.tokens import Shape, Tokens

FEWEST_ITEMS, FEWEST_VERSES = 6, 4
LONGEST_ITEM = 8  # words; a longer one is a sentence
LONGEST_VERSE = 14  # words; a longer line is prose
LINKED_ITEMS_SHARE, FEWEST_LINKED_ITEMS = 0.3, 3  # either makes it a list with links


def is_not_prose(batch: Batch, spans: LinkSpans) -> Array:
    lines = _is_hatnote(batch) | _is_citation(batch)
    return (_in_address(batch) | _in_link_label(batch))[spans.first] | lines[batch.layout.line[spans.first]]


def in_plain_list(batch: Batch, spans: LinkSpans, is_likely: Array) -> Array:
    """Items and verses are linked alike, so one stays plain if the others have no link and would get none."""
    tokens, layout, (first, stop) = batch.tokens, batch.layout, _lines(batch)
    words = tokens.words_in(first, stop)
    is_verse = (tokens.is_any(":")[first] | tokens.is_mask(MaskType.MARKUP)[stop - 2]) & (words > 0)
    is_item = layout.in_list[first] | is_verse
    run = _lists(batch, first, is_item)
    is_long = np.bincount(run)[run] >= np.where(is_verse, FEWEST_VERSES, FEWEST_ITEMS)
    is_plain = is_item & is_long & _has_few_links(batch, first, run, spans.first[is_likely])
    # Indented lines with long ones among them are prose, such as a dialogue.
    is_prose = (np.bincount(run, words > LONGEST_VERSE)[run] > 0) & ~tokens.is_any("*#")[first]
    is_plain &= ~(is_prose & is_verse)
    line = layout.line[spans.first]
    opens_item = tokens.words_in(first[line], spans.first) == 0
    return is_plain[line] & (opens_item | ((words <= LONGEST_ITEM) & ~is_prose)[line])


def _has_few_links(batch: Batch, first: Array, run: Array, likely: Array) -> Array:
    """For each line, whether its list has. `likely` are the tokens at which a new link may well start."""
    has_link, may_get_one = np.zeros((2, len(first)), bool)
    has_link[batch.layout.line[batch.links.first]] = True
    may_get_one[batch.layout.line[likely]] = True
    items, linked, linkable = (np.bincount(run, own)[run] for own in (None, has_link, has_link | may_get_one))
    # On a page with no links, nobody has chosen to leave the list plain, so likely links count as made.
    made = np.where(np.isin(batch.page_of(first), batch.links.page), linked, linkable)
    return (made < FEWEST_LINKED_ITEMS) & (linkable < LINKED_ITEMS_SHARE * items)


def _lists(batch: Batch, first: Array, is_item: Array) -> Array:
    """A number for each line's list. A section's terms make one, whatever stands between them."""
    run = np.cumsum(run_starts(is_item) | np.isin(first, batch.pages.first_token))
    return np.where(batch.tokens.is_any(";")[first], len(first) + 1 + batch.section_of(first), run)


def _lines(batch: Batch) -> tuple[Array, Array]:
    """Each line's first token, and the one past its newline."""
    stop = np.flatnonzero(batch.tokens.shape == Shape.NEWLINE) + 1
    return np.append(0, stop)[:-1], stop


def _in_address(batch: Batch) -> Array:
    """Paths, handles and hashtags: from a sign that opens a word, up to the next space."""
    tokens = batch.tokens
    opens_word = tokens.spaced | rolled(tokens.is_any("(~"), 1)
    opens_line = rolled(tokens.shape == Shape.NEWLINE, 1)
    is_sign = (tokens.is_any("/\\@$") & (opens_word | opens_line)) | (tokens.is_any("#") & opens_word)
    ends = tokens.spaced | ~(tokens.is_word | tokens.is_any("/\\._-"))
    return _up_to_next(tokens, is_sign, ends)


def _in_link_label(batch: Batch) -> Array:
    """`[{{fullurl:X}} label]`, and links with a protocol that the dump does not declare."""
    tokens = batch.tokens
    has_scheme = (tokens.shape == Shape.LOWER) & rolled(tokens.is_any(":"), -1) & ~rolled(tokens.spaced, -2)
    opens = tokens.is_any("[") & rolled((tokens.is_mask(MaskType.TEMPLATE) | has_scheme) & ~tokens.spaced, -1)
    return _up_to_next(tokens, opens, tokens.is_any("]") | (tokens.shape == Shape.NEWLINE))


def _up_to_next(tokens: Tokens, opens: Array, ends: Array) -> Array:
    first, stops = np.flatnonzero(opens), np.flatnonzero(ends)
    return covered(first, stops[np.searchsorted(stops, first, "right")], len(tokens))


def _is_hatnote(batch: Batch) -> Array:
    """An indented line that is all in italics."""
    tokens, (first, stop) = batch.tokens, _lines(batch)
    upright = tokens.count(tokens.is_word & ~batch.layout.in_italics, first, stop)
    return tokens.is_any(":")[first] & (upright == 0)


def _is_citation(batch: Batch) -> Array:
    """An item with an author as in "Ferrow, A.", and a year."""
    tokens, (first, stop) = batch.tokens, _lines(batch)
    is_author = rolled(tokens.is_capital, -1) & rolled(tokens.is_any(","), -2) & rolled(tokens.is_capital, -3)
    has_initial = rolled(tokens.letters == 1, -3)[first]
    names_work = tokens.count(batch.layout.in_italics | (batch.layout.quoted_words > 0), first, stop) > 0
    has_year = tokens.count((tokens.shape == Shape.NUMBER) & (tokens.letters == 4), first, stop) > 0
    return batch.layout.in_list[first] & is_author[first] & has_year & (has_initial | names_work)
