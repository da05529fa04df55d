"""Runs the CUDA and WebGPU paths beside the CPU's, and prints a report.

It needs only the folder that `scripts/gpu-check build` made, PyTorch and transformers.
"""

import argparse
import csv
import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch

HERE = Path(__file__).resolve().parent
EYELEVEL, LABELS = str(HERE / "eyelevel"), str(HERE / "labels.jsonl")
# How far apart any two backends' scores may be.
AGREEMENT = 0.03


class Failed(Exception):
    """A check's own account of what went wrong."""


class NotRun(Exception):
    """Why a check cannot be made here."""


def run(*command: str, text: str = "", codes: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False
    )
    if done.returncode not in codes:
        raise Failed(f"{command[0]} exited with {done.returncode}:\n{done.stderr}")
    return done.stdout if codes[0] == 0 else done.stderr


def within(limit: float, what: str, ours: Iterable[Any], cpus: Iterable[Any]) -> str:
    gaps = [abs(float(a) - float(b)) for a, b in zip(ours, cpus, strict=True)]
    if not gaps or not all(gap <= limit for gap in gaps):
        worst = sorted(gaps)[-3:]
        raise Failed(f"{what} must be within {limit}, and are off by up to {worst}")
    return f"{len(gaps)} {what} are within {max(gaps):.2g}"


def training(name: str, device: str, dropout: float, more: str = "") -> list[str]:
    settings = f'encoder = "open"\nepochs = 1\ndropout = {dropout}\n{more}'
    Path(f"{name}.toml").write_text(f"format = 1\n[members.a]\n{settings}")
    flags = ["--data", LABELS, "--out", name, "--device", device]
    return [EYELEVEL, "train", f"{name}.toml", *flags]


def logged(name: str, key: str) -> list[float]:
    path = Path(name, "a/metrics.jsonl")
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [line[key] for line in map(json.loads, lines) if key in line]


def check_training(device: str) -> str:
    run(*training("ours", device, 0))
    run(*training("cpu", "flex", 0))
    return "; ".join(
        within(limit, what, logged("ours", key), logged("cpu", key))
        for key, what, limit in [
            ("loss", "losses", 0.005),
            ("gradient_norm", "gradient norms", 0.05),
        ]
    )


def check_inference(device: str) -> str:
    def scores(where: str) -> list[str]:
        flags = ["--splits=validation", f"--out=on-{where}", f"--device={where}"]
        run(EYELEVEL, "score", "unchanged", "--data", LABELS, *flags)
        table = gzip.decompress(Path(f"on-{where}/a/scores.csv.gz").read_bytes())
        rows = list(csv.reader(table.decode().split()))
        return [cell for row in rows[1:] for cell in row[2:]]

    # It learns nothing, so that the CPU's int8 weights are the GPU's exactly.
    run(*training("unchanged", "flex", 0, "frozen_layers = 12\nlearning_rate = 1e-12"))
    return within(AGREEMENT, "scores", scores(device), scores("flex"))


def check_resuming(device: str) -> str:
    small = "batch_size = 4"
    run(*training("whole", device, 0.1, small))
    command = training("broken", device, 0.1, small)
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and len(logged("broken", "loss")) < 3:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
    stopped_at = len(logged("broken", "loss"))
    if process.returncode != 130 or stopped_at >= len(logged("whole", "loss")):
        raise Failed(f"the run ended with {process.returncode} at step {stopped_at}")
    run(*command)
    losses = within(0.005, "losses", logged("broken", "loss"), logged("whole", "loss"))
    return f"stopped after step {stopped_at}; {losses} of an unbroken run's"


def check_exhaustion(device: str) -> str:
    if device != "cuda":
        raise NotRun("it needs a GPU")
    # Leaves room for the model, and too little for a batch of every paragraph.
    held = torch.empty(
        torch.cuda.mem_get_info()[0] - (1 << 30), dtype=torch.uint8, device="cuda"
    )
    try:
        said = run(*training("full", device, 0.1, "batch_size = 999"), codes=(2,))
    finally:
        del held
        torch.cuda.empty_cache()
    if "micro_batch_size" not in said:
        raise Failed(said)
    return "exit code 2, and the message names the setting"


