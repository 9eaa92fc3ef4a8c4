"""Fixtures for every test."""

import json
import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

SCRIPT = Path(__file__).with_name("mediawiki.sh")


@dataclass(frozen=True)
class MediaWiki:
    """A real wiki on this machine."""

    directory: Path
    api_url: str

    def render(self, wikitext: str, title: str = "Test page") -> str:
        """The HTML of `wikitext`, without the comments that differ from one call to the next."""
        reply = self.api(
            action="parse",
            text=wikitext,
            title=title,
            contentmodel="wikitext",
            prop="text",
            disablelimitreport="1",
        )
        return reply["parse"]["text"]

    def api(self, **parameters: str) -> dict:
        body = urlencode({"format": "json", "formatversion": "2", **parameters}).encode()
        with build_opener(ProxyHandler({})).open(self.api_url, body, timeout=60) as response:
            reply = json.load(response)
        assert "error" not in reply, reply["error"]
        return reply

    def run(self, command: str, *arguments: object) -> None:
        """Run a command of mediawiki.sh on this wiki."""
        subprocess.run(["bash", SCRIPT, command, self.directory, *map(str, arguments)], check=True)


@pytest.fixture(scope="session")
def mediawiki(tmp_path_factory: pytest.TempPathFactory) -> Iterator[MediaWiki]:
    _require_mediawiki()
    port = _free_port()
    wiki = MediaWiki(tmp_path_factory.mktemp("mediawiki"), f"http://127.0.0.1:{port}/api.php")
    try:
        wiki.run("start", port)
        yield wiki
    finally:
        wiki.run("stop")


def _require_mediawiki() -> None:
    home = Path(os.environ.get("MW_HOME", "/usr/share/mediawiki"))
    if (home / "api.php").is_file() and shutil.which("php"):
        return
    reason = "MediaWiki is not installed. On Debian, run as root: tests/mediawiki.sh deps"
    if os.environ.get("CI") == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
