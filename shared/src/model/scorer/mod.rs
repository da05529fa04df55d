//! Runs one network over paragraphs of any length.

mod batching;
mod outputs;
mod stages;
mod tally;

use std::ops::Range;

use burn_tensor::Device;
use eyelevel_kernels::{Int8Matrix, PackedMatrix, pack};

pub use batching::Batching;
pub(crate) use batching::{Shape, bucket};
use outputs::{Outputs, pooled};
use stages::{Stages, read_back};
use tally::Tally;

use crate::model::bundle::{Decisions, Exit, Int8Weights};
use crate::model::network::{Batch, Int8Kernels, Kernels, Network, indices};
use crate::model::{Architecture, Error, Result, Scores, Tokenizer, Window};
use crate::text::Canonical;

/// A network with its tokenizer.
pub struct Scorer {
    tokenizer: Tokenizer,
    network: Box<dyn Stages>,
    batching: Batching,
    features: usize,
    has_sentences: bool,
    decisions: Option<Decisions>,
}

/// What the last layer makes of a sentence, or of a whole window if the head scores no sentences.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SentenceState {
    /// Which of the paragraph's canonical words it has.
    pub words: Range<usize>,
    /// The mean of its tokens' states.
    pub state: Vec<f32>,
    /// For PCL, before any decisions and calibration.
    pub logit: f32,
}

