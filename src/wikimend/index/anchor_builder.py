"""Builds the anchor dictionary from a wiki's links, titles and redirects."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields, replace
from itertools import chain
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array, in_chunks
from wikimend.columnar.bits import bit_sets
from wikimend.columnar.external_sort import Columns, by_key, in_order, joined
from wikimend.columnar.groups import Groups, top_of_each
from wikimend.columnar.hashing import combine, hash_strings
from wikimend.columnar.key_ranges import Pruned
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.ranges import expand
from wikimend.columnar.search import find, hash_filter, search
from wikimend.columnar.table import Bundle, Table, strings
from wikimend.index.anchors import AnchorDictionary, AnchorOrigin, Senses, sense_keys
from wikimend.index.batch import Batch, Links
from wikimend.index.catalog import Catalog, Titles
from wikimend.index.inverted_titles import InvertedTitles, ReadingOrders
from wikimend.index.stem_builder import build_stems, gather_stem_evidence
from wikimend.index.stems import Stems
from wikimend.learning.out_of_fold import OutOfFoldCounts, PartialCounts
from wikimend.pipeline.runner import WikiRunner
from wikimend.pipeline.store import Loadable, Parts
from wikimend.site import Site
from wikimend.wikitext.html_ids import html_id_of
from wikimend.wikitext.tokens import phrase_spans

LONGEST_NAME = 31  # tokens: one bit for each length
MOST_TARGETS = 10  # for one phrase
_LABEL = "Collecting anchors"
_PUNCTUATION = re.compile(r'[/()"]')


@dataclass(frozen=True)
class _LinkAnchors(KeyedTable):
    """A row for each article, phrase and section that a shard's pages link."""

    target: Array
    phrase: Array
    head: Array
    length: Array
    section: Array
    pages: Array

    def by_sense(self) -> Self:
        """Where most links with a phrase lead to one section, so should a new link."""
        keys = sense_keys(self.phrase, self.target)
        senses, sections = Groups(keys), Groups(combine(keys, self.hashes("section")))
        pages, of_section = senses.sum(self.pages), sections.sum(self.pages)[sections.of_row]
        rows = senses.best(of_section)
        usual = np.where(2 * of_section[rows] > pages, self.view(rows).section, "")
        return self.merge([self.view(rows, section=usual, pages=pages)])


@dataclass(frozen=True)
class _Titled(Table):
    """What a sense takes from its title."""

    title: Array
    target: Array
    is_closed: Array
    origin: Array


@dataclass(frozen=True)
class LinkSurvey(Pruned, Bundle):
    uses: OutOfFoldCounts
    anchors: _LinkAnchors
    html_ids: Array  # sorted keys, of an HTML id with its article
    inverted: InvertedTitles

    def pruned(self) -> Self:
        return replace(self, anchors=self.anchors.by_sense())

    def has_section(self, articles: Array, fragments: Array) -> Array:
        keys = combine(hash_strings([html_id_of(each) for each in fragments]), articles)
        return find(self.html_ids, keys) != ABSENT


@dataclass(frozen=True)
class ListedSenses(Pruned, Senses):
    """A sense is there once for each way in which it is known, until they are pruned."""

    form: Array  # of the title. Of two with one origin, the earlier is the more direct
    pages: Array  # that link it, in the one row that comes from links

    def pruned(self) -> Self:
        """One row for each sense, under its most direct origin, and only a phrase's likeliest senses."""
        rows = np.flatnonzero((self.target != ABSENT) & (self.length > 0) & (self.length <= LONGEST_NAME))
        senses = self.view(rows[np.lexsort((self.title[rows], self.form[rows]))])
        directness = np.where(senses.origin > 0, 1 / np.maximum(senses.origin, 1), 0)
        groups = Groups(sense_keys(senses.phrase, senses.target))
        best, linked = groups.best(directness), groups.best(senses.pages)
        merit = senses.pages[linked] + np.where(
            directness[best] >= 1 / AnchorOrigin.REDIRECT, np.inf, directness[best]
        )
        kept = top_of_each(senses.phrase[best], merit, MOST_TARGETS)
        kept = kept[np.lexsort((senses.target[best[kept]], senses.phrase[best[kept]]))]
        return senses.view(best[kept], section=senses.view(linked[kept]).section)


