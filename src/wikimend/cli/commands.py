"""The commands."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.callback()
def wikimend() -> None:
    """A linter with fixes for any MediaWiki."""


@app.command()
def check(
    source: Annotated[Path | None, typer.Argument()] = None,
    workspace: Path = Path("wikimend-data"),
    only: str | None = None,
    page: str | None = None,
    to: str | None = None,
    min_score: float | None = None,
    limit: int | None = None,
    method: str | None = None,
    jobs: int | None = None,
    format: str = "jsonl",
) -> None:
    """List suggestions."""
    from wikimend.workspace import Workspace

    listing = Workspace(workspace).check(
        source, only=only, page=page, to=to, min_score=min_score, limit=limit, method=method, jobs=jobs
    )
    sys.stdout.writelines(json.dumps(each.to_dict()) + "\n" for each in listing)
