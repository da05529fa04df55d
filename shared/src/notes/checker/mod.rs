//! A loaded bundle: text in, findings out.

mod probes;
mod reading;

use std::collections::BTreeSet;
use std::sync::Mutex;

use burn_tensor::{Device, Tensor};
use eyelevel_kernels::Int8Matrix;
use reading::Reading;

use crate::model::bundle::{Decisions, Exit, FileEntry, Int8Weights, Manifest, Member};
use crate::model::network::{Array, Kernels, Network, Portable};
use crate::model::scorer::Shape;
use crate::model::{
    Architecture, Batching, Error, Result, Scorer, Scores, Sensitivity, Tokenizer, side_by_side,
};
use crate::notes::Paragraph;
use crate::notes::judge;
use crate::text::{Canonical, paragraphs, without_addresses};

/// Checks text with a bundle's networks.
///
/// Its methods are `async` because WebGPU returns results that way. Other devices never wait.
pub struct Checker {
    manifest: Manifest,
    members: Vec<Scorer>,
    /// Of the first member.
    exits: Vec<Exit>,
    usual_reading: Reading,
    rounds_inputs: bool,
    probed_shapes: Mutex<BTreeSet<Shape>>,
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
        Self::load_for_cpu(manifest, read, device, Tokenizer::new)
    }

    /// [`on_cpu`](Self::on_cpu) for BERT's and RoBERTa's kinds of tokenizer alone, so that a worker can leave out
    /// the code of the others.
    pub fn on_cpu_with_plain_tokenizers<B: AsRef<[u8]>, E: From<Error>>(
        manifest: Manifest,
        read: impl FnMut(&FileEntry) -> Result<B, E>,
        device: &Device,
    ) -> Result<Self, E> {
        Self::load_for_cpu(manifest, read, device, Tokenizer::of_plain_kind)
    }

    fn load_for_cpu<B: AsRef<[u8]>, E: From<Error>>(
        manifest: Manifest,
        read: impl FnMut(&FileEntry) -> Result<B, E>,
        device: &Device,
        tokenizer: fn(&[u8], &Architecture) -> Result<Tokenizer>,
    ) -> Result<Self, E> {
        let checker = Self::load(manifest, read, tokenizer, |member, tokenizer, weights| {
            Scorer::on_cpu(tokenizer, &member.architecture, &member.weights.path, weights, device)
        })?;
        Ok(Self { rounds_inputs: true, ..checker })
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
        Self::with_kernels(manifest, read, device, &Portable::new(device), dequantize, batching)
    }

    /// [`on_device`](Self::on_device) with arithmetic of your own. `prepare` makes a matrix into what that takes.
    pub fn with_kernels<K, B: AsRef<[u8]>, E: From<Error>>(
        manifest: Manifest,
        read: impl FnMut(&FileEntry) -> Result<B, E>,
        device: &Device,
        kernels: &K,
        prepare: fn(Int8Matrix, &Device) -> K::Matrix,
        batching: Batching,
    ) -> Result<Self, E>
    where
        K: Kernels<Matrix: Send + Sync> + Clone + Send + Sync + 'static,
    {
        Self::load(manifest, read, Tokenizer::new, |member, tokenizer, weights| {
            let prepare = |matrix| prepare(matrix, device);
            let mut weights = Int8Weights::new(&member.weights.path, weights, device, &prepare)?;
            let network = Network::load(&member.architecture, &mut weights)?;
            Ok(Scorer::new(tokenizer, network, kernels.clone(), batching))
        })
    }

    fn load<B: AsRef<[u8]>, E: From<Error>>(
        manifest: Manifest,
        mut read: impl FnMut(&FileEntry) -> Result<B, E>,
        tokenizer: fn(&[u8], &Architecture) -> Result<Tokenizer>,
        scorer: impl Fn(&Member, Tokenizer, &[u8]) -> Result<Scorer>,
    ) -> Result<Self, E> {
        manifest.validate()?;
        let (mut members, mut exits) = (Vec::new(), Vec::new());
        for member in &manifest.members {
            let json = verified(&member.tokenizer, &mut read)?;
            let json = json.as_ref();
            let (tokenizer, weights) = side_by_side(
                || tokenizer(json, &member.architecture),
                // A single file needs no copy.
                || match member.more_weights.is_empty() {
                    true => verified(&member.weights, &mut read).map(|it| (Some(it), Vec::new())),
                    false => member.read_weights(&mut read).map(|joined| (None, joined)),
                },
            );
            let (tokenizer, (single, joined)) = (tokenizer?, weights?);
            let mut loaded = scorer(member, tokenizer, single.as_ref().map_or(&joined, B::as_ref))?;
            if let Some(file) = &member.decisions {
                let (bytes, width) =
                    (verified(file, &mut read)?, member.architecture.encoder.width);
                loaded = loaded.with_decisions(Decisions::from_safetensors(
                    &file.path,
                    bytes.as_ref(),
                    width,
                )?);
            }
            members.push(loaded);
            if let Some(file) = &member.exits {
                let (bytes, encoder) = (verified(file, &mut read)?, &member.architecture.encoder);
                exits = Exit::from_safetensors(&file.path, bytes.as_ref(), encoder)?;
            }
        }
        Ok(Self {
            manifest,
            members,
            exits,
            usual_reading: Reading::WithShortcuts,
            rounds_inputs: false,
            probed_shapes: Mutex::default(),
        })
    }

    /// Runs every layer of every member on every paragraph. Otherwise a plainly clean paragraph may take an early
    /// exit, with an estimate as its score, and a larger member may leave it unread.
    #[must_use]
    pub fn without_exits(self) -> Self {
        Self { usual_reading: Reading::Whole, ..self }
    }

    /// The bundle's manifest.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Every paragraph of a document with its verdict, at offsets from the document's start.
    pub async fn check(&self, document: &str, sensitivity: Sensitivity) -> Result<Vec<Paragraph>> {
        let paragraphs = paragraphs(document);
        let texts = Vec::from_iter(paragraphs.iter().map(|it| it.text));
        let verdicts = self.check_paragraphs(&texts, sensitivity).await?.into_iter();
        Ok(verdicts
            .zip(paragraphs)
            .map(|(verdict, it)| verdict.placed_at(it.chars.start))
            .collect())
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

    /// The verdict on each text as one paragraph, at offsets from its own start. URLs are passed over.
    pub async fn check_paragraphs(
        &self,
        texts: &[&str],
        sensitivity: Sensitivity,
    ) -> Result<Vec<Paragraph>> {
        let verdicts = self.verdicts(texts, sensitivity, self.usual_reading).await?;
        Ok(verdicts.into_iter().map(|(verdict, _)| verdict).collect())
    }

    /// The same without waiting for a larger member. Each comes with whether it is final, and the others need
    /// [`check_paragraphs`](Self::check_paragraphs).
    pub async fn check_first(
        &self,
        texts: &[&str],
        sensitivity: Sensitivity,
    ) -> Result<Vec<(Paragraph, bool)>> {
        let takes_shortcuts = self.usual_reading == Reading::WithShortcuts;
        let reading = if takes_shortcuts { Reading::First } else { Reading::Whole };
        self.verdicts(texts, sensitivity, reading).await
    }

    async fn verdicts(
        &self,
        texts: &[&str],
        sensitivity: Sensitivity,
        reading: Reading,
    ) -> Result<Vec<(Paragraph, bool)>> {
        let canonical: Vec<_> =
            texts.iter().map(|text| Canonical::new(&without_addresses(text))).collect();
        let thresholds = &self.manifest.thresholds;
        let for_research_only = self.manifest.is_for_research_only();
        let verdict = |(at, (scores, is_final)): (usize, (Scores, bool))| {
            let scores = scores.with_words_weighed_by_sentence();
            let mut paragraph = judge(texts[at], &canonical[at], &scores, thresholds, sensitivity);
            paragraph.passages.iter_mut().for_each(|it| it.for_research_only = for_research_only);
            (paragraph, is_final)
        };
        Ok(self.read(&canonical, reading).await?.into_iter().enumerate().map(verdict).collect())
    }

    /// The members' mean scores for each paragraph, calibrated. They are from every layer of every member.
    /// If the model scores sentences, a word's category scores are multiplied by its sentence's score.
    pub async fn score(&self, paragraphs: &[Canonical]) -> Result<Vec<Scores>> {
        self.scores(paragraphs, Reading::Whole).await
    }

    /// The same with the shortcuts that [`check`](Self::check) takes for plainly clean text.
    pub async fn score_as_checked(&self, paragraphs: &[Canonical]) -> Result<Vec<Scores>> {
        self.scores(paragraphs, self.usual_reading).await
    }

    async fn scores(&self, paragraphs: &[Canonical], reading: Reading) -> Result<Vec<Scores>> {
        let read = self.read(paragraphs, reading).await?.into_iter();
        Ok(read.map(|(scores, _)| scores.with_words_weighed_by_sentence()).collect())
    }
}

fn verified<B: AsRef<[u8]>, E: From<Error>>(
    file: &FileEntry,
    read: impl FnOnce(&FileEntry) -> Result<B, E>,
) -> Result<B, E> {
    let contents = read(file)?;
    file.verify(contents.as_ref())?;
    Ok(contents)
}
