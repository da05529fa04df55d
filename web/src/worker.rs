//! An inference worker, whichever device it has.

use std::collections::HashMap;

use eyelevel_core::bundle::{FileEntry, Manifest};
use eyelevel_core::{Checker, Sensitivity};
use js_sys::Uint8Array;

use crate::protocol::{Reply, Request};
use crate::requests;
pub use crate::requests::Failure;

/// A bundle's files, still outside the worker's own memory.
pub struct Files(HashMap<String, Uint8Array>);

impl Files {
    /// Copies one file in.
    pub fn read(&self, file: &FileEntry) -> Result<Vec<u8>, Failure> {
        Ok(self.0.get(&file.path).ok_or_else(|| format!("{} was not sent", file.path))?.to_vec())
    }
}

/// Answers the page's requests, with the checker that `load` makes from a bundle.
pub fn serve(load: impl AsyncFn(Manifest, Files) -> Result<Checker, Failure> + 'static) {
    let mut checker = None;
    requests::serve(async move |request, files| match request {
        Request::Load => {
            let manifest = Manifest::from_json(&Uint8Array::from(files.shift()).to_vec())?;
            let paths = manifest.files().map(|file| file.path.clone());
            let files = paths.zip(files.iter().map(Uint8Array::from)).collect();
            checker = Some(load(manifest, Files(files)).await?);
            Ok(Reply::Loaded)
        }
        Request::Check(texts) => {
            let checker = checker.as_ref().ok_or("no model is loaded")?;
            let texts: Vec<_> = texts.iter().map(String::as_str).collect();
            Ok(Reply::Checked(checker.check_paragraphs(&texts, keenest(checker)).await?))
        }
        _ => Err("this worker only checks".into()),
    });
}

/// The others' findings are among its own, so the page can change sensitivity without scoring again.
fn keenest(checker: &Checker) -> Sensitivity {
    let threshold = |&sensitivity: &Sensitivity| checker.manifest().thresholds.pcl.at(sensitivity);
    let lowest = Sensitivity::ALL.into_iter().min_by(|a, b| threshold(a).total_cmp(&threshold(b)));
    lowest.unwrap_or(Sensitivity::High)
}
