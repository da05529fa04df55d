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
            Processor::StandIn => Self::cpu::<CpuBackend>().composed(),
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

    fn composed(self) -> Self {
        Self { description: format!("{self}, composed"), fused: None, ..self }
    }

    pub fn is_cpu(&self) -> bool {
        self.fused.is_some()
    }

    pub fn engine(&self) -> &dyn Engine {
        self.fused.as_deref().unwrap_or(&self.composed)
    }

    /// Each CPU backend of this build with each of its engines, so that a CPU also tests the GPU's code.
    #[cfg(test)]
    pub fn cpus() -> Vec<Self> {
        let libtorch = || cfg!(feature = "torch").then(|| Self::open(DeviceChoice::Cpu).unwrap());
        let cpus = || [Some(Self::flex()), libtorch()].into_iter().flatten();
        cpus().chain(cpus().map(Self::composed)).collect()
    }

    /// For tests that are ignored unless a GPU is asked for, and so fail without one.
    #[cfg(test)]
    pub fn gpu() -> Vec<Self> {
        vec![Self::open(DeviceChoice::Cuda(0)).unwrap()]
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.description)
    }
}
