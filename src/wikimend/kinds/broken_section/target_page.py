"""A page that links point into: which fragments work there, and which might."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

from wikimend.index.outlines import has_shown_template
from wikimend.kinds.broken_section.similarity import spaced_words
from wikimend.kinds.broken_section.spelling import dot_decoded, dot_encoded, loose
from wikimend.kinds.broken_section.transclusions import GENERATOR, Transclusions
from wikimend.site import MAIN, TEMPLATE, Site
from wikimend.wikitext.html_ids import html_id_of
from wikimend.wikitext.nodes import MaskType, Template
from wikimend.wikitext.plain import plain_text
from wikimend.wikitext.scanner import scan

# Ids of the skin and of extensions, and what browsers understand by themselves.
_BUILT_IN = re.compile(
    r"(?i:top)|toc|content|bodyContent|firstHeading|catlinks|footer|(?:mw-|:~:|/media/).*", re.DOTALL
)
_FOOTNOTE = re.compile(r"cite_(?:note|ref)-")
_FROM_CITATION = re.compile(r"CITEREF|FOOTNOTE|(?:endnote|ref|cnote|fn)_|Reference-")
_ID_IN_HTML = re.compile(
    r"<h([1-6])\b[^<>]*+>([^\n]{0,500}?)</h\1|<a\s+name\s*=\s*[\"']?([^\"'<>]++)", re.IGNORECASE
)
_TAB = re.compile(r"(?:<tabber[^<>]*+>|\|-\|)\s*+([^=\n<|]{1,200})=", re.IGNORECASE)
_ARGUMENTS = (re.compile(r"[|\n{}]|=+"), re.compile(r"[|\n{}=;]"))
_NUMBERED = re.compile(r"_\d+$")
# Wikis in many languages keep these names. They point to other articles, and add no HTML ids.
_HATNOTE = re.compile(
    r"Main(?: article)?|See ?also|Further|Details|About|For|Distinguish|Related", re.IGNORECASE
)
LEAST_PROSE = 100  # characters; a section with fewer is made by its templates
LONGEST_HTML_ID = 200


class TargetPage:
    def __init__(self, title: str, text: str, site: Site, transclusions: Transclusions) -> None:
        self.title, self.text, self.site = title, text, site
        self.page, self._transclusions = scan(text, site, title), transclusions
        self._starts = [heading.start for heading in self.page.headings]

    def has(self, fragment: str) -> bool:
        """Whether the page's own text makes this HTML id."""
        return html_id_of(fragment) in self._html_ids

    def may_have(self, fragment: str) -> bool:
        """Whether the fragment works, or there is a particular reason to think that it might."""
        html_id = html_id_of(fragment)
        if self.has(fragment) or _BUILT_IN.fullmatch(html_id):
            return True
        if _FOOTNOTE.match(html_id) and "<ref" in self.text:
            return True
        if self._uncertain and _FROM_CITATION.match(html_id):
            return True
        readings = {html_id, html_id_of(dot_decoded(html_id)), _NUMBERED.sub("", html_id)}
        return not readings.isdisjoint(self._template_ids) or self._fits_computed_heading(fragment)

    def is_named_by_a_template(self, fragment: str) -> bool:
        """Templates may change the case or punctuation of what they are given."""
        return loose(dot_decoded(fragment)) in self._loose_template_ids

    def mentions(self, phrase: str) -> bool:
        spaced = spaced_words(phrase)
        return all(word in self._folded for word in spaced.split()) and spaced in self._words

    @cached_property
    def is_generated(self) -> bool:
        """Whether some part of the page comes from where we cannot look."""
        brings_pages = any(
            each.namespace != TEMPLATE or each.name.startswith("/") for each in self._uncertain
        )
        return brings_pages or bool(
            GENERATOR.search(self.text) or (self.block_templates and not self._starts)
        )

    @cached_property
    def block_templates(self) -> dict[str, bool]:
        """Those of unknown effect that open a line, as a heading must; and whether one fills a section."""
        found: dict[str, bool] = {}
        for each in self._uncertain:
            if self._opens_line(each):
                section = bisect_right(self._starts, each.start)
                fills = 0 < section < len(self._starts) and self._prose[section] < LEAST_PROSE
                found[each.name] = found.get(each.name, False) or fills
        return found

    @cached_property
    def linked_titles(self) -> list[str]:
        """Hatnotes count, though their links come from a template."""
        links = [link.name for link in self.page.links if link.namespace == MAIN]
        return links + self.hatnote_titles

    @cached_property
    def hatnote_titles(self) -> list[str]:
        hatnotes = [each for each in self.page.templates if _HATNOTE.fullmatch(each.name) and not each.depth]
        return [name.strip() for each in hatnotes for name in self._source(each).strip("{}").split("|")[1:]]

    @cached_property
    def embedded_titles(self) -> list[str]:
        """First arguments of templates of unknown effect: one that names an article may show it here."""
        calls = (self._source(each) for each in self._uncertain if self._opens_line(each))
        return sorted({call.strip("{}").split("|")[1].strip() for call in calls if "|" in call})

    @cached_property
    def computed_headings(self) -> set[int]:
        """Those whose HTML id has words from a template."""
        return {
            n
            for n, each in enumerate(self.page.headings)
            if has_shown_template(self.text[each.start : each.end])
        }

    @cached_property
    def _folded(self) -> str:
        return self.text.casefold()

    @cached_property
    def _words(self) -> str:
        """Less the lines that link to its own sections, since a broken link would vouch for itself."""
        inward = {link.start for link in self.page.links if link.fragment and link.name == self.title}
        lines = self.text.split("\n")
        ends = list(accumulate(len(line) + 1 for line in lines))
        linking = {bisect_right(ends, start) for start in inward}
        return spaced_words(" ".join(line for number, line in enumerate(lines) if number not in linking))

    @cached_property
    def _html_ids(self) -> set[str]:
        html = [plain_text(heading or name, self.site) for _, heading, name in _ID_IN_HTML.findall(self.text)]
        own = [*(heading.html_id for heading in self.page.headings), *self.page.ids, *map(html_id_of, html)]
        return {*own, *map(dot_encoded, own)}

    @cached_property
    def _template_ids(self) -> set[str]:
        transcluded = {self._transclusions.of(each, self.title).html_ids for each in self.page.templates}
        names = {*_TAB.findall(self.text), *self._arguments()}.union(*transcluded)
        return {_as_html_id(name, self.site) for name in names}

    @cached_property
    def _loose_template_ids(self) -> set[str]:
        return set(map(loose, self._template_ids))

    @cached_property
    def _uncertain(self) -> list[Template]:
        templates = [each for each in self.page.templates if not _HATNOTE.fullmatch(each.name)]
        return [each for each in templates if not self._transclusions.of(each, self.title).is_certain]

    @cached_property
    def _prose(self) -> list[int]:
        """How many characters each section has outside templates, headings and the like."""
        bounds = [0, *self._starts, len(self.text)]
        lengths = [end - start for start, end in pairwise(bounds)]
        for mask in self.page.masks:
            if mask.type != MaskType.TABLE:
                lengths[bisect_right(self._starts, mask.start)] -= mask.end - mask.start
        return lengths

    @cached_property
    def _computed_parts(self) -> set[str]:
        return {loose(self.page.headings[number].text) for number in self.computed_headings}

    def _arguments(self) -> Iterator[str]:
        """Any of them may become an HTML id, whatever this wiki calls its {{anchor}}."""
        masked = (self.text[m.start : m.end] for m in self.page.masks if m.type == MaskType.TEMPLATE)
        calls, reached = [source for source in masked if source.startswith("{{#")], 0
        for each in self._uncertain:
            if each.start >= reached:  # else it is within the last one
                calls.append(self._source(each))
                reached = each.end
        for separator in _ARGUMENTS:
            yield from (
                piece for call in calls for piece in separator.split(call) if len(piece) <= LONGEST_HTML_ID
            )

    def _fits_computed_heading(self, fragment: str) -> bool:
        """The template's words are taken to stand before the heading's own, or after."""
        letters = loose(dot_decoded(fragment))[:LONGEST_HTML_ID]
        ends = (part for cut in range(len(letters) + 1) for part in (letters[:cut], letters[cut:]))
        return not self._computed_parts.isdisjoint(ends)

    def _opens_line(self, template: Template) -> bool:
        return not template.depth and self.text[max(template.start - 1, 0) : template.start] in (
            "",
            "\n",
            ">",
        )

    def _source(self, template: Template) -> str:
        return self.text[template.start : template.end]


@lru_cache(maxsize=1 << 15)
def _as_html_id(wikitext: str, site: Site) -> str:
    """Pages of one type share most of their templates' arguments."""
    return html_id_of(plain_text(wikitext, site))
