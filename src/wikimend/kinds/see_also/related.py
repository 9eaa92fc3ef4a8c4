"""The pages that could mention an orphan, whether or not they have a list to put it in."""

from wikimend.columnar.arrays import Array
from wikimend.columnar.groups import top_of_each
from wikimend.kinds.see_also.detector import SeeAlsoDetector

LEAST_SCORE = 0.5
MOST_NAMED = 3


def related_pages(detector: SeeAlsoDetector) -> tuple[Array, Array]:
    """Titles: orphans, and beside each a page, the likeliest first."""
    related, articles = detector.related.load(), detector.wiki.catalog.load().articles
    related = related.take(related.score >= LEAST_SCORE).by_orphan()
    related = related.take(top_of_each(related.orphan, related.score, MOST_NAMED))
    return articles.view(related.orphan).title, articles.view(related.page).title