/// A window, and the index of its paragraph.
type Placed = (usize, Window);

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
        let (features, has_sentences) = (network.features(), network.scores_sentences());
        Self {
            tokenizer,
            network: Box::new((network, kernels)),
            batching,
            features,
            has_sentences,
            decisions: None,
        }
    }

    /// The same network, following these decisions. They must be of its width.
    #[must_use]
    pub fn with_decisions(self, decisions: Decisions) -> Self {
        Self { decisions: Some(decisions), ..self }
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
        Self::on_cpu_with(pack, tokenizer, architecture, file, weights, device)
    }

    /// [`on_cpu`](Self::on_cpu) with the product that `pack` lays each matrix out for.
    pub fn on_cpu_with(
        pack: fn(&Int8Matrix) -> PackedMatrix,
        tokenizer: Tokenizer,
        architecture: &Architecture,
        file: &str,
        weights: &[u8],
        device: &Device,
    ) -> Result<Self> {
        let prepare = |matrix| pack(&matrix);
        let mut weights = Int8Weights::new(file, weights, device, &prepare)?;
        weights.prepare_layers();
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
        self.score_with_exits(paragraphs, features, &[]).await
    }

    /// A window takes an exit if all of its sentences would. They get that exit's estimates, and its words get 0.
    pub(crate) async fn score_with_exits(
        &self,
        paragraphs: &[Canonical],
        features: &[f32],
        exits: &[Exit],
    ) -> Result<Vec<Scores>> {
        if features.len() != paragraphs.len() * self.features {
            let reason = format!("this network takes {} for each paragraph", self.features);
            return Err(Error::malformed("the list of features", reason));
        }
        let windows = self.windows(paragraphs)?;
        let mut tallies: Vec<Tally> =
            paragraphs.iter().map(|it| Tally::new(it, self.has_sentences)).collect();
        let mut rest = windows.as_slice();
        for shape in self.batching.shapes(&windows) {
            let (windows, later) = rest.split_at(shape.windows);
            self.pass(windows, shape.length, features, exits, &mut tallies).await?;
            rest = later;
        }
        Ok(tallies.into_iter().map(Tally::finish).collect())
    }

    pub(crate) fn pads(&self) -> bool {
        self.batching == Batching::Bucketed
    }

    /// The padded shapes that scoring these paragraphs takes.
    pub(crate) fn padded_shapes(&self, paragraphs: &[Canonical]) -> Result<Vec<Shape>> {
        Ok(match self.batching {
            Batching::Packed { .. } => Vec::new(),
            Batching::Bucketed => self.batching.shapes(&self.windows(paragraphs)?),
        })
    }

    /// The tokens of a paragraph's only window. None if it has more, or no words.
    pub(crate) fn tokens_in_one_window(&self, paragraph: &Canonical) -> Result<Option<usize>> {
        Ok(match &self.tokenizer.windows(paragraph)?[..] {
            [window] => Some(window.ids.len()),
            _ => None,
        })
    }

    /// The scores of copies of a paragraph, in each place of a pass of this shape.
    pub(crate) async fn score_in_shape(
        &self,
        paragraph: &Canonical,
        shape: Shape,
    ) -> Result<Vec<Scores>> {
        let mut tallies: Vec<_> =
            (0..shape.windows).map(|_| Tally::new(paragraph, self.has_sentences)).collect();
        for window in self.tokenizer.windows(paragraph)? {
            let copies: Vec<_> = (0..shape.windows).map(|place| (place, window.clone())).collect();
            self.pass(&copies, shape.length, &[], &[], &mut tallies).await?;
        }
        Ok(tallies.into_iter().map(Tally::finish).collect())
    }

    /// What exits are fitted to. For each window, and each sentence of it that has a verdict: its mean state after each
    /// of these counts of layers, and last its logits.
    pub async fn trace(
        &self,
        paragraphs: &[Canonical],
        stops: &[usize],
    ) -> Result<Vec<Vec<Vec<Vec<f32>>>>> {
        let windows = self.windows(paragraphs)?;
        if windows.is_empty() {
            return Ok(Vec::new());
        }
        let batch = Batch::packed(windows.iter().map(|(_, window)| window.ids.as_slice()));
        let (mut states, mut done, mut at_stops) = (self.network.embed(&batch), 0, Vec::new());
        for &stop in stops {
            (states, done) = (self.network.transform(states, done..stop, &batch), stop);
            at_stops.extend(read_back([states.clone()]).await?);
        }
        let width = states.dims()[1];
        let states = self.network.transform(states, done..self.network.depth(), &batch);
        let outputs = Outputs::read(self.network.head(states, &batch)).await?;
        let of_window = |(place, (_, window)): (usize, &Placed)| {
            let rows = &batch.sequences()[place];
            let means: Vec<_> = at_stops.iter().map(|it| pooled(it, width, window, rows)).collect();
            let of_sentence = |(at, verdict): (usize, tally::Verdict)| {
                let means = means.iter().map(|all| all[at * width..][..width].to_vec());
                means.chain([verdict.to_vec()]).collect()
            };
            outputs.verdicts(window, place, rows).into_iter().enumerate().map(of_sentence).collect()
        };
        Ok(windows.iter().enumerate().map(of_window).collect())
    }

    /// What decisions are fitted to. A sentence that is in two windows comes twice.
    pub async fn states(&self, paragraph: &Canonical) -> Result<Vec<SentenceState>> {
        let (own, sentences) = (std::slice::from_ref(paragraph), paragraph.sentences());
        let (traces, mut states) = (self.trace(own, &[self.network.depth()]).await?, Vec::new());
        for ((_, window), trace) in self.windows(own)?.iter().zip(traces) {
            for (at, mut parts) in trace.into_iter().enumerate() {
                let words = match window.sentences.get(at) {
                    Some((sentence, _)) => sentences[*sentence].words.clone(),
                    None => 0..paragraph.words().len(),
                };
                states.push(SentenceState {
                    words,
                    logit: parts[1][0],
                    state: parts.swap_remove(0),
                });
            }
        }
        Ok(states)
    }

    /// Sorted by length.
    fn windows(&self, paragraphs: &[Canonical]) -> Result<Vec<Placed>> {
        let mut windows = Vec::new();
        for (index, paragraph) in paragraphs.iter().enumerate() {
            windows.extend(
                self.tokenizer.windows(paragraph)?.into_iter().map(|window| (index, window)),
            );
        }
        windows.sort_by_key(|(_, window)| window.ids.len());
        Ok(windows)
    }

    async fn pass(
        &self,
        windows: &[Placed],
        length: usize,
        features: &[f32],
        exits: &[Exit],
        tallies: &mut [Tally],
    ) -> Result<()> {
        let batch_of = |windows: &[&Placed]| {
            let own = |&&(index, _): &&Placed| &features[index * self.features..][..self.features];
            Batch::padded(windows.iter().map(|(_, window)| window.ids.as_slice()), length)
                .with_features(windows.iter().flat_map(own).copied().collect())
        };
        let mut batch = batch_of(&Vec::from_iter(windows));
        // The window in each of the batch's places, until it takes an exit.
        let mut places: Vec<_> = windows.iter().map(Some).collect();
        let (mut states, mut done) = (self.network.embed(&batch), 0);
        for exit in exits {
            (states, done) = (self.network.transform(states, done..exit.after, &batch), exit.after);
            let ([all], width) = (read_back([states.clone()]).await?, states.dims()[1]);
            for (place, rows) in places.iter_mut().zip(batch.sequences()) {
                let Some((index, window)) = *place else { continue };
                let means = pooled(&all, width, window, rows);
                let verdicts: Vec<_> =
                    means.chunks(width).map(|mean| exit.estimate(mean)).collect();
                if verdicts.iter().all(|verdict| verdict[0] < exit.bar) {
                    tallies[*index].add_verdicts(window, &verdicts, true);
                    *place = None;
                }
            }
            let staying: Vec<_> = places.iter().flatten().copied().collect();
            if staying.is_empty() {
                return Ok(());
            }
            // A padded batch keeps its shape.
            if length == 0 && staying.len() < places.len() {
                let rows =
                    batch.sequences().iter().zip(&places).filter(|(_, place)| place.is_some());
                let rows = indices(rows.flat_map(|(rows, _)| rows.clone()), &states.device());
                (states, batch) = (states.select(0, rows), batch_of(&staying));
                places.retain(Option::is_some);
            }
        }

        let states = self.network.transform(states, done..self.network.depth(), &batch);
        let width = states.dims()[1];
        let decided = match &self.decisions {
            Some(decisions) => Some((decisions, read_back([states.clone()]).await?)),
            None => None,
        };
        let outputs = Outputs::read(self.network.head(states, &batch)).await?;
        for (at, (place, rows)) in places.iter().zip(batch.sequences()).enumerate() {
            if let Some((index, window)) = place {
                let mut verdicts = outputs.verdicts(window, at, rows);
                if let Some((decisions, [states])) = &decided {
                    let means = pooled(states, width, window, rows);
                    let shifts = means.chunks(width).map(|mean| decisions.shift(mean));
                    verdicts
                        .iter_mut()
                        .zip(shifts)
                        .for_each(|(verdict, shift)| verdict[0] += shift);
                }
                tallies[*index].add_verdicts(window, &verdicts, false);
                outputs.add_details(&mut tallies[*index], window, rows);
            }
        }
        Ok(())
    }
}
