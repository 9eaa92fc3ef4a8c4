"""Finds the templates and categories that mark a disambiguation page, of which MediaWiki has no notion."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.keyed_table import KeySums
from wikimend.columnar.search import among
from wikimend.index.batch import TemplateEffects
from wikimend.index.tags import DISAMBIGUATION, category_tag, switch_tag, tag_keys, template_tag
from wikimend.settings.schema import Disambiguation
from wikimend.site import CATEGORY, TEMPLATE, Site
from wikimend.wikitext.layout import Layout
from wikimend.wikitext.titles import parse_title
from wikimend.wikitext.tokens import Tokens

# Wikis in many languages keep the English names, and dumps often lack the template pages themselves.
USUAL_TEMPLATES = ("Disambiguation", "Disambig")
USUAL_CATEGORIES = ("Disambiguation", "Disambiguation pages")
# A page's shape alone is mostly wrong. A tag that is found on little else is a marker.
FEWEST_LIST_PAGES = 2
LEAST_SHARE_OF_LIST_PAGES = 0.5
DELIBERATE_QUALIFIER = "(disambiguation)"
ARTICLE_WORDS = 200  # outside lists
ARTICLE_WORDS_A_LISTED_WORD = 4


def reads_as_article(tokens: Tokens, layout: Layout, first: Array, stop: Array) -> Array:
    """Much running text and little list: a marker on such a page is a stray one."""
    words, listed = tokens.words_in(first, stop), tokens.count(tokens.is_word & layout.in_list, first, stop)
    return words - listed >= np.maximum(ARTICLE_WORDS, ARTICLE_WORDS_A_LISTED_WORD * listed)


def disambiguation_tags(
    uses: KeySums, effects: TemplateEffects, settings: Disambiguation, site: Site
) -> Array:
    """`uses` counts the pages with each tag, and those of them that list namesakes."""
    declared = [
        switch_tag(DISAMBIGUATION),
        *_named((*USUAL_TEMPLATES, *settings.templates), TEMPLATE, template_tag, site),
        *_named((*USUAL_CATEGORIES, *settings.categories), CATEGORY, category_tag, site),
    ]
    learned = uses.keys_where(
        lambda pages, lists: (lists >= FEWEST_LIST_PAGES) & (lists >= LEAST_SHARE_OF_LIST_PAGES * pages)
    )
    return np.union1d(tags_that_bring(tag_keys(declared), effects), learned)


def tags_that_bring(tags: Array, effects: TemplateEffects) -> Array:
    """These tags, and the templates that lead to one through any redirects and transclusions."""
    found = np.unique(tags)
    while len(more := np.union1d(found, effects.template[among(effects.tag, found)])) > len(found):
        found = more
    return found


def _named(names: Iterable[str], namespace: int, tag: Callable[[str], str], site: Site) -> Iterator[str]:
    """People write these with or without their prefix."""
    prefix = "Template" if namespace == TEMPLATE else "Category"
    for name in names:
        has_prefix = site.namespace_id(name.partition(":")[0]) == namespace and ":" in name
        if title := parse_title(name if has_prefix else f"{prefix}:{name}", site):
            yield tag(title.name)
