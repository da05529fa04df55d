//! Chooses the device to train on.

mod host;
#[cfg(feature = "torch")]
mod memory;
#[cfg(not(feature = "torch"))]
mod no_torch;
#[cfg(feature = "torch")]
mod torch;

use std::str::FromStr;

use anyhow::Result;
use burn_core::tensor::Device;
pub use host::Host;
#[cfg(not(feature = "torch"))]
use no_torch as torch;
pub use torch::CpuBackend;

/// The value of `--device`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceChoice {
    Auto,
    Cpu,
    Cuda(usize),
    Flex,
    /// The GPU's code on the CPU, for scripts/gpu-check. It is not documented.
    StandIn,
}

impl FromStr for DeviceChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            "cpu" => Ok(Self::Cpu),
            "flex" => Ok(Self::Flex),
            "stand-in" => Ok(Self::StandIn),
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
pub enum Processor {
    Flex,
    /// Through [`CpuBackend`].
    Cpu,
    StandIn,
    Gpu {
        index: usize,
        device: Device,
    },
}

impl DeviceChoice {
    pub fn open(self) -> Result<Processor> {
        match self {
            Self::Flex => Ok(Processor::Flex),
            Self::Cpu => {
                torch::prepare_cpu();
                Ok(Processor::Cpu)
            }
            Self::StandIn => Ok(Processor::StandIn),
            Self::Cuda(index) => Ok(Processor::Gpu { index, device: torch::cuda(index)? }),
            Self::Auto => Self::Cuda(0).open().or_else(|_| Self::Cpu.open()),
        }
    }
}
