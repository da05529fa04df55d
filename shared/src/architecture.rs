//! The shape of a network, as bundles and training runs record it.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The sizes of a transformer encoder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EncoderConfig {
    /// Rows of the word embedding.
    pub vocabulary: usize,
    /// The longest sequence that the encoder can read.
    pub positions: usize,
    /// Numbers in each token's hidden state.
    pub width: usize,
    /// Transformer layers.
    pub layers: usize,
    /// Attention heads in each layer.
    pub heads: usize,
    /// Width inside each feed-forward block.
    pub feed_forward: usize,
    /// Added to the variance in layer normalisation.
    pub norm_epsilon: f64,
}

/// How a window's token states become one vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Pooling {
    /// The mean over all tokens.
    Mean,
    /// The first token's state.
    First,
}

/// An encoder, its head, and how much text it reads at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Architecture {
    /// The encoder's sizes.
    pub encoder: EncoderConfig,
    /// How the head pools tokens.
    pub pooling: Pooling,
    /// Tokens in a window, the two special ones included.
    pub window: usize,
}

impl Architecture {
    /// The shortest window that leaves room for overlap.
    pub const SHORTEST_WINDOW: usize = 8;

    /// Checks that the parts fit together.
    pub fn new(encoder: EncoderConfig, pooling: Pooling, window: usize) -> Result<Self> {
        let architecture = Self { encoder, pooling, window };
        architecture.validate()?;
        Ok(architecture)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.encoder.validate()?;
        let (shortest, longest) = (Self::SHORTEST_WINDOW, self.encoder.positions);
        if !(shortest..=longest).contains(&self.window) {
            return Err(Error::UnsupportedEncoder(format!(
                "a window of {} tokens does not fit it; choose {shortest} to {longest}",
                self.window
            )));
        }
        Ok(())
    }
}

impl EncoderConfig {
    pub(crate) fn validate(&self) -> Result<()> {
        const LARGEST: usize = 1 << 20;
        let Self { vocabulary, positions, width, layers, heads, feed_forward, norm_epsilon } =
            *self;
        let sizes = [vocabulary, positions, width, layers, heads, feed_forward];
        let problem = if sizes.iter().any(|size| !(1..=LARGEST).contains(size)) {
            format!("each of its sizes must be from 1 to {LARGEST}, but they are {sizes:?}")
        } else if !width.is_multiple_of(heads) {
            format!("its width of {width} does not divide among {heads} heads")
        } else if !(0.0..1.0).contains(&norm_epsilon) {
            format!("its layer norm epsilon of {norm_epsilon} is not between 0 and 1")
        } else {
            return Ok(());
        };
        Err(Error::UnsupportedEncoder(problem))
    }
}
