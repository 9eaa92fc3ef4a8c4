"""From what stands in a link to the title that MediaWiki means by it."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from wikimend.site import MAIN, SPECIAL, Site
from wikimend.wikitext import defaults
from wikimend.wikitext.entities import decode_entities
from wikimend.wikitext.nodes import Title

MY_LANGUAGE = "mylanguage/"  # a special page that leads to an article, or to its translation if there is one
_MAX_BYTES = 255
_SPACES = re.compile("[ _\xa0\u1680\u180e\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_ILLEGAL = re.compile(r"[\x00-\x1f\x7f<>\[\]{}|\ufffd\ud800-\udfff]|%[0-9A-Fa-f]{2}|&[^\W_]+;|~~~")
_RELATIVE = re.compile(r"(?:^|/)\.\.?(?:/|$)")
# Most titles: nothing in them is decoded, trimmed, split off or refused.
_PLAIN = re.compile(r"[A-Za-z0-9\"'(](?:[A-Za-z0-9!\"'(),/?-]| (?=[^ ])){0,250}+")
_DOTTED_I_LANGUAGES = ("tr", "az", "kaa", "kk")


class Interwiki(NamedTuple):
    is_language: bool


def is_linkable(title: str) -> bool:
    """A link to any other would lead elsewhere, or break the page that it is put on."""
    return not ("#" in title or title.startswith(":") or _ILLEGAL.search(title) or _RELATIVE.search(title))


def parse_title(raw: str, site: Site, page: str = "") -> Title | None:
    """The page that `[[raw]]` on `page` leads to; None if that is illegal or on another wiki."""
    target = parse_target(resolve_relative(raw, site, page), site)
    return target if isinstance(target, Title) else None


@lru_cache(maxsize=1 << 16)
def parse_target(raw: str, site: Site, namespace: int = MAIN) -> Title | Interwiki | None:
    """Read an absolute target, which lies in `namespace` unless it says otherwise."""
    if _PLAIN.fullmatch(raw):
        return Title(namespace, capitalise(raw, namespace, site), "")
    name, _, fragment = _normalise(raw).partition("#")
    if name.startswith(":"):
        name, namespace = name[1:], MAIN
    prefix, colon, rest = name.partition(":")
    if colon and (number := site.namespace_id(prefix)) is not None:
        name, namespace = rest, number
    elif colon and (interwiki := interwiki_of(prefix.strip(" "), site)):
        return interwiki
    name = name.strip(" ")
    if not (_is_legal(name) if name else fragment and namespace == MAIN):
        return None
    if namespace == SPECIAL and name.lower().startswith(MY_LANGUAGE):
        meant = parse_target(name[len(MY_LANGUAGE) :], site)
        if isinstance(meant, Title):
            return meant._replace(fragment=fragment.rstrip(" "))
    name, rules = capitalise(name, namespace, site), site.namespace(namespace)
    if rules.content:  # its pages are articles like any other, under their full titles
        namespace, name = MAIN, f"{rules.name}:{name}"
    return Title(namespace, name, fragment.rstrip(" "))


@lru_cache(maxsize=1 << 12)
def interwiki_of(prefix: str, site: Site) -> Interwiki | None:
    """The other wiki that a prefix names, unless a namespace has that name too."""
    if site.namespace_id(prefix) is not None:
        return None
    key = prefix.lower().replace(" ", "_")
    if site.interwikis is not None:
        return Interwiki(key in site.language_prefixes) if key in site.interwikis else None
    if key in defaults.INTERWIKIS or defaults.SISTER_CODE.fullmatch(prefix):
        return Interwiki(is_language=False)
    return Interwiki(is_language=True) if defaults.LANGUAGE_CODE.fullmatch(prefix) else None


def resolve_relative(raw: str, site: Site, page: str) -> str:
    """Spell out `#Section`, and `/Child` or `../Sibling` where the page's namespace has subpages."""
    target = raw.lstrip(" ")
    if target.startswith("#"):
        return page + target
    if not (page and target.startswith(("/", "../")) and has_subpages(page, site)):
        return raw
    path, mark, fragment = target.partition("#")
    parts, steps = page.split("/"), 0
    while path.startswith("../", 3 * steps):
        steps += 1
    if steps >= len(parts):
        return raw
    child = path[3 * steps :].strip(" ").strip("/").strip(" ")
    return "/".join(parts[: len(parts) - steps] + ([child] if child else [])) + mark + fragment


def has_subpages(page: str, site: Site) -> bool:
    prefix, colon, _ = page.partition(":")
    return site.namespace((site.namespace_id(prefix) or MAIN) if colon else MAIN).subpages


def without_namespace(title: str, site: Site) -> str:
    prefix, colon, name = title.partition(":")
    return name if colon and site.namespace_id(prefix) is not None else title


def variant_key(name: str, site: Site) -> str:
    """Equal for titles that differ only in their Chinese script, on wikis where such links work."""
    return _simplifier()(name) if site.converts_chinese and not name.isascii() else name


@cache
def _simplifier() -> Callable[[str], str]:
    import opencc  # loads its dictionaries, which most wikis never need

    convert: Callable[[str], str] = opencc.OpenCC("t2s").convert
    return convert


def _normalise(raw: str) -> str:
    text = decode_entities(unquote(raw))
    if not text.isascii():
        text = _DIRECTION_MARKS.sub("", unicodedata.normalize("NFC", text))
    return _SPACES.sub(" ", text).strip(" ")


def _is_legal(name: str) -> bool:
    if name.startswith(":") or _ILLEGAL.search(name) or ("." in name and _RELATIVE.search(name)):
        return False
    return len(name.encode()) <= _MAX_BYTES


def capitalise(name: str, namespace: int, site: Site) -> str:
    if namespace in site.case_sensitive:
        return name
    if name.startswith("i") and site.language in _DOTTED_I_LANGUAGES:
        return "İ" + name[1:]
    return name[:1].upper() + name[1:]
