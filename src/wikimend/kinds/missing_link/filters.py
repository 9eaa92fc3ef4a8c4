"""Where an editor would not put a link, whatever a model thinks. These rules bind both methods."""

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, rolled
from wikimend.columnar.groups import Groups
from wikimend.columnar.search import among
from wikimend.index.anchors import AnchorOrigin
from wikimend.index.batch import Batch
from wikimend.index.neighbours import name_neighbours, neighbour_keys
from wikimend.index.wiki import Wiki
from wikimend.kinds.missing_link import KIND, names
from wikimend.kinds.missing_link.lexicon import is_date_or_unit, lexicon
from wikimend.kinds.missing_link.non_prose import is_not_prose
from wikimend.kinds.missing_link.overlaps import best_around
from wikimend.kinds.missing_link.phrase_counts import PhraseCounts
from wikimend.kinds.missing_link.selection import LinkSpans
from wikimend.learning.out_of_fold import OutOfFoldCounts
from wikimend.wikitext.nodes import MaskType
from wikimend.wikitext.tokens import Shape, Tokens, phrase_keys

LONGEST_QUOTED_NAME = 5  # words. A longer run in quotation marks is someone's speech, unless it is one name.
EVERYDAY_SHARE = 0.1  # of the wiki's pages
FEWEST_EVERYDAY_PAGES = 8
SELDOM_LINKED = 0.03
COUNTRIES_LINKED = 0.2  # the share of mentions from which editors are taken to want such links
COUNTRIES_AMONG_NAMES = 0.4  # or, where few names are linked at all, this much of their share
SAMPLED_PHRASES = 10_000
LONGEST_CONNECTOR = 2  # letters: "of", "de", "di"
# Thai and Lao vowels that are letters of their own, written before or after their consonant.
_LEADING_VOWELS, _FOLLOWING_VOWELS = "เแโใไເແໂໃໄ", "ะาำๅະາຳ"


def passes(batch: Batch, wiki: Wiki, spans: LinkSpans, phrases: OutOfFoldCounts, link_dates: bool) -> Array:
    """Masked markup needs no rule here: it never becomes words."""
    rejected = _is_closed(batch, wiki, spans) | _is_quoted(batch, spans) | is_not_prose(batch, spans)
    rejected |= _splits_a_word(batch.tokens, spans) | _breaks_markup(batch, spans)
    rejected |= _splits_a_syllable(batch.tokens, spans) | _gains_a_trail(batch.tokens, wiki, spans)
    rejected |= _inside_longer_title(wiki, spans)
    rejected |= (links_cutting_name(batch, wiki, spans) < 1) | names.inside_marked_name(batch, spans)
    rejected |= names.joined_by_particle(batch, wiki, spans, _everyday_pages(wiki))
    rejected |= names.names_own_subject(batch, wiki, spans)
    rejected |= _is_everyday_word(batch, wiki, spans, phrases) | _is_unwanted_country(
        batch, wiki, spans, phrases
    )
    if not link_dates:
        rejected |= is_date_or_unit(batch, wiki, spans)
    return ~rejected


def _is_closed(batch: Batch, wiki: Wiki, spans: LinkSpans) -> Array:
    """Pages and sections that take no links, and targets that get none."""
    catalog, rules = wiki.catalog, KIND.rules
    closed = rules.closed_pages(batch, catalog)[spans.page]
    closed |= wiki.conventions.reference_sections(batch)[batch.section_of(spans.first)]
    closed |= rules.closed_targets(catalog)[spans.target] | wiki.anchors.senses.is_closed[spans.sense]
    # A page's own title means that page, even if another differs from it only in case or script.
    closed |= phrase_keys(batch.pages.title.tolist(), wiki.site)[spans.page] == spans.phrase
    return closed | (catalog.rows_of(batch)[spans.page] == spans.target)