def anchors_of(
    run: WikiRunner, batches: Parts[Batch], catalog: Loadable[Catalog], site: Site
) -> Loadable[AnchorDictionary]:
    evidence = run.reduce(_LABEL, gather_stem_evidence, [batches], catalog, site)
    stems = run.run(_LABEL, build_stems, evidence, site)
    survey = run.reduce(_LABEL, survey_links, [batches], catalog, stems, site)
    orders = run.run(_LABEL, learn_reading_orders, survey)
    senses = run.reduce(_LABEL, list_senses, [batches], catalog, survey, orders, stems, site)
    return run.run(_LABEL, build_anchors, senses, survey, stems)


def survey_links(batches: Iterable[Batch], catalog: Catalog, stems: Stems, site: Site) -> LinkSurvey:
    counted, linked, html_ids, inverted = [], [], [], []
    for batch in batches:
        for links in _wordings(batch, stems):
            counted.append(_uses(batch, links, catalog))
            linked.append(_link_anchors(links, catalog))
        html_ids.append(
            combine(batch.sections.hashes("html_id"), catalog.rows_of(batch)[batch.sections.page])
        )
        inverted.append(catalog.titles_in(batch))
    titles = catalog.titles.view(np.sort(np.concatenate(inverted)))
    return LinkSurvey(
        OutOfFoldCounts.merge(counted),
        _LinkAnchors.merge(linked),
        in_order(html_ids),
        InvertedTitles.of(titles, site),
    )


def learn_reading_orders(survey: LinkSurvey) -> ReadingOrders:
    return ReadingOrders.learn(survey.inverted, survey.uses)


def list_senses(
    batches: Iterable[Batch],
    catalog: Catalog,
    survey: LinkSurvey,
    orders: ReadingOrders,
    stems: Stems,
    site: Site,
) -> ListedSenses:
    """Those of the batches' titles, and of the links into their articles."""
    each = [(catalog.rows_of(b), catalog.titles_in(b), _opts_out(b)) for b in batches]
    articles, rows, opts_out = map(np.concatenate, zip(*each, strict=True))
    titles = catalog.titles.view(rows)
    is_closed, aimed = opts_out, np.flatnonzero(titles.fragment != "")
    is_closed[aimed] |= ~survey.has_section(titles.article[aimed], titles.fragment[aimed])
    forms = _forms(titles, catalog.short_names(rows, site), orders, stems)
    titled = (
        _senses(
            _Titled(rows, titles.article, is_closed, np.zeros_like(rows) + origin), phrases, form, site, own
        )
        for form, (phrases, origin, own) in enumerate(forms)
    )
    return ListedSenses.merge([*chain.from_iterable(titled), _linked_senses(articles, survey)])


def build_anchors(listed: ListedSenses, survey: LinkSurvey, stems: Stems) -> AnchorDictionary:
    return dictionary_of(
        Senses(*(getattr(listed, field.name) for field in fields(Senses))), survey.uses, stems
    )


def dictionary_of(senses: Senses, uses: OutOfFoldCounts, stems: Stems) -> AnchorDictionary:
    def lengths_by_head(head: Array, length: Array) -> Columns:
        heads = Groups(head[length > 1])
        return heads.keys, bit_sets(heads.of_row, length[length > 1], len(heads.keys))

    pieces = by_key(zip(in_chunks(senses.head), in_chunks(senses.length), strict=True))
    heads, lengths = joined(lengths_by_head(*piece) for piece in pieces)
    return AnchorDictionary(senses, uses, heads, lengths, hash_filter(heads), stems)


def _wordings(batch: Batch, stems: Stems) -> Iterator[Links]:
    """The links by their words, and those in prose again by their stems."""
    yield batch.links
    if stems:
        rows, tokens = np.flatnonzero(batch.links.in_prose), stems.of(batch.tokens)
        span = batch.links.first[rows], batch.links.stop[rows]
        yield batch.links.view(rows, phrase=tokens.phrase_keys(*span), head=tokens.head_keys(*span))


