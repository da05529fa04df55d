//! Rounds a bundle's weights to fewer bits, so that it downloads sooner.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use eyelevel_core::bundle::{dequantize, quantize};
use eyelevel_core::network::{Array, Part};
use eyelevel_core::read_tokenizer;
use eyelevel_kernels::Int8Matrix;
use rayon::prelude::*;

use super::bundle::{self, Bundle};
use super::evaluation::calibrate;
use super::validation::{ACCEPTED_LOSS, Validation};
use crate::data::metrics::pcl_average_precision;
use crate::system::terminal;
use crate::training::scoring;

const FEWEST_BITS: u8 = 4;
const WORDS: &str = "embeddings.words";
/// The shares of a row's largest weight at which to try cutting it off.
const CUTS: [f32; 9] = [1.0, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6];

pub struct Bits {
    pub layers: u8,
    pub words: u8,
    /// The word pieces from this one on have the fewest bits.
    pub rare_from: Option<usize>,
}

/// The result is calibrated anew, and has no exits.
pub fn shrink(whole: &Bundle, bits: &Bits, validation: &Validation) -> Result<Bundle> {
    let member = match &whole.manifest.members[..] {
        [member] if member.decisions.is_none() => member,
        _ => bail!("it has several members or follows decisions; shrink a plain bundle of one"),
    };
    ensure!(
        validation.is_evidence(),
        "there are too few labelled paragraphs to tell what it would lose; give the --data or the --prose that it was validated on"
    );
    let mut weights = dequantize(&member.weights.path, &whole.weights(member)?)?;
    let tokenizer = whole.contents[&member.tokenizer.path].clone();
    if let Some(Array { shape, values }) = weights.0.get_mut(WORDS)
        && let [_, columns @ (1..)] = shape[..]
    {
        let unused = unused_pieces(&tokenizer)?;
        let rows = (0..).zip(values.chunks_mut(columns));
        rows.filter(|(id, _)| unused.contains(id)).for_each(|(_, row)| row.fill(0.0));
    }
    for (name, Array { shape, values }) in &mut weights.0 {
        let (bits, rare_from) = match Part::of(name) {
            Part::Layer(_) => (bits.layers, None),
            _ if name == WORDS => (bits.words, bits.rare_from),
            _ => continue,
        };
        if let (&[_, columns @ (1..)], ..8) = (&shape[..], bits) {
            values.par_chunks_mut(columns).enumerate().for_each(|(at, row)| {
                round(
                    row,
                    if rare_from.is_some_and(|from| at >= from) { FEWEST_BITS } else { bits },
                );
            });
        }
    }
    let mut small = whole.clone();
    let (architecture, weights) = (member.architecture.clone(), quantize(&weights)?);
    small.manifest.members =
        vec![bundle::member(&member.name, architecture, &weights, tokenizer, &mut small.contents)];

    let score =
        |it: &Bundle| scoring::score(&it.uncalibrated(&it.manifest.members)?, &validation.rows);
    let scores = [score(whole)?, score(&small)?];
    let [before, after] = scores.each_ref().map(|it| pcl_average_precision(&validation.rows, it));
    terminal::note(format_args!(
        "Validation average precision: {before:.4} before, {after:.4} after"
    ));
    ensure!(
        before - after <= ACCEPTED_LOSS,
        "that loses more than {ACCEPTED_LOSS}; give more --bits or --word-bits"
    );
    validation.fit(&mut small.manifest, &scores[1], calibrate);
    Ok(small)
}

/// The ids of BERT's placeholders, unless the tokenizer has been taught to find them in text.
fn unused_pieces(tokenizer: &[u8]) -> Result<BTreeSet<u32>> {
    let tokenizer = read_tokenizer(tokenizer)?;
    let is_unused = |(piece, id): &(String, u32)| {
        piece.starts_with("[unused")
            && tokenizer.encode(&**piece, false).is_ok_and(|it| !it.get_ids().contains(id))
    };
    Ok(tokenizer.get_vocab(false).into_iter().filter(is_unused).map(|(_, id)| id).collect())
}

/// With so few steps, it pays to cut the largest weights short for the sake of finer steps for the rest.
fn round(row: &mut [f32], bits: u8) {
    let largest = row.iter().fold(0.0, |largest, it| it.abs().max(largest));
    let cut_at = |share: f32| {
        let cut = Vec::from_iter(row.iter().map(|it| it.clamp(-share * largest, share * largest)));
        let rounded = Int8Matrix::in_bits(&cut, cut.len(), bits).dequantize_rows(0..1);
        (rounded.iter().zip(&*row).map(|(a, b)| (a - b).powi(2)).sum::<f32>(), rounded)
    };
    if let Some((_, best)) = CUTS.map(cut_at).into_iter().min_by(|a, b| a.0.total_cmp(&b.0)) {
        row.copy_from_slice(&best);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::bundles::OPEN;

    #[test]
    fn only_placeholders_that_no_text_gives_are_unused() {
        let json = OPEN.file("minilm/tokenizer.json").unwrap();
        assert_eq!(unused_pieces(json).unwrap(), (1..100).chain(104..999).collect());

        let mut taught = read_tokenizer(json).unwrap();
        let _ = taught.add_tokens([tokenizers::AddedToken::from("[unused0]", false)]);
        let unused = unused_pieces(taught.to_string(false).unwrap().as_bytes()).unwrap();
        assert_eq!(unused.first(), Some(&2));
    }
}