def _is_everyday_word(batch: Batch, wiki: Wiki, spans: LinkSpans, phrases: OutOfFoldCounts) -> Array:
    """A word that merely has a page: all over the wiki, mostly in lower case, and hardly ever linked.

    Or a lower-case word that has its capital here only because it opens a name.
    """
    counts = PhraseCounts(*phrases.without(batch.pages.fold[spans.page], spans.phrase))
    widespread = counts.anywhere >= _everyday_pages(wiki)
    seldom_linked = counts.linked <= SELDOM_LINKED * counts.mentioned
    is_word = (spans.stop - spans.first == 1) & (counts.lower_case >= counts.capitalised)
    return is_word & ((widespread & seldom_linked) | (_opens_a_name(batch, spans) & (counts.lower_case > 0)))


def _opens_a_name(batch: Batch, spans: LinkSpans) -> Array:
    """The "Cup" of "Cup of Excellence": a capital inside a sentence, little words, and another capital."""
    tokens = batch.tokens
    is_little = (tokens.shape[spans.stop] == Shape.LOWER) & (tokens.letters[spans.stop] <= LONGEST_CONNECTOR)
    second, third = (np.minimum(spans.stop + step, len(tokens) - 1) for step in (1, 2))
    is_article = (tokens.shape[second] == Shape.LOWER) & (tokens.letters[second] <= LONGEST_CONNECTOR + 1)
    goes_on = is_little & (tokens.is_capital[second] | (is_article & tokens.is_capital[third]))
    return goes_on & tokens.is_capital[spans.first] & ~batch.layout.opens_sentence[spans.first]


def _everyday_pages(wiki: Wiki) -> float:
    return max(FEWEST_EVERYDAY_PAGES, EVERYDAY_SHARE * len(wiki.catalog.articles))


def _is_unwanted_country(batch: Batch, wiki: Wiki, spans: LinkSpans, phrases: OutOfFoldCounts) -> Array:
    countries = lexicon(wiki.site).countries
    # "USA" leads to a country, and a "turkey" is none.
    targets = Groups(spans.target)
    to_country = among(phrase_keys(wiki.catalog.articles.title[targets.keys].tolist(), wiki.site), countries)
    is_country = among(spans.phrase, countries) | to_country[targets.of_row]
    is_country &= batch.tokens.shape[spans.stop - 1] != Shape.LOWER
    return is_country & (is_country.any() and not _links_countries(countries, phrases))


def _links_countries(countries: Array, phrases: OutOfFoldCounts) -> bool:
    counts = PhraseCounts(*phrases.total(countries).sum(axis=1))
    wanted_from = min(COUNTRIES_LINKED, COUNTRIES_AMONG_NAMES * _share_of_names_linked(phrases))
    return bool(counts.linked > wanted_from * counts.mentioned)


def _share_of_names_linked(phrases: OutOfFoldCounts) -> float:
    """Keys are hashes, so the first rows are a fair sample."""
    counts = PhraseCounts(*phrases.totals_at(np.arange(min(len(phrases.keys), SAMPLED_PHRASES))).astype(int))
    is_name = counts.capitalised > counts.lower_case
    return float(counts.linked[is_name].sum() / max(counts.mentioned[is_name].sum(), 1))


def _inside_longer_title(wiki: Wiki, spans: LinkSpans) -> Array:
    """The "York" of "New York", where the wiki has both."""
    is_title = wiki.anchors.senses.origin[spans.sense] == AnchorOrigin.TITLE
    around = best_around(spans.first, spans.stop, np.where(is_title, spans.target + 1, 0))
    return (around > 0) & (around != spans.target + 1)


def links_cutting_name(batch: Batch, wiki: Wiki, spans: LinkSpans) -> Array:
    """How many links end at the word that makes a phrase part of a longer name, or infinity if no word does.

    Editors end none at the "Mount" of "Mount Kenya", and may at "President".
    """
    sides, fold = name_neighbours(batch, spans.first, spans.stop), batch.pages.fold[spans.page]
    fewest = np.full(len(spans), np.inf)
    for token, key in zip(sides, neighbour_keys(batch, *sides), strict=True):
        if not len(rows := np.flatnonzero(token != ABSENT)):
            continue
        at = token[rows]
        pages = wiki.vocabularies.words.frequency(batch.tokens.word[at])
        merely_opens = (pages >= _everyday_pages(wiki)) & batch.layout.opens_sentence[at]
        merely_opens &= batch.tokens.spaced[at + 1]
        if merely_opens.any():
            merely_opens[merely_opens] = ~names.is_proper_noun(batch, at[merely_opens])
        links = wiki.conventions.neighbours.without(fold[rows], key[rows])[0]
        fewest[rows] = np.minimum(fewest[rows], np.where(merely_opens, np.inf, links))
    return fewest


