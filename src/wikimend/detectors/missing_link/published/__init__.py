"""Wikimedia's add-a-link model (Gerlach et al., CIKM 2021), written from its model card."""

from wikimend.detectors.missing_link.published.method import learn

__all__ = ["learn"]
