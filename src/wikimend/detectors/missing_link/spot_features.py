"""What is known of one mention and sense, reading the page as if it had no links."""

import numpy as np

from wikimend.arrays import ABSENT, Array, Groups, combine, mix, ratio
from wikimend.detectors.missing_link.candidates import Candidates
from wikimend.detectors.missing_link.contexts import PRIOR_UNIT, page_contexts, spot_contexts
from wikimend.detectors.missing_link.survey import PhraseCounts
from wikimend.index.batch import Batch
from wikimend.index.vectors import Profiles
from wikimend.index.wiki import Wiki
from wikimend.learning.features import Features
from wikimend.learning.tally import Tally

Columns = dict[str, Array]

# More of these never makes a link less likely. Telling the trees so steadies them on small wikis.
RISING = ("prior_itself", "_rate", "_lift", "_cosine", "probability", "commonness", "links_back")
_HISTORY = (
    "prior_itself",
    "pages_",
    "link_",
    "free_",
    "commonness",
    "share_to",
    "share_of",
    "prose_in",
    "in_links",
    "sense_",
    "cased",
    "target_c",
    "target_r",
    "target_l",
)


def needs_history(name: str) -> bool:
    """Whether a feature tells how editors have linked this target so far."""
    return name.startswith(_HISTORY)


def describe_spots(
    batch: Batch, profiles: Profiles, found: Candidates, wiki: Wiki, phrases: Tally, contexts: Tally
) -> Features:
    fold = batch.pages.fold[found.page]
    keys = spot_contexts(batch, profiles, found, wiki) | page_contexts(profiles, found, wiki)
    return Features.of(
        _history(found, fold, wiki, phrases)
        | _precedents(keys, fold, contexts)
        | _wording(batch, found, wiki)
        | _position(batch, profiles, found)
        | _relatedness(batch, profiles, found, wiki)
    )


def _history(found: Candidates, fold: Array, wiki: Wiki, phrases: Tally) -> Columns:
    counts = PhraseCounts(*phrases.without(fold, found.phrase))
    in_prose, anywhere, to_section = wiki.names.uses.without(fold, found.sense_keys())
    prose_in_links, in_links = wiki.graph.in_links.without(fold, mix(found.target))
    return {
        "prior_itself": found.prior,
        "longer_prior": found.longer_prior,
        "crossing_prior": found.crossing_prior,
        "pages_mentioning": counts.mentioned,
        "pages_linking": in_prose,
        "pages_linking_anywhere": anywhere,
        "link_probability": ratio(counts.linked, counts.mentioned),
        "free_link_probability": ratio(in_prose, counts.free),
        "commonness": ratio(in_prose, counts.linked),
        "share_to_section": ratio(to_section, anywhere),
        "share_of_in_links": ratio(anywhere, in_links),
        "prose_in_links": prose_in_links,
        "in_links": in_links,
        "spread": counts.anywhere / max(len(wiki.catalog.articles), 1),
        "share_capitalised": ratio(counts.capitalised, counts.capitalised + counts.lower_case),
    }


def _precedents(keys: Columns, fold: Array, contexts: Tally) -> Columns:
    columns = {}
    for name, key in keys.items():
        cases, links, expected = contexts.without(fold, key)
        columns[f"{name}_cases"] = cases
        columns[f"{name}_rate"] = ratio(links, cases)
        if not name.startswith(("sense", "cased")):
            columns[f"{name}_lift"] = (links + 1) / (expected / PRIOR_UNIT + 1)
    return columns


def _wording(batch: Batch, found: Candidates, wiki: Wiki) -> Columns:
    tokens, senses, first, stop = batch.tokens, wiki.names.senses, found.first, found.stop
    capitals = tokens.count(tokens.is_capital, first + 1, stop)
    top, bottom = batch.pages.first_token[found.page], batch.pages.stop_token[found.page] - 1
    return {
        "origin": senses.origin[found.sense],
        "senses": np.searchsorted(senses.phrase, found.phrase, "right")
        - np.searchsorted(senses.phrase, found.phrase),
        "words": stop - first,
        "letters": tokens.count(tokens.letters, first, stop),
        "shape": tokens.shape[first],
        "capitals": capitals,
        "capitals_beyond_title": np.where(
            senses.capitals[found.sense] == ABSENT, np.nan, capitals - senses.capitals[found.sense]
        ),
        "shape_before": tokens.shape[first - 1],
        "shape_after": tokens.shape[stop],
        "space_before": tokens.spaced[first],
        "space_after": tokens.spaced[stop],
        "capital_two_before": tokens.is_capital[first - 2] & (first - 2 >= top),
        "capital_two_after": tokens.is_capital[np.minimum(stop + 1, bottom)],
        "names_own_page": found.names_own_page,
    }


def _position(batch: Batch, profiles: Profiles, found: Candidates) -> Columns:
    layout, first, top = batch.layout, found.first, batch.pages.first_token[found.page]
    section = batch.section_of(first)
    line_first = np.searchsorted(layout.line, layout.line[first])
    line_stop = np.searchsorted(layout.line, layout.line[first], "right")
    by_target = Groups(combine(found.target, found.page))
    return {
        "nth": found.nth,
        "nth_for_target": by_target.ranks(),
        "mentions": found.mentions,
        "words_before": batch.tokens.count(batch.tokens.is_word, top, first),
        "page_words": profiles.length[found.page],
        "section_number": section - batch.section_of(top),
        "place_in_line": first - line_first,
        "rest_of_line": line_stop - found.stop,
        "opens_sentence": layout.opens_sentence[first],
        "in_term": layout.in_term[first],
        "line_mark": np.argmax(
            np.stack([~layout.in_list[first], *(batch.tokens.is_any(mark)[line_first] for mark in "*#:;")]),
            axis=0,
        ),
        "in_bold": layout.in_bold[first],
        "in_italics": layout.in_italics[first],
        "quoted_words": layout.quoted_words[first],
    }


def _relatedness(batch: Batch, profiles: Profiles, found: Candidates, wiki: Wiki) -> Columns:
    pairs = Groups(combine(found.target, found.page))
    page, target = found.page[pairs.first], found.target[pairs.first]
    columns = {
        "text_cosine": profiles.words.cosines(page, wiki.profiles.words, target),
        "tag_cosine": profiles.tags.cosines(page, wiki.profiles.tags, target),
        "links_back": wiki.graph.has_link(target, wiki.catalog.rows_of(batch)[page]),
        "target_words": wiki.profiles.length[target],
    }
    return {name: column[pairs.of_row] for name, column in columns.items()}
