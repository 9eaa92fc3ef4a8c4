"""Stage by stage: learn the lists' headings, relate unmentioned orphans to pages, write the items."""

from dataclasses import dataclass

from wikimend.index.mentions import find_mentions
from wikimend.index.wiki import Index, PageFiles, WikiFiles
from wikimend.kinds.findings import Findings
from wikimend.kinds.see_also import similarity
from wikimend.kinds.see_also.fix import suggest_items
from wikimend.kinds.see_also.lists import SeeAlsoLists, learn_lists, observe_lists
from wikimend.pipeline.runner import Build, Runner
from wikimend.pipeline.store import Artifact, Parts
from wikimend.settings.schema import Settings

_LABEL = "Relating orphans"


@dataclass(frozen=True)
class SeeAlsoDetector:
    wiki: WikiFiles
    lists: Artifact[SeeAlsoLists]
    related: Artifact[similarity.RelatedPages]

    def check(self, run: Runner, pages: PageFiles) -> Parts[Findings]:
        each = (pages.shards, pages.batches)
        return run.map(_LABEL, suggest_items, each, self.wiki, self.lists, self.related)


def learn(build: Build, index: Index, settings: Settings) -> SeeAlsoDetector:
    wiki, batches, profiles = index.wiki, index.pages.batches, index.pages.profiles
    lists = build.map(_LABEL, observe_lists, [batches, profiles])
    mentions = build.map("Finding mentions", find_mentions, [batches], wiki)
    mentioned = build.map(_LABEL, similarity.mentioned_articles, [batches, mentions], wiki)
    orphans = build.run(_LABEL, similarity.unmentioned_orphans, mentioned, wiki)
    terms = build.map(_LABEL, similarity.weigh_terms, [batches, profiles], wiki)
    postings = build.reduce(_LABEL, similarity.index_terms, [batches, terms], wiki)
    related = build.map(_LABEL, similarity.find_related, [batches, terms], postings, orphans, wiki)
    return SeeAlsoDetector(
        wiki,
        build.run(_LABEL, learn_lists, lists, wiki.profiles),
        build.reduce(_LABEL, similarity.gather_related, [related]),
    )
