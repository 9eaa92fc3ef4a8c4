"""A package for each kind of suggestion, with the kind's published method beside the default one."""

from wikimend.detectors import merge, missing_link
from wikimend.detectors.detector import Learner
from wikimend.suggestion import MERGE, MISSING_LINK

KINDS: dict[str, dict[str, Learner]] = {
    MISSING_LINK: missing_link.METHODS,
    MERGE: merge.METHODS,
}
