//! An encoder and a decoder, and greedy decoding.

use anyhow::{Result, ensure};
use eyelevel_core::network::DistanceBuckets;

use super::layers::{Attention, Dense, FeedForward, Memory, Norm};

pub struct Model {
    /// `[vocabulary, width]`, as the first layer takes it.
    pub embeddings: Vec<f32>,
    pub width: usize,
    pub encoder: Stack,
    pub decoder: Stack,
    pub output: Dense,
    /// Starts a translation, and is never part of one.
    pub start: u32,
    pub end: u32,
}

pub struct Stack {
    pub layers: Vec<Layer>,
    pub style: Style,
}

pub enum Style {
    /// Marian: sinusoids added to the input, and a norm after each block.
    NormAfter,
    /// T5: a bias for each distance, and a norm before each block and at the end.
    NormBefore { distances: DistanceBias, last_norm: Norm },
}

pub struct Layer {
    pub own: Attention,
    /// To the source, in the decoder.
    pub cross: Option<Attention>,
    pub feed_forward: FeedForward,
}

pub struct DistanceBias {
    /// `[buckets, heads]`.
    pub table: Vec<f32>,
    pub heads: usize,
    pub furthest: usize,
    /// If so, half of the buckets are for later tokens.
    pub looks_ahead: bool,
}

impl DistanceBias {
    fn buckets(&self, longest: usize) -> DistanceBuckets {
        let each_way = self.table.len() / self.heads / if self.looks_ahead { 2 } else { 1 };
        DistanceBuckets::new(longest, each_way, self.furthest)
    }
}

/// A sentence on its way through a stack.
struct Sentence {
    /// The tokens of this pass.
    ids: Vec<u32>,
    /// The tokens of earlier passes.
    earlier: Vec<u32>,
    /// By layer.
    own: Vec<Memory>,
    source: Vec<Memory>,
}

impl Sentence {
    fn new(ids: Vec<u32>, stack: &Stack) -> Self {
        let memories = vec![Memory::default(); stack.layers.len()];
        Self { ids, earlier: Vec::new(), own: memories.clone(), source: memories }
    }

    fn positions(&self) -> std::ops::Range<usize> {
        self.earlier.len()..self.earlier.len() + self.ids.len()
    }
}

impl Model {
    pub fn expect_known(&self, ids: &[u32]) -> Result<()> {
        let known = self.embeddings.len() / self.width;
        ensure!(
            ids.iter().chain([&self.start]).all(|&id| (id as usize) < known),
            "the translation model knows {known} tokens, and its vocabulary or configuration has others"
        );
        Ok(())
    }

    /// Each source's translation, or none if that grows far longer than it. `watch` sees the
    /// source's index and the logits at each step.
    pub fn generate(
        &self,
        sources: &[&[u32]],
        mut watch: impl FnMut(usize, &[f32]),
    ) -> Vec<Option<Vec<u32>>> {
        let mut read: Vec<_> =
            sources.iter().map(|ids| Sentence::new(ids.to_vec(), &self.encoder)).collect();
        let encoded = self.pass(&self.encoder, &mut read);
        drop(read);
        let mut active: Vec<_> =
            sources.iter().map(|_| Sentence::new(vec![self.start], &self.decoder)).collect();
        for (index, cross) in self.decoder.layers.iter().flat_map(|layer| &layer.cross).enumerate()
        {
            cross.remember(
                &encoded,
                active
                    .iter_mut()
                    .zip(sources)
                    .map(|(sentence, ids)| (&mut sentence.source[index], ids.len())),
            );
        }

        let (mut indices, mut translations): (Vec<_>, _) =
            ((0..sources.len()).collect(), vec![None; sources.len()]);
        while !active.is_empty() {
            let logits = self.output.apply(&self.pass(&self.decoder, &mut active));
            let going_on = indices
                .into_iter()
                .zip(active)
                .zip(logits.chunks(self.output.outputs()))
                .filter_map(|((index, mut sentence), logits)| {
                    watch(index, logits);
                    let allowed = (0..).zip(logits).filter(|(id, _)| *id != self.start);
                    let next = allowed.max_by(|a, b| a.1.total_cmp(b.1))?.0;
                    sentence.earlier.append(&mut sentence.ids);
                    if next == self.end {
                        translations[index] = Some(sentence.earlier.split_off(1));
                        return None;
                    }
                    sentence.ids.push(next);
                    (sentence.earlier.len() < 2 * sources[index].len() + 10)
                        .then_some((index, sentence))
                });
            (indices, active) = going_on.unzip();
        }
        translations
    }

    /// The states of every sentence's new tokens.
    fn pass(&self, stack: &Stack, sentences: &mut [Sentence]) -> Vec<f32> {
        let longest = sentences.iter().map(|sentence| sentence.positions().end).max().unwrap_or(0);
        let distances = match &stack.style {
            Style::NormAfter => None,
            Style::NormBefore { distances, .. } => Some((distances, distances.buckets(longest))),
        };
        let bias = |head: usize, query: usize, key: usize| {
            distances.as_ref().map_or(0.0, |(bias, buckets)| {
                bias.table[buckets.of(query, key) * bias.heads + head]
            })
        };

        let mut states = self.embed(sentences, distances.is_none());
        for (index, Layer { own, cross, feed_forward }) in stack.layers.iter().enumerate() {
            states = stack.block(states, &own.norm, |rows| {
                own.remember(
                    rows,
                    sentences
                        .iter_mut()
                        .map(|sentence| (&mut sentence.own[index], sentence.ids.len())),
                );
                let memories = sentences
                    .iter()
                    .flat_map(|sentence| sentence.positions().map(|at| (&sentence.own[index], at)));
                own.attend(rows, memories, bias)
            });
            if let Some(cross) = cross {
                let memories = sentences.iter().flat_map(|sentence| {
                    sentence.positions().map(|at| (&sentence.source[index], at))
                });
                states = stack
                    .block(states, &cross.norm, |rows| cross.attend(rows, memories, |_, _, _| 0.0));
            }
            states = stack.block(states, &feed_forward.norm, |rows| feed_forward.apply(rows));
        }
        match &stack.style {
            Style::NormAfter => states,
            Style::NormBefore { last_norm, .. } => last_norm.apply(states),
        }
    }

    fn embed(&self, sentences: &[Sentence], with_sinusoids: bool) -> Vec<f32> {
        let sines = self.width.div_ceil(2);
        let sinusoid = |position: usize, column: usize| {
            let angle = position as f64
                / 10_000_f64.powf((2 * (column % sines)) as f64 / self.width as f64);
            (if column < sines { angle.sin() } else { angle.cos() }) as f32
        };
        let row = |(&id, position): (&u32, usize)| {
            let row = self.embeddings[id as usize * self.width..][..self.width].iter().enumerate();
            row.map(move |(column, value)| {
                value + if with_sinusoids { sinusoid(position, column) } else { 0.0 }
            })
        };
        sentences
            .iter()
            .flat_map(|sentence| sentence.ids.iter().zip(sentence.positions()))
            .flat_map(row)
            .collect()
    }
}

impl Stack {
    /// Adds an update to the states, with the norm where this stack has it.
    fn block(
        &self,
        states: Vec<f32>,
        norm: &Norm,
        update: impl FnOnce(&[f32]) -> Vec<f32>,
    ) -> Vec<f32> {
        let sum = |update: Vec<f32>| update.into_iter().zip(&states).map(|(a, b)| a + b).collect();
        match self.style {
            Style::NormAfter => norm.apply(sum(update(&states))),
            Style::NormBefore { .. } => sum(update(&norm.apply(states.clone()))),
        }
    }
}
