//! The encoder against Python transformers, on every native backend.
//!
//! A module of the trainer, so that it loads checkpoints the way `train` does.
//! tests/reference/generate.py writes the expected values.

use std::path::{Path, PathBuf};

use burn::tensor::Tensor;
use eyelevel_core::network::{Arrays, Batch, Encoder};
use eyelevel_core::text::Canonical;
use eyelevel_core::{Architecture, Pooling, Tokenizer};

use crate::device::Backend;
use crate::recipe::Precision;
use crate::reference::{folder, largest_difference, read_reference};

fn assert_matches_transformers(reference: &str, source: &str) {
    let (expected, inputs): (Arrays, Vec<(String, Vec<u32>)>) =
        read_reference(&format!("{reference}.hidden"));
    let expected = &expected.0["hidden"].values;
    let files = super::load(source, &folder()).unwrap();
    let config = files.pretrained.config;

    let architecture = Architecture::new(config.clone(), Pooling::Mean, 64).unwrap();
    let tokenizer = Tokenizer::new(&files.tokenizer_json, &architecture).unwrap();
    for (sentence, ids) in &inputs {
        assert_eq!(&tokenizer.windows(&Canonical::new(sentence)).unwrap()[0].ids, ids);
    }

    let sequences = || inputs.iter().map(|(_, ids)| ids.as_slice());
    let layouts = [
        ("one at a time", sequences().map(|ids| Batch::packed([ids])).collect()),
        ("packed", vec![Batch::packed(sequences())]),
        ("partly padded", vec![Batch::padded(sequences(), 16)]),
        ("padded", vec![Batch::padded(sequences(), 64)]),
    ];
    for backend in Backend::all() {
        let engine = backend.engine(Precision::F32);
        let encoder =
            Encoder::load(&config, &mut files.pretrained.weights.on(&engine.device())).unwrap();
        let real_rows = |batch: &Batch| {
            let hidden = engine.hidden_states(&encoder, batch);
            let rows = batch
                .sequences()
                .iter()
                .map(|rows| hidden.clone().narrow(0, rows.start, rows.len()));
            Tensor::cat(rows.collect(), 0).try_into_vec_as::<f32>().unwrap()
        };
        for (layout, batches) in &layouts {
            let found: Vec<f32> = batches.iter().flat_map(real_rows).collect();
            let difference = largest_difference(&found, expected);
            assert!(difference < 1e-4, "{source}, {layout}, on {backend}: off by {difference}");
        }
    }
}

#[test]
fn tiny_bert_from_a_folder() {
    assert_matches_transformers("tiny-bert", "tiny-bert");
}

#[test]
fn tiny_roberta_from_a_folder() {
    assert_matches_transformers("tiny-roberta", "tiny-roberta");
}

#[test]
#[ignore = "downloads 90 MB; scripts/test runs it"]
fn minilm_from_the_hub() {
    assert_matches_transformers("minilm", "sentence-transformers/all-MiniLM-L6-v2");
}

#[test]
#[ignore = "downloads 330 MB; scripts/test runs it"]
fn distilroberta_from_the_hub() {
    assert_matches_transformers("distilroberta", "distilbert/distilroberta-base");
}

#[test]
fn text_that_spells_a_special_token_is_ordinary_text() {
    for source in ["tiny-bert", "tiny-roberta"] {
        let files = super::load(source, &folder()).unwrap();
        let architecture = Architecture::new(files.pretrained.config, Pooling::Mean, 64).unwrap();
        let tokenizer = Tokenizer::new(&files.tokenizer_json, &architecture).unwrap();
        let ids = &tokenizer.windows(&Canonical::new("a [SEP] [CLS] </s> <s> b")).unwrap()[0].ids;
        let (first, last) = (ids[0], ids[ids.len() - 1]);
        assert!(
            ids[1..ids.len() - 1].iter().all(|id| ![first, last].contains(id)),
            "{source}: {ids:?}"
        );
    }
}

fn edited_copy(scratch: &Path, from: &str, to: &str) -> PathBuf {
    for file in super::FILES {
        std::fs::copy(folder().join("tiny-bert").join(file), scratch.join(file)).unwrap();
    }
    let config = std::fs::read_to_string(scratch.join("config.json")).unwrap();
    std::fs::write(scratch.join("config.json"), config.replace(from, to)).unwrap();
    scratch.into()
}

#[test]
fn a_checkpoint_that_does_not_fit_is_refused_by_name() {
    for (from, to, expected) in [
        (r#""bert""#, r#""gpt2""#, "model_type is `gpt2`"),
        (r#""gelu""#, r#""relu""#, "hidden_act is `relu`"),
        (r#"layers": 2"#, r#"layers": 3"#, "lack the tensor `encoder.layer.2."),
        (
            r#"size": 56"#,
            r#"size": 60"#,
            "has shape [56, 32], but the configuration calls for [60, 32]",
        ),
        (r#"heads": 4"#, r#"heads": 5"#, "does not divide among 5 heads"),
        (r#"heads": 4"#, r#"heads": 0"#, "must be from 1"),
    ] {
        let scratch = tempfile::tempdir().unwrap();
        let error = super::load(".", &edited_copy(scratch.path(), from, to)).err().unwrap();
        assert!(format!("{error:#}").contains(expected), "{error:#}");
    }
}
