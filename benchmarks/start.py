"""How long the demo takes just after installing, when every kernel must be compiled, and from then on.

python benchmarks/start.py
"""

import os
import sys
import tempfile
from pathlib import Path

from check import measure

MOST_SECONDS = 10


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["NUMBA_CACHE_DIR"] = str(Path(folder, "kernels"))
        demo = [sys.executable, "-m", "wikimend", "demo", "--workspace"]
        first, later = (measure([*demo, Path(folder, name)], is_sampled=False).wall for name in "ab")
    print(f"The first demo takes {first:.1f} s (goal {MOST_SECONDS}), and a later one {later:.1f} s")
    return first > MOST_SECONDS


if __name__ == "__main__":
    sys.exit(main())
