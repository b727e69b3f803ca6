"""`python -m queencount` runs the program that was installed with this module."""

import os
import signal
import subprocess
import sys

from ._program import program


def main() -> int:
    try:
        command = [program(), *sys.argv[1:]]
    except FileNotFoundError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    if os.name == "posix":
        os.execv(command[0], command)
    # Windows cannot replace a process. Ctrl-C reaches both, and the program decides what it does.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
