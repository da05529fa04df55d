//! Records the scores that a GPU will be tested on.

use std::collections::BTreeMap;

use anyhow::Result;
use burn_core::tensor::Device;
use eyelevel_core::bundle::{FileEntry, Manifest, Probe};
use eyelevel_core::text::Canonical;
use eyelevel_core::{Batching, Checker};

use crate::system::parallel::block_on;

/// Short, so that a slow GPU is soon done, and mostly far from 0, where errors would not show.
const PROBES: [&str; 3] = [
    "We must give these poor souls a voice, and bring hope to their broken lives.",
    "The donation will put a smile on the faces of families in need.",
    "The council's housing committee meets on Tuesday.",
];

/// In f32, as a GPU computes. `contents` are the bundle's files by path.
pub fn record(manifest: &mut Manifest, contents: &BTreeMap<String, Vec<u8>>) -> Result<()> {
    let read = |file: &FileEntry| anyhow::Ok(&contents[&file.path]);
    let batching = Batching::Packed { tokens: 512 };
    let checker = Checker::on_device(manifest.clone(), read, &Device::flex(), batching)?;
    let scores = block_on(checker.score(&PROBES.map(Canonical::new)))?;
    let probe = |(text, scores): (&str, eyelevel_core::Scores)| Probe {
        text: text.into(),
        score: scores.pcl,
    };
    manifest.probes = PROBES.into_iter().zip(scores).map(probe).collect();
    let words: Vec<_> = PROBES.iter().flat_map(|sentence| sentence.split(' ')).collect();
    manifest.word_probes = block_on(checker.word_probes(&words))?;
    Ok(())
}
