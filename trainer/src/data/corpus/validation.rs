//! Holds out the validation paragraphs.

use std::collections::HashSet;

use anyhow::{Context, Result};
use eyelevel_core::bundle::{Manifest, sha256_hex};
use serde::{Deserialize, Serialize};

use super::{Row, TrainingRows};

/// Which paper's shares and seed divide the train split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// 15% of each level, with seed 221.
    #[default]
    Umass,
    /// 20% at random, with seed 35.
    Sapphire,
}

impl Split {
    /// As recipes and bundles spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Umass => "umass",
            Self::Sapphire => "sapphire",
        }
    }

    pub fn of_bundle(manifest: &Manifest) -> Result<Self> {
        let name = manifest.split.as_deref().unwrap_or(Self::default().name());
        let known = [Self::Umass, Self::Sapphire].into_iter().find(|split| split.name() == name);
        known.context("the bundle's split is unknown; update Eyelevel")
    }

    /// Keeps the order of `rows`.
    ///
    /// The choice depends on a hash of each id, so no library update or reordered file can change it.
    pub(super) fn hold_out(self, rows: Vec<Row>) -> TrainingRows {
        let (percent, seed) = if self == Self::Umass { (15, 221) } else { (20, 35) };
        let stratum_of = |row: &Row| if self == Self::Umass { row.labels.level } else { 0 };
        let mut held_out = HashSet::new();
        for stratum in 0..=4 {
            let mut ids: Vec<_> = rows
                .iter()
                .filter(|row| stratum_of(row) == stratum)
                .map(|row| row.id.clone())
                .collect();
            ids.sort_by_cached_key(|id| sha256_hex(format!("{seed}:{id}").as_bytes()));
            ids.truncate((ids.len() * percent + 50) / 100);
            held_out.extend(ids);
        }
        let (validation, train) = rows.into_iter().partition(|row| held_out.contains(&row.id));
        TrainingRows { train, validation }
    }
}
