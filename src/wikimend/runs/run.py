"""Builds what is missing and publishes it; or reads what the last run published, with no lock."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from wikimend.columnar.external_sort import SpillLimits, spilling_within
from wikimend.errors import InputError, WikimendError
from wikimend.index.builder import build_index
from wikimend.index.incremental.changes import find_changes
from wikimend.index.incremental.update import Update
from wikimend.index.shards import Source
from wikimend.index.texts import TextFiles, Texts
from wikimend.index.wiki import Index, Wiki
from wikimend.kinds import KINDS
from wikimend.kinds.detector import Detector
from wikimend.kinds.findings import Findings
from wikimend.kinds.kind import Plugin
from wikimend.kinds.tally import Tally
from wikimend.pipeline.cluster import cluster_build
from wikimend.pipeline.memory import Memory
from wikimend.pipeline.runner import Build, FinishedBuild, UnbuiltError, local_build
from wikimend.pipeline.store import Parts, Store, fingerprint
from wikimend.progress import Progress
from wikimend.runs.generations import Generation, Origin
from wikimend.runs.intake import Named, as_last_read, is_live, take_in, vet
from wikimend.runs.lock import locked
from wikimend.runs.recheck import follower_of, learn_from, present_detector, recheck
from wikimend.runs.room import FOR_INDEX, FOR_KINDS, require_room, require_room_to_read
from wikimend.settings.schema import Settings, settings_from
from wikimend.sources.places import Files, place_of
from wikimend.utils.integrity import DamagedError, is_whole

_Check = tuple[str, str]  # a kind and a method


class Run:
    """`checks` are the kinds and methods that have been run on the index, the latest first.

    The models come from `learned`, which may be an earlier reading. All else is the wiki as it is now.
    """

    def __init__(
        self,
        build: Build,
        origin: Origin,
        learned: Origin,
        settings: Settings,
        checks: list[list[str]],
        compresses: bool = False,
    ) -> None:
        self.build, self.origin, self.settings, self.checks = build, origin, settings, checks
        self.source, self._learned = _source(build, origin), learned
        self._update: Update | None = None
        self._compresses = compresses
        self._detectors: dict[_Check, Detector] = {}
        self._found: dict[_Check, Parts[Findings]] = {}
        self._unresolved: dict[str, Parts[Findings]] | None = None
        is_recheck = learned.digest != origin.digest
        self._learning = build.apart() if is_recheck else build
        earlier = _source(build, learned) if is_recheck else self.source
        [self._then] = [self.index] = self._learning.complete(
            lambda own: build_index(own, earlier, settings), before_work=self._room(FOR_INDEX + FOR_KINDS)
        )
        if is_recheck:
            [self._update] = build.complete(
                lambda own: Update.make(
                    own, self._then, self.source, find_changes(own, earlier, self.source), settings
                )
            )
            self.index = self._update.now

    @cached_property
    def wiki(self) -> Wiki:
        """It keeps the tables that it has loaded, for those who ask many small questions."""
        return self.index.wiki.load()

    @cached_property
    def texts(self) -> Texts:
        """The pages as they are now, which is what the findings' offsets count in."""
        return TextFiles.of(self.source.shards).load()

    def detector(self, kind: str, method: str) -> Detector:
        learned, follow, update = self._learn(kind, method), follower_of(KINDS[kind], method), self._update
        if update is None:
            return learned
        return self.build.complete(lambda own: present_detector(learned, follow, own, update))[0]

    def prepare(self, kinds: Sequence[str], method: str) -> None:
        """Checks the kinds, whether or not anybody reads them yet."""
        self._note_checks(kinds, method)
        self.unresolved_links()  # first, while the batches are not yet compressed
        self._build((kind, method) for kind in kinds)

    def _build(self, checks: Iterable[_Check]) -> None:
        """Builds for several at once, so that one's serial stages leave no worker idle."""
        if not (wanted := [check for check in checks if check not in self._found]):
            return
        recipes = (partial(learn_and_check, *check, self._then, self.settings) for check in wanted)
        room = self._room(FOR_KINDS)
        built = self._learning.complete(*recipes, compress=self._compresses, before_work=room)
        if self._update:
            pairs = zip(wanted, built, strict=True)
            built = self.build.complete(*(partial(self._recheck, check, *own) for check, own in pairs))
        for check, (detector, found) in zip(wanted, built, strict=True):
            self._detectors[check], self._found[check] = detector, found

    def findings(self, kinds: Sequence[str], method: str) -> Iterator[Findings]:
        """Only this may ask a live wiki about them."""
        self.prepare(kinds, method)
        for kind in kinds:
            if is_live(self.origin) and (ask := KINDS[kind].plugin("confirming", "ask")):
                connection = replace(self.settings.wiki, url=self.origin.dump)
                ask(self._detected(kind, method), self.build, self.index.wiki, self.texts, connection)
            yield from self.findings_of(kind, method)

    def findings_of(self, kind: str, method: str) -> Iterator[Findings]:
        found = self._detected(kind, method)
        if is_live(self.origin) and (confirmed := KINDS[kind].plugin("confirming", "confirmed")):
            return confirmed(found, self.build, self.index.wiki)
        return iter(found)

    def unresolved_links(self) -> dict[str, Parts[Findings]]:
        """By kind, whether or not it is checked. They are stored, since finding them reads every shard."""
        if self._unresolved is None:
            [self._unresolved] = self.build.complete(partial(_find_unresolved, self.index))
        return self._unresolved

    def tallies(self, kinds: Iterable[str]) -> list[Tally]:
        return [each for each in self.learned("tally", "tally", kinds) if each.rows]

    def learned(self, plugin: Plugin, name: str, kinds: Iterable[str]) -> list[Any]:
        """What a plug-in reads from each checked kind's detector, as the wiki was when that learned."""
        methods = {check[0]: check[1] for check in reversed(self.checks)}
        readers = ((kind, KINDS[kind].plugin(plugin, name)) for kind in kinds if kind in methods)
        found = []
        for kind, read in readers:
            with suppress(UnbuiltError):  # the last check left this kind out, so it is out of date
                found += [read(self._learn(kind, methods[kind]))] if read else []
        return found

    def build_all_checks(self) -> None:
        self._build((kind, method) for kind, method in self.checks)
        for kind, method in self.checks:
            self.findings_of(kind, method)

    def publish(self, last: Generation | None) -> None:
        """What was lost of the kinds that this run did not ask for is built again first."""
        self.unresolved_links()
        self._learning.complete(compress=True)
        store, generation = self.build.store, self._generation(last)
        if not store.names().issuperset(generation.artifacts):
            self.build_all_checks()
            generation, there = self._generation(last), store.names()
            artifacts, lasting = (
                sorted(there & set(each)) for each in (generation.artifacts, generation.lasting)
            )
            generation = replace(generation, artifacts=artifacts, lasting=lasting)
        generation.publish(store)

    def _note_checks(self, kinds: Sequence[str], method: str) -> None:
        asked = [[kind, method] for kind in kinds]
        self.checks = asked + [check for check in self.checks if check not in asked]

    def _generation(self, last: Generation | None) -> Generation:
        """It keeps what earlier runs built for other kinds, if that still holds."""
        basis = fingerprint(self._learned.digest, self._then.wiki, self.settings.link_dates)
        lasting, used = set(self._learning.used), set(self.build.used)
        store = self.build.store
        if last and last.version != store.version:  # which results still hold must be worked out anew
            finished = Run(FinishedBuild(store, ()), self.origin, self._learned, self.settings, self.checks)
            for check in self.checks:
                with suppress(WikimendError):
                    finished.findings_of(*check)
            lasting.update(finished._learning.used & store.names())
            used.update(finished.build.used & store.names())
        elif last and last.basis == basis:
            lasting.update(last.lasting)
            used.update(last.artifacts if last.origin.digest == self.origin.digest else ())
        names, code = (sorted(used | lasting), sorted(lasting)), (store.version, store.code_digests)
        return Generation(
            self.origin, self.checks, self._learned, asdict(self.settings), basis, *names, *code
        )

    def _room(self, times: int) -> Callable[[], None] | None:
        if isinstance(self.build, FinishedBuild):
            return None
        return partial(require_room, self._learning, times * self.source.size)

    def _detected(self, kind: str, method: str) -> Parts[Findings]:
        self._build([(kind, method)])
        return self._found[kind, method]

    def _recheck(
        self, check: _Check, learned: Detector, found: Parts[Findings], build: Build
    ) -> tuple[Detector, Parts[Findings]]:
        """What the detector needs for the wiki as it is now is kept too, for drafts."""
        assert self._update is not None
        follow = follower_of(KINDS[check[0]], check[1])
        build.keep(present_detector(learned, follow, build, self._update))
        return learned, recheck(learned, follow, found, build, self._update)

    def _learn(self, kind: str, method: str) -> Detector:
        if (kind, method) not in self._detectors:
            learn = KINDS[kind].learner(method)
            [self._detectors[kind, method]] = self._learning.complete(
                lambda own: learn(own, self._then, self.settings), before_work=self._room(FOR_KINDS)
            )
        return self._detectors[kind, method]


