//! The Eyelevel page and its inference workers. They share nothing but the `protocol`.

#[cfg(feature = "page")]
pub mod page;
#[cfg(any(feature = "page", feature = "worker"))]
mod protocol;
#[cfg(feature = "worker")]
pub mod worker;
