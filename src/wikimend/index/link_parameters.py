"""Which parameters a template turns into links: by its source, or else by what editors put in them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np

from wikimend.columnar.arrays import ABSENT, Array
from wikimend.columnar.groups import Groups
from wikimend.columnar.hashing import combine
from wikimend.columnar.keyed_table import KeyedTable
from wikimend.columnar.search import among
from wikimend.columnar.table import Bundle, strings
from wikimend.index.argument_table import ALWAYS_A_LINK, is_navigation, parameter_keys
from wikimend.index.batch import Arguments, Batch, TemplateFacts
from wikimend.index.tags import tag_keys, template_tag
from wikimend.site import Site
from wikimend.wikitext.parameters import ParameterUses

# Wikis in many languages keep these English names, and write them in Lua.
USUAL_HATNOTES = ("Main", "Main article", "See also", "Further", "Details")
MOST_HATNOTE_LINKS = 9
LEAST_SHARE_OF_TITLES = 0.8  # of a parameter's values
FEWEST_TITLES = 5  # different ones
_BUCKETS = 64  # titles are told apart by a few bits, so that the counts stay small
_NAVIGATION_SOURCE = re.compile(r"(?:\{\{|#invoke:|class\s*+=[^<>|=\n]{0,200}?)\s*+\bnavbox", re.IGNORECASE)

Resolve = Callable[[Arguments], Array]
_Parameter = tuple[int, str]  # a template's tag, and a name


class Fact(IntEnum):
    READABLE = 0  # the other facts tell all that the template links
    LINKS = 1
    PASSES = 2
    REDIRECTS = 3


@dataclass(frozen=True)
class LinkParameters(Bundle):
    """Keys of parameters."""

    linking: Array  # all that become links. The others are parts of these
    learned: Array  # known only from their use
    hatnotes: Array
    repeated: Array  # see `repeated_parameters`

    @classmethod
    def none(cls) -> Self:
        return cls(*[ALWAYS_A_LINK[:0]] * 4)

    @cached_property
    def counting_as_made(self) -> Array:
        return np.union1d(np.setdiff1d(self.linking, self.repeated), self.hatnotes)


@dataclass(frozen=True)
class ParameterUsage(KeyedTable):
    parameter: Array
    template: Array
    bucket: Array
    counts: Array  # of values, and of those that name another article

    @classmethod
    def merge(cls, parts: Iterable[Self]) -> Self:
        whole = cls.concat(parts)
        groups = Groups(combine(whole.parameter, whole.bucket))
        counts = np.column_stack([groups.sum(column) for column in whole.counts.T])
        return super().merge([replace(whole.take(groups.first), counts=counts)])


def template_facts(sources: Iterable[tuple[str, str, str | None]], site: Site) -> TemplateFacts:
    """From each template's name, transcluded text, and the template that it redirects to."""
    rows: list[tuple[str, Fact, str, str, str]] = []
    for name, text, redirect in sources:
        if redirect is not None:
            rows.append((name, Fact.REDIRECTS, "", redirect, ""))
        elif is_navigation(name) or _NAVIGATION_SOURCE.search(text):
            rows.append((name, Fact.READABLE, "", "", ""))
        else:
            uses = ParameterUses(text, site)
            rows += [] if uses.uses_lua else [(name, Fact.READABLE, "", "", "")]
            rows += [(name, Fact.LINKS, each, "", "") for each in sorted(uses.linked)]
            rows += [(name, Fact.PASSES, *each) for each in sorted(uses.passed)]
    return TemplateFacts(
        template=tag_keys(template_tag(row[0]) for row in rows),
        fact=np.array([row[1] for row in rows], np.int8),
        parameter=strings([row[2] for row in rows]),
        other=tag_keys(template_tag(row[3]) for row in rows),
        other_parameter=strings([row[4] for row in rows]),
    )


def link_parameters(
    batches: Iterable[Batch], usage: ParameterUsage, known: LinkParameters | None
) -> LinkParameters:
    """A few pages cannot show how a wiki uses its templates, so they need that to be `known`."""
    facts = TemplateFacts.concat(batch.template_facts for batch in batches)
    links, usual = facts.take(facts.fact == Fact.LINKS), tag_keys(map(template_tag, USUAL_HATNOTES))
    numbers = [str(number + 1) for number in range(MOST_HATNOTE_LINKS)]

    def numbered(tags: Array) -> set[_Parameter]:
        return {(tag, name) for tag in tags.tolist() for name in numbers}

    seeds = numbered(usual[~among(usual, _readable(facts))])
    seeds |= set(zip(links.template.tolist(), links.parameter, strict=True))
    learned = known.learned if known else _learned(usage, facts)
    linking = np.unique(np.concatenate([ALWAYS_A_LINK, _reaching(seeds, facts), learned]))
    hatnotes = np.intersect1d(_reaching(numbered(usual), facts), linking)
    return LinkParameters(linking, learned, hatnotes, known.repeated if known else linking[:0])


def _readable(facts: TemplateFacts) -> Array:
    readable, redirects = (
        facts.template[facts.fact == Fact.READABLE],
        facts.take(facts.fact == Fact.REDIRECTS),
    )
    return np.append(readable, redirects.template[among(redirects.other, readable)])


def _reaching(seeds: set[_Parameter], facts: TemplateFacts) -> Array:
    """The keys of these parameters, and of all that lead to one through redirects and nested templates."""
    callers: dict[_Parameter, list[_Parameter]] = defaultdict(list)
    steps = facts.take(facts.fact >= Fact.PASSES)
    columns = (steps.template.tolist(), steps.parameter, steps.other.tolist(), steps.other_parameter)
    for template, name, other, other_name in zip(*columns, strict=True):
        callers[other, other_name].append((template, name))
    found, seen = list(seeds), set(seeds)
    for template, name in found:  # it grows
        redirects = [(alias, name) for alias, _ in callers.get((template, ""), ())]
        new = {*callers.get((template, name), ()), *redirects} - seen
        seen |= new
        found += new
    return parameter_keys(np.array([tag for tag, _ in found], np.uint64), [name for _, name in found])


def _learned(usage: ParameterUsage, facts: TemplateFacts) -> Array:
    groups = Groups(usage.parameter)
    values, titles = (groups.sum(column) for column in usage.counts.T)
    is_link = titles >= LEAST_SHARE_OF_TITLES * values
    is_link &= groups.sum(usage.counts[:, 1] > 0) >= FEWEST_TITLES
    return groups.keys[is_link & _is_unreadable(usage.take(groups.first), facts)]


def _is_unreadable(used: ParameterUsage, facts: TemplateFacts) -> Array:
    """Whether each parameter belongs to a template that is in Lua or absent, or is passed on to one."""
    readable, passes = _readable(facts), facts.take(facts.fact == Fact.PASSES)
    passes = passes.take(~among(passes.other, readable))
    passed = _reaching(set(zip(passes.template.tolist(), passes.parameter, strict=True)), facts)
    return ~among(used.template, readable) | among(used.parameter, passed)


def count_usage(batch: Batch, resolve: Resolve) -> ParameterUsage:
    arguments = batch.arguments
    target = resolve(arguments)
    is_title = (target != ABSENT) & (arguments.title_key != batch.pages.key[arguments.page])
    counts = np.column_stack([np.ones(len(target), bool), is_title])
    bucket = arguments.title_key % _BUCKETS * is_title
    return ParameterUsage.merge([ParameterUsage(arguments.parameter, arguments.template, bucket, counts)])
