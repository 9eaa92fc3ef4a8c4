"""Keeps a queue up to date while checks, other reviewers and the settings change things beneath it."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from wikimend.errors import ConflictError, InputError
from wikimend.messages import Message
from wikimend.results.arguments import choose_kinds
from wikimend.results.listing import Query, ranked
from wikimend.results.lookup import built_checks, find_suggestions
from wikimend.results.scope import WikiScope
from wikimend.results.unlinked import orphan_keys
from wikimend.review.answers import EditorAnswer, read_answers, store_answer
from wikimend.review.database import Database, database_path
from wikimend.review.dealing import Dealer
from wikimend.review.decide import decide, decided_meanwhile, say_why, stored_decision, take_back
from wikimend.review.decisions import OWNER, Decision, Decisions, State, Why
from wikimend.review.feedback import Cause, FeedbackModel
from wikimend.review.offers import IgnoreList, rule_for
from wikimend.review.overrides import Choice
from wikimend.review.queue import OPEN, Filter, Item, ReviewQueue
from wikimend.runs.generations import Generation
from wikimend.runs.run import Run, finished_run, published
from wikimend.runs.thresholds import raised_thresholds
from wikimend.settings.editing import add_to_setting, remove_from_setting
from wikimend.settings.schema import Settings, load_settings
from wikimend.site import Site


class ReviewService:
    """Safe to share between threads. It takes no lock on the workspace, and builds nothing."""

    def __init__(self, folder: Path, settings_path: Path) -> None:
        self.folder, self.settings_path = folder, settings_path
        self._lock = threading.RLock()
        self._generation: Generation | None = None
        self._queue: ReviewQueue | None = None
        self._decisions: Decisions | None = None
        self._matched_at: int | None = None
        self._feedback: tuple[Run, int, FeedbackModel] | None = None
        self.settings = Settings()
        self.dealer = Dealer()

    def current_run(self) -> Run:
        """The last check's. It also brings `settings` up to date."""
        with self._lock:
            settings, generation = load_settings(self.settings_path), published(self.folder)
            if generation != self._generation:
                self._run = finished_run(self.folder, generation)
                self._generation, self._queue = generation, None
            if settings != self.settings:
                self.settings = settings
                if self._queue and _only_ignores_more(settings, self._queue.settings):
                    self._queue.hide(settings)
                else:
                    self._queue = None
            return self._run

    @property
    def site(self) -> Site:
        """As of the last look at the workspace, so that it waits for no other thread."""
        return self._run.source.site

    @contextmanager
    def decisions(self) -> Iterator[Decisions]:
        with self._lock:
            path = database_path(self.folder, self.current_run().source.site)
            if self._decisions is None or self._decisions.database.path != path:
                self.close()
                self._decisions = Decisions(Database(path))
            yield self._decisions

    def queue(self, min_score: float | None = None) -> ReviewQueue:
        """It has at least the suggestions from `min_score` up; by default, from the settings' score."""
        with self.decisions() as decisions:
            usual = min([self.settings.min_score, *self.settings.min_scores.values()])
            floor = min(usual, 1 if min_score is None else min_score)
            if self._queue is None or floor < self._queue.floor:
                self._queue, self._matched_at = self._load(floor), None
            if (version := decisions.database.changes_by_others()) != self._matched_at:
                self._queue.match(decisions.all())
                self._queue.hear(read_answers(decisions.database))
                self._matched_at = version
            return self._queue

    def items(self, ids: list[str]) -> list[Item]:
        with self._lock:
            queue = self._queue_with(ids)
            return [queue.item(each) for each in ids]

    def decide(
        self, seen: Mapping[str, str | None], state: State, choice: Choice, reviewer: str = OWNER
    ) -> list[Item]:
        """`seen` has each id with its stamp, if known, so that nobody decides on what they did not see."""
        with self.decisions() as decisions:
            queue = self._queue_with(list(seen))
            suggestions = [queue.as_found(each) for each in seen]
            with decisions.database.transaction():  # so that no process writes between looking and storing
                for suggestion, stamp in zip(suggestions, seen.values(), strict=True):
                    if stamp is not None:
                        stored = stored_decision(suggestion, decisions, queue.run)
                        queue.mark(suggestion.id, stored)
                        _require_stamp(Item(suggestion, stored), stamp)
                if state != State.REOPENED:
                    self.dealer.require_free(seen, reviewer)
                made = decide(suggestions, state, choice, decisions, queue.run, reviewer)
            touched = [*made, *filter(None, (queue.item(each).decision for each in seen))]
            for suggestion, decision in zip(suggestions, made, strict=True):
                queue.mark(suggestion.id, decision)
            self._learn(made)
            if any(each.change.creates_page for each in touched):  # it stands for other links too
                queue.match(everything := decisions.all())
                self._learn(everything)
            return [queue.item(each) for each in seen]

    def deal(self, wanted: list[str], reviewer: str, window: str) -> tuple[list[str], list[Item]]:
        """The first few of `wanted` that nobody else holds or has decided; and how all of them stand."""
        with self._lock:  # so that no decision comes between looking and dealing
            queue = self.queue()
            items = [queue.item(each) for each in wanted if each in queue]
            gone = {each.suggestion.id for each in items if each.is_decided_by_another(reviewer)}
            return self.dealer.deal([each for each in wanted if each not in gone], reviewer, window), items

    def counts(self, by: Literal["kind", "reviewer"]) -> Counter[tuple[str, str]]:
        """Of decisions, by that and by state. Those that a new check has put back in review do not count."""
        with self.decisions() as decisions:
            counts = decisions.counts(by)
            for each in filter(None, (decisions.with_number(n or 0) for n in self.queue().reopened())):
                counts[each.change.kind if by == "kind" else each.reviewer, each.state] -= 1
            return counts

    def say_why(self, suggestion_id: str, why: Why, reviewer: str = OWNER) -> Item:
        with self.decisions() as decisions:
            queue = self._queue_with([suggestion_id])
            earlier = stored_decision(queue.as_found(suggestion_id), decisions, queue.run)
            queue.mark(suggestion_id, decision := say_why(earlier, why, decisions, reviewer))
            self._learn([decision])
            return queue.item(suggestion_id)

    def offered_rule(self, suggestion_id: str) -> tuple[IgnoreList, str, Cause, int] | None:
        """For what this one shares with many rejections, with how many open ones it would hide."""
        with self._lock:
            queue = self._queue_with([suggestion_id])
            if suggestion_id not in queue or not (rule := rule_for(queue.causes(suggestion_id))):
                return None
            ignore = replace(self.settings.ignore, **{rule[0]: (rule[1],)})
            hidden = queue.ignored_by(replace(self.settings, ignore=ignore))
            rows = queue.rows(Filter(0, OPEN))
            return *rule, int((hidden & queue.is_usually_listed())[rows].sum())

    def feedback(self) -> FeedbackModel:
        """For use within `decisions()`, by one who needs no queue."""
        with self.decisions() as decisions:
            state = self._run, decisions.database.changes_by_others()
            if self._feedback is None or self._feedback[0] is not state[0] or self._feedback[1] != state[1]:
                answers = read_answers(decisions.database)
                self._feedback = *state, FeedbackModel(self._run, decisions.all(), answers)
            return self._feedback[2]

    def hear(self, answer: EditorAnswer) -> None:
        with self.decisions() as decisions:
            store_answer(answer, decisions.database)
            answers = read_answers(decisions.database)
            if self._queue:
                self._queue.hear(answers)
            if self._feedback:
                self._feedback[2].hear(answers)

    def take_back(self, number: int, decided_at: datetime | None = None, reviewer: str = OWNER) -> Decision:
        with self.decisions() as decisions:
            decision = take_back(number, decisions, decided_at, reviewer)
            if self._queue:
                self._queue.rematch(decision, decisions)
            self._learn([decision])
            return decision

    def ignore(self, name: IgnoreList, value: str) -> None:
        add_to_setting(self.settings_path, f"ignore.{name}", value)

    def stop_ignoring(self, name: IgnoreList, value: str) -> None:
        remove_from_setting(self.settings_path, f"ignore.{name}", value)

    def close(self) -> None:
        with self._lock:
            if self._decisions is not None:
                self._decisions.database.close()
            self._decisions = self._matched_at = self._feedback = None

    def _learn(self, decisions: list[Decision]) -> None:
        if self._queue:
            self._queue.learn(decisions)
        if self._feedback:
            self._feedback[2].learn(decisions)

    def _queue_with(self, ids: list[str]) -> ReviewQueue:
        """The long tail is loaded only as far as somebody asks about it, a tenth of a score at a time."""
        queue = self.queue()
        if not queue.floor or not (absent := {each for each in ids if each not in queue}):
            return queue
        scores = [each.score for each in find_suggestions(absent, queue.run).values()]
        return self.queue(int(10 * min(scores, default=1)) / 10)

    def _load(self, floor: float) -> ReviewQueue:
        run, settings = self._run, self.settings
        if not (checks := {check.kind: check for check in reversed(list(built_checks(run)))}):
            raise InputError(Message("error-not-checked"))
        # If none of the settings' kinds was checked, a flag chose those that were.
        checks = {kind: checks[kind] for kind in choose_kinds(None, settings) if kind in checks} or checks
        cuts = dict.fromkeys(checks, settings.min_score)
        for kind, method, _ in checks.values():
            cuts |= raised_thresholds(run, [kind], method, None, self.settings_path)
        parts = (part for check in checks.values() for part in check.findings)
        scope = WikiScope(settings, run.wiki, run.index.pages.batches)
        query = Query(floor, scope, may_ask_for=orphan_keys(run.wiki))
        return ReviewQueue(run, ranked(parts, query), cuts, floor, settings)


def _only_ignores_more(new: Settings, old: Settings) -> bool:
    lists = zip(asdict(old.ignore).values(), asdict(new.ignore).values(), strict=True)
    return replace(new, ignore=old.ignore) == old and all(set(was) <= set(now) for was, now in lists)


def _require_stamp(item: Item, stamp: str) -> None:
    if stamp == item.stamp:
        return
    if item.decision:
        raise decided_meanwhile(item.decision)
    raise ConflictError(Message("error-new-check"))
