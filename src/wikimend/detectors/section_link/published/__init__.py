"""Link scopes: predicts a link's section from how its own section resembles each of the target's."""

from wikimend.detectors.section_link.published.method import learn

__all__ = ["learn"]
