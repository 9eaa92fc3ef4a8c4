"""`section-link`: a link to a whole article, where one section of it is meant."""

from wikimend.detectors.detector import Learner
from wikimend.detectors.section_link import best, published

METHODS: dict[str, Learner] = {"best": best.learn, "published": published.learn}
