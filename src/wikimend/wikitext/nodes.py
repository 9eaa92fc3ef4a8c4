"""What a scan finds. Offsets count code points of the original text, and ends are exclusive."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple, TypeVar

from wikimend.site import TEMPLATE

Node = TypeVar("Node", bound=tuple[Any, ...])


def fast_constructor(node_type: type[Node]) -> Callable[[tuple[Any, ...]], Node]:
    """From all its fields, in half the time that the class takes. A large wiki has millions."""
    return partial(tuple.__new__, node_type)


class Title(NamedTuple):
    namespace: int
    name: str
    """Normalised, with spaces, and without the namespace's prefix. A content namespace counts as MAIN,
    and keeps its prefix."""
    fragment: str
    """What follows the `#`, with spaces; `html_ids.html_id_of` gives the form that headings have."""


class Wikilink(NamedTuple):
    """An internal link, from its `[[` to past its `]]`.

    An embedded file or a category tag shows no words, so its label is empty.
    """

    start: int
    end: int
    namespace: int
    name: str
    fragment: str
    label_start: int
    label_end: int
    trail_end: int
    piped: bool
    in_prose: bool
    prefix_start: int
    """Before `start` only where letters in front of a link join it, as in Arabic."""


class ImageLink(NamedTuple):
    """The address after an image's `link=`."""

    start: int
    end: int
    title: Title


class Template(NamedTuple):
    name: str
    start: int
    end: int
    depth: int
    """How many templates, parser functions or parameters enclose it."""
    namespace: int = TEMPLATE
    """Differs when a page of another namespace is transcluded, as by `{{:Apple}}`."""


class Heading(NamedTuple):
    start: int
    end: int
    level: int
    text: str
    html_id: str
    """The HTML id: with underscores, and numbered if it repeats."""


class MaskType(IntEnum):
    TEMPLATE = 1
    TABLE = 2
    HEADING = 3
    REFERENCE = 4
    CODE = 5
    QUOTATION = 6
    COMMENT = 7
    MEDIA = 8
    EXTERNAL = 9
    MARKUP = 10
    OPT_OUT = 11


class Mask(NamedTuple):
    """A stretch that is no place for a new link."""

    start: int
    end: int
    type: MaskType


@dataclass(frozen=True, slots=True)
class Scan:
    """Every list is in page order."""

    links: list[Wikilink]
    categories: list[str]
    templates: list[Template]
    headings: list[Heading]
    ids: list[str]
    """Explicit `id=` attributes, normalised as those of headings are."""
    switches: frozenset[str]
    redirect: Wikilink | None
    masks: list[Mask]
    """Outermost only, so they never overlap."""
    image_links: list[ImageLink]
    """The pages that images lead to through `link=`."""
