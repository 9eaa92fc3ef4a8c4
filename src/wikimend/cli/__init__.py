"""The command line."""

import sys

from wikimend.cli.exits import exit_code_of


def main() -> None:
    sys.exit(exit_code_of(_run))


def _run() -> int:
    # Imported late, so that Ctrl-C is already taken care of while Typer and Rich load.
    from wikimend.cli.commands import run

    return run(sys.argv[1:])
