"""A package for each kind of suggestion, with the kind's published method beside the default one."""

from wikimend.detectors import broken_section, merge, missing_link, section_link, wrong_link
from wikimend.detectors.detector import Learner
from wikimend.suggestion import BROKEN_SECTION, MERGE, MISSING_LINK, SECTION_LINK, WRONG_LINK

KINDS: dict[str, dict[str, Learner]] = {
    MISSING_LINK: missing_link.METHODS,
    WRONG_LINK: wrong_link.METHODS,
    SECTION_LINK: section_link.METHODS,
    BROKEN_SECTION: broken_section.METHODS,
    MERGE: merge.METHODS,
}
