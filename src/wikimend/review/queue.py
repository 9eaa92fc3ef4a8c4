"""All that there is to review at one moment, best first, with what has been decided."""

import hashlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from threading import RLock
from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine, hash_of, hash_strings
from wikimend.columnar.search import among
from wikimend.columnar.sorting import order_of
from wikimend.errors import InputError
from wikimend.kinds import KINDS
from wikimend.kinds.findings import Findings
from wikimend.results.arguments import choose_article
from wikimend.results.ignoring import RuleMatcher, cap_groups, within_cap
from wikimend.results.lookup import unknown_id
from wikimend.results.scope import WikiScope, listed_tags, pages_with
from wikimend.results.unlinked import dead_end_keys, joins_two_pages, orphan_keys
from wikimend.review.answers import EditorAnswer
from wikimend.review.categories import no_such_category
from wikimend.review.decisions import Decision, Decisions, State
from wikimend.review.feedback import Cause, FeedbackModel
from wikimend.review.matching import DecisionMatcher
from wikimend.review.traits import Described
from wikimend.runs.run import Run
from wikimend.settings.schema import Settings
from wikimend.suggestion import Suggestion

OPEN = "open"
KEPT_RANKINGS = 8
STATUSES = (OPEN, State.ACCEPTED.value, State.REJECTED.value, State.SAVED.value)


