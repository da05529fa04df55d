//! Spreads the work of a network that runs on one core over all of them.

use anyhow::Result;
use rayon::prelude::*;

/// Paragraphs in one thread's share of the work.
const SHARE: usize = 8;

/// The results are in the order of `items`.
pub fn in_shares<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&[T]) -> eyelevel_core::Result<Vec<R>> + Sync + Send,
) -> Result<Vec<R>> {
    let share = items.len().div_ceil(rayon::current_num_threads()).clamp(1, SHARE);
    let results: Result<Vec<_>, _> = items.par_chunks(share).with_max_len(1).map(work).collect();
    Ok(results?.into_iter().flatten().collect())
}

/// A native device never makes the future wait.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    burn_core::tensor::read_sync(future)
}
