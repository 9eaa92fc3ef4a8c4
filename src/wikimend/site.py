"""What a wiki's configuration says about how its wikitext reads."""

from dataclasses import dataclass, field

MAIN, FILE, TEMPLATE, CATEGORY = 0, 6, 10, 14


@dataclass(frozen=True)
class Namespace:
    id: int
    name: str
    case_sensitive: bool = False
    subpages: bool = False
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Site:
    """A dump gives only the first four fields."""

    name: str = ""
    base_url: str = ""
    language: str = "en"
    namespaces: tuple[Namespace, ...] = field(default_factory=tuple)
    link_trail: str | None = None
