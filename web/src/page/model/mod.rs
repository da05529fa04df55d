//! Gets the model, and runs it in workers.

mod backend;
mod bundle;
mod cache;
mod download;
mod pool;
mod scorer;

pub use backend::Backend;
pub use bundle::Bundle;
pub use download::download;
pub use pool::{Pool, Signals, Status};
pub use scorer::Scorer;