class Item(NamedTuple):
    suggestion: Suggestion
    decision: Decision | None  # a reopened one leaves it open, and may have a note

    @property
    def status(self) -> str:
        return _status(self.decision)

    def is_decided_by_another(self, reviewer: str) -> bool:
        return self.decision is not None and self.status != OPEN and self.decision.reviewer != reviewer

    @property
    def stamp(self) -> str:
        """Differs if a check has since changed what accepting it would do, or if it has been decided."""
        each = self.suggestion
        shown = (each.page, each.target, each.before, each.text, each.replacement, each.after)
        decided = (self.decision.stamp, self.status) if self.decision else ()
        return hashlib.blake2b(repr(shown + decided).encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Filter:
    min_score: float | None = None  # None is where `check` cuts each kind
    status: str | None = None
    kind: str | None = None
    page: str | None = None  # titles as typed
    target: str | None = None
    category: str | None = None
    text: str | None = None  # the phrase or link that would be replaced, in any case
    as_of: str | None = None  # a cursor: the order is the one that it was given in
    without: Collection[str] = ()  # ids
    orphans: bool = False  # only links into these, as `check --orphans` lists them
    dead_ends: bool = False  # only links out of these


class ReviewQueue:
    """`cuts` has each kind that was checked, with its usual least score. `floor` is the least one loaded."""

    def __init__(
        self, run: Run, found: Findings, cuts: dict[str, float], floor: float, settings: Settings
    ) -> None:
        self.run, self.found, self.cuts, self.floor = run, found, cuts, floor
        self._rows = dict(zip(found.id, range(len(found)), strict=True))
        self._decisions: dict[int, Decision | None] = {}
        self._statuses = np.zeros(len(found), np.int8)
        self._members = lru_cache(1)(self._find_members)  # a queue asks again for each of its parts
        self.settings = settings  # those that it was loaded with
        self._rules, self._is_hidden = RuleMatcher(found, run.source.site), np.zeros(len(found), bool)
        self._rules.prepare()
        self._feedback, self._lock = FeedbackModel(run), RLock()
        self._features = self._feedback.features(Described.of_findings(found))
        self._keys = {name: found.hashes(name) for name in ("kind", "page", "target")}
        self._keys |= {"id": hash_strings(found.id), "text": _text_keys(found)}
        self._by_id = order_of(self._keys["id"])
        titles = Groups(np.append(self._keys["page"], self._keys["target"]))
        self._pages = titles.of_row, titles.first  # each row's page, and then each row's target
        self._ranking: tuple[Array, Array] | None = None
        self._paged: dict[str, tuple[Array, Array]] = {}  # the rankings that cursors name

    def ignored_by(self, settings: Settings) -> Array:
        return self._rules.is_ignored(WikiScope(settings, self.run.wiki, self.run.index.pages.batches))

    def hide(self, settings: Settings) -> None:
        """For settings that ignore more than those that it was loaded with."""
        self._is_hidden = self.ignored_by(settings)

    def learn(self, decisions: list[Decision]) -> None:
        with self._lock:
            self._feedback.learn(decisions)
            self._ranking = None

    def hear(self, answers: list[EditorAnswer]) -> None:
        with self._lock:
            self._feedback.hear(answers)
            self._ranking = None

    def causes(self, suggestion_id: str) -> list[Cause]:
        with self._lock:
            row = self._rows[suggestion_id]
            return self._feedback.causes(self.found, row, self._features[:, row])

    def as_found(self, suggestion_id: str) -> Suggestion:
        """Before any feedback. A decision keeps this one, or feedback would count twice."""
        if suggestion_id not in self:
            raise unknown_id(suggestion_id)
        return self.found.suggestion(self._rows[suggestion_id])

    def _ranked(self, cursor: str | None = None) -> tuple[Array, Array]:
        """Each row's score, and the rows from the best down."""
        with self._lock:
            if cursor and (paged := self._paged.get(cursor.rpartition("_")[2])):
                return paged
            if self._ranking is None:
                scores = self._feedback.listed_scores(self._features, self.found.score, self._usual_cuts)
                # A score has four decimals, and numpy sorts short integers in linear time.
                steps = np.rint((1 - scores[self._by_id]) * 10_000).astype(np.int16)
                self._ranking = scores, self._by_id[np.argsort(steps, kind="stable")]
            return self._ranking

    def match(self, decisions: list[Decision]) -> None:
        matched = dict(DecisionMatcher(decisions, self.run).decisions_on(self.found))
        statuses = np.zeros(len(self.found), np.int8)
        statuses[list(matched)] = [STATUSES.index(_status(each)) for each in matched.values()]
        self._decisions, self._statuses = {**matched}, statuses
        self.learn(decisions)

    def rematch(self, changed: Decision, decisions: Decisions) -> None:
        """Only the rows that this decision was about."""
        for row in [row for row, each in self._decisions.items() if each and each.number == changed.number]:
            own = self.found.suggestion(row)
            self.mark(own.id, DecisionMatcher.near(own, decisions, self.run).decision_on(own))

    def is_usually_listed(self) -> Array:
        """Before any feedback."""
        return self.found.score >= self._usual_cuts

    def mark(self, suggestion_id: str, decision: Decision | None) -> None:
        row = self._rows[suggestion_id]
        self._statuses[row] = STATUSES.index(_status(decision))
        self._decisions[row] = decision

    def __contains__(self, suggestion_id: str) -> bool:
        return suggestion_id in self._rows and not self._is_hidden[self._rows[suggestion_id]]

    def item(self, suggestion_id: str) -> Item:
        if suggestion_id not in self:
            raise unknown_id(suggestion_id)
        return self.items([self._rows[suggestion_id]])[0]

    def items(self, rows: Iterable[int]) -> list[Item]:
        """It scores only these, so that a decision does not wait for a new ranking."""
        own = np.fromiter(rows, np.int64)
        with self._lock:
            features, taught = self._features[:, own], self._feedback.taught
            scores = self._feedback.listed_scores(features, self.found.score[own], self._usual_cuts[own])
            return [
                Item(taught(self.found, row, score, traits), self._decisions.get(row))
                for row, score, traits in zip(own.tolist(), scores.tolist(), features.T, strict=True)
            ]

    def rows(self, wanted: Filter) -> Array:
        """The best first. A row keeps its number while this queue lasts, whatever is decided."""
        scores, order = self._ranked(wanted.as_of)
        cuts = self._usual_cuts if wanted.min_score is None else wanted.min_score
        untaught = self.found.score_if_asked if wanted.orphans else self.found.score
        if wanted.orphans:
            with self._lock:
                scores = self._feedback.scores(self._features, untaught)
        is_offered = (untaught >= cuts) & ~self._is_hidden & self._is_asked_for(wanted)
        # Feedback takes only open ones off the list, and brings none onto it.
        kept = is_offered & ((scores >= cuts) | (self._statuses > 0))
        if most := self.settings.links_per_page:
            rivals = order[is_offered[order]]
            kept[rivals] &= within_cap(self._cap_groups[rivals], most) | (self._statuses[rivals] > 0)
        if wanted.status:
            kept &= self._statuses == STATUSES.index(wanted.status)
        if wanted.kind:
            kept &= self._is(wanted.kind)
        if wanted.page:
            key = self._title_key(wanted.page)
            kept &= (self._keys["page"] == key) | (self._is_pair & (self._keys["target"] == key))
        if wanted.target:
            kept &= self._keys["target"] == self._title_key(wanted.target)
        if wanted.category:
            kept &= among(self._keys["page"], self._members(wanted.category))
        if wanted.without:
            kept &= ~np.isin(self._keys["id"], hash_strings(list(wanted.without)))
        if wanted.text:
            kept &= np.isin(
                self._keys["text"], hash_strings([group(wanted.text) for group in _groupings().values()])
            )
        return order[kept[order]]

    def _is_asked_for(self, wanted: Filter) -> Array:
        is_named = wanted.orphans or wanted.target or self.settings.only
        kept = ~self._is_on_request | (self._statuses > 0) | bool(is_named)
        if wanted.kind:
            kept |= self._is(wanted.kind)
        if wanted.orphans:
            kept &= self._is_to_orphan
        if wanted.dead_ends:
            kept &= self._is_on_dead_end
        return kept

    def best_of_each(self, rows: Array, side: str) -> Array:
        """Of rows in order, the first for each "page" or each "target"."""
        return rows[np.sort(Groups(self._keys[side][rows]).first)]

    def cursor(self, row: int, after: str | None = None) -> str:
        """A place in the order that outlasts this queue. It names its ranking, which decisions may change."""
        with self._lock:
            ranking = self._ranked(after)
            name = hashlib.blake2b(ranking[0].tobytes(), digest_size=4).hexdigest()
            self._paged.pop(name, None)
            self._paged = dict([*self._paged.items(), (name, ranking)][-KEPT_RANKINGS:])
        return f"{ranking[0][row]}_{self.found.id[row]}_{name}"

    def after(self, rows: Array, cursor: str) -> Array:
        typed, suggestion_id, *_ = [*cursor.split("_"), ""]
        try:
            score = float(typed)
        except ValueError:
            raise InputError(f"“{cursor}” is no place in the list. Send a reply's `next`.") from None
        scores, is_later = (
            self._ranked(cursor)[0][rows],
            self._keys["id"][rows] > hash_strings([suggestion_id])[0],
        )
        return rows[(scores < score) | ((scores == score) & is_later)]

    def counts(self, rows: Array) -> dict[str, dict[str, int]]:
        """By kind, then by status."""
        own = {kind: self._statuses[rows[self._is(kind)[rows]]] for kind in self.cuts}
        return {
            kind: dict(zip(STATUSES, np.bincount(statuses, minlength=len(STATUSES)).tolist(), strict=True))
            for kind, statuses in own.items()
        }

    def reopened(self) -> set[int | None]:
        """The numbers of the decisions that are back in review, also if only a new check says so."""
        return {each.number for each in self._decisions.values() if each and _status(each) == OPEN}

    def busiest_pages(self, rows: Array, most: int) -> list[tuple[str, int]]:
        """Among equals, the page with the better suggestion comes first."""
        pages, first_rows = self._pages
        total = len(self.found)
        counted = np.concatenate([rows, rows[self._is_pair[rows]] + total])  # a pair counts for both
        counts = np.bincount(pages[counted], minlength=len(first_rows))
        busiest = np.lexsort((first_rows, -counts))[:most]
        return [
            (self.found.page[row] if row < total else self.found.target[row - total], int(count))
            for row, count in zip(first_rows[busiest], counts[busiest], strict=True)
            if count
        ]

    @cached_property
    def _cap_groups(self) -> Array:
        return cap_groups(self.found)

    @cached_property
    def _is_pair(self) -> Array:
        return self.found.is_pair()

    @cached_property
    def _is_on_request(self) -> Array:
        return self.found.kind_passes(lambda kind: kind.on_request)

    @cached_property
    def _is_to_orphan(self) -> Array:
        return joins_two_pages(self.found) & among(self._keys["target"], orphan_keys(self.run.wiki))

    @cached_property
    def _is_on_dead_end(self) -> Array:
        return joins_two_pages(self.found) & among(self._keys["page"], dead_end_keys(self.run.wiki))

    @cached_property
    def _usual_cuts(self) -> Array:
        return np.select([self._is(kind) for kind in self.cuts], list(self.cuts.values()))

    def _is(self, kind: str) -> Array:
        return self._keys["kind"] == hash_of(kind)

    def _title_key(self, typed: str) -> int:
        """A redirect can have a suggestion of its own; any other stands for its article."""
        key = hash_strings([typed])[0]
        if (self._keys["page"] == key).any():
            return key
        return hash_strings([choose_article(typed, self.run.wiki) or ""])[0]

    def _find_members(self, category: str) -> Array:
        category = self.run.wiki.pasted_title(category)
        members = pages_with(listed_tags([category], [], self.run.source.site), self.run.index.pages.batches)
        if not len(members):
            raise no_such_category(category, self.run)
        return members


def _status(decision: Decision | None) -> str:
    return OPEN if decision is None or decision.state == State.REOPENED else decision.state.value


def _text_keys(found: Findings) -> Array:
    """Equal for texts that their kind groups together."""
    alike, groups = Groups(combine(found.hashes("kind"), found.hashes("text"))), _groupings()
    own = found.view(alike.first)
    grouped = [groups[kind](text) for kind, text in zip(own.kind, own.text, strict=True)]
    return hash_strings(grouped)[alike.of_row]


def _groupings() -> dict[str, Callable[[str], str]]:
    return {name: kind.plugin("grouping", "group_of") or str.casefold for name, kind in KINDS.items()}
