"""What is known of one mention and sense, reading the page as if it had no links."""

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, ratio
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine, mix
from wikimend.index.anchors import sense_keys
from wikimend.index.batch import Batch
from wikimend.index.vectors import Profiles
from wikimend.index.wiki import Wiki
from wikimend.kinds.missing_link.candidates import Candidates
from wikimend.kinds.missing_link.context_counts import PRIOR_UNIT, ContextKeys, context_keys
from wikimend.kinds.missing_link.names import share_in_title
from wikimend.kinds.missing_link.phrase_counts import PhraseCounts
from wikimend.kinds.missing_link.wording import describe_wordings
from wikimend.learning.features import Features
from wikimend.learning.out_of_fold import OutOfFoldCounts

Columns = dict[str, Array]

# Features that tell how editors have linked this target so far, which says nothing of a new article.
HISTORY = "history_"
# More of these never makes a link less likely. Telling the trees so steadies them on small wikis.
RISING = ("_rate", "_lift", "_cosine", "links_back")
# The contexts whose number of cases helps the trees. The others' earned nothing.
COUNTED = ("cased", "sense", "before", "after", "between", "kind")


def describe_candidates(
    batch: Batch,
    profiles: Profiles,
    found: Candidates,
    wiki: Wiki,
    phrases: OutOfFoldCounts,
    context_counts: OutOfFoldCounts,
) -> Features:
    fold = batch.pages.fold[found.page]
    counts = PhraseCounts(*phrases.without(fold, found.phrase))
    contexts = context_keys(batch, profiles, found, wiki)
    history = _usage(found, fold, wiki, counts) | _sense_context_rates(contexts, fold, context_counts)
    history |= _usage_in_any_form(found, fold, wiki, phrases)
    general = _general_context_rates(contexts, fold, context_counts)
    history["sense_lift"] = _sense_lift(history["sense_cases"], history["sense_rate"], general["kind_rate"])
    return Features.of(
        {HISTORY + name: column for name, column in history.items()}
        | general
        | _wording(batch, found, wiki, counts)
        | describe_wordings(batch, found, wiki)
        | _position(batch, profiles, found)
        | _neighbourhood(batch, found)
        | _relatedness(batch, profiles, found, wiki)
    )


def _usage(found: Candidates, fold: Array, wiki: Wiki, counts: PhraseCounts) -> Columns:
    in_prose, anywhere = wiki.anchors.uses.without(fold, found.sense_keys())
    prose_in_links, in_links = wiki.graph.in_links.without(fold, mix(found.target))
    return {
        "prior_rate": found.prior,
        "pages_linking": in_prose,
        "pages_linking_anywhere": anywhere,
        "free_rate": ratio(in_prose, counts.free),
        "share_of_in_links": ratio(anywhere, in_links),
        "prose_in_links": prose_in_links,
    }


def _usage_in_any_form(found: Candidates, fold: Array, wiki: Wiki, phrases: OutOfFoldCounts) -> Columns:
    in_prose = wiki.anchors.uses.without(fold, sense_keys(found.stems, found.target))[0]
    counts = PhraseCounts(*phrases.without(fold, found.stems))
    return {
        "stems_linking": in_prose,
        "stems_free_rate": ratio(in_prose, counts.free),
        "stems_commonness_rate": ratio(in_prose, counts.linked),
    }


def _sense_context_rates(contexts: ContextKeys, fold: Array, context_counts: OutOfFoldCounts) -> Columns:
    columns: Columns = {}
    counted = context_counts.each_without(fold, contexts.of_sense | contexts.of_page)
    for name, (cases, links, _) in counted.items():
        columns[f"{name}_rate"] = ratio(links, cases)
        if name in COUNTED:
            columns[f"{name}_cases"] = cases
    return columns


def _sense_lift(cases: Array, rate: Array, rate_of_kind: Array) -> Array:
    """A low rate is a refusal where like targets are linked more, and says little on a neglected wiki."""
    return (cases * np.nan_to_num(rate) + 0.5) / (cases * np.nan_to_num(rate_of_kind) + 0.5)


