"""A page as every source gives it."""

from typing import NamedTuple


class Page(NamedTuple):
    """The current revision of a wikitext page."""

    id: int  # 0 if the source has none
    namespace: int
    title: str  # in full, with the namespace's prefix
    redirect: str | None  # "" if flagged without a target; the oldest dumps flag nothing
    revision: int
    timestamp: str
    text: str
    former_text: str = ""  # of a redirect in a history dump: the article that it last was
