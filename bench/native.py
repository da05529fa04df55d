"""Times `eyelevel check` against onnxruntime, and from process start to exit.

Usage: native.py EYELEVEL INPUTS THREADS, where scripts/bench has filled INPUTS.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate, product
from pathlib import Path
from typing import Any

import numpy
import onnxruntime

TOKENS = 56_000
# For finding the peer's fastest setting.
TRIAL_TOKENS = 9_000


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def first(paragraphs: list[Any], tokens: int) -> list[Any]:
    totals = accumulate(sum(map(len, own["windows"])) for own in paragraphs)
    return [own for own, total in zip(paragraphs, totals) if total <= tokens]


def windows(paragraphs: list[Any]) -> list[list[int]]:
    return [ids for paragraph in paragraphs for ids in paragraph["windows"]]


def check(command: list[str], text: str) -> bytes:
    done = subprocess.run(
        command, input=text.encode(), capture_output=True, check=False
    )
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.decode())
    return done.stdout


def peer(
    model: Path, sequences: list[list[int]], size: int, callers: int, threads: int
) -> Callable[[], None]:
    """Loading, tokenizing and padding are done here, and so go untimed."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads // callers
    session = onnxruntime.InferenceSession(model, options)
    by_length, feeds = sorted(sequences, key=len), []
    for start in range(0, len(by_length), size):
        batch = by_length[start : start + size]
        ids = numpy.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
        feeds.append({"ids": ids})

    def run() -> None:
        with ThreadPoolExecutor(callers) as pool:
            list(pool.map(lambda feed: len(session.run(None, feed)), feeds))

    return run


def label(model: Path, size: int, callers: int) -> str:
    return f"onnxruntime {model.stem}, batches of {size}, {callers} at once"


def expect_same_network(eyelevel: str, inputs: Path, paragraphs: list[Any]) -> None:
    """A peer that computed less than we do would make the ratio meaningless."""
    command = [eyelevel, "check", "--every-layer", "--format=json"]
    report = json.loads(check(command, "\n\n".join(p["text"] for p in paragraphs)))
    manifest = json.loads(Path("models/open/manifest.json").read_text())
    line = manifest["calibration"]["pcl"]
    for model in inputs.glob("onnx/fp32-*.onnx"):
        session = onnxruntime.InferenceSession(model)
        for own, ours in zip(paragraphs, report["documents"][0]["paragraphs"]):
            verdicts = session.run(None, {"ids": numpy.array(own["windows"])})[0]
            logit = verdicts[0, 1:-1, 0].mean()
            score = 1 / (1 + numpy.exp(-line["slope"] * logit - line["intercept"]))
            if abs(score - ours["score"]) > 0.03:
                sys.exit(f"{model} gives {score}, and we give {ours['score']}")


def time_cold_start(eyelevel: str, models: list[Path], one: Any, threads: int) -> None:
    """The peer's time is without that of starting Python and importing it."""

    def load_and_run(model: Path) -> None:
        peer(model, one["windows"], 1, 1, threads)()

    contenders: list[Callable[[], object]] = [
        partial(check, [eyelevel, "check", "--every-layer"], one["text"]),
        *(partial(load_and_run, model) for model in models),
    ]
    rounds = [[seconds(work) for work in contenders] for _ in range(7)]
    ours, *theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"one text, cold: {ours:.3f} s, and onnxruntime {min(theirs):.3f} s")


def main() -> None:
    eyelevel, inputs, threads = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    os.environ["RAYON_NUM_THREADS"] = str(threads)
    paragraphs = first(json.loads((inputs / "paragraphs.json").read_text()), TOKENS)
    texts = [paragraph["text"] for paragraph in paragraphs]
    sequences = windows(paragraphs)
    tokens = sum(map(len, sequences))

    # The peer leaves the pooling by sentence to its caller.
    single = [p for p in paragraphs if not set(p["text"][:-1]) & set(".?!")]
    if single:
        expect_same_network(eyelevel, inputs, single[:40])

    models = sorted(inputs.glob("onnx/*.onnx"))
    time_cold_start(eyelevel, models, paragraphs[0], threads)

    some, speeds = windows(first(paragraphs, TRIAL_TOKENS)), {}
    for setting in product(models, (1, 8), sorted({1, threads})):
        work = peer(setting[0], some, *setting[1:], threads)
        speeds[setting] = sum(map(len, some)) / min(seconds(work) for _ in range(2))
        print(f"{label(*setting)}: {speeds[setting]:.0f} tokens/s", flush=True)

    fastest, text = max(speeds, key=speeds.__getitem__), "\n\n".join(texts)
    contenders: list[Callable[[], object]] = [
        partial(check, [eyelevel, "check"], text),
        partial(check, [eyelevel, "check", "--every-layer"], text),
        peer(fastest[0], sequences, *fastest[1:], threads),
    ]
    rounds = [[seconds(work) for work in contenders] for _ in range(5)]
    with_exits, ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"{len(texts)} paragraphs, {tokens} tokens, {threads} threads, medians of 5")
    print(f"eyelevel check, with early exits: {tokens / with_exits:.0f} tokens/s")
    print(f"eyelevel check --every-layer, start to exit: {tokens / ours:.0f} tokens/s")
    print(f"{label(*fastest)}: {tokens / theirs:.0f} tokens/s")
    print(f"ratio: {theirs / ours:.2f}")


if __name__ == "__main__":
    main()
