"""Times training in Eyelevel and in PyTorch, turn about, on the same batches.

Usage: training.py EYELEVEL RECIPE DATA cpu|cuda|stand-in THREADS [STEPS]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ROUNDS = 3
WARM_UP = 2
TIMED = 20
# For finding each side's fastest precision.
TRIAL = 3


def run(command: list[str | Path], output: Path) -> float:
    """Returns the command's peak memory in MB."""
    with output.open("w") as file:
        process = subprocess.Popen(command, stdout=file)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def peer_has_bf16(device: str) -> bool:
    """Without instructions for it, autocast is many times slower than f32."""
    if device == "cuda":
        return True
    flags = Path("/proc/cpuinfo")
    return flags.exists() and "bf16" in flags.read_text()


@dataclass
class Contest:
    eyelevel: str
    recipe: Path
    data: str
    device: str
    threads: str
    folder: Path

    def ours(self, precision: str, count: int) -> tuple[float, float]:
        """Tokens a second, and peak memory. It also leaves the batches for the peer."""
        recipe, output = self.folder / "recipe.toml", self.folder / "ours.json"
        extends = json.dumps(str(self.recipe.resolve()))
        recipe.write_text(
            f'format = 1\nextends = {extends}\n[defaults]\nprecision = "{precision}"'
        )
        flags = [f"--count={WARM_UP + count}", f"--device={self.device}"]
        command = [self.eyelevel, "bench", "steps", str(recipe), "--data", self.data]
        memory = run([*command, *flags], output)
        return self.speed([step["seconds"] for step in self.steps()]), memory

    def theirs(self, precision: str) -> tuple[float, float]:
        output = self.folder / "theirs.json"
        device = "cuda" if self.device == "cuda" else "cpu"
        arguments = (self.folder / "ours.json", device, precision, self.threads)
        memory = run([sys.executable, HERE / "pytorch_peer.py", *arguments], output)
        return self.speed(json.loads(output.read_text())), memory

    def steps(self) -> Any:
        return json.loads((self.folder / "ours.json").read_text())["steps"]

    def speed(self, seconds: list[float]) -> float:
        batches = [step["batch"] for step in self.steps()[WARM_UP:]]
        tokens = sum(len(example["ids"]) for batch in batches for example in batch)
        return tokens / sum(seconds[WARM_UP:])


def shown(name: str, precision: str, result: tuple[float, float]) -> float:
    speed, memory = result
    print(f"{name}, {precision}: {speed:.0f} tokens/s, {memory:.0f} MB", flush=True)
    return speed


def main() -> None:
    eyelevel, recipe, data, device, threads, *count = sys.argv[1:]
    os.environ["RAYON_NUM_THREADS"] = threads
    timed = int(count[0]) if count else TIMED
    trial = min(TRIAL, timed) if device != "cuda" else timed
    their_choices = ["f32", "bf16"] if peer_has_bf16(device) else ["f32"]
    our_choices = their_choices + (["int16"] if device == "cpu" else [])

    with tempfile.TemporaryDirectory() as folder:
        contest = Contest(eyelevel, Path(recipe), data, device, threads, Path(folder))
        ours = max(
            our_choices, key=lambda it: shown("Eyelevel", it, contest.ours(it, trial))
        )
        theirs = max(
            their_choices, key=lambda it: shown("PyTorch", it, contest.theirs(it))
        )
        print(f"Turn about at the fastest of each, {timed} steps, {threads} threads:")
        rounds = [
            (
                shown("Eyelevel", ours, contest.ours(ours, timed)),
                shown("PyTorch", theirs, contest.theirs(theirs)),
            )
            for _ in range(ROUNDS)
        ]
    our_speed, their_speed = map(statistics.median, zip(*rounds, strict=True))
    print(f"medians: {our_speed:.0f} and {their_speed:.0f} tokens/s")
    print(f"ratio: {our_speed / their_speed:.2f}")


if __name__ == "__main__":
    main()
