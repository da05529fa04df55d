//! Tests a device on texts whose scores the bundle has recorded. Drivers do get sums wrong without a word.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use super::{Checker, Reading};
use crate::model::bundle::WordProbe;
use crate::model::scorer::{Shape, bucket};
use crate::model::{Error, Result, Scorer, Scores};
use crate::text::Canonical;

/// How far a device's scores may be from the bundle's.
const TOLERANCE: f32 = 0.01;
const TOLERANCE_WITH_ROUNDED_INPUTS: f32 = 0.03;

impl Checker {
    /// Checks that this device gives the bundle's probe sentences their recorded scores.
    ///
    /// With [`Batching::Bucketed`](crate::Batching), each shape is also probed before it is first used, by whichever
    /// method uses it. A mismatch is then that method's error.
    pub async fn run_probes(&self) -> Result<()> {
        let probes = &self.manifest.probes;
        let texts: Vec<_> = probes.iter().map(|probe| Canonical::new(&probe.text)).collect();
        let mut pairs = probes.iter().zip(self.score(&texts).await?);
        pairs.try_for_each(|(probe, scores)| self.expect(probe.score, scores.pcl))?;
        // Rounding moves a word's score too far for this, and padded shapes have their turn later.
        if self.rounds_inputs || self.members.iter().any(Scorer::pads) {
            return Ok(());
        }
        let probes = &self.manifest.word_probes;
        let texts = Vec::from_iter(probes.iter().map(|probe| Canonical::new(&probe.text)));
        let mut pairs = probes.iter().zip(self.read(&texts, Reading::Whole).await?);
        pairs.try_for_each(|(probe, (found, _))| {
            self.expect_words(probe.score, &probe.words, &found)
        })
    }

    /// Measures, for each length that a GPU pads to, the longest run of `words` that fits.
    pub async fn word_probes(&self, words: &[&str]) -> Result<Vec<WordProbe>> {
        let (mut longest, mut text) = (BTreeMap::new(), String::new());
        let windows = self.manifest.members.iter().map(|member| member.architecture.window);
        for word in words.iter().cycle().take(windows.max().unwrap_or(0)) {
            text += word;
            if let Some(tokens) = self.tokens_in_one_window(&Canonical::new(&text))? {
                longest.insert(bucket(tokens), text.clone());
            }
            text += " ";
        }
        let texts: Vec<_> = longest.values().map(|text| Canonical::new(text)).collect();
        let probe = |(text, (scores, _)): (String, (Scores, bool))| {
            let words: Vec<_> =
                highest_by_word(&scores).map(|score| format!("{score:.3}")).collect();
            WordProbe { text, score: scores.pcl, words: words.join(" ") }
        };
        Ok(longest.into_values().zip(self.read(&texts, Reading::Whole).await?).map(probe).collect())
    }

    /// Runs the longest probe that fits in every place of a pass of this shape, which has shaders of its own.
    pub(super) async fn probe_once(&self, shape: Shape) -> Result<()> {
        let probed = || self.probed_shapes.lock().unwrap_or_else(PoisonError::into_inner);
        if probed().contains(&shape) {
            return Ok(());
        }
        let sentences = self.manifest.probes.iter().map(|probe| (&probe.text, probe.score, ""));
        let texts =
            self.manifest.word_probes.iter().map(|probe| (&probe.text, probe.score, &*probe.words));
        let mut fitting = BTreeMap::new();
        for (text, score, words) in sentences.chain(texts) {
            let text = Canonical::new(text);
            if let Some(tokens) =
                self.tokens_in_one_window(&text)?.filter(|&tokens| tokens <= shape.length)
            {
                fitting.insert((!words.is_empty(), tokens), (text, score, words));
            }
        }

        if let Some((_, (text, score, words))) = fitting.pop_last() {
            let mut by_member = Vec::new();
            for (scorer, member) in self.members.iter().zip(&self.manifest.members) {
                by_member.extend(member.cast(scorer.score_in_shape(&text, shape).await?));
            }
            for mean in Scores::mean_by_paragraph(&by_member) {
                self.expect_words(score, words, &self.manifest.calibration.apply(mean))?;
            }
        }
        probed().insert(shape);
        Ok(())
    }

    /// The most that any member makes of a text, if it is one window for each.
    fn tokens_in_one_window(&self, text: &Canonical) -> Result<Option<usize>> {
        let counts = self.members.iter().map(|member| member.tokens_in_one_window(text));
        let counts: Option<Vec<_>> = counts.collect::<Result<_>>()?;
        Ok(counts.into_iter().flatten().max())
    }

    fn expect_words(&self, score: f32, words: &str, found: &Scores) -> Result<()> {
        self.expect(score, found.pcl)?;
        words.split_whitespace().zip(highest_by_word(found)).try_for_each(|(word, found)| {
            self.expect(word.parse().map_err(|e| Error::malformed("a probe's score", e))?, found)
        })
    }

    fn expect(&self, expected: f32, found: f32) -> Result<()> {
        let tolerance = if self.rounds_inputs { TOLERANCE_WITH_ROUNDED_INPUTS } else { TOLERANCE };
        if (found - expected).abs() <= tolerance {
            Ok(())
        } else {
            Err(Error::ProbeMismatch { expected, found })
        }
    }
}

fn highest_by_word(scores: &Scores) -> impl Iterator<Item = f32> {
    let highest = scores.words.iter().map(|word| word.0.into_iter().fold(0.0, f32::max));
    highest.chain(scores.key_words.iter().copied())
}
