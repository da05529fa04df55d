//! The finished run whose adapter another goes on from.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::training::run::{Base, FinishedRun, Identity};

/// Refuses a run whose tensors would mean something else here, or that has seen what is held out here.
pub fn open(folder: &Path, wanted: &Identity, base: &Base) -> Result<FinishedRun> {
    let place = folder.display();
    let run = FinishedRun::open(folder)?.with_context(|| {
        format!("`adapter_from` names {place}, which holds no finished run; name a member's folder")
    })?;
    let (ours, theirs) = (&wanted.settings, run.settings());
    let their_base = run.record.base.as_ref();
    let their_base =
        their_base.with_context(|| format!("{place} has no adapter; name a run that has one"))?;
    let shape = |it: &Identity| (it.architecture.pooling, it.architecture.head);
    for (is_alike, what) in [
        (their_base.sha256 == base.sha256, "`encoder`"),
        (theirs.adapter == ours.adapter, "`adapter`"),
        (theirs.frozen_layers == ours.frozen_layers, "`frozen_layers`"),
        (shape(&run.record.identity) == shape(wanted), "`pooling` and head"),
        (theirs.split == ours.split, "`split`"),
    ] {
        ensure!(is_alike, "to go on from {place}, give the member that run's {what}");
    }
    ours.expect_no_dev_from(&place.to_string(), theirs.train_on_dev)?;
    Ok(run)
}
