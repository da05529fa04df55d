"""Writes the tiny checkpoints and the values that the Rust tests compare against.

pip install -r tests/reference/requirements.txt
python tests/reference/generate.py
"""

import itertools
import json
import string
from pathlib import Path
from typing import Any

import tokenizers
import torch
import transformers
from safetensors.torch import save_file
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

HERE = Path(__file__).parent
HUB_MODELS = {
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "distilroberta": "distilbert/distilroberta-base",
    "mpnet": "sentence-transformers/all-mpnet-base-v2",
}
# Already canonical, and of three lengths, so that a batch of them needs padding.
SENTENCES = [
    "We must give these poor souls hope, and they can't thank us enough.",
    "The café opens at 9.",
    'The council said "no" to the plan.',
]
WORDS = (
    "we must give these poor souls hope and they thank us enough the council said to "
    "plan a of in on bus library market school opens meets today monday friday will "
    "save helpless kind donors heartbreaking plight families new road report was"
)
TINY = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "intermediate_size": 56,
    "max_position_embeddings": 66,
    "initializer_range": 0.15,
}


def wordpiece() -> Any:
    characters = list(string.ascii_lowercase + string.digits)
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.punctuation]
    pieces += characters + [f"##{c}" for c in characters] + WORDS.split()
    vocabulary = {piece: index for index, piece in enumerate(dict.fromkeys(pieces))}
    tokenizer = tokenizers.BertWordPieceTokenizer(vocabulary)
    # As the sentence-transformers files do. The reader has to turn both off.
    tokenizer.enable_truncation(12)
    tokenizer.enable_padding(length=12)
    return tokenizer


def byte_pairs() -> Any:
    tokenizer = tokenizers.ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    tokenizer.train_from_iterator([WORDS], 340, 1, False, special)
    tokenizer.post_processor = tokenizers.processors.RobertaProcessing(
        ("</s>", 2), ("<s>", 0), add_prefix_space=False
    )
    return tokenizer


def write_tiny(name: str, model: Any, tokenizer: Any) -> str:
    # Fresh biases are 0 and gains 1, which would hide a mix-up between them.
    for parameter in model.parameters():
        if parameter.dim() == 1:
            parameter.data += 0.1 * torch.randn_like(parameter)
    model.save_pretrained(HERE / name)
    tokenizer.save(str(HERE / name / "tokenizer.json"), pretty=False)
    return str(HERE / name)


def token_ids(source: str) -> list[list[int]]:
    file = transformers.utils.cached_file(source, "tokenizer.json")
    tokenizer = tokenizers.Tokenizer.from_file(file)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return [tokenizer.encode(sentence).ids for sentence in SENTENCES]


def write_hidden_states(name: str, source: str) -> None:
    model = transformers.AutoModel.from_pretrained(source).eval()
    sequences = token_ids(source)
    with torch.no_grad():
        states = [model(torch.tensor([ids])).last_hidden_state[0] for ids in sequences]
    save_file(
        {"hidden": torch.cat(states)},
        HERE / f"{name}.hidden.safetensors",
        {"inputs": json.dumps(list(zip(SENTENCES, sequences, strict=True)))},
    )


def write_training(source: str) -> None:
    """Six steps on one batch, with the settings in trainer/src/training/fine_tuning/parity.rs."""
    encoder = transformers.AutoModel.from_pretrained(source).eval()
    embeddings = encoder.embeddings
    segments = embeddings.token_type_embeddings.weight.requires_grad_(False)
    embeddings.position_embeddings.weight.data += segments[0]
    segments.zero_()
    head = torch.nn.ModuleDict(
        {"paragraph": torch.nn.Linear(32, 8), "token": torch.nn.Linear(32, 7)}
    )
    tensors = {f"head.{k}": v.clone() for k, v in head.state_dict().items()}

    sequences = token_ids(source)
    targets = torch.rand(len(sequences), 8)
    marks = [torch.rand(len(ids) - 2, 7) < 0.2 for ids in sequences]
    parts = [(embeddings, 0.25), *zip(encoder.encoder.layer, [0.5, 1.0], strict=True)]
    groups = [
        {"params": [p], "lr": rate, "weight_decay": 0.5 if p.dim() > 1 else 0.0}
        for module, rate in [*((m, 2e-3 * share) for m, share in parts), (head, 1e-2)]
        for p in module.parameters()
        if p.requires_grad
    ]
    optimizer = torch.optim.AdamW(groups)
    shares = [0.5, 1.0, 1.0, 0.75, 0.5, 0.25, 0.0]
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: shares[step])

    steps = []
    for _ in range(6):
        states = [encoder(torch.tensor([s])).last_hidden_state[0] for s in sequences]
        pooled = head["paragraph"](torch.stack([s.mean(0) for s in states]))
        tokens = head["token"](torch.cat([s[1:-1] for s in states]))
        loss = (
            cross_entropy(pooled[:, 0], targets[:, 0])
            + 2 * cross_entropy(pooled[:, 1:], targets[:, 1:])
            + 3 * cross_entropy(tokens, torch.cat(marks).float())
        )
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        learning = [group["params"][0] for group in optimizer.param_groups]
        norm = torch.nn.utils.clip_grad_norm_(learning, 1.5)
        optimizer.step()
        schedule.step()
        steps.append((loss.item(), norm.item()))

    first = encoder.encoder.layer[0]
    tensors |= {
        "after.embeddings.words": embeddings.word_embeddings.weight,
        "after.layers.0.expand.weight": first.intermediate.dense.weight,
        "after.layers.0.output_norm.weight": first.output.LayerNorm.weight,
        "after.head.token.weight": head.state_dict()["token.weight"],
    }
    batch = zip(sequences, targets.tolist(), (m.tolist() for m in marks), strict=True)
    save_file(
        {name: tensor.detach() for name, tensor in tensors.items()},
        HERE / "tiny-bert.training.safetensors",
        {"inputs": json.dumps({"batch": list(batch), "steps": steps})},
    )


