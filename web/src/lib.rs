//! The Eyelevel page and its workers. They share nothing but the `protocol`.

#[cfg(feature = "webgpu")]
pub mod native_webgpu;
#[cfg(feature = "reader")]
mod package;
#[cfg(feature = "page")]
pub mod page;
#[cfg(any(feature = "page", feature = "worker", feature = "reader"))]
mod protocol;
#[cfg(feature = "reader")]
pub mod reader;
#[cfg(any(feature = "worker", feature = "reader"))]
mod requests;
#[cfg(feature = "webgpu")]
pub mod shaders;
#[cfg(feature = "worker")]
pub mod worker;
