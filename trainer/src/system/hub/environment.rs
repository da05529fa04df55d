//! The settings that the hub's own tools go by.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::system::files;

pub struct Environment {
    pub endpoint: String,
    pub cache: PathBuf,
    pub token: Option<String>,
    pub offline: bool,
    /// How long a download may send nothing.
    pub patience: Duration,
}

impl Environment {
    pub fn read() -> Result<Self> {
        let home = path("HF_HOME")
            .or_else(|| Some(path("XDG_CACHE_HOME")?.join("huggingface")))
            .or_else(|| Some(env::home_dir()?.join(".cache/huggingface")));
        let in_home = |name| Some(home.as_ref()?.join(name));
        // `hf auth login` writes it.
        let saved_token =
            || files::read_text(&path("HF_TOKEN_PATH").or_else(|| in_home("token"))?).ok();
        let token = variable("HF_TOKEN").or_else(saved_token).map(|token| token.trim().to_owned());
        let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").map(|seconds| {
            let parsed = seconds.parse::<u32>().ok().filter(|&seconds| seconds > 0);
            parsed.with_context(|| {
                format!(
                    "HF_HUB_DOWNLOAD_TIMEOUT is {seconds:?}; set it to a whole number of seconds"
                )
            })
        });
        Ok(Self {
            endpoint: variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
            cache: path("HF_HUB_CACHE")
                .or_else(|| in_home("hub"))
                .context("there is no home folder to keep models in; set HF_HOME")?,
            token: token.filter(|token| !token.is_empty()),
            offline: variable("HF_HUB_OFFLINE").is_some_and(|value| {
                ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str())
            }),
            patience: Duration::from_secs(seconds.transpose()?.unwrap_or(30).into()),
        })
    }
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// No shell has expanded the `~` of a variable that was quoted, or set in a job's file.
fn path(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(env::var_os(name).filter(|value| !value.is_empty())?);
    Some(match path.strip_prefix("~") {
        Ok(rest) => env::home_dir()?.join(rest),
        Err(_) => path,
    })
}
