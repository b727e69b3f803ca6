"""Spreads a count over processes, and resumes it from a ledger if one is named.

python3 scripts/spread.py 18 [run.ledger]
"""

import sys
from concurrent.futures import ProcessPoolExecutor

from queencount import count

if __name__ == "__main__":
    size, *ledger = sys.argv[1:]
    with ProcessPoolExecutor() as pool:
        print(count(int(size), ledger=ledger[0] if ledger else None, executor=pool))
