"""What a wiki's configuration says about how its wikitext reads."""

import json
import re
import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

SPECIAL, MAIN, FILE, TEMPLATE, CATEGORY = -1, 0, 6, 10, 14

_SUBJECTS = {"user": 2, "project": 4, "file": 6, "image": 6, "mediawiki": 8, "template": 10, "help": 12}
_SUBJECTS |= {"category": 14}
# These work on every wiki, whatever its language.
_CANONICAL = {"media": -2, "special": SPECIAL, "talk": 1, **_SUBJECTS}
_CANONICAL |= {f"{name} talk": number + 1 for name, number in _SUBJECTS.items()}


@dataclass(frozen=True)
class Namespace:
    id: int
    name: str
    case_sensitive: bool = False
    subpages: bool = False
    aliases: tuple[str, ...] = ()
    content: bool = False  # whether it holds articles besides the main one


class WikiId(NamedTuple):
    """What tells one wiki from another. Hosts hold many wikis, and many share a name."""

    name: str = ""  # a dump may give neither
    address: str = ""  # "example.org/en/"; version 0.2.0 stored the host alone, with no slash

    def __str__(self) -> str:
        return " at ".join(filter(None, self))

    @property
    def host(self) -> str:
        return self.address.partition("/")[0]

    @property
    def lacks_path(self) -> bool:
        return "/" not in self.address

    def may_be(self, other: "WikiId") -> bool:
        """Whether they agree in all that both are known by."""
        part = "host" if self.lacks_path or other.lacks_path else "address"
        pairs = (self.name, other.name), (getattr(self, part), getattr(other, part))
        return all(own == theirs for own, theirs in pairs if own and theirs)

    def is_now(self, other: "WikiId", formerly: Sequence[str]) -> bool:
        """`formerly` is the setting, which may leave out the path."""
        spellings = str(self), str(self._replace(address=self.host))
        return self.may_be(other) or any(each in formerly for each in spellings)


@dataclass(frozen=True)
class Site:
    """A dump gives only the first four fields. In the rest, None means unknown."""

    name: str = ""
    base_url: str = ""
    language: str = "en"
    namespaces: tuple[Namespace, ...] = field(default_factory=tuple)
    link_trail: str | None = None
    """A regex for the letters after `]]` that join the link, such as `[a-z]+`; empty if none do."""
    link_prefix: str | None = None
    """A regex for one letter before `[[` that joins the link; empty if none does."""
    interwikis: tuple[str, ...] | None = None
    language_prefixes: tuple[str, ...] = ()
    """The interwikis whose links go to the sidebar instead of the text."""
    extension_tags: tuple[str, ...] | None = None
    protocols: tuple[str, ...] | None = None
    magic_words: tuple[tuple[str, tuple[str, ...]], ...] | None = None
    """Each magic word's id, with its spellings."""

    def __post_init__(self) -> None:
        # MediaWiki's own form of the code. Dumps give BCP 47's (`zh-Hans`), and administrators type any.
        subtags = re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKC", self.language).lower())
        object.__setattr__(self, "language", "-".join(subtags) or "en")

    def __hash__(self) -> int:
        # Sites are cache keys on hot paths, where hashing every field would cost more than the work.
        return hash(self.name)

    @classmethod
    def from_siteinfo(cls, info: dict[str, Any]) -> Self:
        """Read the Action API's siteinfo, in either format version, with or without its `query` wrapper."""
        info = info.get("query", info)
        general, interwikis = info.get("general", {}), info.get("interwikimap")
        tags, protocols, words = info.get("extensiontags"), info.get("protocols"), info.get("magicwords")
        return cls(
            name=general.get("sitename", ""),
            base_url=general.get("base", ""),
            language=general.get("lang", "en"),
            namespaces=_namespaces(info),
            link_trail=_link_trail(general.get("linktrail")),
            link_prefix=_link_prefix(general.get("linkprefixcharset")),
            interwikis=None if interwikis is None else tuple(row["prefix"] for row in interwikis),
            language_prefixes=tuple(row["prefix"] for row in interwikis or () if "language" in row),
            extension_tags=None if tags is None else tuple(tag.strip("<>").lower() for tag in tags),
            protocols=None if protocols is None else tuple(protocols),
            magic_words=None if words is None else tuple((w["name"], tuple(w["aliases"])) for w in words),
        )

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = _frozen(json.loads(text))
        return cls(**fields | {"namespaces": tuple(Namespace(**row) for row in fields["namespaces"])})

    @property
    def id(self) -> WikiId:
        """`base_url` leads to the main page, whose title and entry script say nothing of the wiki."""
        host, _, path = self.base_url.partition("//")[2].partition("?")[0].partition("/")
        folder, script, _ = path.partition("index.php")
        return WikiId(self.name, host and f"{host}/{folder if script else path[: path.rfind('/') + 1]}")

    def differs_from(self, other: "Site") -> bool:
        """For the files of one source. A wiki may be renamed between its dump and its siteinfo."""
        own = self.id._replace(name="") if self.base_url and other.base_url else self.id
        return not own.may_be(other.id)

    @cached_property
    def converts_chinese(self) -> bool:
        """Whether readers see, and links reach, both Chinese scripts."""
        return self.language.partition("-")[0] in ("zh", "gan", "wuu")

    @cached_property
    def case_sensitive(self) -> frozenset[int]:
        """The namespaces whose titles may start in lower case."""
        return frozenset(ns.id for ns in self.namespaces if ns.case_sensitive)

    def namespace_id(self, prefix: str) -> int | None:
        """The namespace that a title's prefix (without the colon) names, if any."""
        return self._ids.get(_fold(prefix))

    def namespace(self, number: int) -> Namespace:
        """A namespace's rules. One that the site does not list gets MediaWiki's defaults."""
        return self._by_id.get(number) or Namespace(number, "")

    def spellings(self, magic_word: str) -> tuple[str, ...]:
        """How this wiki writes a magic word, as far as is known."""
        return dict(self.magic_words or ()).get(magic_word, ())

    @cached_property
    def _ids(self) -> dict[str, int]:
        local = {_fold(name): ns.id for ns in self.namespaces for name in (*ns.aliases, ns.name) if name}
        return _CANONICAL | local

    @cached_property
    def _by_id(self) -> dict[int, Namespace]:
        return {ns.id: ns for ns in self.namespaces}


