"""How often editors link in surroundings like a candidate's."""

from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine, hash_of
from wikimend.index.batch import Batch
from wikimend.index.vectors import Profiles
from wikimend.index.wiki import Wiki
from wikimend.kinds.missing_link.candidates import Candidates
from wikimend.kinds.missing_link.phrase_counts import training_pages
from wikimend.learning.out_of_fold import PartialCounts
from wikimend.wikitext.tokens import Shape

PRIOR_UNIT = 100  # priors are summed as whole hundredths


class ContextKeys(NamedTuple):
    """Named columns of keys, a row for each candidate."""

    of_sense: dict[str, Array]  # was this very mention linked?
    general: dict[str, Array]  # the same, whatever the phrase
    of_page: dict[str, Array]  # did the page link the target at all?


def context_keys(batch: Batch, profiles: Profiles, found: Candidates, wiki: Wiki) -> ContextKeys:
    # By the target's key, so that the counts still hold when articles come and go.
    tokens, sense = batch.tokens, combine(found.phrase, wiki.catalog.articles.key[found.target])
    two_before, before, after, two_after = words_around(batch, found)
    capitals = tokens.capitals_in(found.first, found.stop)
    heading = batch.sections.key[batch.section_of(found.first)]
    page_type, target_type = profiles.article_type[found.page], wiki.profiles.article_type[found.target]
    return ContextKeys(
        of_sense=named_keys(
            cased=combine(
                sense, capitals, tokens.shape[found.first], batch.layout.opens_sentence[found.first]
            ),
            sense_before=combine(sense, before),
            sense_after=combine(sense, after),
            sense_between=combine(sense, two_before, before, after),
            sense_heading=combine(sense, heading),
        ),
        general=named_keys(
            before=combine(two_before, before),
            after=combine(after, two_after),
            between=combine(before, after),
            kind_between=combine(target_type, two_before, before, after),
            kind_heading=combine(target_type, heading, page_type),
            kind=combine(target_type, wiki.anchors.senses.origin[found.sense]),
        ),
        of_page=named_keys(
            sense=sense,
            sense_kind=combine(sense, page_type),
            sense_group=combine(sense, profiles.group[found.page]),
        ),
    )


def count_contexts(batch: Batch, profiles: Profiles, found: Candidates, wiki: Wiki) -> PartialCounts:
    """Three sums for each key: cases, links among them, and the links that their priors would predict."""
    found = found.take(training_pages(batch, wiki)[found.page] & found.is_undecided)
    contexts = context_keys(batch, profiles, found, wiki)
    cases = [_once_a_page(batch, found, keys, found.target_is_linked) for keys in contexts.of_page.values()]
    cases += [
        _once_a_page(batch, found, keys, found.is_link)
        for keys in (contexts.of_sense | contexts.general).values()
    ]
    return PartialCounts.of(*map(np.concatenate, zip(*cases, strict=True)))


def _once_a_page(batch: Batch, found: Candidates, keys: Array, linked: Array) -> tuple[Array, ...]:
    """A page has one vote on each context and target, however often it repeats itself."""
    votes = Groups(combine(keys, found.page, found.target))
    once = votes.first
    expected = np.ceil(votes.max(found.prior) * PRIOR_UNIT)
    return keys[once], batch.pages.fold[found.page[once]], np.ones(len(once)), votes.max(linked), expected


def words_around(batch: Batch, found: Candidates) -> list[Array]:
    """Two on each side, with all numbers alike, and 0 beyond the page."""
    words = np.where(batch.tokens.shape == Shape.NUMBER, np.uint64(Shape.NUMBER), batch.tokens.word)
    top, bottom = batch.pages.first_token[found.page], batch.pages.stop_token[found.page]
    around = (found.first - 2, found.first - 1, found.stop, found.stop + 1)
    return [words[np.clip(at, top, bottom - 1)] * ((top <= at) & (at < bottom)) for at in around]


def named_keys(**contexts: Array) -> dict[str, Array]:
    """Salt each context's keys with its name, so that all can share one table of counts."""
    return {name: combine(keys, hash_of(name)) for name, keys in contexts.items()}
