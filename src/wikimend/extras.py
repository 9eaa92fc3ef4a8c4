"""Optional dependencies. Only the code that needs one imports it, and only when it runs."""

from importlib.util import find_spec

from wikimend.errors import InputError


def require_published(*modules: str) -> None:
    """Looks without importing, which takes a second that a run with nothing to redo can spare."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(
            f"The published method needs {' and '.join(missing)}. "
            'Run `pip install ".[published]"` in the wikimend checkout.'
        )
