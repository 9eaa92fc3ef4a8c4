"""Turns template arguments into columns, with the other addresses that have no `[[ ]]` to themselves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from wikimend.columnar.arrays import Array
from wikimend.columnar.dictionary import encoded
from wikimend.columnar.hashing import code_points, combine, hash_spans, hash_strings
from wikimend.index.argument_values import read_values, trimmed
from wikimend.index.batch import Arguments
from wikimend.index.tags import tag_keys, template_tag
from wikimend.site import TEMPLATE, Site
from wikimend.wikitext.arguments import ArgumentSpans, split_arguments
from wikimend.wikitext.nodes import Scan

ALWAYS_A_LINK = np.zeros(1, np.uint64)  # as the parameter of an address that is no template's argument
_REPEATING = ("template", "parameter", "title_key", "variant_key")
_LONGEST_NAME = 300
_TRANSLATION_VARIABLE = re.compile(r"\[\[<tvar[\s|][^<>]*+>([^<>]++)</(?:tvar)?>(?=\||\]\])")
_NAVIGATION = re.compile(r"nav(?:box|igation)|\bnav\b|sidebar", re.IGNORECASE)


def parameter_keys(templates: Array, names: Sequence[str]) -> Array:
    return combine(templates, hash_strings(names))


def is_navigation(template: str) -> bool:
    """By its name. A navigation box's links are no part of the article."""
    return bool(_NAVIGATION.search(template))


def argument_table(text: str, scans: Sequence[Scan], titles: Array, bounds: Array, site: Site) -> Arguments:
    """`text` is the pages joined, `without_literals`, and `bounds` says where each starts in it."""
    codes = code_points(text)
    parts = zip(_others(text, scans, bounds), _of_templates(codes, scans, bounds), strict=True)
    start, end, template, parameter = map(np.concatenate, parts)
    rows = np.unique(start, return_index=True)[1]
    page = np.searchsorted(bounds, start[rows], "right") - 1
    values = read_values(text, codes, (start[rows], end[rows]), page, titles, site)
    table = Arguments(
        page=page.astype(np.int32),
        start=(values.start - bounds[page]).astype(np.int32),
        end=(values.end - bounds[page]).astype(np.int32),
        template=template[rows],
        parameter=parameter[rows],
        title_key=values.title_key,
        variant_key=values.variant_key,
        fragment=values.fragment,
    )
    table = table.take(table.end > table.start)
    return replace(table, **{name: encoded(getattr(table, name)) for name in _REPEATING})


def _of_templates(codes: Array, scans: Sequence[Scan], bounds: Array) -> tuple[Array, Array, Array, Array]:
    calls = list(chain.from_iterable(each.templates for each in scans))
    names, starts, ends, _, namespaces = zip(*calls, strict=True) if calls else [()] * 5
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    name = np.fromiter(map(numbers.__getitem__, names), np.int64, len(names))
    is_box = np.fromiter(map(is_navigation, numbers), bool)
    rows = np.flatnonzero((np.array(namespaces) == TEMPLATE) & ~is_box[name])
    origin = np.repeat(bounds[:-1], [len(each.templates) for each in scans])
    found = split_arguments(codes, *(np.array([starts, ends], np.int64) + origin)[:, rows])
    template = tag_keys(map(template_tag, numbers))[name[rows[found.call]]]
    return found.value_start, found.end, template, combine(template, _name_keys(codes, found))


def _name_keys(codes: Array, found: ArgumentSpans) -> Array:
    start, end, _ = trimmed(
        codes, found.start, np.minimum(found.value_start - 1, found.start + _LONGEST_NAME)
    )
    numbers = hash_strings([str(number) for number in range(found.number.max(initial=0) + 1)])
    return np.where(found.number, numbers[found.number], hash_spans(codes, start, end))


def _others(text: str, scans: Sequence[Scan], bounds: Array) -> tuple[Array, Array, Array, Array]:
    spans = np.array(list(_other_spans(text, scans, bounds)), np.int64).reshape(-1, 2)
    keys = np.repeat(ALWAYS_A_LINK, len(spans))
    return spans[:, 0], spans[:, 1], keys, keys


def _other_spans(text: str, scans: Sequence[Scan], bounds: Array) -> Iterator[tuple[int, int]]:
    for each, origin in zip(scans, bounds[:-1].tolist(), strict=True):
        yield from ((origin + link.start, origin + link.end) for link in each.image_links)
    yield from (match.span(1) for match in _TRANSLATION_VARIABLE.finditer(text))
