"""The command line."""


def main() -> None:
    from wikimend.cli.commands import app

    app()
