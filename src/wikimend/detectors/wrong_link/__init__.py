"""`wrong-link`: a link that reaches a namesake of the article meant, or a disambiguation page."""

from wikimend.detectors.detector import Learner
from wikimend.detectors.wrong_link import best, published

METHODS: dict[str, Learner] = {"best": best.learn, "published": published.learn}
