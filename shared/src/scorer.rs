//! Runs one network over paragraphs of any length.

use burn_tensor::{Device, Tensor, TensorData, Transaction};

use crate::bundle::Int8Weights;
use crate::cpu::{Int8Kernels, PackedMatrix};
use crate::network::{Batch, Dropout, Kernels, Logits, Network, PARAGRAPH_OUTPUTS};
use crate::text::Canonical;
use crate::{
    Architecture, Category, Error, PerCategory, Result, Scores, Tokenizer, Window, sigmoid,
};

/// How windows are grouped into passes through the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Batching {
    /// Without padding, up to this many tokens at a time.
    Packed {
        /// The most tokens in one pass, unless one window alone has more.
        tokens: usize,
    },
    /// In a few fixed shapes, so that a GPU soon has every shader that it will need.
    Bucketed,
}

const SHORTEST_BUCKET: usize = 32;
const WINDOWS_IN_A_BUCKET: usize = 4;

impl Batching {
    /// Takes a batch from the front of `windows`, which are sorted by length, and counts them.
    fn take(self, windows: &[(usize, Window)]) -> (Batch, usize) {
        let ids = windows.iter().map(|(_, window)| window.ids.as_slice());
        match self {
            Self::Packed { tokens } => {
                let mut total = 0;
                let fitting = ids.clone().take_while(|ids| {
                    total += ids.len();
                    total <= tokens
                });
                let count = fitting.count().max(1);
                (Batch::packed(ids.take(count)), count)
            }
            Self::Bucketed => {
                let bucket = |ids: &[u32]| ids.len().next_power_of_two().max(SHORTEST_BUCKET);
                let length = bucket(&windows[0].1.ids);
                let alike =
                    ids.clone().take(WINDOWS_IN_A_BUCKET).filter(|ids| bucket(ids) == length);
                let count =
                    if alike.count() == WINDOWS_IN_A_BUCKET { WINDOWS_IN_A_BUCKET } else { 1 };
                (Batch::padded(ids.take(count), length), count)
            }
        }
    }
}

/// A network with its tokenizer.
pub struct Scorer {
    tokenizer: Tokenizer,
    forward: Box<dyn Fn(&Batch) -> Logits + Send + Sync>,
    batching: Batching,
    features: usize,
}

impl Scorer {
    /// Pairs a network with the tokenizer of the same architecture.
    pub fn new<K>(
        tokenizer: Tokenizer,
        network: Network<K::Matrix>,
        kernels: K,
        batching: Batching,
    ) -> Self
    where
        K: Kernels<Matrix: Send + Sync> + Send + Sync + 'static,
    {
        let features = network.features();
        let forward =
            Box::new(move |batch: &Batch| network.forward(batch, &kernels, Dropout::default()));
        Self { tokenizer, forward, batching, features }
    }

    /// Loads quantized weights for the CPU, where they stay in int8. `device` is Burn's flex
    /// device, and `file` names the weights in errors.
    pub fn on_cpu(
        tokenizer: Tokenizer,
        architecture: &Architecture,
        file: &str,
        weights: &[u8],
        device: &Device,
    ) -> Result<Self> {
        let mut weights =
            Int8Weights::new(file, weights, device, |matrix, _| PackedMatrix::new(&matrix))?;
        let network = Network::load(architecture, &mut weights)?;
        // Few enough tokens that the hidden states stay in cache.
        let batching = Batching::Packed { tokens: 384 };
        Ok(Self::new(tokenizer, network, Int8Kernels { device: device.clone() }, batching))
    }

    /// The uncalibrated scores of each paragraph.
    ///
    /// A long paragraph gets its highest window's scores, and each word the mean of its tokens'.
    pub async fn score(&self, paragraphs: &[Canonical]) -> Result<Vec<Scores>> {
        self.score_with_features(paragraphs, &[]).await
    }

    /// The same for a head that takes features: those of each paragraph, one after another.
    pub async fn score_with_features(
        &self,
        paragraphs: &[Canonical],
        features: &[f32],
    ) -> Result<Vec<Scores>> {
        if features.len() != paragraphs.len() * self.features {
            let reason = format!("this network takes {} for each paragraph", self.features);
            return Err(Error::malformed("the list of features", reason));
        }
        let mut windows = Vec::new();
        for (index, paragraph) in paragraphs.iter().enumerate() {
            windows.extend(
                self.tokenizer.windows(paragraph)?.into_iter().map(|window| (index, window)),
            );
        }
        windows.sort_by_key(|(_, window)| window.ids.len());

        let mut tallies: Vec<Tally> = paragraphs.iter().map(Tally::new).collect();
        let mut rest = windows.as_slice();
        while !rest.is_empty() {
            let (batch, count) = self.batching.take(rest);
            let features = rest[..count]
                .iter()
                .flat_map(|(index, _)| &features[index * self.features..][..self.features]);
            let batch = batch.with_features(features.copied().collect());
            let logits = (self.forward)(&batch);
            let (paragraph_logits, token_logits) =
                read_back(logits.paragraphs, logits.tokens).await?;
            let (paragraph_logits, token_logits) =
                (paragraph_logits.as_chunks().0, token_logits.as_chunks().0);
            for (((index, window), rows), logits) in
                rest.iter().zip(batch.sequences()).zip(paragraph_logits)
            {
                tallies[*index].add(window, logits, &token_logits[rows.clone()]);
            }
            rest = &rest[count..];
        }
        Ok(tallies.into_iter().map(Tally::finish).collect())
    }
}

/// One round trip to the device for both outputs.
async fn read_back(paragraphs: Tensor<2>, tokens: Tensor<2>) -> Result<(Vec<f32>, Vec<f32>)> {
    let transaction = Transaction::default().register(paragraphs).register(tokens);
    let data = transaction.execute_async().await.map_err(|e| Error::Device(e.to_string()))?;
    let finite = |data: &TensorData| match data.as_slice::<f32>() {
        Ok(logits) if logits.iter().all(|logit| logit.is_finite()) => Ok(logits.to_vec()),
        _ => Err(Error::Device("its outputs are not finite numbers".into())),
    };
    Ok((finite(&data[0])?, finite(&data[1])?))
}

/// A paragraph's scores while its windows come in.
struct Tally {
    scores: Scores,
    tokens_of_word: Vec<u32>,
}

impl Tally {
    fn new(paragraph: &Canonical) -> Self {
        let words = paragraph.words().len();
        Self {
            scores: Scores::new(0.0, PerCategory::default(), vec![PerCategory::default(); words]),
            tokens_of_word: vec![0; words],
        }
    }

    fn add(
        &mut self,
        window: &Window,
        paragraph: &[f32; PARAGRAPH_OUTPUTS],
        tokens: &[[f32; Category::COUNT]],
    ) {
        let highest = std::iter::once(&mut self.scores.pcl).chain(&mut self.scores.categories.0);
        for (score, &logit) in highest.zip(paragraph) {
            *score = score.max(sigmoid(logit));
        }
        for (word, logits) in window.words.iter().zip(tokens) {
            let Some(word) = *word else { continue };
            self.tokens_of_word[word] += 1;
            for (sum, &logit) in self.scores.words[word].0.iter_mut().zip(logits) {
                *sum += sigmoid(logit);
            }
        }
    }

    fn finish(mut self) -> Scores {
        for (word, tokens) in self.scores.words.iter_mut().zip(self.tokens_of_word) {
            word.0.iter_mut().for_each(|sum| *sum /= tokens.max(1) as f32);
        }
        self.scores
    }
}
