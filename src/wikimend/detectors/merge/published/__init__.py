"""MSBMP, "Multimodal Similarity-Based Merge Prediction"."""

from wikimend.detectors.merge.published.method import learn

__all__ = ["learn"]
