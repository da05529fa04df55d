//! The one use of threads, for loading a model.

use std::panic::resume_unwind;
use std::thread;

/// On two threads, if another can be started.
pub fn side_by_side<A: Send, B>(aside: impl Fn() -> A + Sync, own: impl FnOnce() -> B) -> (A, B) {
    if cfg!(target_family = "wasm") {
        return (aside(), own());
    }
    thread::scope(|scope| {
        let (other, own) = (thread::Builder::new().spawn_scoped(scope, &aside), own());
        (other.map_or_else(|_| aside(), |it| it.join().unwrap_or_else(|e| resume_unwind(e))), own)
    })
}
