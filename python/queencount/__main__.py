"""`python -m queencount` runs the program that was installed with this module."""

import importlib.metadata
import os
import signal
import subprocess
import sys


def main() -> int:
    files = importlib.metadata.files("queencount") or []
    programs = [file for file in files if file.name in ("queencount", "queencount.exe")]
    if not programs or not os.path.exists(str(programs[0].locate())):
        print("error: the program is missing: install the wheel with pip", file=sys.stderr)
        return 2
    command = [str(programs[0].locate()), *sys.argv[1:]]
    if os.name == "posix":
        os.execv(command[0], command)
    # Windows cannot replace a process. Ctrl-C reaches both, and the program decides what it does.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
