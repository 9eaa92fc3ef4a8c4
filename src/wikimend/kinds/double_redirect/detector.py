"""Points each double redirect at the end of its chain. Only its link changes."""

from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, pick
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.index.wiki import Index, PageFiles, Wiki, WikiFiles
from wikimend.kinds.double_redirect import KIND
from wikimend.kinds.double_redirect.chains import ChainEnds, follow_redirects
from wikimend.kinds.findings import Findings, NewTargets
from wikimend.messages import reason
from wikimend.pipeline.runner import Build, Runner
from wikimend.pipeline.store import Artifact, Parts
from wikimend.settings.schema import Settings
from wikimend.wikitext.scanner import scan


def find_double_redirects(shard: Shard, batch: Batch, wiki: Wiki, ends: ChainEnds) -> Findings:
    catalog, redirects = wiki.catalog, batch.redirects
    via = catalog.typed_rows(redirects.target.tolist(), wiki.site)
    is_double = pick(catalog.titles.is_redirect, via, False) & (pick(ends.article, via, ABSENT) != ABSENT)
    shard_rows = {title: row for row, title in enumerate(shard.title)}
    found = []
    for title, step in zip(redirects.title[is_double], via[is_double].tolist(), strict=True):
        page = scan(shard.text_of(shard_rows[title]), wiki.site, title)
        if link := page.redirect or next(iter(page.links), None):
            fragment = link.fragment or catalog.titles.fragment[ends.with_fragment[step]]
            found.append((shard_rows[title], link.start, link.end, step, fragment))
    if not found:
        return Findings.empty()
    rows, start, end, via = np.array([each[:4] for each in found]).T
    targets, fragments = catalog.articles.title[ends.article[via]].tolist(), [each[4] for each in found]
    reasons = [
        [reason("double-redirect-stops", stop), reason("double-redirect-ends", target)]
        for stop, target in zip(catalog.titles.title[via], targets, strict=True)
    ]
    new = NewTargets(rows, targets, fragments, targets, fragments, np.ones(len(rows)), reasons)
    return Findings.for_redirects(KIND.name, shard.view(rows), start, end, new)


@dataclass(frozen=True)
class DoubleRedirectDetector:
    wiki: WikiFiles
    ends: Artifact[ChainEnds]

    def check(self, run: Runner, pages: PageFiles) -> Parts[Findings]:
        each = (pages.shards, pages.batches)
        return run.map("Finding double redirects", find_double_redirects, each, self.wiki, self.ends)


def learn(build: Build, index: Index, settings: Settings) -> DoubleRedirectDetector:
    ends = build.run("Following redirects", follow_redirects, index.pages.batches, index.wiki)
    return DoubleRedirectDetector(index.wiki, ends)
