"""All that is known of a wiki's senses before any model is trained."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from wikimend.index.wiki import Index, PageFiles, Wiki, WikiFiles
from wikimend.kinds.wrong_link.article_types import (
    ArticleTypes,
    TagScores,
    find_types,
    gather_types,
    weigh_tags,
)
from wikimend.kinds.wrong_link.contrast import capital_counts_of
from wikimend.kinds.wrong_link.cues import count_link_cues
from wikimend.kinds.wrong_link.namesakes import Namesakes
from wikimend.kinds.wrong_link.unwritten import EntryWords, keep_red, read_entries
from wikimend.learning.out_of_fold import OutOfFoldCounts, merge_counts
from wikimend.pipeline.runner import Build, Runner
from wikimend.pipeline.store import Artifact, Parts


class SenseStatistics(NamedTuple):
    wiki: Wiki
    namesakes: Namesakes
    article_types: ArticleTypes
    counts: OutOfFoldCounts
    capitals: OutOfFoldCounts
    red_entries: EntryWords


@dataclass(frozen=True)
class SenseStatisticsFiles:
    """As a stage's input it arrives as `SenseStatistics`."""

    wiki: WikiFiles
    namesakes: Artifact[Namesakes]
    tag_scores: Artifact[TagScores]
    article_types: Artifact[ArticleTypes]
    counts: Artifact[OutOfFoldCounts]
    capitals: Artifact[OutOfFoldCounts]
    red_entries: Artifact[EntryWords]

    @classmethod
    def gather(cls, build: Build, index: Index, namesakes: Artifact[Namesakes]) -> Self:
        wiki, batches = index.wiki, index.pages.batches
        tag_scores = build.run("Sorting articles", weigh_tags, wiki)
        own = _types(build, index.pages, wiki, tag_scores)
        article_types = build.reduce("Sorting articles", gather_types, [own])
        counted = build.map(
            "Studying senses", count_link_cues, [batches, own], wiki, namesakes, article_types
        )
        counts = build.reduce("Studying senses", merge_counts, [counted])
        red = build.run(
            "Studying senses", keep_red, build.map("Studying senses", read_entries, [batches], wiki)
        )
        return cls(wiki, namesakes, tag_scores, article_types, counts, capital_counts_of(build, index), red)

    def load(self) -> SenseStatistics:
        wiki, namesakes, article_types = self.wiki.load(), self.namesakes.load(), self.article_types.load()
        return SenseStatistics(
            wiki, namesakes, article_types, self.counts.load(), self.capitals.load(), self.red_entries.load()
        )

    def types_of(self, run: Runner, pages: PageFiles) -> Parts[ArticleTypes]:
        return _types(run, pages, self.wiki, self.tag_scores)


def _types(
    run: Runner, pages: PageFiles, wiki: WikiFiles, tag_scores: Artifact[TagScores]
) -> Parts[ArticleTypes]:
    return run.map("Sorting articles", find_types, [pages.batches, pages.profiles], wiki, tag_scores)
