"""Writes six training steps with a low-rank adapter, on the batch of generate.py.

python tests/reference/generate_adapter.py
"""

import json
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import linear

HERE = Path(__file__).parent
RANK, ALPHA = 3, 6
# Our matrices, and those of transformers that each stands for.
MATRICES = {
    "projection": [f"attention.self.{part}" for part in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "expand": ["intermediate.dense"],
    "contract": ["output.dense"],
}


def main() -> None:
    torch.manual_seed(221)
    source = HERE / "tiny-bert.training.safetensors"
    with safe_open(source, "pt") as file:
        batch = json.loads(file.metadata()["inputs"])["batch"]
    sequences, targets, marks = zip(*batch, strict=True)
    encoder = transformers.AutoModel.from_pretrained(HERE / "tiny-bert").eval()
    frozen = encoder.requires_grad_(False).state_dict()

    learned = {k: v for k, v in load_file(source).items() if k.startswith("head.")}
    rates = dict.fromkeys(learned, 1e-2)
    parts = {
        f"layers.{layer}.{ours}.weight": [
            f"encoder.layer.{layer}.{name}.weight" for name in theirs
        ]
        for layer in (0, 1)
        for ours, theirs in MATRICES.items()
    }
    for name, theirs in parts.items():
        outputs, inputs = torch.cat([frozen[part] for part in theirs]).shape
        # Not zeros, as in a real run, so that every gradient counts from the first step.
        for factor, shape in (("down", (RANK, inputs)), ("up", (outputs, RANK))):
            learned[f"{name}.{factor}"] = 0.1 * torch.randn(shape)
            rates[f"{name}.{factor}"] = 1e-3 if name.startswith("layers.0") else 2e-3
    tensors = {name: tensor.clone() for name, tensor in learned.items()}

    def merged(name: str) -> Any:
        change = ALPHA / RANK * learned[f"{name}.up"] @ learned[f"{name}.down"]
        return torch.cat([frozen[part] for part in parts[name]]) + change

    def head(name: str, states: Any) -> Any:
        weight, bias = (learned[f"head.{name}.{part}"] for part in ("weight", "bias"))
        return linear(states, weight, bias)

    optimizer = torch.optim.AdamW(
        {
            "params": [tensor.requires_grad_()],
            "lr": rates[name],
            "weight_decay": 0.5 if tensor.dim() > 1 else 0.0,
        }
        for name, tensor in learned.items()
    )
    shares = [0.5, 1.0, 1.0, 0.75, 0.5, 0.25, 0.0]
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: shares[step])
    wanted = torch.tensor(targets)
    wanted_marks = torch.tensor([row for rows in marks for row in rows]).float()

    steps = []
    for _ in range(6):
        weights = {
            part: piece
            for name, theirs in parts.items()
            for part, piece in zip(theirs, merged(name).chunk(len(theirs)), strict=True)
        }
        states = [
            torch.func.functional_call(encoder, weights, torch.tensor([ids]))[0][0]
            for ids in sequences
        ]
        pooled = head("paragraph", torch.stack([own.mean(0) for own in states]))
        tokens = head("token", torch.cat([own[1:-1] for own in states]))
        loss = (
            cross_entropy(pooled[:, 0], wanted[:, 0])
            + 2 * cross_entropy(pooled[:, 1:], wanted[:, 1:])
            + 3 * cross_entropy(tokens, wanted_marks)
        )
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        norm = torch.nn.utils.clip_grad_norm_(learned.values(), 1.5)
        optimizer.step()
        schedule.step()
        steps.append((loss.item(), norm.item()))

    for name in ("layers.0.projection.weight", "layers.1.contract.weight"):
        tensors[f"after.{name}"] = merged(name)
    gain = frozen["encoder.layer.0.output.LayerNorm.weight"]
    tensors["after.layers.0.output_norm.weight"] = gain
    tensors["after.head.token.weight"] = learned["head.token.weight"]
    save_file(
        {name: tensor.detach() for name, tensor in tensors.items()},
        HERE / "tiny-bert.adapter.safetensors",
        {"inputs": json.dumps({"batch": batch, "steps": steps})},
    )


if __name__ == "__main__":
    main()
