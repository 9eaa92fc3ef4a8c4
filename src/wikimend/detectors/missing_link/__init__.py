"""`missing-link`: words that editors of this wiki would link, and have not."""

from wikimend.detectors.detector import Learner
from wikimend.detectors.missing_link import best, published

METHODS: dict[str, Learner] = {"best": best.learn, "published": published.learn}
