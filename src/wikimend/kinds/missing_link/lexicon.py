"""Years, dates, units and countries, in the wiki's language as Unicode's CLDR has it."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from babel import Locale, localedata

from wikimend.columnar.arrays import Array
from wikimend.columnar.groups import Groups
from wikimend.columnar.search import among
from wikimend.index.batch import Batch
from wikimend.index.wiki import Wiki
from wikimend.kinds.missing_link.selection import LinkSpans
from wikimend.site import Site
from wikimend.wikitext.tokens import Shape, Tokens, phrase_keys, phrase_spans

_CJK_DATE_MARKS = ["年", "月", "日", "號", "号", "代", "世", "紀", "纪", "前", "년", "월", "일"]
# Common names that CLDR lists only as variants, which Babel leaves out.
_OTHER_COUNTRY_NAMES = ["USA", "UK", "Turkey", "Czech Republic", "Ivory Coast", "East Timor", "Swaziland"]
_LONGEST_CONNECTOR = 3  # letters: "5 de mayo", "5th of May"


@dataclass(frozen=True)
class LocalePhrases:
    """Keys of phrases."""

    calendar: Array
    date_marks: Array
    units: Array
    countries: Array


def is_date_or_unit(batch: Batch, wiki: Wiki, spans: LinkSpans) -> Array:
    """On a page that is itself about a date or a unit, the names of others are not in passing."""
    tokens, words, page = batch.tokens, lexicon(wiki.site), spans.page
    targets = Groups(spans.target)
    subjects = _subjects(wiki.catalog.articles.title[targets.keys], wiki.site)
    to_date, to_unit = (flags[targets.of_row] for flags in subjects)
    on_date, on_unit = (flags[page] for flags in _subjects(batch.pages.title, wiki.site))
    has_number = tokens.count(tokens.shape == Shape.NUMBER, spans.first, spans.stop) > 0
    is_year = has_number & (spans.stop - spans.first == 1)
    is_quantity = (tokens.shape[spans.first - 1] == Shape.NUMBER) & among(spans.phrase, words.units)
    is_unit = to_unit & ~on_unit & ~tokens.is_capital[spans.first]  # "Stone" or "Newton" is a name
    return (to_date & (has_number | ~on_date)) | is_year | is_quantity | is_unit


def _subjects(titles: Array, site: Site) -> tuple[Array, Array]:
    """Which titles are dates, and which are units."""
    tokens, first, stop = phrase_spans(titles.tolist(), site)
    return _is_date(tokens, first, stop, lexicon(site)), among(
        tokens.phrase_keys(first, stop), lexicon(site).units
    )


def _is_date(tokens: Tokens, first: Array, stop: Array, words: LocalePhrases) -> Array:
    """Titles such as "1984", "1980s", "44 BC", "March", "5 de mayo" and "1984年"."""
    keys = tokens.unigram_keys()
    is_calendar, is_number = among(keys, words.calendar), tokens.shape == Shape.NUMBER
    is_short = (tokens.letters <= _LONGEST_CONNECTOR) & (tokens.shape != Shape.GLYPH)
    is_filler = ~tokens.is_word | is_short | among(keys, words.date_marks)
    only_date_words = tokens.count(~(is_calendar | is_number | is_filler), first, stop) == 0
    has_month_and_day = (tokens.count(is_calendar, first, stop) > 0) & (
        tokens.count(is_number, first, stop) > 0
    )
    is_calendar_word = among(tokens.phrase_keys(first, stop), words.calendar)
    return is_calendar_word | (only_date_words & (has_month_and_day | is_number[first]))


@cache
def lexicon(site: Site) -> LocalePhrases:
    locale = _locale(site)
    names = (locale.months, locale.days)
    calendar = [
        name for forms in names for use in ("format", "stand-alone") for name in forms[use]["wide"].values()
    ]
    units = [name for forms in locale.unit_display_names.values() for name in forms.values()]
    units += _unit_forms(locale) + (_unit_forms(Locale("en", "GB")) if locale.language == "en" else [])
    marks = _CJK_DATE_MARKS + _unit_forms(locale, "duration-century")
    countries = [*locale.territories.values(), *_OTHER_COUNTRY_NAMES]
    return LocalePhrases(
        *(np.unique(phrase_keys(words, site)) for words in (calendar, marks, units, countries))
    )


def _unit_forms(locale: Locale, prefix: str = "") -> list[str]:
    return [
        pattern.replace("{0}", "")
        for unit, lengths in locale._data["unit_patterns"].items()  # Babel lists singular forms nowhere else
        if unit.startswith(prefix)
        for forms in lengths.values()
        for pattern in forms.values()
        if isinstance(pattern, str)
    ]


def _locale(site: Site) -> Locale:
    language = "zh" if site.converts_chinese else site.language.partition("-")[0]
    return Locale(language if localedata.exists(language) else "en")