def write_tiny_deberta(library: Any) -> None:
    """In the older files that microsoft/deberta-base is published as."""
    pairs = byte_pairs()
    config = library.DebertaConfig(
        vocab_size=pairs.get_vocab_size(),
        relative_attention=True,
        pos_att_type="p2c|c2p",
        position_biased_input=False,
        max_relative_positions=12,
        **TINY,
    )
    model = library.DebertaModel(config)
    folder = Path(write_tiny("tiny-deberta", model, pairs))
    write_hidden_states("tiny-deberta", str(folder))
    for file in ["model.safetensors", "tokenizer.json"]:
        (folder / file).unlink()
    pairs.save_model(str(folder))
    torch.save(
        {f"deberta.{name}": tensor for name, tensor in model.state_dict().items()},
        folder / "pytorch_model.bin",
        _use_new_zipfile_serialization=False,
    )


def routed(predictions: Any, iterations: int) -> Any:
    """Procedure 1 of Sabour, Frosst and Hinton (2017), one capsule at a time."""
    tokens, count, _ = predictions.shape
    priors = torch.zeros(tokens, count)
    for _ in range(iterations):
        couplings, outputs = priors.softmax(1), []
        for j in range(count):
            total = sum(couplings[i, j] * predictions[i, j] for i in range(tokens))
            length = torch.linalg.norm(total)
            outputs.append(length**2 / (1 + length**2) * total / length)
        for i, j in itertools.product(range(tokens), range(count)):
            priors[i, j] += predictions[i, j] @ outputs[j]
    return torch.cat(outputs)


def write_head(source: str) -> None:
    """A head with every part: the first token, 2 features, 3 capsules of 5, a hidden layer."""
    encoder = transformers.AutoModel.from_pretrained(source).eval()
    sizes = {
        "capsules": (32, 15),
        "hidden": (49, 32),
        "paragraph": (32, 8),
        "token": (32, 7),
    }
    head = torch.nn.ModuleDict({k: torch.nn.Linear(*v) for k, v in sizes.items()})
    sequences, features, logits = token_ids(source), torch.rand(3, 2), []
    with torch.no_grad():
        for ids, own in zip(sequences, features, strict=True):
            states = encoder(torch.tensor([ids])).last_hidden_state[0]
            capsules = routed(head["capsules"](states).view(-1, 3, 5), 3)
            joined = torch.cat([states[0], own, capsules])
            logits.append(head["paragraph"](head["hidden"](joined).tanh()))
    tensors = {f"head.{name}": tensor for name, tensor in head.state_dict().items()}
    save_file(
        tensors | {"features": features, "logits": torch.stack(logits)},
        HERE / "tiny-bert.head.safetensors",
        {"inputs": json.dumps(sequences)},
    )


def main() -> None:
    torch.manual_seed(221)
    library: Any = transformers
    pieces, pairs = wordpiece(), byte_pairs()
    bert = library.BertModel(
        library.BertConfig(vocab_size=pieces.get_vocab_size(), **TINY)
    )
    roberta = library.RobertaForSequenceClassification(
        library.RobertaConfig(vocab_size=pairs.get_vocab_size(), **TINY)
    )
    tiny = {
        "tiny-bert": write_tiny("tiny-bert", bert, pieces),
        "tiny-roberta": write_tiny("tiny-roberta", roberta, pairs),
    }
    for name, source in (tiny | HUB_MODELS).items():
        write_hidden_states(name, source)
    write_training(tiny["tiny-bert"])

    mpnet = library.MPNetModel(
        library.MPNetConfig(vocab_size=pairs.get_vocab_size(), **TINY)
    )
    write_hidden_states("tiny-mpnet", write_tiny("tiny-mpnet", mpnet, pairs))
    write_tiny_deberta(library)
    write_head(tiny["tiny-bert"])


if __name__ == "__main__":
    main()
