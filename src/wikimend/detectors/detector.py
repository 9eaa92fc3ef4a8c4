"""What every method of every kind offers."""

from collections.abc import Callable
from typing import Protocol

from wikimend.detectors.findings import Findings
from wikimend.index.build import Build, Runner
from wikimend.index.store import Parts
from wikimend.index.wiki import Index, PageFiles
from wikimend.settings import Settings


class Detector(Protocol):
    """What was learned from a wiki. The pages to check are that wiki's own, or a draft."""

    def check(self, run: Runner, pages: PageFiles) -> Parts[Findings]: ...


Learner = Callable[[Build, Index, Settings], Detector]
