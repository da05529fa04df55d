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
from pathlib import Path

import numpy
import onnxruntime

PARAGRAPHS = 1000
SENTENCE = "These poor souls need our help to find hope again."


def seconds(work: Callable[[], None]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def check(command: list[str], text: str) -> None:
    done = subprocess.run(
        command, input=text.encode(), capture_output=True, check=False
    )
    if done.returncode not in (0, 1):
        sys.exit(done.stderr.decode())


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
        mask = (ids != 0).astype(ids.dtype)
        feeds.append(
            {"input_ids": ids, "attention_mask": mask, "token_type_ids": ids * 0}
        )

    def run() -> None:
        with ThreadPoolExecutor(callers) as pool:
            list(pool.map(lambda feed: len(session.run(None, feed)), feeds))

    return run


def main() -> None:
    eyelevel, inputs, threads = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    os.environ["RAYON_NUM_THREADS"] = str(threads)
    paragraphs = json.loads((inputs / "paragraphs.json").read_text())[:PARAGRAPHS]
    texts = [paragraph["text"] for paragraph in paragraphs]
    sequences = [paragraph["ids"] for paragraph in paragraphs]
    tokens = sum(map(len, sequences))

    def shipped(text: str, runs: int) -> float:
        work = partial(check, [eyelevel, "check"], text)
        return statistics.median(seconds(work) for _ in range(runs))

    print(f"shipped model, one sentence: {shipped(SENTENCE, 21):.3f} s")
    text = "\n\n".join(texts[:100])
    once, tenfold = shipped(text, 5), shipped("\n\n".join([text] * 10), 3)
    print(f"shipped model, 100 paragraphs: {once:.2f} s; ten times: {tenfold:.2f} s")

    settings = [
        (name, size, callers)
        for name in ("model", "model_quantized")
        for size in (1, 8)
        for callers in sorted({1, threads})
    ]
    trials = {}
    for name, size, callers in settings:
        label = f"onnxruntime {name}, batches of {size}, {callers} at once"
        work = peer(inputs / f"{name}.onnx", sequences, size, callers, threads)
        trials[label] = (seconds(work), work)
        print(f"{label}: {tokens / trials[label][0]:.0f} tokens/s", flush=True)

    fastest = min(trials, key=lambda label: trials[label][0])
    command = [eyelevel, "check", "--model", str(inputs / "bundle")]
    ours = partial(check, command, "\n\n".join(texts))
    rounds = [(seconds(ours), seconds(trials[fastest][1])) for _ in range(5)]
    our_time, their_time = map(statistics.median, zip(*rounds, strict=True))
    print(f"{len(texts)} paragraphs, {tokens} tokens, {threads} threads, medians of 5")
    print(f"eyelevel check, start to exit: {tokens / our_time:.0f} tokens/s")
    print(f"{fastest}: {tokens / their_time:.0f} tokens/s")
    print(f"ratio: {their_time / our_time:.2f}")


if __name__ == "__main__":
    main()
