//! Takes the place of torch.rs in a build without libtorch.

use anyhow::{Result, bail};

use super::Backend;

pub fn cpu() -> Option<Backend> {
    None
}

pub fn cuda(_index: usize) -> Result<Backend> {
    bail!(
        "cannot train on CUDA: this build has no libtorch. Rebuild with --features torch (see docs/training.md), or use --device cpu"
    )
}