def _is_quoted(batch: Batch, spans: LinkSpans) -> Array:
    quoted = batch.layout.quoted_words[spans.first]
    return quoted > np.maximum(LONGEST_QUOTED_NAME, spans.stop - spans.first + 1)


def _splits_a_word(tokens: Tokens, spans: LinkSpans) -> Array:
    """Markup may stand inside a word, as in `'''B'''ean` and `H<sub>2</sub>O`."""
    is_inline = tokens.is_mask(MaskType.MARKUP, MaskType.COMMENT, MaskType.TEMPLATE, MaskType.CODE)
    is_inline |= (tokens.shape == Shape.BOLD) | (tokens.shape == Shape.ITALIC)
    is_letters = tokens.shape < Shape.GLYPH
    solid = np.flatnonzero(~is_inline)
    gaps = tokens.count(tokens.spaced, solid[:-1] + 1, solid[1:] + 1)
    runs_on = (gaps == 0) & is_letters[solid[:-1]] & is_letters[solid[1:]]
    joins_left, joins_right = np.zeros((2, len(tokens)), bool)
    joins_left[solid[1:]], joins_right[solid[:-1]] = runs_on, runs_on
    # "Apple#History" is one address, and a plain link on any of it would be wrong.
    is_fragment_mark = tokens.is_any("#") & ~tokens.spaced & rolled(tokens.is_word & ~tokens.spaced, -1)
    in_address = tokens.count(is_fragment_mark, spans.first, spans.stop + 1) > 0
    has_suffix = (
        tokens.is_any("#") | (tokens.is_any("+") & rolled(tokens.is_any("+"), -1))
    ) & ~tokens.spaced  # C#, C++
    return joins_left[spans.first] | joins_right[spans.stop - 1] | in_address | has_suffix[spans.stop]


def _splits_a_syllable(tokens: Tokens, spans: LinkSpans) -> Array:
    """A syllable may be several tokens: in Thai, and in the English "don't"."""
    cuts = tokens.is_any(_FOLLOWING_VOWELS) | rolled(tokens.is_any(_LEADING_VOWELS), 1)
    is_negation = tokens.is_any("'") & rolled(tokens.is_any("t") & ~tokens.spaced, -1)
    cuts = (cuts | is_negation) & ~tokens.spaced
    return cuts[spans.first] | cuts[spans.stop]


def _gains_a_trail(tokens: Tokens, wiki: Wiki, spans: LinkSpans) -> Array:
    """MediaWiki would draw the next word into the link, as in `[[Yahoo!]]mail`."""
    follows = (tokens.shape[spans.stop] == Shape.LOWER) & ~tokens.spaced[spans.stop]
    return follows & (not wiki.site.converts_chinese)


def _breaks_markup(batch: Batch, spans: LinkSpans) -> Array:
    """Brackets beside or in the link, a list's own marks, and the colon that ends a term being defined."""
    tokens = batch.tokens
    # Comments and some tags are gone before MediaWiki looks for links.
    is_gone = tokens.is_mask(MaskType.COMMENT, MaskType.MARKUP) & ~tokens.spaced
    last_seen = np.maximum.accumulate(np.where(is_gone, 0, np.arange(len(tokens))))
    touches = tokens.is_any("[")[last_seen[spans.first - 1]] & ~tokens.spaced[spans.first]
    touches |= tokens.is_any("]")[spans.stop] & ~tokens.spaced[spans.stop]
    # With a link in place of the letter, the space in " :D" would become a French non-breaking one.
    touches |= (tokens.is_any("?:;!%»›") & tokens.spaced)[spans.first - 1] & ~tokens.spaced[spans.first]
    takes_list_mark = tokens.is_any("*#:;")[spans.first]
    is_syntax = tokens.is_any("[]{}<>|") | (tokens.is_any(":") & batch.layout.in_term)
    return touches | takes_list_mark | (tokens.count(is_syntax, spans.first, spans.stop) > 0)
