"""One use of a workspace's rebuildable part: read the dump if it changed, build what is missing, publish."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from wikimend.demo import SITE as DEMO_SITE
from wikimend.detectors import KINDS
from wikimend.detectors.detector import Detector
from wikimend.detectors.findings import Findings
from wikimend.errors import InputError
from wikimend.index.build import Build, local_build
from wikimend.index.generations import Generation
from wikimend.index.shards import Source, read_dump
from wikimend.index.store import Store, file_digest, fingerprint, write_whole
from wikimend.index.wiki import Index, build_index
from wikimend.progress import Progress
from wikimend.settings import Settings
from wikimend.site import Site
from wikimend.sources.dump import open_dump


class Run:
    def __init__(self, build: Build, index: Index, settings: Settings, checks: list[list[str]]) -> None:
        self.index = index
        self.checks = checks
        self._build, self._settings = build, settings

    def detector(self, kind: str, method: str) -> Detector:
        return KINDS[kind][method](self._build, self.index, self._settings)

    def findings(self, kinds: Sequence[str], method: str) -> Iterator[Findings]:
        asked = [[kind, method] for kind in kinds]
        self.checks = asked + [check for check in self.checks if check not in asked]
        return self._findings(asked)

    def earlier_findings(self) -> Iterator[Findings]:
        return self._findings(self.checks)

    def _findings(self, checks: list[list[str]]) -> Iterator[Findings]:
        for kind, method in checks:
            yield from self.detector(kind, method).check(self._build, self.index.pages)


@contextmanager
def start_run(
    folder: Path, dump: Path | None, reread: bool, settings: Settings, jobs: int, progress: Progress
) -> Iterator[Run]:
    """With no dump, take the last one as it was read; or as it is now, if `reread` and it is still there."""
    store = Store(folder / "cache")
    if dump is not None:
        _read_site(dump)  # a file that is no dump is refused before any folder is made
    elif Generation.current(store) is None:
        raise InputError(
            f"{folder} holds no wiki yet. Run `wikimend check DUMP` first, or name another --workspace."
        )
    with _locked(store, progress), local_build(store, progress, jobs) as build:
        last = Generation.current(store)
        dump, digest = _choose_dump(dump, reread, last, build)
        if last and digest != last.digest:
            _require_same_wiki(_read_site(dump), last, folder)
        source = _read(build, dump, digest)
        index = build_index(build, source, settings)
        basis = fingerprint(digest, index.wiki, settings.link_dates)
        kept = last if last and last.basis == basis else None
        run = Run(build, index, settings, last.checks if last else [])
        yield run
        artifacts = sorted(build.used.union(kept.artifacts if kept else ()))
        Generation(
            *_identity(source.site), str(dump.resolve()), digest, basis, run.checks, artifacts
        ).publish(store)


def _choose_dump(dump: Path | None, reread: bool, last: Generation | None, build: Build) -> tuple[Path, str]:
    if dump is not None:
        return dump, file_digest(dump)
    assert last is not None
    dump, is_read = Path(last.dump), build.store.artifact(Source, "dump", last.digest).path.exists()
    if dump.is_file() and (reread or not is_read):
        return dump, file_digest(dump)
    if not is_read:
        cure = "Run `wikimend demo`." if _is_demo(last) else f"{dump} is gone, so run `wikimend check DUMP`."
        raise InputError(f"This version of wikimend must read the wiki again. {cure}")
    if reread and not _is_demo(last):
        build.progress.note(f"{dump} is gone, so this is the wiki as it was last read.")
    return dump, last.digest


def _read(build: Build, dump: Path, digest: str) -> Source:
    source = build.store.artifact(Source, "dump", digest)
    if not source.path.exists():
        write_whole(source.path, lambda folder: read_dump(dump, folder, build.progress))
    build.used.add(source.path.name)
    return source.load()


def _read_site(dump: Path) -> Site:
    with open_dump(dump) as opened:
        return opened.site


def _require_same_wiki(site: Site, last: Generation, folder: Path) -> None:
    """Settings belong to one wiki. Only the demo gives way to another."""
    if _is_demo(last):
        return
    name, host = _identity(site)
    held, given = (last.host, host) if last.host and host else (last.wiki, name)
    if held and given and held != given:
        raise InputError(
            f"{folder} holds “{held}”, not “{given}”. Give this wiki its own --workspace; "
            f"or if it has only moved, delete {folder / 'cache'}."
        )


def _is_demo(generation: Generation) -> bool:
    return (generation.wiki, generation.host) == _identity(DEMO_SITE)


def _identity(site: Site) -> tuple[str, str]:
    return site.name, site.base_url.partition("//")[2].partition("/")[0]


@contextmanager
def _locked(store: Store, progress: Progress) -> Iterator[None]:
    """One run at a time. Folders made for a run that then built nothing are taken away again."""
    made = [folder for folder in (store.folder, *store.folder.parents) if not folder.exists()]
    try:
        store.folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make {store.folder}: {error.strerror}. Name another --workspace."
        ) from error
    lock = FileLock(store.lock_path)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress.begin("Waiting for another run in this workspace")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
        if made and set(store.folder.iterdir()) <= {store.lock_path}:
            store.lock_path.unlink(missing_ok=True)
            for folder in made:
                with suppress(OSError):  # another run has begun to use it
                    folder.rmdir()
