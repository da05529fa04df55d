"""Writes tiny Marian and T5 checkpoints, and what transformers makes of sentences with them.

pip install -r tests/reference/requirements.txt
python tests/reference/generate_translation.py
"""

import contextlib
import json
import string
import tempfile
from pathlib import Path
from typing import Any

import sentencepiece
import tokenizers
import torch
import transformers
from generate import HERE, SENTENCES, WORDS
from safetensors.torch import save_file

# With a character that is normalised, some that are unknown, and spaces to spare.
TEXTS = [*SENTENCES, "  The \ufb01rst   bus: \u4e2d\u6587 today"]
STEPS = 6
PROMPT = "translate English to French: "


def write_pieces(folder: Path) -> int:
    """Returns the size of the vocabulary, whose ids are not SentencePiece's own."""
    with (
        (folder / "source.spm").open("wb") as file,
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
    ):
        rules = Path("rules.tsv")
        rules.write_text("FB01\t66 69\n")
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([WORDS, *SENTENCES, string.ascii_letters]),
            model_writer=file,
            vocab_size=90,
            normalization_rule_tsv=str(rules),
            minloglevel=2,
        )
    model = sentencepiece.SentencePieceProcessor(str(folder / "source.spm"))
    ordinary = sorted(model.id_to_piece(index) for index in range(3, len(model)))
    pieces = ["</s>", "<unk>", *ordinary, "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({p: i for i, p in enumerate(pieces)}))
    return len(pieces)


def write_outputs(name: str, model: Any, tokenizer: Any, prompt: str = "") -> None:
    """The logits of the first steps of greedy decoding, and the text of those steps."""
    logits, inputs = [], []
    for text in TEXTS:
        ids = tokenizer(prompt + text).input_ids
        output = model.eval().generate(
            torch.tensor([ids]),
            max_new_tokens=STEPS,
            num_beams=1,
            forced_eos_token_id=None,
            suppress_tokens=[model.config.pad_token_id],
            output_logits=True,
            return_dict_in_generate=True,
        )
        logits += output.logits
        chosen = output.sequences[0, 1:].tolist()
        written = tokenizer.decode(chosen, skip_special_tokens=True)
        inputs.append([text, ids, chosen, written])
    save_file(
        {"logits": torch.cat(logits)},
        HERE / f"{name}.logits.safetensors",
        {"inputs": json.dumps(inputs)},
    )


def save(model: Any, folder: Path) -> None:
    # Fresh biases are 0 and gains 1, which would hide a mix-up between them.
    for tensor in model.state_dict().values():
        if tensor.squeeze().dim() == 1:
            tensor += 0.1 * torch.randn_like(tensor)
    model.save_pretrained(folder)
    (folder / "generation_config.json").unlink()


def write_marian(library: Any) -> None:
    folder = HERE / "tiny-marian"
    folder.mkdir(exist_ok=True)
    size = write_pieces(folder)
    sides = {"layers": 2, "attention_heads": 2, "ffn_dim": 24}
    config = library.MarianConfig(
        vocab_size=size,
        d_model=16,
        activation_function="swish",
        scale_embedding=True,
        pad_token_id=size - 1,
        decoder_start_token_id=size - 1,
        max_position_embeddings=96,
        init_std=0.3,
        **{f"{s}_{k}": v for s in ["encoder", "decoder"] for k, v in sides.items()},
    )
    model = library.MarianMTModel(config)
    save(model, folder)
    spm, vocabulary = str(folder / "source.spm"), str(folder / "vocab.json")
    write_outputs("tiny-marian", model, library.MarianTokenizer(spm, spm, vocabulary))


def write_t5(library: Any) -> None:
    folder = HERE / "tiny-t5"
    pieces = tokenizers.SentencePieceUnigramTokenizer()
    special = ["<pad>", "</s>", "<unk>"]
    pieces.normalizer = tokenizers.normalizers.NFKC()
    pieces.train_from_iterator(
        [WORDS, *SENTENCES], 90, False, special, unk_token="<unk>"
    )
    pieces.post_processor = tokenizers.processors.TemplateProcessing(
        "$A </s>", special_tokens=[("</s>", 1)]
    )
    config = library.T5Config(
        vocab_size=pieces.get_vocab_size(),
        d_model=16,
        d_kv=6,
        d_ff=24,
        num_layers=2,
        num_heads=2,
        feed_forward_proj="gated-gelu",
        decoder_start_token_id=0,
    )
    model = library.T5ForConditionalGeneration(config)
    save(model, folder)
    pieces.save(str(folder / "tokenizer.json"), pretty=False)
    file = str(folder / "tokenizer.json")
    tokenizer = library.PreTrainedTokenizerFast(tokenizer_file=file)
    write_outputs("tiny-t5", model, tokenizer, PROMPT)


def main() -> None:
    torch.manual_seed(221)
    write_marian(transformers)
    write_t5(transformers)


if __name__ == "__main__":
    main()
