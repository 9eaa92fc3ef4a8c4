"""The index's tables, built in memory from a few pages."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wikimend.columnar.arrays import ABSENT
from wikimend.columnar.hashing import hash_strings
from wikimend.index.anchor_builder import anchors_of
from wikimend.index.argument_table import parameter_keys
from wikimend.index.catalog_builder import build_catalog
from wikimend.index.graph import build_graph
from wikimend.index.leads import LONGEST_LEAD, find_openings, gather_leads
from wikimend.index.scanning import scan_shard
from wikimend.index.shards import Shard
from wikimend.pipeline.runner import InMemoryResult, InMemoryRunner
from wikimend.pipeline.store import Parts
from wikimend.settings.schema import Disambiguation
from wikimend.wikitext.tokens import tokenise
from wikis import pages_of, site_of

SITE = site_of()
MARKUP = ["{{", "}}", "{{T|", "[[", "]]", "''", "&amp;", "<pre>", "</pre>", "<!--", "-->", "<ref>", "</ref>"]
MARKUP += "|=[]{}aé電1#/: \n"
PAGES = {
    "Apple": "{{Box|[[Pear]]}}\n* A list of many things\n[[Pear|Pears]] are not '''apples''' at all.\nMore.",
    "Pear": "[[malus]], [[apple]]s, [[Berry|''berries'']], [[Pear]], [[Nowhere]], [[Category:Fruit]]",
    "Berry": "Lead.\n== A ==\n==== B ====\n=== C ===\n== D ==\n[[Twice]]",
    "Quince (fruit)": "",
    "Long": "word " * 500,
    "Malus": "#REDIRECT [[Apple]]",
    "Pip": "#REDIRECT [[Apple#Seeds]]",
    "Twice": "#REDIRECT [[Malus]]",
    "Broken": "#REDIRECT [[Nowhere]]",
    "Template:Loop": "{{Loop}}{{Pool}}",
    "Template:Pool": "#REDIRECT [[Template:Loop]]",
}


def scanned(pages, shards=1):
    parts = [Shard.of(pages_of(pages)[number::shards]) for number in range(shards)]
    return parts, [scan_shard(part, SITE) for part in parts]


def catalog_of(batches):
    return build_catalog(batches, SITE, Disambiguation())


@pytest.fixture(scope="module", params=[1, 3, 12], ids="{} shards".format)
def index(request):
    shards, batches = scanned(PAGES, request.param)
    return shards, batches, catalog_of(batches)


def test_titles_resolve_through_one_redirect(index):
    catalog = index[2]
    rows = catalog.resolve(["apple", "malus", "Pip", "quince_(fruit)"], SITE)
    assert catalog.articles.title[rows].tolist() == ["Apple", "Apple", "Apple", "Quince (fruit)"]
    assert set(catalog.resolve(["Twice", "Broken", "APPLE", "Template:Apple", "", "["], SITE)) == {ABSENT}
    assert catalog.titles.fragment[catalog.typed_rows(["pip"], SITE)[0]] == "Seeds"


def test_the_graph_has_each_link_between_articles_once(index):
    _, batches, catalog = index
    graph, titles = build_graph(batches, catalog), catalog.articles.title
    edges = [(title, titles[target]) for row, title in enumerate(titles) for target in graph.targets_of(row)]
    assert sorted(edges) == [("Apple", "Pear"), ("Pear", "Apple"), ("Pear", "Berry")]
    rows = catalog.resolve(["Pear", "Berry", "Nowhere"], SITE)
    assert graph.out_degree(rows).tolist() == [2, 0, 0]
    assert graph.has_link(rows, rows[[1, 0, 0]]).tolist() == [True, False, False]
    assert graph.in_degree(rows).tolist() == [1, 1, 0]


def test_names_come_from_titles_redirects_and_labels(index):
    text = "malus, QUINCE (fruit), berries, nowhere, twice\n"
    tokens = tokenise(text, SITE)
    batches, catalog = Parts(list(map(InMemoryResult, index[1]))), InMemoryResult(index[2])
    found = anchors_of(InMemoryRunner(), batches, catalog, SITE).load().mentions(tokens)
    words = [text[a:b] for a, b in zip(tokens.start[found.first], tokens.end[found.stop - 1], strict=True)]
    assert words == ["malus", "QUINCE", "QUINCE (fruit)", "berries"]


def test_a_lead_is_the_first_line_of_prose(index):
    shards, batches, catalog = index
    leads = gather_leads(map(find_openings, shards, batches))
    apple, quince, long = (
        leads.plain(row, SITE) for row in catalog.resolve(["Apple", "Quince (fruit)", "Long"], SITE)
    )
    assert (apple, quince) == ("Pears are not apples at all.", "")
    assert long.endswith("…")
    assert len(long) <= LONGEST_LEAD


def test_links_know_their_words():
    _, (batch,) = scanned(PAGES)
    links, text = batch.links.take(batch.pages.title[batch.links.page] == "Pear"), PAGES["Pear"]
    words = [text[a:b] for a, b in zip(*batch.span_of(links.first, links.stop), strict=True)]
    assert words == ["malus", "apple]]s", "berries", "Pear", "Nowhere"]
    assert links.label.tolist() == ["malus", "apple", "''berries''", "Pear", "Nowhere"]
    assert links.ending.tolist() == ["", "s", "", "", ""]
    assert text[links.start[1] : links.end[1]] == "[[apple]]"


def test_sections_nest_by_level():
    _, (batch,) = scanned(PAGES)
    rows = np.flatnonzero(batch.pages.title[batch.sections.page] == "Berry")
    assert list(map(batch.headings_over, rows)) == [[], ["A"], ["B", "A"], ["C", "A"], ["D"]]


def test_markup_left_open_ends_with_its_page():
    _, (batch,) = scanned({"A": "''a \"b <!-- c", "B": 'd" e'})
    second = batch.layout.take(np.arange(batch.pages.first_token[1], len(batch.tokens)))
    assert len(second) == 4
    assert not (second.in_italics | second.quoted_words).any()


@pytest.mark.parametrize("tag", ["nowiki", "pre", "math"])
def test_a_call_after_a_tag_that_is_left_open_may_end_a_shard(tag):
    _, (batch,) = scanned({"A": f"{{{{See|pear}}}} <{tag}> {{{{See|plum}}}}"})
    assert batch.arguments.title_key[0] == hash_strings(["Pear"])[0]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(st.lists(st.sampled_from(MARKUP), max_size=20).map("".join), max_size=3))
def test_any_markup_gives_spans_within_its_page(texts):
    (shard,), (batch,) = scanned({f"Page {number}": text for number, text in enumerate(texts)})
    lengths = np.array([len(text) for text in shard.texts(batch.pages.shard_row)], int)
    for table in (batch.links, batch.arguments):
        assert ((table.start >= 0) & (table.start < table.end) & (table.end <= lengths[table.page])).all()


@pytest.mark.parametrize("language", ["en", "tr", "zh"])
@pytest.mark.parametrize(
    "value", ["pear", "iron ore", "éclair", "ßeta", "電腦", "1st place", "pear#Kinds", "pear_tree", "/Child"]
)
def test_an_argument_names_what_a_link_would(value, language):
    page = pages_of({"A": f"{{{{See| to =\u00a0{value} \n}}}} [[{value}]]"})
    batch = scan_shard(Shard.of(page), replace(SITE, language=language))
    argument, link = batch.arguments, batch.links
    assert page[0].text[argument.start[0] : argument.end[0]] == value
    assert argument.parameter == parameter_keys(argument.template, ["to"])
    for column in ("title_key", "variant_key", "fragment"):
        assert getattr(argument, column).tolist() == getattr(link, column).tolist()


def test_a_stored_shard_gives_any_pages_texts(tmp_path):
    texts = [f"é{number} " * 900 for number in range(40)]
    Shard.of(pages_of({f"Page {n}": text for n, text in enumerate(texts)})).save_compressed(
        tmp_path / "shard"
    )
    shard = Shard.from_file(tmp_path / "shard")
    for rows in ([], [39, 2, 39], [2, 3, 0]):
        assert shard.texts(np.array(rows, int)).tolist() == [texts[row] for row in rows]


@pytest.mark.parametrize(("lists", "articles", "learned"), [(2, 1, True), (1, 1, False), (2, 3, False)])
def test_a_marker_is_learned_if_it_is_mostly_on_lists_of_namesakes(lists, articles, learned):
    pages = {f"L{n}": f"* [[L{n} (town)]]\n* [[L{n} (ship)]]\n{{{{Mark}}}}" for n in range(lists)}
    pages |= {f"A{n}": "Prose. {{Mark}}" for n in range(articles)}
    assert set(catalog_of(scanned(pages)[1]).articles.is_disambiguation) == {learned}
