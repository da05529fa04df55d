"""Takes Eyelevel's training steps in PyTorch, and prints the seconds that each took.

Usage: pytorch_peer.py STEPS.json DEVICE f32|bf16 THREADS
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import torch
import transformers
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import dropout
from torch.nn.utils.rnn import pad_sequence


def tensors(batch: list[dict[str, Any]], padding: int) -> list[Any]:
    def padded(rows: list[Any], value: int = 0) -> Any:
        return pad_sequence([torch.tensor(row) for row in rows], True, value)

    marks = [example["token_targets"] for example in batch]
    return [
        padded([example["ids"] for example in batch], padding),
        padded([[1] * len(example["ids"]) for example in batch]),
        torch.tensor([example["targets"] for example in batch]),
        padded([[mark is not None for mark in row] for row in marks]),
        torch.tensor([list(m.values()) for row in marks for m in row if m]).float(),
    ]


def main() -> None:
    run = json.loads(Path(sys.argv[1]).read_text())
    settings = run["settings"]
    device, precision = sys.argv[2:4]
    torch.set_num_threads(int(sys.argv[4]))
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()

    encoder = transformers.AutoModel.from_pretrained(
        settings["encoder"], add_pooling_layer=False
    ).train()
    encoder.embeddings.requires_grad_(not settings["freeze_embeddings"])
    encoder.encoder.layer[: settings["frozen_layers"]].requires_grad_(False)
    width = encoder.config.hidden_size
    paragraph, token = torch.nn.Linear(width, 8), torch.nn.Linear(width, 7)
    modules = torch.nn.ModuleList([encoder, paragraph, token]).to(device)
    learning = [p for p in modules.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW(learning, settings["learning_rate"], fused=True)

    seconds = []
    for step in run["steps"]:
        inputs = tensors(step["batch"], encoder.config.pad_token_id)
        ids, mask, targets, in_word, marks = (tensor.to(device) for tensor in inputs)
        started = time.perf_counter()
        with torch.autocast(device, torch.bfloat16, enabled=precision == "bf16"):
            hidden = encoder(ids, attention_mask=mask).last_hidden_state
            pooled = (hidden * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
            logits = paragraph(dropout(pooled, settings["dropout"]))
            loss = (
                cross_entropy(logits[:, 0], targets[:, 0])
                + cross_entropy(logits[:, 1:], targets[:, 1:])
                + cross_entropy(
                    token(dropout(hidden[in_word], settings["dropout"])), marks
                )
            )
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(learning, settings["clip_norm"])
        optimizer.step()
        optimizer.zero_grad()
        # Waits for a GPU to finish.
        loss.item()
        seconds.append(time.perf_counter() - started)
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
