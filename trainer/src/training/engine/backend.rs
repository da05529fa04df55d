//! The engine for each device.

use std::fmt;

use anyhow::Result;
use burn_core::backend::Flex;

use super::Engine;
use super::composed::Composed;
use super::fused::Fused;
use crate::system::device::{CpuBackend, DeviceChoice, Host, Processor};

/// A device, ready to train on.
pub struct Backend {
    description: String,
    composed: Composed,
    /// The faster engine that CPUs have.
    fused: Option<Box<dyn Engine>>,
}

impl Backend {
    pub fn open(choice: DeviceChoice) -> Result<Self> {
        Ok(match choice.open()? {
            Processor::Flex => Self::flex(),
            Processor::Cpu => Self::cpu::<CpuBackend>(),
            Processor::Gpu { index, device } => Self {
                description: format!("GPU {index} (libtorch)"),
                composed: Composed(device),
                fused: None,
            },
        })
    }

    pub fn flex() -> Self {
        Self::cpu::<Flex>()
    }

    fn cpu<B: Host>() -> Self {
        Self {
            description: format!("the CPU ({})", B::LIBRARY),
            composed: Composed(B::cpu()),
            fused: Some(Box::new(Fused::<B>::new())),
        }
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
        let libtorch = || cfg!(feature = "torch").then(|| Self::open(DeviceChoice::Cpu).unwrap());
        let cpus = || [Some(Self::flex()), libtorch()].into_iter().flatten();
        let composed =
            cpus().map(|cpu| Self { description: format!("{cpu}, composed"), fused: None, ..cpu });
        cpus().chain(composed).chain(Self::open(DeviceChoice::Cuda(0))).collect()
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.description)
    }
}
