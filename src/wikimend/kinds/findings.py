"""Suggestions as a detector returns and stores them: a table for each shard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine, hash_strings
from wikimend.columnar.table import Table, strings
from wikimend.index.batch import Arguments, Batch
from wikimend.index.shards import Shard
from wikimend.kinds import KINDS
from wikimend.kinds.kind import Kind
from wikimend.messages import joined_reasons, read_reasons
from wikimend.suggestion import Ground, Suggestion, pair_id, suggestion_id
from wikimend.wikitext.linking import redirect_link, retarget, retarget_address
from wikimend.wikitext.tokens import Shape

LEAST_SCORE = 0.008
CONTEXT_TOKENS = 24  # on each side, within the sentence
CONTEXT_CHARACTERS = 200


class LinkChanges(NamedTuple):
    """What a detector wants done to a batch: a row for each range of tokens."""

    first: Array
    stop: Array
    start: Array
    end: Array
    target: Sequence[str]
    section: Sequence[str]
    replacement: Sequence[str]
    score: Array
    score_if_asked: Array
    reasons: Sequence[Sequence[str]]
    nth: Array  # which one it is among a page's changes of the same kind, target and section


class NewTargets(NamedTuple):
    """A row for each link that should lead elsewhere, in page order."""

    link: Array  # a row of the batch's links
    title: Sequence[str]  # what the link will name: the target, or a redirect to it
    fragment: Sequence[str]
    target: Sequence[str]  # where a reader will land
    section: Sequence[str]
    score: Array
    reasons: Sequence[Sequence[str]]
    series: Array | None = None  # ids count a page's links that share this key; else, a target and section

    def titles_but(self, keeps_title: Array) -> list[str | None]:
        """None where the written title stays."""
        return [None if keeps else title for title, keeps in zip(self.title, keeps_title, strict=True)]


class PagePairs(NamedTuple):
    """A row for each pair of whole pages."""

    page: Array  # titles
    page_id: Array
    target: Array
    target_id: Array
    score: Array
    ground: Sequence[str]
    reasons: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Findings(Table):
    id: Array
    kind: Array
    page: Array
    target: Array
    section: Array  # "" for none
    start: Array
    end: Array
    text: Array
    replacement: Array
    score: Array
    score_if_asked: Array  # when the user asks for links to this very target
    reasons: Array  # from `joined_reasons`
    before: Array
    after: Array
    headings: Array  # of the sections that it stands in, one a line
    ground: Array  # of a pair, else ""

    @classmethod
    def of(cls, kind: str, shard: Shard, batch: Batch, changes: LinkChanges) -> Self:
        page = batch.page_of(changes.first)
        titles, texts = batch.pages.title[page], shard.texts(batch.pages.shard_row[page])
        opening, closing = _context(batch, changes)
        identities = zip(
            batch.pages.id[page].tolist(),
            titles,
            changes.target,
            changes.section,
            changes.nth.tolist(),
            strict=True,
        )

        def cut(starts: Array, ends: Array) -> Array:
            return strings(
                [text[a:b] for text, a, b in zip(texts, starts.tolist(), ends.tolist(), strict=True)]
            )

        sections, section_of = np.unique(batch.section_of(changes.first), return_inverse=True)
        return cls(
            id=strings(
                [suggestion_id(kind, n or title, to, part, nth) for n, title, to, part, nth in identities]
            ),
            kind=strings([kind] * len(page)),
            page=titles,
            target=strings(changes.target),
            section=strings(changes.section),
            start=changes.start.astype(np.int64),
            end=changes.end.astype(np.int64),
            text=cut(changes.start, changes.end),
            replacement=strings(changes.replacement),
            score=changes.score.astype(np.float64).round(4),
            score_if_asked=changes.score_if_asked.astype(np.float64).round(4),
            reasons=strings([joined_reasons(reasons) for reasons in changes.reasons]),
            before=cut(opening, changes.start),
            after=cut(changes.end, closing),
            headings=strings(["\n".join(batch.headings_over(section)) for section in sections])[section_of],
            ground=strings([""] * len(page)),
        )

    @classmethod
    def for_links(
        cls, kind: str, shard: Shard, batch: Batch, new: NewTargets, keeps_title: Array | None = None
    ) -> Self:
        """Findings that change where links lead, and nothing else."""
        titles = new.title if keeps_title is None else new.titles_but(keeps_title)
        links, series = batch.links.take(new.link), new.series
        if series is None:
            series = combine(hash_strings(new.target), hash_strings(new.section))
        changes = LinkChanges(
            first=links.first,
            stop=links.stop,
            start=links.start,
            end=links.end,
            target=new.target,
            section=new.section,
            replacement=list(map(retarget, batch.written_links(shard, new.link), titles, new.fragment)),
            score=new.score,
            score_if_asked=new.score,
            reasons=new.reasons,
            nth=Groups(combine(series, links.page)).ranks(),
        )
        return cls.of(kind, shard, batch, changes)

    @classmethod
    def for_arguments(
        cls, kind: str, shard: Shard, batch: Batch, links: Arguments, new: NewTargets, keeps_title: Array
    ) -> Self:
        """The same for `Catalog.argument_links`, one a row. `new.link` is not read."""
        texts = shard.texts(batch.pages.shard_row[links.page])
        written = [text[a:b] for text, a, b in zip(texts, links.start, links.end, strict=True)]
        titles = new.titles_but(keeps_title)
        mask = np.searchsorted(batch.tokens.end, batch.pages.origin[links.page] + links.start, "right")
        series = combine(hash_strings(new.target), hash_strings(new.section), links.page)
        changes = LinkChanges(
            first=mask,
            stop=mask,
            start=links.start,
            end=links.end,
            target=new.target,
            section=new.section,
            replacement=list(map(retarget_address, written, titles, new.fragment)),
            score=new.score,
            score_if_asked=new.score,
            reasons=new.reasons,
            nth=-1 - Groups(series).ranks(),  # apart from the page's ordinary links
        )
        return cls.of(kind, shard, batch, changes)

    @classmethod
    def for_redirects(cls, kind: str, pages: Shard, start: Array, end: Array, new: NewTargets) -> Self:
        """The same for redirect pages, one a row. The spans are their links, and `new.link` is not read."""
        spans = list(zip(pages.text, start.tolist(), end.tolist(), strict=True))
        identities = zip(pages.title, new.target, new.section, strict=True)  # a draft has no page id
        score = new.score.astype(np.float64).round(4)
        return cls(
            id=strings([suggestion_id(kind, title, to, part) for title, to, part in identities]),
            kind=strings([kind] * len(pages)),
            page=pages.title,
            target=strings(new.target),
            section=strings(new.section),
            start=start.astype(np.int64),
            end=end.astype(np.int64),
            text=strings([text[a:b] for text, a, b in spans]),
            replacement=strings(list(map(redirect_link, new.title, new.fragment))),
            score=score,
            score_if_asked=score,
            reasons=strings([joined_reasons(reasons) for reasons in new.reasons]),
            before=strings([text[:a].rpartition("\n")[2] for text, a, _ in spans]),
            **dict.fromkeys(("after", "headings", "ground"), strings([""] * len(pages))),
        )

    @classmethod
    def empty(cls) -> Self:
        none = strings([])
        return cls.of_pairs("", PagePairs(none, none, none, none, np.empty(0), [], []))

    @classmethod
    def of_pairs(cls, kind: str, pairs: PagePairs) -> Self:
        size, score = len(pairs.page), pairs.score.astype(np.float64).round(4)
        blank, zeros = strings([""] * size), np.zeros(size, np.int64)
        ends = zip(pairs.page_id.tolist(), pairs.page, pairs.target_id.tolist(), pairs.target, strict=True)
        return cls(
            id=strings([pair_id(kind, n or page, m or target) for n, page, m, target in ends]),
            kind=strings([kind] * size),
            page=pairs.page,
            target=pairs.target,
            score=score,
            score_if_asked=score,
            reasons=strings(list(map(joined_reasons, pairs.reasons))),
            ground=strings([str(ground) for ground in pairs.ground]),
            **dict.fromkeys(("start", "end"), zeros),
            **dict.fromkeys(("section", "text", "replacement", "before", "after", "headings"), blank),
        )

    def is_of(self, kind: str) -> Array:
        return self.hashes("kind") == hash_strings([kind])

    def kind_passes(self, test: Callable[[Kind], bool]) -> Array:
        """Which rows are of a kind that passes the test."""
        return np.isin(
            self.hashes("kind"), hash_strings([name for name, kind in KINDS.items() if test(kind)])
        )

    def is_pair(self) -> Array:
        return self.kind_passes(lambda kind: kind.is_pair)

    def suggestion(self, row: int) -> Suggestion:
        is_edit = not KINDS[self.kind[row]].is_pair
        return Suggestion(
            id=self.id[row],
            kind=self.kind[row],
            page=self.page[row],
            target=self.target[row],
            section=self.section[row] or None,
            start=int(self.start[row]) if is_edit else None,
            end=int(self.end[row]) if is_edit else None,
            text=self.text[row] if is_edit else None,
            replacement=self.replacement[row] if is_edit else None,
            score=float(self.score[row]),
            reasons=read_reasons(self.reasons[row]),
            before=self.before[row],
            after=self.after[row],
            ground=None if is_edit else Ground(self.ground[row]),
        )


def _context(batch: Batch, changes: LinkChanges) -> tuple[Array, Array]:
    """Where the wikitext of each change's sentence starts and ends. A long one is cut."""
    sentence, tokens = batch.layout.sentence, batch.tokens
    first = np.maximum(np.searchsorted(sentence, sentence[changes.first]), changes.first - CONTEXT_TOKENS)
    first -= np.isin(tokens.shape[first - 1], (Shape.BOLD, Shape.ITALIC))  # the mark that opens its emphasis
    last_sentence = sentence[np.maximum(changes.stop - 1, changes.first)]
    stop = np.minimum(np.searchsorted(sentence, last_sentence, "right"), changes.stop + CONTEXT_TOKENS)
    stop -= (tokens.shape[stop - 1] == Shape.NEWLINE) & (stop - 1 > first)
    opening, closing = batch.span_of(first, stop)
    # A link at either end keeps its brackets.
    link = batch.link_at()
    opening = np.where(link[first] == ABSENT, opening, pick(batch.links.start, link[first]))
    closing = np.maximum(closing, pick(batch.links.end, link[stop - 1]))
    return (
        np.clip(opening, np.maximum(changes.start - CONTEXT_CHARACTERS, 0), changes.start),
        np.clip(closing, changes.end, changes.end + CONTEXT_CHARACTERS),
    )
