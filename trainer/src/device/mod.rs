//! Chooses the device to train on.

#[cfg_attr(not(feature = "torch"), path = "no_torch.rs")]
mod torch;

use std::fmt;
use std::str::FromStr;

use anyhow::Result;
use burn::backend::Flex;

use crate::engine::{Composed, Engine, Fused};

/// The value of `--device`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceChoice {
    Auto,
    Cpu,
    Cuda(usize),
    Flex,
}

impl FromStr for DeviceChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            "cpu" => Ok(Self::Cpu),
            "flex" => Ok(Self::Flex),
            "cuda" => Ok(Self::Cuda(0)),
            _ => text
                .strip_prefix("cuda:")
                .and_then(|index| index.parse().ok())
                .map(Self::Cuda)
                .ok_or("expected auto, cpu, cuda, cuda:N or flex"),
        }
    }
}

/// A device that is known to be there.
pub struct Backend {
    description: String,
    composed: Composed,
    /// The faster engine that CPUs have.
    fused: Option<Box<dyn Engine>>,
}

impl Backend {
    fn cpu(library: &str, fused: impl Engine + 'static) -> Self {
        Self {
            description: format!("the CPU ({library})"),
            composed: Composed(fused.device()),
            fused: Some(Box::new(fused)),
        }
    }

    pub fn flex() -> Self {
        Self::cpu("flex", Fused::<Flex>::new())
    }

    pub fn is_cpu(&self) -> bool {
        self.fused.is_some()
    }

    pub fn engine(&self) -> &dyn Engine {
        self.fused.as_deref().unwrap_or(&self.composed)
    }

    /// Each device of this build with each of its engines, so that a CPU also tests the GPU's code.
    #[cfg(test)]
    pub fn all() -> Vec<Self> {
        let cpus = || [Some(Self::flex()), torch::cpu()].into_iter().flatten();
        let composed =
            cpus().map(|cpu| Self { description: format!("{cpu}, composed"), fused: None, ..cpu });
        cpus().chain(composed).chain(torch::cuda(0)).collect()
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.description)
    }
}

impl DeviceChoice {
    pub fn open(self) -> Result<Backend> {
        match self {
            Self::Flex => Ok(Backend::flex()),
            Self::Cpu => Ok(torch::cpu().unwrap_or_else(Backend::flex)),
            Self::Cuda(index) => torch::cuda(index),
            Self::Auto => torch::cuda(0).or_else(|_| Self::Cpu.open()),
        }
    }
}
