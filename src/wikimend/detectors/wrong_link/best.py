"""The default method, stage by stage: list the senses, describe their links, learn, weigh each link."""

from dataclasses import dataclass

from wikimend.detectors.detector import Detector
from wikimend.detectors.findings import Findings
from wikimend.detectors.wrong_link import model, slips
from wikimend.detectors.wrong_link.features import Options, describe_options
from wikimend.detectors.wrong_link.kinds import Kinds
from wikimend.detectors.wrong_link.lore import Lore, LoreFiles
from wikimend.detectors.wrong_link.namesakes import gather_namesakes, list_entries
from wikimend.detectors.wrong_link.reasons import explain_repairs
from wikimend.detectors.wrong_link.uses import Uses, find_uses
from wikimend.detectors.wrong_link.writing import Repairs, Silent, write_repairs
from wikimend.index.batch import Batch
from wikimend.index.build import Build, Runner
from wikimend.index.shards import Shard
from wikimend.index.store import Artifact, Parts
from wikimend.index.wiki import Index, PageFiles
from wikimend.learning.trees import Trees
from wikimend.settings import Settings


@dataclass(frozen=True)
class SlipFinder:
    lore: LoreFiles
    trees: Parts[Trees]
    rate: Artifact[slips.SlipRate]

    def check(self, run: Runner, pages: PageFiles) -> Parts[Findings]:
        lore = self.lore
        each = (pages.shards, pages.batches, lore.kinds_of(run, pages), *_fit(run, pages, lore, self.trees))
        return run.map("Choosing senses", suggest_senses, each, lore, self.rate)


def learn(build: Build, index: Index, settings: Settings) -> Detector:
    entries = build.map("Finding namesakes", list_entries, [index.pages.batches], index.wiki)
    namesakes = build.run("Finding namesakes", gather_namesakes, entries, index.wiki)
    if not len(namesakes.load().senses):
        return Silent(index.wiki)
    lore = LoreFiles.gather(build, index, namesakes)
    each = (index.pages.batches, *_describe(build, index.pages, lore))
    drawn = build.map("Drawing examples", model.draw_lessons, each)
    lessons = build.run("Drawing examples", model.gather_lessons, drawn)
    parts = range(model.PARTS if lessons.load().are_enough() else 0)
    trees = build.run_each("Learning senses", model.train_without_part, [(lessons, part) for part in parts])
    doubts = build.map("Counting slips", slips.gather_doubts, _fit(build, index.pages, lore, trees))
    return SlipFinder(lore, trees, build.run("Counting slips", slips.estimate_rate, doubts))


def suggest_senses(
    shard: Shard,
    batch: Batch,
    own: Kinds,
    uses: Uses,
    options: Options,
    fits: model.Fits,
    lore: Lore,
    rate: slips.SlipRate,
) -> Findings:
    verdicts = slips.judge(uses, options, fits, rate)
    meant = verdicts.option
    repairs = Repairs(
        uses.link[options.use[meant]], options.article[meant], options.title[meant], verdicts.score
    )
    reasons = explain_repairs(shard, batch, own, uses, options, verdicts, lore)
    return write_repairs(shard, batch, lore.wiki, repairs, reasons)


def _describe(run: Runner, pages: PageFiles, lore: LoreFiles) -> tuple[Parts[Uses], Parts[Options]]:
    uses = run.map("Finding shared names", find_uses, [pages.batches], lore.wiki, lore.namesakes)
    each = (pages.batches, pages.profiles, lore.kinds_of(run, pages), uses)
    return uses, run.map("Weighing senses", describe_options, each, lore)


def _fit(
    run: Runner, pages: PageFiles, lore: LoreFiles, trees: Parts[Trees]
) -> tuple[Parts[Uses], Parts[Options], Parts[model.Fits]]:
    uses, options = _describe(run, pages, lore)
    each = (pages.batches, uses, options)
    return uses, options, run.map("Scoring senses", model.fit_options, each, lore.namesakes, trees)
