"""What each kind of suggestion is called. A new kind adds a line here."""

from typing import NamedTuple

from wikimend.suggestion import BROKEN_SECTION, MERGE, MISSING_LINK, SECTION_LINK, WRONG_LINK, Suggestion


class Wording(NamedTuple):
    heading: str
    relation: str  # stands between the page and the target


KINDS = {
    MISSING_LINK: Wording("Missing links", "→"),
    WRONG_LINK: Wording("Wrong links", "→"),
    SECTION_LINK: Wording("Links that mean a section", "→"),
    BROKEN_SECTION: Wording("Broken section links", "→"),
    MERGE: Wording("Merges", "into"),
}
DUPLICATES, FOLD_INS = "Duplicates", "Pages to fold into a broader one"


def destination(suggestion: Suggestion) -> str:
    return f"{suggestion.target}#{suggestion.section}" if suggestion.section else suggestion.target


def share_shown(shown: int, total: int) -> str:
    return f"{total:,}" if shown == total else f"the best {shown:,} of {total:,}"
