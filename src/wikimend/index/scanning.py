"""The one stage that parses wikitext: a shard becomes a batch."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.hashing import hash_strings
from wikimend.columnar.ranges import offsets
from wikimend.columnar.table import strings
from wikimend.index.argument_table import argument_table
from wikimend.index.batch import Batch, Pages, Redirects, Sections, Tags, TemplateEffects, TemplateFacts
from wikimend.index.disambiguation import DELIBERATE_QUALIFIER, reads_as_article
from wikimend.index.link_parameters import template_facts
from wikimend.index.link_table import article_links, link_table
from wikimend.index.shards import Shard
from wikimend.index.tags import CATEGORY_MARK, NO_TARGET, tag_keys, tags_of, template_tag
from wikimend.index.translations import is_translatable, looks_translated
from wikimend.site import MAIN, TEMPLATE, Site
from wikimend.wikitext.arguments import without_literals
from wikimend.wikitext.layout import Layout, lay_out
from wikimend.wikitext.linking import language_prefix
from wikimend.wikitext.nodes import Heading, Mask, MaskType, Scan, Wikilink
from wikimend.wikitext.qualifiers import usual_reading
from wikimend.wikitext.scanner import outermost, scan, transcluded
from wikimend.wikitext.titles import MY_LANGUAGE, parse_title
from wikimend.wikitext.tokens import Tokens, phrase_keys, tokenise

_LEAD = Heading(start=0, end=0, level=0, text="", html_id="")
_LIST_ITEM = re.compile(r"\n([*#].*)")
_MY_LANGUAGE = re.compile(rf"/(?<=(?i:{MY_LANGUAGE}))")  # a literal start is searched for in C
_PROSE_OF_A_LIST_PAGE = 600  # characters outside its items and masks


class _Article(NamedTuple):
    row: int
    title: str
    text: str
    scan: Scan


def scan_shard(shard: Shard, site: Site) -> Batch:
    scanned = [
        _Article(row, shard.title[row], shard.text[row], scan(shard.text[row], site, shard.title[row]))
        for row in np.flatnonzero(shard.namespace == MAIN).tolist()
    ]
    redirects = [page for page in scanned if shard.is_redirect[page.row] or page.scan.redirect]
    articles = [page for page in scanned if not (shard.is_redirect[page.row] or page.scan.redirect)]
    text = "".join(article.text + "\n" for article in articles)
    bounds = offsets(np.array([len(article.text) + 1 for article in articles], np.int64))
    scans = [article.scan for article in articles]
    links = [article_links(each) for each in scans]
    tokens = _tokens(text, scans, links, bounds, site)
    readable = [without_literals(article.text) + "\n" for article in articles]
    layout = lay_out(tokens)
    pages = _pages(shard, articles, readable, links, bounds, tokens, layout)
    effects, facts = _read_templates(shard, site)
    return Batch(
        pages=pages,
        tokens=tokens,
        layout=layout,
        links=link_table(text, links, bounds, tokens, site),
        arguments=argument_table("".join(readable), scans, pages.title, bounds, site),
        sections=_sections(scans, bounds, tokens, site),
        tags=_tags(scans),
        redirects=_redirects(shard, redirects, site),
        template_effects=effects,
        template_facts=facts,
    )


def _tokens(
    text: str, scans: Sequence[Scan], links: Sequence[list[Wikilink]], bounds: Array, site: Site
) -> Tokens:
    masks = [_masks(each, text, origin) for each, origin in zip(scans, bounds[:-1].tolist(), strict=True)]
    brackets = [
        [span for k in own if k.in_prose for span in ((k.start, k.label_start), (k.label_end, k.end))]
        for own in links
    ]
    return tokenise(text, site, _shifted(masks, bounds, 3), _shifted(brackets, bounds, 2))


def _masks(page: Scan, text: str, origin: int) -> list[Mask]:
    """Links to other namespaces are in no table, so only a mask keeps new links out of their labels."""
    others = [
        (link.start, _past_trail(link, text, origin), MaskType.MARKUP)
        for link in page.links
        if link.in_prose and link.namespace != MAIN
    ]
    return outermost([*page.masks, *others]) if others else page.masks


def _past_trail(link: Wikilink, text: str, origin: int) -> int:
    end = link.trail_end
    while text[origin + end].islower():  # every page ends in a newline
        end += 1
    return end


def _shifted(spans_by_page: Sequence[Sequence[Iterable[int]]], bounds: Array, width: int) -> Array:
    """All pages' rows, with the offsets in their first two columns moved into the joined text."""
    rows = np.fromiter(chain.from_iterable(chain.from_iterable(spans_by_page)), np.int64).reshape(-1, width)
    rows[:, :2] += np.repeat(bounds[:-1], [len(spans) for spans in spans_by_page])[:, None]
    return rows


