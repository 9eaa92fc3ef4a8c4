"""Scores the pages of several requests as one batch, with the code and the models that `check` uses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.hashing import code_points
from wikimend.columnar.ranges import offsets
from wikimend.columnar.search import find
from wikimend.index.batch import Batch
from wikimend.index.builder import index_draft
from wikimend.index.shards import Shard
from wikimend.kinds import missing_link
from wikimend.kinds.missing_link.candidates import Candidates
from wikimend.kinds.missing_link.detector import MissingLinkDetector, choose_links, score_ceilings
from wikimend.kinds.missing_link.model import Probabilities
from wikimend.kinds.missing_link.selection import LinkSpans
from wikimend.pipeline.resident import ResidentRunner
from wikimend.pipeline.runner import InMemoryResult
from wikimend.pipeline.store import Parts
from wikimend.recommending.placement import Offer, PlacedLink, place_links
from wikimend.results.scope import WikiScope
from wikimend.review.traits import Described
from wikimend.runs.run import Run
from wikimend.settings.schema import Settings
from wikimend.site import MAIN
from wikimend.sources.page import Page
from wikimend.wikitext.tokens import phrase_keys
from wikimend.wikitext.top_level import GAP, top_level_text

Teacher = Callable[[Described, Array], Array]  # scores, after what decisions have taught
LEAD = "%LEAD%"
_ROUNDING = 1e-4  # of a score


@dataclass(frozen=True)
class LinkRequest:
    title: str
    page_id: int
    text: str
    threshold: float
    most: int
    excluded: Sequence[str] = ()  # headings
    rejected: frozenset[str] = field(default_factory=frozenset)  # targets


class Recommender:
    """For one thread at a time."""

    def __init__(self, run: Run, settings: Settings) -> None:
        detector = run.detector(missing_link.KIND.name, "best")
        assert isinstance(detector, MissingLinkDetector)
        self.run, self.settings, self._detector, self._runner = run, settings, detector, ResidentRunner()
        self.wiki = self._runner.loaded(run.index.wiki)
        self._calibration = self._runner.loaded(detector.calibration)
        ignore, site = settings.ignore, self.wiki.site
        self._scope = WikiScope(settings, self.wiki, run.index.pages.batches)
        self._ignored_phrases = phrase_keys(list(ignore.phrases), site)
        self._ignored_sections = phrase_keys(list(ignore.sections), site)

    def recommend(self, requests: Sequence[LinkRequest], teach: Teacher) -> list[list[PlacedLink]]:
        """No two may have the same title."""
        # The same length as was sent, so that offsets need no mapping back.
        texts = [each.text.replace("\r\n", " \n").replace("\r", "\n") for each in requests]
        drafts = [Page(0, MAIN, each.title, None, 0, "", t) for each, t in zip(requests, texts, strict=True)]
        pages = index_draft(self._runner, Parts([InMemoryResult(Shard.of(drafts))]), self.run.index.wiki)
        (batch,), ((found,), (probabilities,)) = (
            pages.batches,
            self._detector.scorer.score(self._runner, pages),
        )
        if not (may_offer := self._may_offer(batch, found, probabilities, requests)).any():
            return [[] for _ in requests]
        tops = [
            top_level_text(each.text, self.wiki.site, each.title) if may else GAP * len(each.text)
            for each, may in zip(requests, may_offer, strict=True)
        ]
        # Before choosing, so that a target whose first mention is ruled out can take a later one.
        is_allowed = self._is_allowed(batch, found, requests, tops)
        rows, scores = choose_links(batch, self.wiki, found, probabilities, self._calibration, is_allowed)
        offers = self._offers(batch, found, rows, scores, requests, teach)
        cap = self.settings.links_per_page
        most = [min(each.most, cap) if cap and each.most > 0 else cap or each.most for each in requests]
        return list(map(place_links, offers, tops, most))

    def _may_offer(
        self, batch: Batch, found: Candidates, probabilities: Probabilities, requests: Sequence[LinkRequest]
    ) -> Array:
        """Most pages have no link to offer, and so need no second scan for their top-level text."""
        ceilings = np.zeros(len(requests))
        ceilings[batch.pages.shard_row] = score_ceilings(
            batch, self.wiki, found, probabilities, self._calibration
        )
        return ceilings + _ROUNDING >= [each.threshold for each in requests]

    def _offers(
        self,
        batch: Batch,
        found: LinkSpans,
        rows: Array,
        scores: Array,
        requests: Sequence[LinkRequest],
        teach: Teacher,
    ) -> list[list[Offer]]:
        titles = self.wiki.catalog.articles.title
        is_ignored = np.isin(found.phrase[rows], self._ignored_phrases)
        if self._scope.targets:
            is_ignored |= self._scope.excludes_targets(titles[found.target[rows]])
        rows, scores = rows[~is_ignored], scores[~is_ignored]
        starts, ends = batch.span_of(found.first[rows], found.stop[rows])
        targets, scores = titles[found.target[rows]], scores.round(4)
        owners = batch.pages.shard_row[found.page[rows]].tolist()
        headings = batch.sections.heading[batch.section_of(found.first[rows])]
        described = [
            (missing_link.KIND.name, requests[owner].title, target, requests[owner].text[a:b], heading, "")
            for owner, target, a, b, heading in zip(owners, targets, starts, ends, headings, strict=True)
        ]
        taught = teach(Described.of_rows(described), scores)
        made = map(Offer, *(column.tolist() for column in (starts, ends, targets, taught)))
        offers: list[list[Offer]] = [[] for _ in requests]
        for owner, offer, least in zip(owners, made, np.minimum(scores, taught), strict=True):
            if least >= requests[owner].threshold and offer.target not in requests[owner].rejected:
                offers[owner].append(offer)
        return offers

    def _is_allowed(
        self, batch: Batch, found: LinkSpans, requests: Sequence[LinkRequest], tops: list[str]
    ) -> Array:
        joined = "".join(tops[row] + "\n" for row in batch.pages.shard_row)
        gaps = offsets(code_points(joined) == ord(GAP))
        allowed = gaps[batch.tokens.end[found.stop - 1]] == gaps[batch.tokens.start[found.first]]
        allowed &= ~self._closed_sections(batch, requests)[batch.section_of(found.first)]
        titles = self.wiki.catalog.titles  # a redirect's title stands for its article
        articles = pick(titles.article, find(titles.key, batch.pages.key), ABSENT)
        allowed &= found.target != articles[found.page]
        if not self._scope.pages:
            return allowed
        excluded = self._scope.excludes_pages(batch.pages.title, [batch])
        if (known := articles != ABSENT).any():
            own = self.wiki.catalog.articles.title[articles[known]]
            excluded[known] |= self._scope.excludes_pages(own, [batch])
        return allowed & ~excluded[found.page]

    def _closed_sections(self, batch: Batch, requests: Sequence[LinkRequest]) -> Array:
        sections = batch.sections
        excluded = [{_folded(name) for name in requests[row].excluded} for row in batch.pages.shard_row]
        closed = np.isin(sections.key, self._ignored_sections) & (sections.level > 0)
        if closed.any() or any(excluded):
            for row, parent in enumerate(sections.parent.tolist()):
                name = _folded(sections.heading[row] if sections.level[row] else LEAD)
                closed[row] |= name in excluded[sections.page[row]] or (parent != ABSENT and closed[parent])
        return closed


def _folded(heading: str) -> str:
    return " ".join(heading.replace("_", " ").casefold().split())
