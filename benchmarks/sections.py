"""Whether the two section kinds stay linear in an article's sections, and in the links to it.

    python benchmarks/sections.py

Checks a wiki with an article of 500 sections and 5,000 links to it, then one with four times as many of
each. Exits with 1 if the time grows much more than fourfold; a quadratic step would make it sixteenfold.
"""

import random
import string
import sys
import tempfile
import time
from pathlib import Path

from wikimend import Workspace
from wikimend.demo import SITE
from wikimend.site import MAIN
from wikimend.sources.export import write_dump
from wikimend.sources.page import Page

KINDS = ("section-link", "broken-section")
SMALL, GROWTH, MOST_GROWTH = 500, 4, 8
LINKS_A_SECTION, LINKS_A_PAGE = 10, 20


def pages(sections: int) -> list[Page]:
    """Every heading and link shares a word with all the others. Links are whole, aimed, or broken."""
    rng = random.Random(0)
    names = ["".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(sections)]
    texts = {
        "Hub": "".join(f"== Common {name} ==\nCommon words on {name}, {{{{T|{name}}}}}.\n" for name in names)
    }

    def link() -> str:
        name = rng.choice(names)
        fragment = rng.choice(["", "", f"#Common {name}", f"#Common {name[:-1]}{rng.randrange(10)}"])
        return f"See the common [[Hub{fragment}|common {name}]] words."

    for number in range(sections * LINKS_A_SECTION // LINKS_A_PAGE):
        texts[f"Page {number}"] = "\n\n".join(link() for _ in range(LINKS_A_PAGE))
    return [Page(n, MAIN, title, None, 1, "", text) for n, (title, text) in enumerate(texts.items(), 1)]


def seconds(kind: str, sections: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        write_dump(dump := Path(folder, "wiki.xml"), SITE, pages(sections))
        began = time.process_time()
        found = Workspace(Path(folder, "data")).check(dump, only=kind, min_score=0, jobs=1)
        spent = time.process_time() - began
        links = sections * LINKS_A_SECTION
        print(f"{kind}: {sections:,} sections, {links:,} links, {len(found):,} listed, {spent:.1f} CPU s")
        return spent


def main() -> int:
    growths = [1 / seconds(kind, SMALL) * seconds(kind, SMALL * GROWTH) for kind in KINDS]
    return max(growths) > MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
