"""`merge`: two pages on one subject, and pages that belong inside a broader one."""

from wikimend.detectors.detector import Learner
from wikimend.detectors.merge import best, published

METHODS: dict[str, Learner] = {"best": best.learn, "published": published.learn}
