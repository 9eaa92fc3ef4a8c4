"""One shard's pages after scanning. `page` columns are rows of `Pages`; offsets count within that page."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.ranges import expand
from wikimend.columnar.table import Bundle, Table, strings
from wikimend.index.shards import Shard
from wikimend.learning.folds import fold_of
from wikimend.wikitext.layout import Layout
from wikimend.wikitext.linking import WrittenLink
from wikimend.wikitext.tokens import Tokens


@dataclass(frozen=True)
class Pages(Table):
    """The articles. Each has at least one token, the newline that ends it."""

    key: Array  # a hash of the title
    title: Array
    id: Array
    shard_row: Array  # where its wikitext is
    origin: Array  # where its text starts in the text that the tokens were cut from
    first_token: Array
    stop_token: Array
    lists_namesakes: Array  # it has the shape of a disambiguation page
    reads_as_article: Array  # it cannot be one, whatever marks it
    is_titled_disambiguation: Array
    is_translatable: Array
    looks_translated: Array
    link_prefix: Array  # the `language_prefix` that its links mostly have

    @cached_property
    def fold(self) -> Array:
        return fold_of(self.key)


@dataclass(frozen=True)
class Links(Table):
    """Links into the main namespace, wherever they stand, in page order."""

    page: Array
    start: Array
    end: Array
    label_start: Array
    label_end: Array
    title_key: Array
    variant_key: Array  # the title in any Chinese script
    fragment: Array
    piped: Array
    in_prose: Array
    # The words that a reader sees linked. Outside prose there are none, and these point at the mask.
    first: Array
    stop: Array
    phrase: Array  # their key, wherever the link stands
    head: Array  # the key of their first two tokens
    length: Array  # in tokens
    trail: Array  # the letters right after the brackets, whether or not this wiki joins them
    # In prose, `prefix[[title|label]]ending`: the rest of the words that the brackets cut. Elsewhere "".
    prefix: Array
    label: Array
    ending: Array


@dataclass(frozen=True)
class Arguments(Table):
    """Templates' arguments and images' `link=`, in page order. See `Catalog.argument_links`."""

    page: Array
    start: Array
    end: Array
    template: Array  # its tag
    parameter: Array  # a key of the template and the argument's name or number
    title_key: Array  # of "", if the value could be no article's title
    variant_key: Array
    fragment: Array


@dataclass(frozen=True)
class Sections(Table):
    """In page order. Each page's first is its lead, of level 0."""

    page: Array
    start: Array
    level: Array
    heading: Array
    html_id: Array
    key: Array  # of the heading's words
    parent: Array  # a row, or ABSENT
    first_token: Array


@dataclass(frozen=True)
class Tags(Table):
    """Each page's templates, categories and switches, once each and in page order."""

    page: Array
    key: Array
    is_category: Array


@dataclass(frozen=True)
class Redirects(Table):
    title: Array
    target: Array
    fragment: Array
    is_no_target: Array  # __NOAUTOLINKTARGET__


@dataclass(frozen=True)
class TemplateEffects(Table):
    """What a template hands on to pages that use it: other templates, categories and switches, as tags."""

    template: Array
    tag: Array


@dataclass(frozen=True)
class TemplateFacts(Table):
    """What templates do with their parameters. See `link_parameters.Fact`."""

    template: Array
    fact: Array
    parameter: Array
    other: Array  # the template that it is passed to, or redirected to
    other_parameter: Array


@dataclass(frozen=True)
class Batch(Bundle):
    pages: Pages
    tokens: Tokens
    layout: Layout
    links: Links
    arguments: Arguments
    sections: Sections
    tags: Tags
    redirects: Redirects
    template_effects: TemplateEffects
    template_facts: TemplateFacts

    def page_of(self, token: Array) -> Array:
        return self.pages.first_token.searchsorted(token, "right") - 1

    def section_of(self, token: Array) -> Array:
        return self.sections.first_token.searchsorted(token, "right") - 1

    def link_at(self) -> Array:
        """For each token, the link that it is part of, or ABSENT."""
        links = np.full(len(self.tokens), ABSENT, np.int32)
        link, token = expand(self.links.first, self.links.stop)
        links[token] = link
        return links

    def span_of(self, first: Array, stop: Array) -> tuple[Array, Array]:
        """Where ranges of tokens start and end in their pages' wikitext."""
        origin = self.pages.origin[self.page_of(first)]
        return self.tokens.start[first] - origin, self.tokens.end[stop - 1] - origin

    def wikitext(self, shard: Shard, first: Array, stop: Array) -> list[str]:
        """The source of ranges of tokens."""
        texts = shard.texts(self.pages.shard_row[self.page_of(first)])
        start, end = self.span_of(first, stop)
        return [text[a:b] for text, a, b in zip(texts, start.tolist(), end.tolist(), strict=True)]

    def labels(self, shard: Shard, links: Links) -> Array:
        """The wikitext that some of the links show."""
        texts = shard.texts(self.pages.shard_row[links.page])
        starts, ends = links.label_start.tolist(), links.label_end.tolist()
        return strings([text[start:end] for text, start, end in zip(texts, starts, ends, strict=True)])

    def written_links(self, shard: Shard, links: Array) -> list[WrittenLink]:
        own = self.links.take(links)
        titles, texts = self.pages.title[own.page], shard.texts(self.pages.shard_row[own.page])
        spans = zip(own.start.tolist(), own.end.tolist(), strict=True)
        labels = zip(own.label_start.tolist(), own.label_end.tolist(), strict=True)
        return list(map(WrittenLink.at, texts, titles, spans, labels, own.piped, own.fragment, own.in_prose))

    def headings_over(self, section: int) -> list[str]:
        """A section's heading, then those of the sections around it."""
        headings = []
        while section >= 0 and self.sections.level[section]:
            headings.append(self.sections.heading[section])
            section = self.sections.parent[section]
        return headings
