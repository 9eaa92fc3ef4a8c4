"""Every article of the wiki, and every title that reaches one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, pick
from wikimend.columnar.hashing import combine, hash_of, hash_strings
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.search import among, find
from wikimend.columnar.table import Bundle
from wikimend.index.batch import Arguments, Batch, Links
from wikimend.index.link_parameters import LinkParameters
from wikimend.index.qualifiers import Qualifiers
from wikimend.site import MAIN, Site
from wikimend.wikitext.titles import parse_title, variant_key, without_namespace


@dataclass(frozen=True)
class Articles(KeyedTable):
    """In key order. Everywhere else an article is its row here, and a red link is ABSENT."""

    key: Array
    title: Array
    id: Array
    is_disambiguation: Array
    is_no_target: Array  # __NOAUTOLINKTARGET__


@dataclass(frozen=True)
class Titles(KeyedTable):
    """Articles' titles and their redirects, in key order."""

    key: Array
    title: Array
    article: Array
    is_redirect: Array
    fragment: Array


@dataclass(frozen=True)
class Catalog(Bundle):
    articles: Articles
    titles: Titles
    qualifiers: Qualifiers
    spellings: Array  # sorted keys of the titles as a link would spell them, in any Chinese script
    spelt_title: Array
    disambiguation_tags: Array
    no_link_tags: Array
    declared_disambiguations: Array  # keys of titles
    declared_articles: Array  # likewise, those that the settings unmark
    translations: Array  # keys of titles
    parameters: LinkParameters

    def title_rows(self, title_keys: Array, variant_keys: Array) -> Array:
        rows = find(self.titles.key, title_keys)
        if len(missed := (rows == ABSENT).nonzero()[0]):
            rows[missed] = pick(self.spelt_title, find(self.spellings, variant_keys[missed]), ABSENT)
        return rows

    def targets(self, links: Links | Arguments) -> Array:
        """The article that each link shows. Like MediaWiki, this follows one redirect."""
        return pick(self.titles.article, self.title_rows(links.title_key, links.variant_key), ABSENT)

    def typed_rows(self, typed: Sequence[str], site: Site) -> Array:
        """The row of `titles` that each text reaches when it is typed in a link."""
        names = [article_name(title, site) for title in typed]
        keys, variants = hash_strings(names), [variant_key(name, site) for name in names]
        return self.title_rows(keys, keys if variants == names else hash_strings(variants))

    def resolve(self, typed: Sequence[str], site: Site) -> Array:
        return pick(self.titles.article, self.typed_rows(typed, site), ABSENT)

    def rows_of(self, batch: Batch) -> Array:
        """Each page's article; ABSENT for the draft of a new one."""
        return find(self.articles.key, batch.pages.key)

    def titles_in(self, batch: Batch) -> Array:
        """The rows of `titles` that are the batch's articles and redirects."""
        return find(self.titles.key, np.append(batch.pages.key, hash_strings(batch.redirects.title)))

    def short_names(self, rows: Array, site: Site) -> list[str]:
        """These titles less their namespace, their qualifier and their parent page."""
        titles = (without_namespace(title, site) for title in self.titles.title[rows].tolist())
        return [name.rpartition("/")[2] for name in self.qualifiers.names(titles)]

    def argument_links(self, batch: Batch) -> Arguments:
        """The links that templates and images make of a bare title. `targets` says where they lead."""
        arguments = batch.arguments
        is_title = arguments.title_key != hash_of("")
        return arguments.view(is_title & among(arguments.parameter, self.parameters.linking))

    def is_linked(self, batch: Batch, page: Array, target: Array, phrase: Array) -> Array:
        """Whether each page has a link to the target, or one with those words."""
        links, made = batch.links, self.argument_links(batch)
        made = made.view(among(made.parameter, self.parameters.counting_as_made))
        linked = np.append(combine(self.targets(links), links.page), combine(self.targets(made), made.page))
        has_target = among(combine(target, page), linked)
        return has_target | among(combine(phrase, page), combine(links.phrase, links.page))

    def is_disambiguation(self, batch: Batch) -> Array:
        return are_disambiguations(
            batch, self.disambiguation_tags, self.declared_disambiguations, self.declared_articles
        )

    def is_translation(self, title_keys: Array) -> Array:
        return find(self.translations, title_keys) != ABSENT

    def takes_no_links(self, batch: Batch) -> Array:
        return has_any(batch, self.no_link_tags)


def article_name(typed: str, site: Site) -> str:
    title = parse_title(typed, site)
    return title.name if title and title.namespace == MAIN else ""


def are_disambiguations(batch: Batch, markers: Array, declared: Array, unmarked: Array) -> Array:
    pages, is_marked = batch.pages, has_any(batch, markers) | among(batch.pages.key, declared)
    is_disambiguation = (is_marked & ~pages.reads_as_article) | pages.is_titled_disambiguation
    return is_disambiguation & ~among(pages.key, unmarked)


def has_any(batch: Batch, tags: Array) -> Array:
    return np.bincount(batch.tags.page[among(batch.tags.key, tags)], minlength=len(batch.pages)) > 0
