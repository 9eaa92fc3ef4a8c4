"""What export XML means, and what is said of files that are none."""

import tracemalloc

import pytest

from wikimend.errors import InputError
from wikimend.site import Namespace, Site
from wikimend.sources.dump import open_dump
from wikimend.sources.page import Page

SITEINFO = """<siteinfo><sitename>Orchard</sitename><base>https://example.org/wiki/Start</base>
<case>case-sensitive</case><namespaces><namespace key="0"/><namespace key="2">Benutzer</namespace>
<namespace key="10" case="first-letter">Vorlage</namespace></namespaces></siteinfo>"""


def export(*pages, siteinfo=SITEINFO):
    root = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="de">'
    return f"{root}{siteinfo}{''.join(pages)}</mediawiki>"


def page(*revisions, title="Apfel", fields=""):
    return f"<page><title>{title}</title>{fields}{''.join(revisions or [revision()])}</page>"


def revision(text="<text>Süß</text>", number=1, year=2020):
    return (
        f"<revision><id>{number}</id><timestamp>{year}-01-01T00:00:00Z</timestamp>"
        f"<contributor><username>Eva</username><id>999</id></contributor>{text}</revision>"
    )


@pytest.fixture
def read(tmp_path):
    def write_and_read(xml, encoding="utf-8"):
        path = tmp_path / "wiki.xml"
        path.write_bytes(xml.encode(encoding))
        with open_dump(path) as dump:
            return dump.site, list(dump.pages())

    return write_and_read


def test_site_and_page(read):
    text = "<text> a &lt;b&gt; &amp;amp;\n</text>"
    site, pages = read(export(page(revision(text, 7), title="Vorlage:Obst", fields="<ns>10</ns><id>3</id>")))
    namespaces = (Namespace(0, "", True), Namespace(2, "Benutzer", True), Namespace(10, "Vorlage", False))
    assert site == Site("Orchard", "https://example.org/wiki/Start", "de", namespaces)
    assert pages == [Page(3, 10, "Vorlage:Obst", None, 7, "2020-01-01T00:00:00Z", " a <b> &amp;\n")]


@pytest.mark.parametrize(("title", "namespace"), [("Vorlage:A:B", 10), ("Vorlage", 0), ("Film: Teil 2", 0)])
def test_old_schemas_give_the_namespace_by_title(read, title, namespace):
    _, [found] = read(export(page(title=title)))
    assert (found.id, found.namespace, found.title) == (0, namespace, title)


def test_redirects(read):
    _, pages = read(export(page(fields='<redirect title="A &amp; B"/>'), page(fields="<redirect/>"), page()))
    assert [found.redirect for found in pages] == ["A & B", "", None]


def test_the_newest_timestamp_wins_and_then_the_id(read):
    history = [(9, 2021), (10, 2021), (8, 2021), (50, 2019)]
    _, [found] = read(export(page(*(revision(f"<text>{n}</text>", n, year) for n, year in history))))
    assert (found.revision, found.text) == (10, "10")


def test_other_slots_and_uploads_are_not_the_page(read):
    slot = "<content><role>data</role><model>json</model><text>{}</text></content>"
    upload = "<upload><timestamp>2030-01-01T00:00:00Z</timestamp></upload>"
    _, [found] = read(export(page(revision(f"<model>wikitext</model><text>Main</text>{slot}"), upload)))
    assert (found.text, found.timestamp[:4]) == ("Main", "2020")


@pytest.mark.parametrize(
    "unusable",
    [
        page(revision("<model>Scribunto</model><text>return {}</text>")),
        page(title="Benutzer:Eva/common.js"),
        page(revision(), revision('<text deleted="deleted"/>', 2, 2021)),
        page(revision('<text bytes="12" id="4"/>')),
        page(revision("")),
        "<page><title>No revision</title></page>",
    ],
)
def test_pages_without_wikitext_are_passed_over(read, unusable):
    _, pages = read(export(unusable, page(title="Node.js")))
    assert [found.title for found in pages] == ["Node.js"]


@pytest.mark.parametrize("text", ['<text bytes="0"/>', '<text xml:space="preserve"/>'])
def test_a_blank_page_is_a_page(read, text):
    _, [found] = read(export(page(revision(text))))
    assert found.text == ""


def test_pages_and_siteinfo_are_optional(read):
    assert read("<mediawiki/>") == (Site(), [])
    assert read(export())[1] == []
    site, pages = read(export(page(), siteinfo=""))
    assert (site, len(pages)) == (Site(language="de"), 1)


@pytest.mark.parametrize(
    ("prolog", "encoding"),
    [("", "utf-8-sig"), ("", "utf-16"), ('<?xml version="1.0" encoding="ISO-8859-1"?>', "latin-1")],
)
def test_encodings_and_line_ends(read, prolog, encoding):
    xml = export(page(revision("<text>Süß\nsauer</text>")))
    assert read(prolog + xml.replace("\n", "\r\n"), encoding) == read(xml)


def test_a_long_history_is_not_held_in_memory(tmp_path):
    path = tmp_path / "history.xml"
    path.write_text(export(page(*(revision(f"<text>{'x' * 20_000}</text>", n) for n in range(1000)))))
    tracemalloc.start()
    with open_dump(path) as dump:
        revisions = [found.revision for found in dump.pages()]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert revisions == [999]
    assert peak < path.stat().st_size / 5


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n", "is not a MediaWiki XML dump"),
        ("Apples are red.", "is not a MediaWiki XML dump"),
        ("<rss><page/></rss>", "is not a MediaWiki XML dump"),
        ("<!doctype html><title>404</title>", "is a web page"),
        ("<!DOCTYPE html>\n<html><body>Log in</body></html>", "is a web page"),
        ('{"query": {}}', "is JSON"),
        ("-- MySQL dump 10.19\n", "is an SQL dump"),
        (export(page())[:30], "is cut off"),
        (export(page())[:-40], "is cut off"),
        (export(page(title="A & B")), "damaged XML at line 3"),
        (export(page(fields="<id>seven</id>")), "damaged XML at line 3"),
        (export(page(revision('<text bytes="0" id="3"/>')), page(revision('<text id="4"/>'))), "stub dump"),
        ('<!DOCTYPE mediawiki [<!ENTITY fruit "Apfel">]>' + export(page(title="&fruit;")), "entities"),
        ('<!DOCTYPE mediawiki SYSTEM "absent.dtd">' + export(page(title="&fruit;")), "entities"),
    ],
)
def test_a_bad_file_gets_one_line(read, content, message):
    with pytest.raises(InputError, match=rf"^.*wiki\.xml .*{message}.*\. .*\.\Z"):
        read(content)


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent.xml", "does not exist"), (".", "is a folder"), ("x" * 300, "cannot be read")],
)
def test_a_bad_path_gets_one_line(tmp_path, name, message):
    with pytest.raises(InputError, match=message), open_dump(tmp_path / name):
        pass


def test_a_redirect_keeps_the_article_that_it_last_was(read):
    texts = {2001: "Alt", 2003: "#WEITERLEITUNG [[Birne]]", 2002: "# [[Neu]]"}
    history = [revision(f"<text>{text}</text>", year=year) for year, text in texts.items()]
    _, pages = read(export(page(*history), page(*history[::2]), page(history[1])))
    assert [each.former_text for each in pages] == ["# [[Neu]]", "", ""]