def _uses(batch: Batch, links: Links, catalog: Catalog) -> PartialCounts:
    keys = sense_keys(links.phrase, catalog.targets(links))
    by_page = Groups(combine(keys, links.page))
    once, in_prose = by_page.first, by_page.max(links.in_prose)
    return PartialCounts.of(keys[once], batch.pages.fold[links.page[once]], in_prose, np.ones(len(once)))


def _link_anchors(links: Links, catalog: Catalog) -> _LinkAnchors:
    target = catalog.targets(links)
    once = Groups(combine(links.phrase, target, links.page)).first
    once = once[target[once] != ABSENT]
    alike = Groups(combine(links.phrase[once], target[once], hash_strings(links.fragment[once])))
    links, target = links.view(once[alike.first]), target[once[alike.first]]
    return _LinkAnchors(target, links.phrase, links.head, links.length, links.fragment, alike.sizes)


def _opts_out(batch: Batch) -> Array:
    """For each of `titles_in`."""
    return np.append(np.zeros(len(batch.pages), bool), batch.redirects.is_no_target)


def _forms(
    titles: Titles, names: list[str], orders: ReadingOrders, stems: Stems
) -> Iterator[tuple[dict[int, str], Array | int, Stems | None]]:
    """Phrases by their title's place, with their origin, and the stems if they are to be stemmed."""
    whole, short = dict(enumerate(titles.title.tolist())), dict(enumerate(names))
    plain = {row: _PUNCTUATION.sub(" ", title) for row, title in whole.items()}
    reordered = orders.phrases(titles.title.tolist())
    yield whole, np.where(titles.is_redirect, AnchorOrigin.REDIRECT, AnchorOrigin.TITLE), None
    for forms in (short, plain, *reordered):
        yield {row: form for row, form in forms.items() if form != whole[row]}, AnchorOrigin.SHORTENED, None
    for forms in (short, *reordered) if stems else ():
        yield forms, AnchorOrigin.INFLECTED, stems


def _senses(
    titled: _Titled, phrases: dict[int, str], form: int, site: Site, stems: Stems | None
) -> Iterator[ListedSenses]:
    chunks = in_chunks(np.fromiter(phrases, np.int64)), in_chunks(list(phrases.values()))
    for rows, texts in zip(*chunks, strict=True):
        own, (tokens, first, stop) = titled.take(rows), phrase_spans(texts, site)
        tokens = stems.of(tokens) if stems else tokens
        senses = ListedSenses(
            phrase=tokens.phrase_keys(first, stop),
            target=own.target,
            origin=own.origin,
            title=own.title,
            capitals=tokens.capitals_in(np.minimum(first + 1, stop), stop).astype(np.int64),
            head=tokens.head_keys(first, stop),
            length=(stop - first).astype(np.int64),
            section=strings([""] * len(own)),
            is_closed=own.is_closed,
            form=np.full(len(own), form, np.int8),
            pages=np.zeros(len(own), np.int32),
        )
        yield senses.take(tokens.words_in(first, stop) > 0)


def _linked_senses(articles: Array, survey: LinkSurvey) -> ListedSenses:
    targets = survey.anchors.target
    anchors = survey.anchors.view(expand(search(targets, articles), search(targets, articles + 1))[1])
    section, none = anchors.section.copy(), np.zeros(len(anchors), np.int64)
    aimed = np.flatnonzero(section != "")
    section[aimed[~survey.has_section(anchors.target[aimed], section[aimed])]] = ""
    return ListedSenses(
        phrase=anchors.phrase,
        target=anchors.target,
        origin=none,
        title=none + ABSENT,
        capitals=none + ABSENT,
        head=anchors.head,
        length=anchors.length.astype(np.int64),
        section=section,
        is_closed=none > 0,
        form=none.astype(np.int8),
        pages=anchors.pages.astype(np.int32),
    )
