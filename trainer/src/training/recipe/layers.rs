//! Reads a recipe with those that it extends, into one table of keys for each member.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::Table;

use crate::system::files;

const FORMAT: i64 = 1;
/// A longer chain of `extends` is taken for a circle.
const MOST_LAYERS: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeFile {
    extends: Option<String>,
    only: Option<Vec<String>>,
    bundle: Option<BundleKeys>,
    #[serde(default)]
    defaults: Table,
    #[serde(default)]
    members: BTreeMap<String, Table>,
}

/// What `distill` exports.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BundleKeys {
    pub name: Option<String>,
    pub version: String,
    /// Whether the mean of the members' weights competes with the members.
    pub try_mean: bool,
}

impl Default for BundleKeys {
    fn default() -> Self {
        Self { name: None, version: "1".into(), try_mean: false }
    }
}

pub fn bundle_keys(path: &Path) -> Result<BundleKeys> {
    Ok(read_layers(path)?.into_iter().rev().find_map(|layer| layer.bundle).unwrap_or_default())
}

/// The recipe at `path` comes last.
fn read_layers(path: &Path) -> Result<Vec<RecipeFile>> {
    let mut layers = vec![parse(&files::read_text(path)?)?];
    let mut path = path.to_owned();
    while let Some(base) = &layers[0].extends {
        ensure!(layers.len() < MOST_LAYERS, "`extends` leads in a circle");
        path = files::folder_of(&path).join(base);
        layers.insert(
            0,
            parse(&files::read_text(&path)?).with_context(|| format!("in {}", path.display()))?,
        );
    }

    Ok(layers)
}

/// A recipe's defaults win over the recipe that it extends, and its members over its defaults.
pub fn member_tables(path: &Path) -> Result<BTreeMap<String, Table>> {
    let (mut defaults, mut members) = (Table::new(), BTreeMap::<String, Table>::new());
    for layer in read_layers(path)? {
        for table in members.values_mut().chain([&mut defaults]) {
            table.extend(layer.defaults.clone());
        }
        // A copy is made of its model as this layer leaves it.
        let (copies, originals): (Vec<_>, Vec<_>) =
            layer.members.into_iter().partition(|(_, own)| own.contains_key("like"));
        for (name, own) in originals {
            members.entry(name).or_insert_with(|| defaults.clone()).extend(own);
        }
        let models = members.clone();
        for (name, mut own) in copies {
            let like = own.remove("like");
            let model = like.as_ref().and_then(|like| models.get(like.as_str()?));
            let mut table = model
                .with_context(|| {
                    format!("member `{name}`: `like` must name a member that is not itself a copy")
                })?
                .clone();
            table.extend(own);
            members.insert(name, table);
        }
        if let Some(only) = layer.only {
            if let Some(unknown) = only.iter().find(|name| !members.contains_key(*name)) {
                bail!("`only` names `{unknown}`, which is not a member");
            }
            members.retain(|name, _| only.contains(name));
        }
    }
    ensure!(!members.is_empty(), "it has no members; add a section such as [members.first]");
    Ok(members)
}

fn parse(text: &str) -> Result<RecipeFile> {
    let mut table: Table = text.parse()?;
    match table.remove("format").and_then(|format| format.as_integer()) {
        Some(FORMAT) => Ok(table.try_into()?),
        Some(newer) if newer > FORMAT => bail!(
            "it has format {newer}, and this release reads format {FORMAT}; update Eyelevel to run it"
        ),
        _ => bail!("its first line must be `format = {FORMAT}`"),
    }
}
