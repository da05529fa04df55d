//! The built page, in memory, and the models that it lacks. A request is only looked up, and never used as a path.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, ensure};
use eyelevel_core::bundle::FileEntry;
use flate2::Compression;
use flate2::write::GzEncoder;
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{ACCEPT_ENCODING, CONTENT_ENCODING, HeaderValue, VARY};
use hyper::http::request::Parts;
use percent_encoding::percent_decode_str;
use walkdir::WalkDir;

use super::{Answer, answer, plain};
use crate::checking::hosting::{Hosted, THOROUGH_LIST};
use crate::system::bundles::Model;
use crate::system::{files, terminal};

/// By the path in a URL.
pub struct StaticFiles(HashMap<String, Asset>);

struct Asset {
    media_type: &'static str,
    source: Source,
    gzipped: OnceLock<Option<Bytes>>,
}

enum Source {
    Memory(Bytes),
    /// Read at each request, since models are large and most are never asked for.
    Model(Model, FileEntry),
}

impl StaticFiles {
    /// Links and hidden files are left out.
    pub fn read(folder: &Path) -> Result<Self> {
        ensure!(
            folder.join("index.html").is_file(),
            "{} has no index.html; --site takes the folder of the built page",
            folder.display()
        );
        let mut site = Self(HashMap::new());
        let is_shown =
            |entry: &walkdir::DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        for entry in WalkDir::new(folder).min_depth(1).into_iter().filter_entry(is_shown) {
            let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
            if entry.file_type().is_file() {
                let parts = entry.path().strip_prefix(folder)?.iter();
                let path: String =
                    parts.map(|part| format!("/{}", part.to_string_lossy())).collect();
                site.insert(path, Source::Memory(files::read(entry.path())?.into()));
            }
        }
        Ok(site)
    }

    fn insert(&mut self, path: String, source: Source) {
        let asset = Asset { media_type: media_type(&path), source, gzipped: OnceLock::new() };
        self.0.insert(path, asset);
    }

    /// Adds a model, unless the site has one in its place.
    pub fn fill_in(&mut self, model: &Model) -> Result<()> {
        let (hosted, list) = (Hosted::of(model)?, format!("/{THOROUGH_LIST}"));
        if !self.0.contains_key(&format!("/{}/manifest.json", hosted.folder)) {
            if let Some(old) = self.0.get(&list) {
                self.insert(list, Source::Memory(hosted.listed_in(&old.contents()?)?.into()));
            }
            for file in hosted.files {
                let path = format!("/{}/{}", hosted.folder, file.path);
                self.insert(path, Source::Model(model.clone(), file));
            }
        }
        Ok(())
    }

    pub fn answer(&self, request: &Parts) -> Answer {
        let path = percent_decode_str(request.uri.path()).decode_utf8_lossy();
        let Some(asset) = self.0.get(if path == "/" { "/index.html" } else { &path }) else {
            return plain(StatusCode::NOT_FOUND, "Not found");
        };
        let contents = match asset.contents() {
            Ok(contents) => contents,
            Err(error) => {
                terminal::error(&error);
                return plain(
                    StatusCode::INTERNAL_SERVER_ERROR,
                    "Error: the model cannot be read; the server's terminal says why",
                );
            }
        };
        let gzipped = accepts_gzip(request).then(|| asset.gzipped(&contents)).flatten();
        let mut answer =
            answer(StatusCode::OK, asset.media_type, gzipped.cloned().unwrap_or(contents));
        answer.headers_mut().insert(VARY, HeaderValue::from_static("Accept-Encoding"));
        answer
            .headers_mut()
            .extend(gzipped.map(|_| (CONTENT_ENCODING, HeaderValue::from_static("gzip"))));
        answer
    }
}

impl Asset {
    fn contents(&self) -> Result<Bytes> {
        match &self.source {
            Source::Memory(contents) => Ok(contents.clone()),
            Source::Model(model, file) => {
                ensure!(
                    model.is_at_hand(),
                    "{model} has been removed; start again with --model {model} to make it"
                );
                Ok(match model.verified(file)? {
                    Cow::Borrowed(built_in) => Bytes::from_static(built_in),
                    Cow::Owned(read) => read.into(),
                })
            }
        }
    }

    /// None for weights and pictures, which would hardly shrink.
    fn gzipped(&self, contents: &[u8]) -> Option<&Bytes> {
        let compress = || {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(contents).and_then(|()| encoder.finish()).ok().map(Bytes::from)
        };
        let shrinks = !["application/octet-stream", "image/png"].contains(&self.media_type);
        self.gzipped.get_or_init(|| shrinks.then(compress).flatten()).as_ref()
    }
}

fn accepts_gzip(request: &Parts) -> bool {
    let headers = request.headers.get_all(ACCEPT_ENCODING).iter().flat_map(HeaderValue::to_str);
    headers.flat_map(|header| header.split(',')).any(|offer| {
        let (coding, weight) = offer.split_once(';').unwrap_or((offer, ""));
        coding.trim() == "gzip" && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "wasm" => "application/wasm",
        "json" => "application/json",
        "webmanifest" => "application/manifest+json",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        _ => "application/octet-stream",
    }
}
