//! A loaded bundle: text in, findings out.

use burn_tensor::{Device, Tensor};

use crate::bundle::{FileEntry, Int8Matrix, Int8Weights, Manifest, Member};
use crate::network::{Array, Network, Portable};
use crate::report::Paragraph;
use crate::text::{Canonical, Passage, paragraphs, without_addresses};
use crate::{Batching, Error, Result, Scorer, Scores, Sensitivity, Tokenizer, judge};

/// How far a device's probe scores may be from the bundle's.
const PROBE_TOLERANCE: f32 = 0.01;

/// Checks text with a bundle's networks.
///
/// Its methods are `async` because WebGPU returns results that way. Other devices never wait.
pub struct Checker {
    manifest: Manifest,
    members: Vec<Scorer>,
}

impl Checker {
    /// Loads a bundle for the CPU. `read` gets a path inside the bundle, and returns that file's contents.
    #[cfg(feature = "cpu")]
    pub fn open<B: AsRef<[u8]>, E: From<Error>>(
        mut read: impl FnMut(&str) -> Result<B, E>,
    ) -> Result<Self, E> {
        let manifest = Manifest::from_json(read(Manifest::FILE)?.as_ref())?;
        Self::on_cpu(manifest, |file| read(&file.path), &Device::flex())
    }

    /// Loads a bundle for the CPU, where it stays in int8. `device` is Burn's flex device, and
    /// `read` returns the contents of one of the bundle's files.
    pub fn on_cpu<B: AsRef<[u8]>, E: From<Error>>(
        manifest: Manifest,
        read: impl FnMut(&FileEntry) -> Result<B, E>,
        device: &Device,
    ) -> Result<Self, E> {
        Self::load(manifest, read, |member, tokenizer, weights| {
            Scorer::on_cpu(tokenizer, &member.architecture, &member.weights.path, weights, device)
        })
    }

    /// Loads a bundle in f32 onto any Burn device, such as a GPU.
    pub fn on_device<B: AsRef<[u8]>, E: From<Error>>(
        manifest: Manifest,
        read: impl FnMut(&FileEntry) -> Result<B, E>,
        device: &Device,
        batching: Batching,
    ) -> Result<Self, E> {
        fn dequantize(matrix: Int8Matrix, device: &Device) -> Tensor<2> {
            let shape = vec![matrix.rows(), matrix.columns()];
            Array { values: matrix.dequantize_rows(0..shape[0]), shape }.into_tensor(device)
        }
        Self::load(manifest, read, |member, tokenizer, weights| {
            let mut weights = Int8Weights::new(&member.weights.path, weights, device, dequantize)?;
            let network = Network::load(&member.architecture, &mut weights)?;
            Ok(Scorer::new(tokenizer, network, Portable::new(device), batching))
        })
    }

    fn load<B: AsRef<[u8]>, E: From<Error>>(
        manifest: Manifest,
        mut read: impl FnMut(&FileEntry) -> Result<B, E>,
        scorer: impl Fn(&Member, Tokenizer, &[u8]) -> Result<Scorer>,
    ) -> Result<Self, E> {
        manifest.validate()?;
        let mut verified = |file: &FileEntry| {
            let contents = read(file)?;
            file.verify(contents.as_ref())?;
            Ok::<_, E>(contents)
        };
        let mut members = Vec::new();
        for member in &manifest.members {
            let tokenizer =
                Tokenizer::new(verified(&member.tokenizer)?.as_ref(), &member.architecture)?;
            members.push(scorer(member, tokenizer, verified(&member.weights)?.as_ref())?);
        }
        Ok(Self { manifest, members })
    }

    /// The bundle's manifest.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Every paragraph of a document with its verdict, at offsets from the document's start.
    pub async fn check(&self, document: &str, sensitivity: Sensitivity) -> Result<Vec<Paragraph>> {
        self.check_passages(&paragraphs(document), sensitivity).await
    }

    /// [`check`](Self::check), on the calling thread.
    ///
    /// # Panics
    /// On WebGPU in a browser, where nothing may wait.
    pub fn check_blocking(
        &self,
        document: &str,
        sensitivity: Sensitivity,
    ) -> Result<Vec<Paragraph>> {
        burn_tensor::read_sync(self.check(document, sensitivity))
    }

    /// The same for some of a document's paragraphs.
    pub async fn check_passages(
        &self,
        passages: &[Passage<'_>],
        sensitivity: Sensitivity,
    ) -> Result<Vec<Paragraph>> {
        let texts: Vec<&str> = passages.iter().map(|passage| passage.text).collect();
        let verdicts = self.check_paragraphs(&texts, sensitivity).await?;
        Ok(verdicts
            .into_iter()
            .zip(passages)
            .map(|(verdict, passage)| verdict.placed_at(passage.chars.start))
            .collect())
    }

    /// The verdict on each text as one paragraph, at offsets from its own start. URLs are passed over.
    pub async fn check_paragraphs(
        &self,
        texts: &[&str],
        sensitivity: Sensitivity,
    ) -> Result<Vec<Paragraph>> {
        let canonical: Vec<_> =
            texts.iter().map(|text| Canonical::new(&without_addresses(text))).collect();
        let scores = self.score(&canonical).await?;
        let thresholds = &self.manifest.thresholds;
        Ok((0..texts.len())
            .map(|at| judge(texts[at], &canonical[at], &scores[at], thresholds, sensitivity))
            .collect())
    }

    /// The members' mean scores for each paragraph, calibrated.
    pub async fn score(&self, paragraphs: &[Canonical]) -> Result<Vec<Scores>> {
        let mut by_member = Vec::new();
        for member in &self.members {
            by_member.push(member.score(paragraphs).await?);
        }
        let means = Scores::mean_by_paragraph(&by_member).into_iter();
        Ok(means.map(|mean| self.manifest.calibration.apply(mean)).collect())
    }

    /// Checks that this device gives the bundle's probe sentences their recorded scores.
    pub async fn run_probes(&self) -> Result<()> {
        let probes = &self.manifest.probes;
        let texts: Vec<_> = probes.iter().map(|probe| Canonical::new(&probe.text)).collect();
        for (probe, scores) in probes.iter().zip(self.score(&texts).await?) {
            if (scores.pcl - probe.score).abs() > PROBE_TOLERANCE {
                return Err(Error::ProbeMismatch { expected: probe.score, found: scores.pcl });
            }
        }
        Ok(())
    }
}
