//! What the CPU's rounding and the early exits change in the open edition's scores.

use anyhow::Result;
use burn_core::tensor::Device;
use eyelevel_core::bundle::Manifest;
use eyelevel_core::{Batching, Checker, Sensitivity};

use crate::data::corpus::{Corpus, Split};
use crate::data::metrics::average_precision;
use crate::system::bundles::OPEN;
use crate::system::parallel::{block_on, in_shares};
use crate::system::terminal;

pub fn print(manifest: Manifest, corpus: &Corpus) -> Result<()> {
    let rows = corpus.training(Split::of_bundle(&manifest)?)?.validation;
    let texts: Vec<_> = rows.iter().map(|row| row.text.text()).collect();
    let scores = |checker: Checker| {
        let check = |share: &[&str]| block_on(checker.check_paragraphs(share, Sensitivity::Normal));
        anyhow::Ok(Vec::from_iter(
            in_shares(&texts, check)?.iter().map(|paragraph| paragraph.score),
        ))
    };
    let (thresholds, batching) = (manifest.thresholds.pcl, Batching::Packed { tokens: 512 });
    let in_floats =
        Checker::on_device(manifest, |file| OPEN.file(&file.path), &Device::flex(), batching)?;
    let exact = scores(in_floats.without_exits())?;

    for (name, found) in [
        ("f32", exact.clone()),
        ("7-bit inputs", scores(OPEN.open()?.without_exits())?),
        ("with early exits", scores(OPEN.open()?)?),
    ] {
        let pairs = || exact.iter().copied().zip(found.iter().copied());
        let gaps = || pairs().map(|(exact, found)| (exact - found).abs());
        let changed = Sensitivity::ALL.map(|sensitivity| {
            let threshold = thresholds.at(sensitivity);
            pairs().filter(|&(exact, found)| (exact >= threshold) != (found >= threshold)).count()
        });
        let points: Vec<_> =
            found.iter().zip(&rows).map(|(&score, row)| (score, row.labels.is_pcl())).collect();
        terminal::print(|out| {
            writeln!(
                out,
                "{name}: average precision {:.4}; of {} scores, {} move by over 0.03 and none by over {:.3}; verdicts changed at each sensitivity: {changed:?}",
                average_precision(&points),
                rows.len(),
                gaps().filter(|&gap| gap > 0.03).count(),
                gaps().fold(0.0, f32::max),
            )
        })?;
    }
    Ok(())
}
