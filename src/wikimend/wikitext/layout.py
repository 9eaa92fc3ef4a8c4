"""Where each token stands: its line and sentence, and whether in a list, emphasis or a quotation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wikimend.columnar.arrays import Array, rolled
from wikimend.columnar.ranges import expand, offsets
from wikimend.columnar.table import Table
from wikimend.wikitext.tokens import Shape, Tokens

_FULL_STOPS = ".!?"  # end a sentence only where no word follows hard upon them
_WIDE_STOPS = "。\uff01\uff1f।۔።။"
_LIST_MARKS = "*#:;"
_PAIRED_QUOTES = ("「」", "『』")
# Languages use these either way round, so spacing tells which one opens.
_QUOTES = '"“”„«»'
_OUTER_QUOTES = ("“”", "«»")  # also paired alone, since other marks may stand between them


@dataclass(frozen=True)
class Layout(Table):
    """One row a token."""

    ends_line: Array
    ends_sentence: Array
    opens_sentence: Array  # no word of its sentence stands before it, so its capital says nothing
    in_list: Array
    in_term: Array  # `; Term :`, up to and with the colon
    in_bold: Array
    in_italics: Array
    quoted_words: Array  # the length of the quotation that it stands in, or 0

    @cached_property
    def line(self) -> Array:
        return _run_numbers(self.ends_line)

    @cached_property
    def sentence(self) -> Array:
        return _run_numbers(self.ends_sentence)


def lay_out(tokens: Tokens) -> Layout:
    newline = tokens.shape == Shape.NEWLINE
    line_first = _run_firsts(line := _run_numbers(newline), newline)
    word_follows = rolled(tokens.is_word & ~tokens.spaced, -1)
    stops = newline | tokens.is_any(_WIDE_STOPS) | (tokens.is_any(_FULL_STOPS) & ~word_follows)
    sentence_first = _run_firsts(_run_numbers(stops), stops)
    toggles_italics = (tokens.shape == Shape.ITALIC) | ((tokens.shape == Shape.BOLD) & (tokens.letters >= 5))
    return Layout(
        ends_line=newline,
        ends_sentence=stops,
        opens_sentence=_earlier(tokens.is_word, sentence_first) == 0,
        in_list=tokens.is_any(_LIST_MARKS).take(line_first),
        in_term=_in_term(tokens, line_first),
        in_bold=_earlier(tokens.shape == Shape.BOLD, line_first) & 1 == 1,
        in_italics=_earlier(toggles_italics, line_first) & 1 == 1,
        quoted_words=_quoted_words(tokens, line),
    )


def _run_numbers(ends: Array) -> Array:
    return offsets(ends)[:-1]


def _run_firsts(run: Array, ends: Array) -> Array:
    """For each token, the first of its run."""
    return np.concatenate([[0], np.flatnonzero(ends) + 1]).take(run)


def _earlier(flags: Array, first: Array) -> Array:
    """For each token, how many are flagged from the first of its run up to it."""
    running = offsets(flags)[:-1]
    return running - running.take(first)


def _in_term(tokens: Tokens, line_first: Array) -> Array:
    """The semicolon may be any of the marks that open the line, as in `*;`."""
    is_mark = tokens.is_any(_LIST_MARKS) & ~tokens.spaced
    is_prefix = is_mark & (_earlier(~is_mark, line_first) == 0)
    opens = is_prefix & tokens.is_any(";")
    opened = opens | (_earlier(opens, line_first) > 0)
    return opened & (_earlier(~is_prefix & tokens.is_any(":"), line_first) == 0)


def _quoted_words(tokens: Tokens, line: Array) -> Array:
    lengths, words = np.zeros(len(tokens), np.int32), offsets(tokens.is_word)
    for marks, opens in _quotation_marks(tokens):
        if len(at := marks.nonzero()[0]) < 2:
            continue
        is_pair = opens[at[:-1]] & ~opens[at[1:]] & (line[at[:-1]] == line[at[1:]])
        first, stop = at[:-1][is_pair] + 1, at[1:][is_pair]
        quotation, inside = expand(first, stop)
        lengths[inside] = np.maximum(lengths[inside], (words[stop] - words[first])[quotation])
    return np.minimum(lengths, 2**16 - 1).astype(np.uint16)


def _quotation_marks(tokens: Tokens) -> list[tuple[Array, Array]]:
    """For each family of marks: which tokens are one, and which of them open a quotation."""
    opens = _opens_quotation(tokens)
    word_follows = rolled(tokens.is_word & ~tokens.spaced, -1)
    # The closing single mark is also the apostrophe, so only its curly opener is trusted.
    single = tokens.is_any("‘") | (tokens.is_any("'") & ~tokens.spaced & ~word_follows)
    return [
        *((tokens.is_any(marks), opens) for marks in (_QUOTES, *_OUTER_QUOTES)),
        *((tokens.is_any(pair), tokens.is_any(pair[0])) for pair in _PAIRED_QUOTES),
        (single, opens & tokens.is_any("‘")),
    ]


def _opens_quotation(tokens: Tokens) -> Array:
    """Which tokens would open a quotation, if they are a quotation mark."""
    newline = tokens.shape == Shape.NEWLINE
    space_after = rolled(tokens.spaced | newline, -1)
    after_break = rolled((tokens.shape >= Shape.ITALIC) | tokens.is_any("([\u2014" + _LIST_MARKS), 1)
    opens = ~space_after & (tokens.spaced | (after_break & rolled(tokens.is_word, -1)))
    opens &= ~(tokens.is_any("»") & rolled(tokens.is_any(",.;:!?)"), -1))
    opens |= rolled(newline, 1) | tokens.is_any("„")
    opens |= tokens.is_any("«") & tokens.spaced & space_after  # French spaces its marks
    return opens | (tokens.is_any("“") & rolled(tokens.shape == Shape.GLYPH, -1))