def learn_and_check(
    kind: str, method: str, index: Index, settings: Settings, build: Build
) -> tuple[Detector, Parts[Findings]]:
    detector = KINDS[kind].learner(method)(build, index, settings)
    return detector, detector.check(build, index.pages)


def _find_unresolved(index: Index, build: Build) -> dict[str, Parts[Findings]]:
    each = (index.pages.shards, index.pages.batches)
    return {
        name: build.map("Listing unresolved links", find, each, index.wiki)
        for name, kind in KINDS.items()
        if (find := kind.plugin("unresolved", "unresolved_links"))
    }


@dataclass(frozen=True)
class Plan:
    """What a run reads, and how it works."""

    source: Named | None = None  # None is the last one
    reread: bool = False  # the last one as it is now, and not as it was read
    jobs: int = 1
    cluster: str | None = None
    rebuild: bool = False  # use no model of an earlier reading
    keep: bool = True  # if not, the cache is left as it was found, and `rebuild` is implied


@contextmanager
def start_run(folder: Path, plan: Plan, settings: Settings, progress: Progress) -> Iterator[Run]:
    store, memory = _store(folder), Memory(settings.memory)
    if plan.source is not None:
        vet(plan.source)
    elif not (plan.reread and settings.wiki.url):
        published(folder)
    if plan.cluster is None:
        building = local_build(store, progress, plan.jobs, memory)
    else:
        building = cluster_build(store, progress, plan.cluster, memory)
    with (
        locked(store, progress),
        nullcontext() if plan.keep else store.scratch(),
        building as build,
        spilling_within(SpillLimits(memory.piece_bytes, store.folder)),
    ):
        store.clear_damaged()
        if last := Generation.current(store):
            last.lend_digests(store)
            build.at_rest.update(last.artifacts)
        elif plan.source is not None and isinstance(files := place_of(plan.source), Files):
            require_room_to_read(build, files, settings.namespaces)
        origin, source = take_in(build, plan.source, plan.reread, last.origin if last else None, settings)
        learned = origin
        if last and plan.keep and not plan.rebuild and last.learned.digest != origin.digest:
            learned = learn_from(build, last, origin, source, settings)
        run = Run(build, origin, learned, settings, last.checks if last else [], plan.keep)
        yield run
        if plan.keep:
            run.publish(last)


