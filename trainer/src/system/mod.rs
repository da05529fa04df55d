//! What the program needs from the machine: files, the terminal, cores, devices and the hub.

#[cfg(feature = "training")]
pub mod assembly;
pub mod bundles;
#[cfg(feature = "training")]
pub mod device;
pub mod files;
#[cfg(feature = "training")]
pub mod hub;
pub mod interrupt;
pub mod parallel;
#[cfg(feature = "training")]
pub mod pretrained;
pub mod table;
pub mod terminal;
pub mod thorough;
