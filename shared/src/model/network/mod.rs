//! The network, defined once for training and inference on every backend.
//!
//! Hidden states are `[tokens, width]` throughout, with a batch's sequences one after another.
//! The definition calls [`Kernels`] for its arithmetic and takes named tensors from [`Weights`].

mod adapted;
mod batch;
mod capsules;
mod encoder;
mod head;
mod int8;
mod kernels;
mod layers;
mod portable;
mod pretrained;
mod relative;
mod weights;

pub use adapted::{Adapted, AdaptedMatrix, FACTORS, merge_adapter};
pub use batch::Batch;
pub use encoder::Encoder;
pub use eyelevel_kernels::Int8Matrix;
pub use head::{Dropout, HABITS, Logits, Network, PARAGRAPH_OUTPUTS, TokenLogits, fresh_head};
pub(crate) use int8::Int8Kernels;
pub use kernels::{Attention, Kernels};
pub(crate) use layers::indices;
pub use layers::{Linear, Norm, Table};
pub use portable::{Grid, Portable};
pub use pretrained::Pretrained;
pub use relative::{DistanceBuckets, distance_bucket};
pub(crate) use weights::expect_shape;
pub use weights::{Array, Arrays, FloatWeights, Part, Weights};
