//! Takes the place of torch.rs in a build without libtorch.

use anyhow::{Result, bail};
use burn_core::tensor::Device;

pub type CpuBackend = burn_core::backend::Flex;

/// flex has no threads of its own to hold back.
pub fn prepare_cpu() {}

pub fn cuda(_index: usize) -> Result<Device> {
    bail!(
        "cannot train on CUDA: this build has no libtorch. Rebuild with --features torch (see docs/training.md), or use --device cpu"
    )
}
