"""LinkRank and pairwise learning (Wang, Zhang, He and Zhou, CIKM 2016), written from the talk's slides."""

from wikimend.detectors.wrong_link.published.method import learn

__all__ = ["learn"]
