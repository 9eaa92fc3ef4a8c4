"""What decisions teach about like suggestions. It is worked out from them alone, and never stored."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.search import find
from wikimend.columnar.sorting import distinct
from wikimend.index.tags import category_tag, tag_keys
from wikimend.kinds.findings import Findings
from wikimend.learning.random_effects import fit_random_effects
from wikimend.learning.shifts import fit_shifts, shifted
from wikimend.messages import Message, code_of
from wikimend.review.answers import EditorAnswer
from wikimend.review.decisions import Decision, State, Why
from wikimend.review.traits import SLOTS, Described, Trait, TraitReader, family_of, heading_of
from wikimend.runs.run import Run
from wikimend.suggestion import Suggestion
from wikimend.wikitext.scanner import scan

# The more suggestions share a trait, the more it takes to blame it.
PENALTIES = {
    Trait.TARGET: 0.4,
    Trait.PHRASE: 0.5,
    Trait.SENSE: 0.6,
    Trait.PAGE: 0.7,
    Trait.FAMILY: 0.8,
    Trait.HEADING: 1.3,
    Trait.CATEGORY: 1.3,
    Trait.KIND: 2.5,
    Trait.EVIDENCE: 2.5,
}
HINTS = dict.fromkeys((Trait.TARGET, Trait.PHRASE, Trait.PAGE), 0.35)
HINTS |= {Trait.FAMILY: 0.2, Trait.HEADING: 0.2, Trait.CATEGORY: 0.1}
BLAMED = {
    Why.WRONG_TARGET: {Trait.TARGET},
    Why.EVERYDAY_WORD: {Trait.PHRASE},
    Why.WRONG_WORDS: {Trait.SENSE},
    Why.NOT_HERE: {Trait.PAGE, Trait.FAMILY, Trait.HEADING, Trait.CATEGORY},
}
EXPLAINED = 1.5  # a rejection that says why counts as so many
_TAUGHT = {None: [True] * len(SLOTS)} | {why: [slot in own for slot in SLOTS] for why, own in BLAMED.items()}
# Anybody may answer in the gadget. So answers teach only narrow traits, and all together move a score little.
_ANSWERED = [slot in (Trait.TARGET, Trait.PHRASE, Trait.SENSE, Trait.PAGE) for slot in SLOTS]
MOST_BY_ANSWERS = 1.0  # in log odds


class Cause(NamedTuple):
    trait: Trait
    name: str
    rejected: int
    decided: int
    shift: float

    @property
    def reason(self) -> Message:
        verb, count = (
            ("rejected", self.rejected) if self.shift < 0 else ("accepted", self.decided - self.rejected)
        )
        return Message(f"{verb}-{self.trait}", count, self.decided, self.name)


class _Examples(NamedTuple):
    number: Array
    features: Array  # slots by decisions
    score: Array
    label: Array
    weight: Array
    kind: Array

    def fitted(self) -> Array:
        """A weight for each feature, up to the last that these have."""
        used = np.bincount(self.features.ravel(), minlength=1) > 0
        used[0] = True
        features, weights = (np.cumsum(used) - 1)[self.features], np.zeros(len(used))
        penalties = np.array([PENALTIES[slot] for slot in SLOTS])
        hints = np.array([HINTS.get(slot, 0) for slot in SLOTS])
        weights[used] = fit_shifts(features, self.score, self.label, self.weight, penalties, hints)
        weights[used] += fit_random_effects(features, self.score, self.label, self.kind)
        return weights


_NONE = _Examples(np.empty(0), np.empty((len(SLOTS), 0), int), *[np.empty(0)] * 4)


class FeedbackModel:
    """Not for several threads at once."""

    def __init__(
        self, run: Run, decisions: Iterable[Decision] = (), answers: Iterable[EditorAnswer] = ()
    ) -> None:
        self._run = run
        self._keys = np.zeros(1, np.uint64)  # of each feature, by its number
        self._examples = _NONE
        self._weights: Array | None = None
        self._order = np.zeros(1, int)
        self.learn(list(decisions))
        self.hear(answers)

    def __bool__(self) -> bool:
        return bool(len(self._examples.number) or len(self._answers.number))

    def learn(self, decisions: Sequence[Decision]) -> None:
        """Each takes the place of the one with its number. A reopened one teaches nothing."""
        kept = ~np.isin(self._examples.number, [each.number or 0 for each in decisions])
        self._examples, self._weights = _Examples(*(each[..., kept] for each in self._examples)), None
        site, formerly = self._run.source.site.id, self._run.settings.wiki.formerly
        if own := [d for d in decisions if d.state != State.REOPENED and d.wiki.is_now(site, formerly)]:
            pairs = zip(self._examples, self._examples_of(own), strict=True)
            self._examples = _Examples(*(np.concatenate(pair, axis=-1) for pair in pairs))

    def hear(self, answers: Iterable[EditorAnswer]) -> None:
        """These take the place of all earlier ones."""
        site, formerly = self._run.source.site.id, self._run.settings.wiki.formerly
        self._answers, self._answer_weights = _NONE, np.zeros(1)
        if own := [each for each in answers if each.wiki.is_now(site, formerly)]:
            features = self.features(
                Described.of_rows([(a.kind, a.page, a.target, a.text, "", "") for a in own])
            )
            self._answers = _Examples(
                np.arange(len(own)),
                features * np.array(_ANSWERED)[:, None],
                np.array([each.score for each in own]),
                np.array([each.is_yes for each in own], float),
                np.ones(len(own)),
                features[SLOTS.index(Trait.KIND)],
            )
            self._answer_weights = self._answers.fitted()

    def features(self, rows: Described) -> Array:
        """Numbers for their traits, which hold for as long as this object does."""
        keys = self._reader.keys(rows)
        used = distinct(keys.ravel())
        known = find(self._keys[self._order], used)
        numbers, new = self._order[known], used[known < 0]
        numbers[known < 0] = len(self._keys) + np.arange(len(new))
        places = np.searchsorted(self._keys[self._order], new)
        self._order = np.insert(self._order, places, numbers[known < 0])
        self._keys = np.concatenate([self._keys, new])
        return numbers.take(find(used, keys.ravel())).reshape(keys.shape)

    def scores(self, features: Array, scores: Array) -> Array:
        """By reviewers' decisions alone."""
        if not len(self._examples.number):
            return scores
        return shifted(scores, sum(map(self._fitted().take, features), np.zeros(len(scores))))

    def listed_scores(self, features: Array, scores: Array, cuts: Array) -> Array:
        """With editors' answers too. Those reorder a list, but take nothing off it and bring nothing back."""
        scores = self.scores(features, scores)
        if not len(self._answers.number):
            return scores
        shifts = self._by_answers(features).sum(axis=0).clip(-MOST_BY_ANSWERS, MOST_BY_ANSWERS)
        return np.where(scores >= cuts, np.maximum(shifted(scores, shifts), cuts), scores)

    def scores_of(self, found: Findings, cuts: Array) -> Array:
        return self.listed_scores(self.features(Described.of_findings(found)), found.score, cuts)

    def foretold(self, decisions: Sequence[Decision]) -> Array:
        """The scores that their suggestions would have now."""
        scores = np.array([each.change.score for each in decisions])
        return self.scores(self.features(_described(decisions)), scores)

    def taught(self, found: Findings, row: int, score: float, features: Array | None = None) -> Suggestion:
        """The suggestion with its new score, and the reason for it."""
        suggestion = found.suggestion(row)
        if score == suggestion.score:
            return suggestion
        if features is None:
            features = self.features(Described.of_findings(found.view(np.array([row]))))[:, 0]
        decided, reasons = self.scores(features[:, None], np.array([suggestion.score]))[0], []
        if decided != suggestion.score:
            reasons.append(self.causes(found, row, features)[0 if decided < suggestion.score else -1].reason)
        if decided != score:
            reasons.append(self._what_editors_said(features, is_yes=score > decided))
        return replace(suggestion, score=score, reasons=(*reasons, *suggestion.reasons))

    def causes(self, found: Findings, row: int, features: Array) -> list[Cause]:
        """The traits that move it, from the one that lowers it most."""
        weights, causes = self._fitted()[features], []
        for slot in np.flatnonzero(weights).tolist():
            labels = self._examples.label[self._examples.features[slot] == features[slot]]
            name = self._name(slot, found, row)
            causes.append(Cause(SLOTS[slot], name, int((labels == 0).sum()), len(labels), weights[slot]))
        return sorted(causes, key=lambda cause: cause.shift)

    @cached_property
    def _reader(self) -> TraitReader:
        return TraitReader(self._run.index.pages.batches)

    def _fitted(self) -> Array:
        if self._weights is None:
            self._weights = self._examples.fitted()
        if missing := len(self._keys) - len(self._weights):
            self._weights = np.pad(self._weights, (0, missing))
        return self._weights

    def _by_answers(self, features: Array) -> Array:
        return np.pad(self._answer_weights, (0, len(self._keys) - len(self._answer_weights)))[features]

    def _what_editors_said(self, features: Array, is_yes: bool) -> Message:
        slot = (np.argmax if is_yes else np.argmin)(self._by_answers(features))
        labels = self._answers.label[self._answers.features[slot] == features[slot]]
        code = "editors-accepted" if is_yes else "editors-rejected"
        return Message(code, int((labels == is_yes).sum()), len(labels))

    def _examples_of(self, decisions: Sequence[Decision]) -> _Examples:
        whys, features = list(map(_why, decisions)), self.features(_described(decisions))
        return _Examples(
            np.array([each.number or 0 for each in decisions]),
            features * np.array([_TAUGHT[why] for why in whys]).T,
            np.array([each.change.score for each in decisions]),
            np.array([each.is_taken_as_offered for each in decisions], float),
            np.array([EXPLAINED if why else 1.0 for why in whys]),
            features[SLOTS.index(Trait.KIND)],
        )

    def _name(self, slot: int, found: Findings, row: int) -> str:
        page, trait = found.page[row], SLOTS[slot]
        if trait == Trait.CATEGORY:  # the index keeps only its key
            key = self._reader.categories(hash_strings([page]))[slot - SLOTS.index(trait)][0]
            names = scan(self._run.texts.get(page) or "", self._run.source.site, page).categories
            keys = tag_keys(map(category_tag, names))
            return next((name for name, own in zip(names, keys, strict=True) if own == key), "")
        return {
            Trait.TARGET: found.target[row],
            Trait.PAGE: page,
            Trait.FAMILY: family_of(page),
            Trait.HEADING: heading_of(found.headings[row]),
        }.get(trait, found.text[row])


def _why(decision: Decision) -> Why | None:
    """To choose another target says that these words do not mean the one suggested."""
    if decision.state == State.REJECTED:
        return decision.why
    return None if decision.is_taken_as_offered else Why.WRONG_WORDS


def _described(decisions: Sequence[Decision]) -> Described:
    rows = []
    for each in decisions:
        change = each.change
        page = change.target if change.page == each.offered_target != change.target else change.page
        evidence = " ".join(map(code_of, change.reasons))
        rows.append((change.kind, page, each.offered_target, change.text or "", each.heading, evidence))
    return Described.of_rows(rows)