def check_webgpu(device: str, bundle: str = "bundle") -> str:
    texts = [json.loads(row)["text"] for row in Path(LABELS).read_text().splitlines()]
    if device != "cuda":
        texts = texts[:5]
    # The first pass may still compile shaders.
    asked = f"{json.dumps(texts)}\n" * (2 if device == "cuda" else 1)
    output = run(str(HERE / "worker-webgpu"), bundle, text=asked)
    adapter, *passes = map(json.loads, output.splitlines())
    name = f"{adapter['name']} through {adapter['api']}"
    if adapter["subgroups"]:
        raise Failed(f"{name} has subgroups, so it runs other kernels than the page")
    if adapter["kind"] == "Cpu":
        name = f"a SOFTWARE adapter, {name}"
        if device == "cuda":
            raise Failed(f"it found only {name}; install the GPU's Vulkan driver")

    command = [EYELEVEL, "check", "--every-layer", "--format=json", "--model", bundle]
    started = time.perf_counter()
    report = json.loads(run(*command, text="\n\n".join(texts), codes=(0, 1)))
    on_cpu = time.perf_counter() - started
    cpus = [paragraph["score"] for paragraph in report["documents"][0]["paragraphs"]]
    scores = within(AGREEMENT, "scores", passes[-1]["scores"], cpus)
    times = f"{passes[-1]['seconds']:.2f} s, and `check` took {on_cpu:.2f} s on the CPU"
    return (
        f"on {name}, the probes pass; {scores} of the CPU's; the last pass took {times}"
    )


def base_recipe(device: str) -> str:
    """Writes base.toml, for BERT with random weights, and says what that is."""
    try:
        import transformers
    except ImportError:
        raise NotRun("it needs the Python package transformers") from None
    layers = 12 if device == "cuda" else 1
    if not Path("bert").exists():
        torch.manual_seed(221)
        config = transformers.BertConfig(num_hidden_layers=layers)
        transformers.logging.disable_progress_bar()
        transformers.BertModel(config).save_pretrained("bert")
        shutil.copy("bundle/minilm/tokenizer.json", "bert")
    encoder = json.dumps(str(Path("bert").resolve()))
    Path("base.toml").write_text(f"format = 1\n[members.a]\nencoder = {encoder}\n")
    return f"BERT of base width, {layers} deep"


def check_larger_member(device: str) -> str:
    """A real one is too large for the archive, and its encoder needs a network."""
    network = base_recipe(device)
    settings = "epochs = 1\nsentences = true\nadapter = { rank = 16, alpha = 32 }"
    Path("larger.toml").write_text(Path("base.toml").read_text() + settings)
    data = ["--data", LABELS]
    run(EYELEVEL, "train", "larger.toml", *data, "--out=larger", "--device", device)
    run(EYELEVEL, "export", "larger", *data, "--joins=open", "--out=thorough")
    return f"with {network}, {check_webgpu(device, 'thorough')}"


def check_speed(device: str) -> str:
    network, steps = base_recipe(device), 10 if device == "cuda" else 1
    arguments = [
        EYELEVEL,
        "base.toml",
        LABELS,
        device,
        str(os.cpu_count()),
        str(steps),
    ]
    output = run(sys.executable, str(HERE / "training.py"), *arguments)
    return f"{network}\n{output.strip()}"


CHECKS: dict[str, Callable[[str], str]] = {
    "training beside the CPU": check_training,
    "inference beside the CPU": check_inference,
    "resuming": check_resuming,
    "running out of memory": check_exhaustion,
    "WebGPU": check_webgpu,
    "WebGPU with a larger member": check_larger_member,
    "training speed beside PyTorch": check_speed,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--without-gpu",
        action="store_true",
        help="rehearse on the CPU and a software adapter",
    )
    device = "stand-in" if parser.parse_args().without_gpu else "cuda"
    built, found = (HERE / "pytorch-version").read_text().strip(), torch.__version__
    if built.split(".")[:2] != found.split(".")[:2]:
        sys.exit(f"this was built for PyTorch {built}; build it again for {found}")
    if device == "cuda" and not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU; check nvidia-smi, or pass --without-gpu")

    folders = [f"{torch.__path__[0]}/lib", os.environ.get("LD_LIBRARY_PATH", "")]
    os.environ["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    os.environ["HF_HUB_OFFLINE"] = "1"
    if device == "cuda":
        print(f"On {torch.cuda.get_device_name()}, with PyTorch {found}")
    else:
        print(f"NO GPU WAS USED. The CPU stood in for CUDA, with PyTorch {found}")

    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        try:
            run(EYELEVEL, "bench", "bundle", "bundle")
        except Failed as reason:
            sys.exit(f"the program does not start here: {reason}")
        for name, check in CHECKS.items():
            try:
                print(f"passed: {name}: {check(device)}", flush=True)
            except NotRun as reason:
                print(f"not run: {name}: {reason}", flush=True)
            except Failed as reason:
                failures += 1
                print(f"FAILED: {name}: {reason}", flush=True)
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