def _pages(
    shard: Shard,
    articles: Sequence[_Article],
    readable: Sequence[str],
    links: Sequence[list[Wikilink]],
    bounds: Array,
    tokens: Tokens,
    layout: Layout,
) -> Pages:
    rows = np.array([article.row for article in articles], np.int64)
    token_bounds = np.searchsorted(tokens.start, bounds)
    return Pages(
        key=hash_strings(shard.title[rows]),
        title=shard.title[rows],
        id=shard.id[rows],
        shard_row=rows,
        origin=bounds[:-1],
        first_token=token_bounds[:-1],
        stop_token=token_bounds[1:],
        lists_namesakes=np.array(list(map(_lists_namesakes, articles, links)), bool),
        reads_as_article=reads_as_article(tokens, layout, token_bounds[:-1], token_bounds[1:]),
        is_titled_disambiguation=np.array(
            [a.title.lower().endswith(DELIBERATE_QUALIFIER) for a in articles], bool
        ),
        is_translatable=np.array(list(map(is_translatable, readable)), bool),
        looks_translated=np.array(list(map(looks_translated, shard.title[rows], readable)), bool),
        link_prefix=strings(list(map(_link_prefix, articles, links))),
    )


def _link_prefix(article: _Article, links: list[Wikilink]) -> str:
    if not _MY_LANGUAGE.search(article.text):
        return ""
    prefixes = [language_prefix(article.text, link.start) for link in links if link.name != article.title]
    used = list(filter(None, prefixes))
    return used[0] if used and 2 * len(used) >= len(prefixes) else ""


def _lists_namesakes(article: _Article, links: list[Wikilink]) -> bool:
    """Whether the page is little but a list, whose items repeat its title."""
    name = usual_reading(article.title).name.casefold()  # the wiki's own styles are not yet known
    if not any(name in link.name.casefold() and "/" not in link.name for link in links if link.in_prose):
        return False
    items = _LIST_ITEM.findall("\n" + article.text)
    masked = sum(mask.end - mask.start for mask in article.scan.masks)
    if len(items) < 2 or len(article.text) - masked - sum(map(len, items)) >= _PROSE_OF_A_LIST_PAGE:
        return False
    # A name of one or two Latin letters is inside any text, so it must be a word of the link.
    # As a qualifier it names no sense: a district lists "Village (District)".
    repeat = re.compile(rf"\[\[[^\[\]()（]{{0,255}}?(?<![a-z]){re.escape(name)}(?![a-z])")
    return 2 * sum(bool(repeat.search(item.casefold())) for item in items) >= len(items)


def _sections(scans: Sequence[Scan], bounds: Array, tokens: Tokens, site: Site) -> Sections:
    headings = [heading for each in scans for heading in (_LEAD, *each.headings)]
    page = np.repeat(np.arange(len(scans)), [len(each.headings) + 1 for each in scans])
    start = np.array([heading.start for heading in headings], np.int64)
    texts = [heading.text for heading in headings]
    return Sections(
        page=page,
        start=start,
        level=np.array([heading.level for heading in headings], np.int8),
        heading=strings(texts),
        html_id=strings([heading.html_id for heading in headings]),
        key=phrase_keys(texts, site),
        parent=np.array(_parents(headings), np.int64),
        first_token=np.searchsorted(tokens.start, start + bounds[page]),
    )


def _parents(headings: Sequence[Heading]) -> list[int]:
    parents: list[int] = []
    for row, heading in enumerate(headings):
        parent = row - 1
        while parent != ABSENT and headings[parent].level >= heading.level:
            parent = parents[parent]
        parents.append(parent if parent != ABSENT and headings[parent].level else ABSENT)
    return parents


def _tags(scans: Sequence[Scan]) -> Tags:
    by_page = [tags_of(each) for each in scans]
    tags = list(chain.from_iterable(by_page))
    return Tags(
        page=np.repeat(np.arange(len(scans)), [len(own) for own in by_page]),
        key=tag_keys(tags),
        is_category=np.array([tag.startswith(CATEGORY_MARK) for tag in tags], bool),
    )


def _redirects(shard: Shard, pages: Sequence[_Article], site: Site) -> Redirects:
    targets, fragments = [], []
    for page in pages:
        # A dump's own <redirect title> drops the fragment, and a local word for #REDIRECT may be unknown.
        link = page.scan.redirect or next(iter(page.scan.links), None)
        target = parse_title(shard.redirect[page.row], site) if shard.redirect[page.row] else link
        targets.append(target.name if target and target.namespace == MAIN else "")
        fragments.append(link.fragment if link else "")
    is_no_target = np.array([NO_TARGET in page.scan.switches for page in pages], bool)
    return Redirects(
        strings([page.title for page in pages]), strings(targets), strings(fragments), is_no_target
    )


def _read_templates(shard: Shard, site: Site) -> tuple[TemplateEffects, TemplateFacts]:
    templates, tags, sources = [], [], []
    for row in np.flatnonzero(shard.namespace == TEMPLATE):
        name, text = shard.title[row].partition(":")[2], transcluded(shard.text[row])
        shown = scan(text, site, shard.title[row])
        is_redirect = shard.is_redirect[row] or shown.redirect
        effects = [template_tag(link.name) for link in shown.links[:1]] if is_redirect else tags_of(shown)
        templates += [template_tag(name)] * len(effects)
        tags += effects
        sources.append((name, text, shown.links[0].name if is_redirect and shown.links else None))
    return TemplateEffects(tag_keys(templates), tag_keys(tags)), template_facts(sources, site)