def published(folder: Path) -> Generation:
    """It is another one whenever a run has changed what `finished_run` gives."""
    if (generation := Generation.current(_store(folder))) is None:
        raise InputError(
            f"{folder} holds no wiki yet. Run `wikimend check DUMP` (or URL) first, "
            "or name another --workspace."
        )
    return generation


def finished_run(folder: Path, generation: Generation) -> Run:
    """It builds nothing, so a check can go on meanwhile. It raises `UnbuiltError` or `DamagedError`."""
    store = _store(folder)
    if not all(is_whole(store.folder / name) for name in generation.artifacts):
        raise DamagedError
    generation.lend_digests(store)
    try:
        settings = settings_from(generation.settings, folder)
    except InputError as error:  # they are another version's
        raise UnbuiltError from error
    build = FinishedBuild(store, generation.artifacts)
    run = Run(build, generation.origin, generation.learned, settings, generation.checks)
    if generation.version != store.version:  # so that an upgrade hides no kind
        run.build_all_checks()
        run.unresolved_links()
    return run


def _source(build: Build, origin: Origin) -> Source:
    if (source := as_last_read(build, origin)) is None:
        raise UnbuiltError
    return source


def _store(folder: Path) -> Store:
    """By its full path, since workers have folders of their own."""
    return Store(folder.absolute() / "cache")
