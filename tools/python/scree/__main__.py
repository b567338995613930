"""The `scree` command of a wheel."""

from __future__ import annotations

import os
import signal
import sys

from ._library import PROGRAM


def main() -> None:
    if not PROGRAM.exists():
        sys.exit(f"error: this copy of Scree has no command: {PROGRAM} is missing")
    # Python ignores these, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(PROGRAM, ["scree", *sys.argv[1:]])


if __name__ == "__main__":
    main()
