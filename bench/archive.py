"""Times `eyelevel check` on archives of two sizes, and reports its peak memory.

Usage: archive.py EYELEVEL INPUTS, where scripts/bench has filled INPUTS.
"""

import csv
import json
import resource
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path

SIZES = (10_000, 100_000)


def main() -> None:
    eyelevel, inputs = sys.argv[1], Path(sys.argv[2])
    paragraphs = json.loads((inputs / "paragraphs.json").read_text())
    texts = [paragraph["text"] for paragraph in paragraphs]
    archive = inputs / "archive.csv"
    for size in SIZES:
        with archive.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "body"])
            writer.writerows(zip(range(size), cycle(texts)))
        flags = ["--column", "body", "--id-column", "id", "--format", "jsonl"]
        started = time.perf_counter()
        command = [eyelevel, "check", str(archive), *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as check:
            ids = [int(json.loads(line)["id"]) for line in check.stdout or []]
        seconds = time.perf_counter() - started
        if check.returncode not in (0, 1) or ids != list(range(size)):
            sys.exit("the rows did not all come back in order")
        # The highest of all runs so far, in Linux's unit.
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
        print(f"{size} paragraphs: {seconds:.0f} s, peak {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
