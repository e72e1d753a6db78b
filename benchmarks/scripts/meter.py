"""Usage: meter.py TIMEOUT LOG COMMAND... Prints the command's seconds and peak bytes of memory.

A process inherits the peak memory of its parent, so commands start from this small one.
"""

import resource
import subprocess
import sys
import time


def main(timeout: str, log: str, *command: str) -> int:
    with open(log, "w") as output:
        start = time.perf_counter()
        try:
            status = subprocess.call(command, stdout=output, stderr=output, timeout=float(timeout) or None)
        except subprocess.TimeoutExpired:
            print(f"Stopped after {timeout} s: raise --timeout to wait longer.", file=output)
            return 1
    unit = 1 if sys.platform == "darwin" else 1024
    print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
