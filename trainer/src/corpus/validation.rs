//! Holds out the validation paragraphs.

use std::collections::HashSet;

use eyelevel_core::bundle::sha256_hex;

use super::{Row, TrainingRows};

const PERCENT: usize = 15;
const SEED: u32 = 221;

/// Takes 15% of each grade, and keeps the order of `rows`.
///
/// The choice depends on a hash of each id, so no library update or reordered file can change it.
pub fn hold_out(rows: Vec<Row>) -> TrainingRows {
    let mut held_out = HashSet::new();
    for grade in 0..=4 {
        let mut ids: Vec<_> =
            rows.iter().filter(|row| row.labels.grade == grade).map(|row| row.id.clone()).collect();
        ids.sort_by_cached_key(|id| sha256_hex(format!("{SEED}:{id}").as_bytes()));
        ids.truncate((ids.len() * PERCENT + 50) / 100);
        held_out.extend(ids);
    }
    let (validation, train) = rows.into_iter().partition(|row| held_out.contains(&row.id));
    TrainingRows { train, validation }
}