def _general_context_rates(contexts: ContextKeys, fold: Array, context_counts: OutOfFoldCounts) -> Columns:
    """A lift is the links made in such surroundings, over those that the phrases alone would predict."""
    columns: Columns = {}
    for name, (cases, links, expected) in context_counts.each_without(fold, contexts.general).items():
        lift = (links + 1) / (expected / PRIOR_UNIT + 1)
        columns |= {f"{name}_rate": ratio(links, cases), f"{name}_lift": lift}
        if name in COUNTED:
            columns[f"{name}_cases"] = cases
    return columns


def _wording(batch: Batch, found: Candidates, wiki: Wiki, counts: PhraseCounts) -> Columns:
    tokens, senses, first, stop = batch.tokens, wiki.anchors.senses, found.first, found.stop
    capitals, title_capitals = tokens.capitals_in(first + 1, stop), senses.capitals[found.sense]
    phrase = Groups(senses.phrase[found.sense])
    return {
        "origin": senses.origin[found.sense],
        "senses": np.bincount(wiki.anchors.senses_of(phrase.keys)[0])[phrase.of_row],
        "spread": counts.anywhere / max(len(wiki.catalog.articles), 1),
        "share_capitalised": ratio(counts.capitalised, counts.capitalised + counts.lower_case),
        "words": stop - first,
        "letters": tokens.count(tokens.letters, first, stop),
        "prefix_letters": wiki.anchors.stems.prefix_lengths(tokens, first),
        "shape": tokens.shape[first],
        "capitals_beyond_title": np.where(title_capitals == ABSENT, np.nan, capitals - title_capitals),
        "shape_before": tokens.shape[first - 1],
        "shape_after": tokens.shape[stop],
        "cuts_word": tokens.inside_word[first] + 2 * tokens.inside_word[stop],
        "in_names": found.in_names,
        "in_earlier_names": found.in_earlier_names,
        "share_in_title": share_in_title(batch, wiki, found),
    }


def _position(batch: Batch, profiles: Profiles, found: Candidates) -> Columns:
    layout, first, top = batch.layout, found.first, batch.pages.first_token[found.page]
    line_first = np.searchsorted(layout.line, layout.line[first])
    list_mark = sum((batch.tokens.character[line_first] == ord(mark)) * n for n, mark in enumerate("*#:;", 1))
    line_stop = np.searchsorted(layout.line, layout.line[first], "right")
    return {
        "nth": found.nth,
        "nth_for_target": Groups(combine(found.target, found.page)).ranks(),
        "mentions": found.mentions,
        "words_before": batch.tokens.words_in(top, first),
        "page_words": profiles.length[found.page],
        "section_number": batch.section_of(first) - batch.section_of(top),
        "place_in_line": first - line_first,
        "rest_of_line": line_stop - found.stop,
        "share_of_line": (found.stop - first) / (line_stop - line_first),
        "list_mark": np.asarray(list_mark),
        "emphasis": 2 * layout.in_bold[first] + layout.in_italics[first],
        "quoted_words": layout.quoted_words[first],
    }


def _neighbourhood(batch: Batch, found: Candidates) -> Columns:
    """How likely the other candidates around it are: one name among many is mostly linked as they are."""
    starting, ending = np.zeros((2, len(batch.tokens) + 1), np.float32)
    np.maximum.at(starting, found.first, found.prior)
    np.maximum.at(ending, found.stop, found.prior)
    # Not past the page's ends, or its neighbour in the shard would count.
    top, bottom = batch.pages.first_token[found.page], batch.pages.stop_token[found.page]
    before = (np.where(at > top, ending[at], 0) for at in (found.first, found.first - 1))
    after = (np.where(at < bottom, starting[at], 0) for at in (found.stop, found.stop + 1))
    columns = {
        "longer_prior": found.longer_prior,
        "crossing_prior": found.crossing_prior,
        "previous_prior": np.maximum(*before),
        "next_prior": np.maximum(*after),
    }
    weight = np.ceil(found.prior * PRIOR_UNIT) * (found.nth == 0)
    places = {
        "page": found.page,
        "section": batch.section_of(found.first),
        "line": batch.layout.line[found.first],
    }
    sizes = {
        "page": batch.pages.stop_token - batch.pages.first_token,
        "section": np.diff(batch.sections.first_token, append=len(batch.tokens)),
        "line": np.bincount(batch.layout.line),
    }
    for name, place in places.items():
        others = np.bincount(place, weight)[place] - weight
        columns |= {f"{name}_others": others, f"{name}_density": ratio(others, sizes[name][place])}
    return columns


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
