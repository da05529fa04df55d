//! A bundle in the page's memory.

use eyelevel_core::bundle::Manifest;
use js_sys::{Reflect, Uint8Array};
use web_sys::File;

use crate::page::browser::bytes_of;

pub struct Bundle {
    pub manifest: Manifest,
    /// The manifest's own bytes, then each of its files. Workers verify them.
    pub files: Vec<Uint8Array>,
}

impl Bundle {
    /// With no files but its manifest, so far.
    pub(super) fn begin(json: Uint8Array) -> Result<Self, String> {
        let manifest = Manifest::from_json(&json.to_vec()).map_err(|error| error.to_string())?;
        Ok(Self { manifest, files: vec![json] })
    }

    /// From the files of a folder that the writer chose.
    pub async fn from_folder(files: &[File]) -> Result<Self, String> {
        let find = |wanted: &str| {
            let found = files.iter().find(|file| path_in_folder(file).as_deref() == Some(wanted));
            found.ok_or_else(|| {
                format!("the folder has no {wanted}; choose one that `eyelevel export` wrote")
            })
        };
        let mut bundle = Self::begin(bytes_of(find(Manifest::FILE)?).await?)?;
        for file in bundle.manifest.files() {
            bundle.files.push(bytes_of(find(&file.path)?).await?);
        }
        Ok(bundle)
    }
}

fn path_in_folder(file: &File) -> Option<String> {
    let path = Reflect::get(file, &"webkitRelativePath".into()).ok()?.as_string()?;
    Some(path.split_once('/')?.1.into())
}
