"""Turns broken links into findings, in articles and in redirects."""

from dataclasses import replace

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.index.batch import Batch
from wikimend.index.shards import Shard
from wikimend.index.wiki import Wiki
from wikimend.kinds.broken_section import KIND
from wikimend.kinds.broken_section.broken_links import BrokenLinks
from wikimend.kinds.broken_section.candidates import FragmentLinks
from wikimend.kinds.broken_section.repairs import NO_REPAIR
from wikimend.kinds.broken_section.template_counts import TemplateCounts
from wikimend.kinds.findings import Findings, NewTargets


def write_findings(
    shard: Shard,
    batch: Batch,
    candidates: FragmentLinks,
    broken: BrokenLinks,
    templates: TemplateCounts,
    wiki: Wiki,
) -> Findings:
    broken = broken.take(~templates.may_explain(broken))
    candidates = candidates.take(broken.candidate)
    of_arguments = _for_arguments(shard, batch, candidates, broken, wiki)
    candidates, broken = candidates.take(~candidates.is_argument), broken.take(~candidates.is_argument)
    is_link = candidates.link != ABSENT
    links, redirects = candidates.take(is_link), candidates.take(~is_link)
    pages, repairs = shard.view(redirects.shard_row), _repairs(redirects, broken.take(~is_link))
    return Findings.concat(
        [
            _for_links(shard, batch, links, broken.take(is_link), wiki),
            of_arguments,
            Findings.for_redirects(KIND.name, pages, redirects.start, redirects.end, repairs),
        ]
    )


def _for_links(
    shard: Shard, batch: Batch, candidates: FragmentLinks, broken: BrokenLinks, wiki: Wiki
) -> Findings:
    """An unpiped link shows its title, so that stays as written, though it may be a redirect's."""
    catalog, links = wiki.catalog, batch.links.take(candidates.link)
    written = catalog.title_rows(links.title_key, links.variant_key)
    # With no fragment, it would lead to its own page, or to the section that its redirect names.
    needs_fragment = candidates.is_inward | (pick(catalog.titles.fragment, written, "") != "")
    is_same, is_whole = _has_same_target(candidates, broken, wiki), broken.fragment == ""
    keeps_title = ~links.piped & is_same & ~(is_whole & needs_fragment)
    # Taking a link away helps no reader.
    broken = replace(
        broken, score=np.where(candidates.is_inward & is_same & is_whole, NO_REPAIR, broken.score)
    )
    return Findings.for_links(KIND.name, shard, batch, _repairs(candidates, broken), keeps_title)


def _for_arguments(
    shard: Shard, batch: Batch, candidates: FragmentLinks, broken: BrokenLinks, wiki: Wiki
) -> Findings:
    """A template's link cannot be taken away, as one that would lead to its own page must be."""
    leads_home = (broken.target == shard.title[candidates.shard_row]) & (broken.fragment == "")
    rows = candidates.is_argument & ~leads_home
    candidates, broken = candidates.take(rows), broken.take(rows)
    keeps_title = _has_same_target(candidates, broken, wiki)
    links = wiki.catalog.argument_links(batch).take(candidates.link)
    return Findings.for_arguments(KIND.name, shard, batch, links, _repairs(candidates, broken), keeps_title)


def _has_same_target(candidates: FragmentLinks, broken: BrokenLinks, wiki: Wiki) -> Array:
    return broken.target == pick(wiki.catalog.articles.title, candidates.target, "")


def _repairs(candidates: FragmentLinks, broken: BrokenLinks) -> NewTargets:
    targets = broken.target.tolist()
    return NewTargets(
        link=candidates.link,
        title=targets,
        fragment=broken.fragment.tolist(),
        target=targets,
        section=broken.heading.tolist(),
        score=broken.score,
        reasons=[[reasons] for reasons in broken.reasons],
    )
