//! Downloads model files from the Hugging Face hub, into the cache that its own tools use.

use std::env;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use ureq::http::{Method, Request, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::system::{files, terminal};

pub struct Hub {
    endpoint: String,
    cache: PathBuf,
    token: Option<String>,
    offline: bool,
}

impl Hub {
    pub fn from_environment() -> Result<Self> {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let cache = variable("HF_HUB_CACHE")
            .map(PathBuf::from)
            .or_else(|| Some(PathBuf::from(variable("HF_HOME")?).join("hub")))
            .or_else(|| Some(PathBuf::from(variable("XDG_CACHE_HOME")?).join("huggingface/hub")))
            .or_else(|| Some(env::home_dir()?.join(".cache/huggingface/hub")))
            .context("there is no home folder to keep models in; set HF_HOME")?;
        Ok(Self {
            endpoint: variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into()),
            cache,
            token: variable("HF_TOKEN"),
            offline: variable("HF_HUB_OFFLINE").is_some_and(|value| {
                ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str())
            }),
        })
    }

    /// The cached path of one of `model`'s files, downloading it if need be. None if the hub has
    /// no such file. All files come from one commit.
    pub fn file(&self, model: &str, name: &str) -> Result<Option<PathBuf>> {
        let root = self.cache.join(format!("models--{}", model.replace('/', "--")));
        let reference = root.join("refs/main");
        let commit = match files::read_text(&reference) {
            Ok(commit) => commit.trim().to_owned(),
            Err(_) => {
                let commit = self.latest_commit(model, "config.json")?;
                files::write(&reference, commit.as_bytes())?;
                commit
            }
        };
        let [path, absence] =
            ["snapshots", ".no_exist"].map(|kind| root.join(kind).join(&commit).join(name));
        if path.is_file() || absence.is_file() {
            return Ok(path.is_file().then_some(path));
        }
        if retrying(|| self.download(model, &commit, name, &path))? {
            Ok(Some(path))
        } else {
            files::write(&absence, b"").map(|()| None)
        }
    }

    /// Returns whether the hub has the file.
    fn download(&self, model: &str, commit: &str, name: &str, path: &Path) -> Result<bool> {
        let Some(response) = self.request(Method::GET, model, commit, name)? else {
            return Ok(false);
        };
        terminal::note(format_args!("Downloading {name} of {model}"));
        let body = response.into_body();
        let bar = terminal::progress_bar(
            body.content_length().unwrap_or(0),
            "[{bar:30}] {bytes}/{total_bytes}, {eta} left",
        );
        let (mut reader, mut is_disks_fault) = (bar.wrap_read(body.into_reader()), true);
        let written = files::write_with(path, |file| {
            let failed =
                |error: &io::Error| is_disks_fault = error.kind() == io::ErrorKind::StorageFull;
            io::copy(&mut reader, file).inspect_err(failed).map(drop)
        });
        bar.finish_and_clear();
        match written {
            Err(error) if !is_disks_fault => bail!(TransientFailure(format!(
                "the download of {name} of {model} did not finish ({}); run the command again",
                error.root_cause()
            ))),
            other => other.map(|()| true),
        }
    }

    /// Only the hub's first answer names the commit, so renames are followed by hand.
    fn latest_commit(&self, model: &str, name: &str) -> Result<String> {
        let head = |model: &str| {
            retrying(|| self.request(Method::HEAD, model, "main", name))?.with_context(|| {
                format!("the hub has no {name} for {model}; check the name, or give a folder that has the file")
            })
        };
        let mut response = head(model)?;
        let header = |response: &Response<Body>, name| {
            Some(response.headers().get(name)?.to_str().ok()?.to_owned())
        };
        if header(&response, "x-repo-commit").is_none()
            && let Some(location) = header(&response, "location")
            && let Some((renamed, _)) =
                location.strip_prefix('/').and_then(|path| path.split_once("/resolve/"))
        {
            response = head(renamed)?;
        }
        header(&response, "x-repo-commit")
            .filter(|commit| {
                !commit.is_empty() && commit.chars().all(|char| char.is_ascii_hexdigit())
            })
            .with_context(|| {
                format!("{} did not answer as a model hub does; check HF_ENDPOINT", self.endpoint)
            })
    }

    fn request(
        &self,
        method: Method,
        model: &str,
        revision: &str,
        name: &str,
    ) -> Result<Option<Response<Body>>> {
        if self.offline {
            bail!(
                "{name} of {model} is not in {}, and HF_HUB_OFFLINE forbids downloading it",
                self.cache.display()
            );
        }
        #[allow(deprecated, reason = "the other provider takes minutes to compile")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(cryptography)
            .build();
        let config = Agent::config_builder()
            .tls_config(tls)
            .max_redirects(if method == Method::HEAD { 0 } else { 10 })
            .redirect_auth_headers(ureq::config::RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_recv_response(Some(Duration::from_secs(300)));
        let url =
            format!("{}/{model}/resolve/{revision}/{name}", self.endpoint.trim_end_matches('/'));
        let mut request = Request::builder().method(method).uri(&url);
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let request =
            request.body(()).context("HF_ENDPOINT is not a URL, or HF_TOKEN is not a token")?;
        match config.build().new_agent().run(request) {
            Ok(response) => Ok(Some(response)),
            Err(ureq::Error::StatusCode(404)) => Ok(None),
            Err(ureq::Error::StatusCode(401 | 403)) => bail!(
                "the hub refuses access to {model}; check the name, and set HF_TOKEN if it is private or gated"
            ),
            Err(ureq::Error::StatusCode(status)) => {
                bail!(TransientFailure(format!(
                    "the hub answered {status} for {url}; try again later"
                )))
            }
            Err(other) => bail!(TransientFailure(format!(
                "cannot reach the hub for {url} ({other}); check the network, or give a folder that holds the model"
            ))),
        }
    }
}

/// A failure that another try may not meet.
#[derive(Debug)]
struct TransientFailure(String);

impl fmt::Display for TransientFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

fn retrying<T>(attempt: impl Fn() -> Result<T>) -> Result<T> {
    for seconds in [1, 3] {
        match attempt() {
            Err(error) if error.is::<TransientFailure>() => {
                terminal::note(format_args!("The download failed. Trying again in {seconds} s"));
                std::thread::sleep(Duration::from_secs(seconds));
            }
            result => return result,
        }
    }
    attempt()
}

/// Whether `name` has the form `model` or `owner/model`.
pub fn is_model_name(name: &str) -> bool {
    name.split('/').count() <= 2 && name.split('/').all(files::is_plain_name)
}
