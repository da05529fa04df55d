"""Times training in Eyelevel and in PyTorch, turn about, on the same batches.

Usage: training.py EYELEVEL CORPUS THREADS
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
ROUNDS = 3
WARM_UP = 2
TIMED = 20


def run(command: list[str | Path], output: Path) -> float:
    """Returns the command's peak memory in MB."""
    with output.open("w") as file:
        process = subprocess.Popen(command, stdout=file)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def main() -> None:
    eyelevel, corpus, threads = sys.argv[1:]
    os.environ["RAYON_NUM_THREADS"] = threads
    recipe, count = HERE / "distilroberta.toml", f"--count={WARM_UP + TIMED}"
    speeds: dict[str, list[float]] = {"Eyelevel": [], "PyTorch": []}
    with tempfile.TemporaryDirectory() as folder:
        ours, theirs = Path(folder, "ours.json"), Path(folder, "theirs.json")
        for _ in range(ROUNDS):
            our_memory = run(
                [eyelevel, "bench", "steps", recipe, "--data", corpus, count], ours
            )
            their_memory = run(
                [sys.executable, HERE / "pytorch_peer.py", ours, threads], theirs
            )
            steps = json.loads(ours.read_text())["steps"]
            lengths = [[len(e["ids"]) for e in s["batch"]] for s in steps[WARM_UP:]]
            tokens = sum(map(sum, lengths))
            for name, seconds, memory in [
                ("Eyelevel", [step["seconds"] for step in steps], our_memory),
                ("PyTorch", json.loads(theirs.read_text()), their_memory),
            ]:
                speeds[name].append(tokens / sum(seconds[WARM_UP:]))
                line = f"{name:9}{speeds[name][-1]:6.0f} tokens/s, peak {memory:.0f} MB"
                print(line, flush=True)

    padding = sum(len(batch) * max(batch) for batch in lengths) / tokens - 1
    print(f"{TIMED} steps, {tokens} real tokens, {threads} threads")
    print(f"padding adds {padding:.1%} to PyTorch's batches")
    our_speed, their_speed = map(statistics.median, speeds.values())
    print(f"medians: {our_speed:.0f} and {their_speed:.0f} tokens/s")
    print(f"ratio: {our_speed / their_speed:.2f}")


if __name__ == "__main__":
    main()
