//! Requests to the hub, and when to repeat them.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use ureq::config::RedirectAuthHeaders;
use ureq::http::{Method, Request, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::environment::Environment;
use crate::system::terminal;

/// The hub counts requests in windows of five minutes.
const LONGEST_WAIT: u64 = 600;
/// Between tries, when the reply names no time.
const WAITS: [u64; 2] = [1, 3];
/// Tries after replies that do.
const MOST_WAITS_ASKED_FOR: usize = 5;

pub struct Client {
    endpoint: String,
    token: Option<String>,
    pub patience: Duration,
}

impl Client {
    pub fn new(Environment { endpoint, token, patience, .. }: &Environment) -> Self {
        Self {
            endpoint: endpoint.trim_end_matches('/').into(),
            token: token.clone(),
            patience: *patience,
        }
    }

    /// Only the hub's first answer names the commit, so renames are followed by hand.
    pub fn latest_commit(&self, model: &str) -> Result<String> {
        let head = |model: &str| {
            self.request(Method::HEAD, [model, "main", "config.json"], 0)?.with_context(|| {
                format!("the hub has no config.json for {model}; check the name, or give a folder that has the file")
            })
        };
        let mut response = head(model)?;
        if header(&response, "x-repo-commit").is_none()
            && let Some(location) = header(&response, "location")
            && let Some((renamed, _)) =
                location.strip_prefix('/').and_then(|path| path.split_once("/resolve/"))
        {
            response = head(renamed)?;
        }
        header(&response, "x-repo-commit")
            .filter(|commit| is_commit(commit))
            .map(String::from)
            .with_context(|| {
                format!("{} did not answer as a model hub does; check HF_ENDPOINT", self.endpoint)
            })
    }

    /// Asks for a file's bytes from `start` on. None if there is no such file.
    pub fn request(
        &self,
        method: Method,
        [model, revision, name]: [&str; 3],
        start: u64,
    ) -> Result<Option<Response<Body>>> {
        #[allow(deprecated, reason = "the other provider takes minutes to compile")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(cryptography)
            .build();
        // A mirror may fetch a large file whole before it answers.
        let answer_within = self.patience * if method == Method::HEAD { 1 } else { 10 };
        let config = Agent::config_builder()
            .tls_config(tls)
            .http_status_as_error(false)
            .max_redirects(if method == Method::HEAD { 0 } else { 10 })
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(self.patience))
            .timeout_recv_response(Some(answer_within));
        let url = format!("{}/{model}/resolve/{revision}/{name}", self.endpoint);
        let mut request = Request::builder().method(method).uri(&url);
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if start > 0 {
            request = request.header("range", format!("bytes={start}-"));
        }
        let request = request
            .body(())
            .context("HF_ENDPOINT is not a URL, or the hub's token is not a token")?;
        let response = config.build().new_agent().run(request).map_err(|error| {
            let cause = format!("we cannot reach the hub for {url} ({error})");
            TransientFailure::new(cause, "check the network, or give a folder that holds the model")
        })?;

        match response.status().as_u16() {
            404 => Ok(None),
            401 | 403 => bail!(
                "the hub refuses access to {model}; check the name, and if it is private or gated, run `hf auth login` or set HF_TOKEN"
            ),
            416 if start > 0 => Ok(Some(response)),
            status @ 400.. => match wait_asked_for(&response) {
                Some(seconds) if seconds > LONGEST_WAIT => bail!(
                    "the hub answered {status} for {url}, and asks for a wait of {} minutes; run the command again then",
                    seconds.div_ceil(60)
                ),
                wait => {
                    let cause = format!("the hub answered {status} for {url}");
                    bail!(TransientFailure {
                        wait,
                        ..TransientFailure::new(cause, "try again later")
                    })
                }
            },
            _ => Ok(Some(response)),
        }
    }
}

pub fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

pub fn is_commit(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|char| char.is_ascii_hexdigit())
}

/// In seconds, from `Retry-After` or from the hub's `RateLimit: "resolvers";r=0;t=42`.
fn wait_asked_for(response: &Response<Body>) -> Option<u64> {
    let until_reset = || {
        let limit = header(response, "ratelimit").filter(|_| response.status() == 429)?;
        limit.split([';', ',']).find_map(|part| part.trim().strip_prefix("t=")?.parse().ok())
    };
    header(response, "retry-after")
        .and_then(|seconds| seconds.trim().parse().ok())
        .or_else(until_reset)
}

/// A failure that another try may not meet.
#[derive(Debug)]
pub struct TransientFailure {
    pub cause: String,
    way_out: &'static str,
    /// Seconds that the hub asks for.
    wait: Option<u64>,
    /// A download that gets further each time is never given up.
    pub has_advanced: bool,
}

impl TransientFailure {
    pub fn new(cause: String, way_out: &'static str) -> Self {
        Self { cause, way_out, wait: None, has_advanced: false }
    }
}

impl fmt::Display for TransientFailure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}; {}", self.cause, self.way_out)
    }
}

impl std::error::Error for TransientFailure {}

pub fn retrying<T>(attempt: impl Fn() -> Result<T>) -> Result<T> {
    let (mut waits, mut asked) = (WAITS.iter().copied(), 0);
    loop {
        let result = attempt();
        let Some(failure) =
            result.as_ref().err().and_then(|it| it.downcast_ref::<TransientFailure>())
        else {
            return result;
        };
        if failure.has_advanced {
            (waits, asked) = (WAITS.iter().copied(), 0);
        }
        asked += usize::from(failure.wait.is_some());
        let Some(seconds) =
            failure.wait.or_else(|| waits.next()).filter(|_| asked <= MOST_WAITS_ASKED_FOR)
        else {
            return result;
        };
        terminal::note(format_args!("Trying again in {seconds} s, because {}", failure.cause));
        std::thread::sleep(Duration::from_secs(seconds));
    }
}