def can_hold_articles(namespace: int) -> bool:
    """Besides the main one. To name a file, a template or a category in wikitext is to use it."""
    return namespace > MAIN and namespace not in (FILE, TEMPLATE, CATEGORY)


def _fold(prefix: str) -> str:
    return " ".join(prefix.replace("_", " ").lower().split())


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _namespaces(info: dict[str, Any]) -> tuple[Namespace, ...]:
    aliases = info.get("namespacealiases", ())
    namespaces = (_namespace(row, aliases) for row in info.get("namespaces", {}).values())
    return tuple(sorted(namespaces, key=lambda each: each.id))  # JSON's keys have no order


def _namespace(row: dict[str, Any], aliases: list[dict[str, Any]]) -> Namespace:
    # Format version 1 calls the main value "*", and writes true as an empty string.
    name = row.get("name", row.get("*", ""))
    others = [row.get("canonical"), *(a.get("alias", a.get("*")) for a in aliases if a["id"] == row["id"])]
    return Namespace(
        id=(number := int(row["id"])),
        name=name,
        case_sensitive=row.get("case") == "case-sensitive",
        subpages=row.get("subpages", False) is not False,
        aliases=tuple(other for other in others if other and other != name),
        content=row.get("content", False) is not False and can_hold_articles(number),
    )


def _link_trail(pcre: str | None) -> str | None:
    match = re.fullmatch(r"(.)\^\((.*)\)\(\.\*\)\$\1[a-zA-Z]*", pcre or "", re.DOTALL)
    return _python_regex(match[2]) if match else None


def _link_prefix(charset: str | None) -> str | None:
    return _python_regex(f"[{charset}]") if charset else charset


def _python_regex(pcre: str) -> str | None:
    """None where `re` has no equivalent, as for `\\p{L}`: unknown is safer than wrong."""
    pattern = re.sub(r"\\x\{([0-9a-fA-F]+)\}", lambda match: f"\\U{int(match[1], 16):08x}", pcre)
    try:
        with warnings.catch_warnings(action="error"):  # `re` only warns of a POSIX class
            re.compile(pattern)
    except (re.error, FutureWarning):
        return None
    return pattern
