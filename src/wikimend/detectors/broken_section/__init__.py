"""`broken-section`: a link or redirect whose #fragment no longer exists."""

from wikimend.detectors.broken_section import method
from wikimend.detectors.detector import Learner

# No paper covers this kind, so both names run the one method.
METHODS: dict[str, Learner] = {"best": method.learn, "published": method.learn}
