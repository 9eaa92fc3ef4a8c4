"""The second count over the wiki: how often editors link in surroundings like a candidate's."""

import numpy as np

from wikimend.arrays import Array, Groups, combine, hash_strings, mix
from wikimend.detectors.missing_link.candidates import Candidates
from wikimend.detectors.missing_link.survey import teaching_pages
from wikimend.index.batch import Batch
from wikimend.index.vectors import Profiles
from wikimend.index.wiki import Wiki
from wikimend.learning.tally import Tally
from wikimend.wikitext.tokens import Shape

PRIOR_UNIT = 100  # priors are summed as whole hundredths


def spot_contexts(batch: Batch, profiles: Profiles, found: Candidates, wiki: Wiki) -> dict[str, Array]:
    """Keys under which mentions are counted: was this very one linked?"""
    tokens, sense = batch.tokens, found.sense_keys()
    word = np.where(tokens.shape == Shape.NUMBER, np.uint64(Shape.NUMBER), tokens.word)
    before, two_before, after, two_after = (
        word.take(at, mode="wrap") * _on_page(batch, found, at)
        for at in (found.first - 1, found.first - 2, found.stop, found.stop + 1)
    )
    casing = (
        tokens.count(tokens.is_capital, found.first, found.stop) * 2
        + batch.layout.opens_sentence[found.first]
    )
    kind, heading = wiki.profiles.kind[found.target], batch.sections.key[batch.section_of(found.first)]
    return _named(
        cased=combine(sense, casing, tokens.shape[found.first]),
        sense_before=combine(sense, before),
        sense_after=combine(sense, after),
        sense_between=combine(sense, two_before, before, after),
        sense_heading=combine(sense, heading),
        before=before,
        after=after,
        two_before=combine(two_before, before),
        two_after=combine(after, two_after),
        between=combine(before, after),
        kind_between=combine(kind, two_before, before, after),
        heading=combine(heading, profiles.kind[found.page], kind),
    )


def page_contexts(profiles: Profiles, found: Candidates, wiki: Wiki) -> dict[str, Array]:
    """Keys under which pages are counted: did the page link the target at all?"""
    sense, kind = found.sense_keys(), profiles.kind[found.page]
    return _named(
        sense=sense,
        target=mix(found.target),
        sense_kind=combine(sense, kind),
        sense_group=combine(sense, profiles.group[found.page]),
        target_kind=combine(wiki.profiles.kind[found.target], wiki.names.senses.origin[found.sense]),
    )


def count_contexts(batch: Batch, profiles: Profiles, found: Candidates, wiki: Wiki) -> Tally:
    """Three sums for each key: cases, links among them, and the links that their priors would predict."""
    found = found.take(teaching_pages(batch, wiki)[found.page])
    undecided = found.take(found.is_undecided)
    cases = [
        _once_a_page(batch, undecided, keys, undecided.is_link)
        for keys in spot_contexts(batch, profiles, undecided, wiki).values()
    ]
    cases += [
        _once_a_page(batch, found, keys, found.target_is_linked)
        for keys in page_contexts(profiles, found, wiki).values()
    ]
    return Tally.of(*map(np.concatenate, zip(*cases, strict=True)))


def _once_a_page(batch: Batch, found: Candidates, keys: Array, linked: Array) -> tuple[Array, ...]:
    """A page has one vote on each context and target, however often it repeats itself."""
    votes = Groups(combine(keys, found.page, found.target))
    once = votes.first
    expected = np.ceil(votes.max(found.prior) * PRIOR_UNIT)
    return keys[once], batch.pages.fold[found.page[once]], np.ones(len(once)), votes.max(linked), expected


def _on_page(batch: Batch, found: Candidates, at: Array) -> Array:
    return (at >= batch.pages.first_token[found.page]) & (at < batch.pages.stop_token[found.page])


def _named(**contexts: Array) -> dict[str, Array]:
    """Salt each context's keys with its name, so that all can share one tally."""
    salts = hash_strings(list(contexts))
    return {name: combine(keys, salt) for (name, keys), salt in zip(contexts.items(), salts, strict=True)}
