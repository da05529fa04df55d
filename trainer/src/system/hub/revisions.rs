//! Holds each model to one commit: for this process, and for every sitting of a run.
//!
//! A checkpoint reads its frozen layers from the encoder again, so `main` moving on would change them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use eyelevel_core::from_versioned_json;
use serde::{Deserialize, Serialize};

use super::client::is_commit;
use crate::system::files;

const FILE: &str = ".revisions.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Revisions {
    format: u32,
    commits: BTreeMap<String, String>,
    /// The run began before commits were recorded, so the cached ones are its own.
    #[serde(skip)]
    is_unrecorded: bool,
}

fn held() -> MutexGuard<'static, Revisions> {
    static HELD: Mutex<Revisions> =
        Mutex::new(Revisions { format: FORMAT, commits: BTreeMap::new(), is_unrecorded: false });
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `look_up` is told whether to prefer the cached commit.
pub(super) fn commit_of(
    model: &str,
    look_up: impl FnOnce(bool) -> Result<String>,
) -> Result<String> {
    let mut held = held();
    if !held.commits.contains_key(model) {
        let commit = look_up(held.is_unrecorded)?;
        held.commits.insert(model.into(), commit);
    }
    Ok(held.commits[model].clone())
}

/// The commit that a model has been loaded from, if it is the hub's.
pub fn in_use(model: &str) -> Option<String> {
    held().commits.get(model).cloned()
}

/// Loads `model` from this commit from now on.
pub fn hold(model: &str, commit: &str) -> Result<()> {
    ensure!(is_commit(commit), "{commit:?} is not a commit of {model}");
    held().commits.insert(model.into(), commit.into());
    Ok(())
}

/// Goes by the commits that the run in `out` began with.
pub fn resume(out: &Path) -> Result<()> {
    let mut held = held();
    held.commits = recorded(out)?;
    held.is_unrecorded = held.commits.is_empty() && files::expect_free(out).is_err();
    Ok(())
}

/// Adds the commits in use to those that other members' jobs have recorded.
pub fn record(out: &Path) -> Result<()> {
    let (mut held, recorded) = (held(), recorded(out)?);
    if held.commits.keys().all(|model| recorded.contains_key(model)) {
        return Ok(());
    }
    for (model, commit) in recorded {
        held.commits.entry(model).or_insert(commit);
    }
    files::write_json(&out.join(FILE), &*held)
}

fn recorded(out: &Path) -> Result<BTreeMap<String, String>> {
    let path = out.join(FILE);
    if !path.is_file() {
        return Ok(BTreeMap::new());
    }
    let read = || {
        let Revisions { commits, .. } =
            from_versioned_json(FILE, files::read_text(&path)?.as_bytes(), FORMAT)?;
        ensure!(commits.values().all(|commit| is_commit(commit)), "a commit is not hexadecimal");
        Ok(commits)
    };
    read().with_context(|| {
        format!("cannot use {}; remove it to go on with the cached models", path.display())
    })
}
