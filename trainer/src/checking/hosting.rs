//! The files that put a model on a site.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use eyelevel_core::bundle::{FileEntry, Manifest};

use crate::system::bundles::{Model, OPEN, RESEARCH};

/// In a site, the bytes that each of its thorough models adds to the quick one, by name.
pub const THOROUGH_LIST: &str = "thorough.json";

pub struct Hosted {
    /// Where the page looks for it.
    pub folder: String,
    /// What goes in that folder, with the manifest.
    pub files: Vec<FileEntry>,
    /// Of a thorough model, its entry in the list.
    entry: Option<(String, u64)>,
}

impl Hosted {
    /// A bundle that is neither an edition nor thorough takes the default's place.
    pub fn of(model: &Model) -> Result<Self> {
        let json = model.file(Manifest::FILE)?;
        let (manifest, own) =
            (Manifest::from_json(&json)?, FileEntry::new(Manifest::FILE.into(), &json));
        let files = manifest.files().cloned().chain([own]).collect();

        let larger = manifest.members.iter().filter(|member| member.joins_from.is_some());
        let added = larger.flat_map(|member| member.weight_files().chain([&member.tokenizer]));
        let bytes = added.map(|file| file.bytes).sum();
        let edition = if manifest.is_for_research_only() { RESEARCH.name } else { OPEN.name };
        let entry = (bytes > 0).then(|| (format!("{edition}-thorough"), bytes));
        let folder = match (&entry, model) {
            (Some((name, _)), _) => format!("model-{name}"),
            (None, Model::Edition(_)) if edition == RESEARCH.name => format!("model-{edition}"),
            (None, _) => "model".into(),
        };
        Ok(Self { folder, files, entry })
    }

    /// A site's list of thorough models once it has this one.
    pub fn listed_in(&self, list: &[u8]) -> Result<Vec<u8>> {
        let mut list: BTreeMap<String, u64> = serde_json::from_slice(list).with_context(|| {
            format!("the site's {THOROUGH_LIST} is damaged; build the page again")
        })?;
        list.extend(self.entry.clone());
        Ok(serde_json::to_vec(&list)?)
    }
}
