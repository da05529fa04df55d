//! A training recipe in TOML.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use eyelevel_core::Pooling;
use serde::{Deserialize, Serialize};

use crate::files;

const FORMAT: i64 = 1;

/// How to train one member. docs/training.md describes each key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub encoder: String,
    pub pooling: Pooling,
    pub window: usize,
    pub seed: u64,
    pub epochs: usize,
    pub patience: Option<usize>,
    pub negatives_per_positive: Option<f64>,
    pub batch_size: usize,
    pub micro_batch_size: Option<usize>,
    pub precision: Precision,
    pub learning_rate: f64,
    pub head_learning_rate: Option<f64>,
    pub layer_decay: f64,
    pub warmup: f64,
    pub weight_decay: f64,
    pub clip_norm: f64,
    pub dropout: f64,
    pub freeze_embeddings: bool,
    pub frozen_layers: usize,
    pub label_targets: [f32; 5],
    pub category_weight: f32,
    pub span_weight: f32,
}

/// Of the matrix products in training. Weights and their updates are always f32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Precision {
    F32,
    Bf16,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            encoder: String::new(),
            pooling: Pooling::Mean,
            window: 160,
            seed: 221,
            epochs: 3,
            patience: None,
            negatives_per_positive: None,
            batch_size: 16,
            micro_batch_size: None,
            precision: Precision::F32,
            learning_rate: 2e-5,
            head_learning_rate: None,
            layer_decay: 1.0,
            warmup: 0.06,
            weight_decay: 0.01,
            clip_norm: 1.0,
            dropout: 0.1,
            freeze_embeddings: false,
            frozen_layers: 0,
            label_targets: [0.0, 0.0, 1.0, 1.0, 1.0],
            category_weight: 1.0,
            span_weight: 1.0,
        }
    }
}

impl Settings {
    fn validate(&self) -> Result<()> {
        let positive = |value: f64| value > 0.0 && value.is_finite();
        let not_negative = |value: f64| value >= 0.0 && value.is_finite();
        let rules = [
            (!self.encoder.is_empty(), "`encoder` must name a hub model or a folder"),
            ((1..=10_000).contains(&self.epochs), "`epochs` must be from 1 to 10000"),
            (
                self.patience != Some(0),
                "`patience` must be at least 1; leave it out to run every epoch",
            ),
            (
                self.negatives_per_positive.is_none_or(positive),
                "`negatives_per_positive` must be above 0; leave it out to use them all",
            ),
            (self.batch_size > 0, "`batch_size` must be at least 1"),
            (self.micro_batch_size != Some(0), "`micro_batch_size` must be at least 1"),
            (positive(self.learning_rate), "`learning_rate` must be above 0"),
            (self.head_learning_rate.is_none_or(positive), "`head_learning_rate` must be above 0"),
            (
                positive(self.layer_decay) && self.layer_decay <= 1.0,
                "`layer_decay` must be above 0 and at most 1",
            ),
            (
                (0.0..1.0).contains(&self.warmup),
                "`warmup` is a share of the steps, from 0 to below 1",
            ),
            (not_negative(self.weight_decay), "`weight_decay` must be 0 or more"),
            (positive(self.clip_norm), "`clip_norm` must be above 0"),
            ((0.0..1.0).contains(&self.dropout), "`dropout` must be from 0 to below 1"),
            (
                self.label_targets.iter().all(|target| (0.0..=1.0).contains(target)),
                "each of `label_targets` must be from 0 to 1",
            ),
            (not_negative(self.category_weight.into()), "`category_weight` must be 0 or more"),
            (not_negative(self.span_weight.into()), "`span_weight` must be 0 or more"),
        ];
        let broken: Vec<_> =
            rules.iter().filter(|(holds, _)| !holds).map(|(_, rule)| *rule).collect();
        ensure!(broken.is_empty(), "{}", broken.join("; "));
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeFile {
    #[serde(default)]
    defaults: toml::Table,
    #[serde(default)]
    members: BTreeMap<String, toml::Table>,
}

/// A recipe's members by name.
pub fn read(path: &Path) -> Result<BTreeMap<String, Settings>> {
    parse(&files::read_text(path)?).with_context(|| format!("in the recipe {}", path.display()))
}

fn parse(text: &str) -> Result<BTreeMap<String, Settings>> {
    let mut table: toml::Table = text.parse()?;
    match table.remove("format").and_then(|format| format.as_integer()) {
        Some(FORMAT) => {}
        Some(newer) if newer > FORMAT => bail!(
            "it has format {newer}, and this release reads format {FORMAT}; update Eyelevel to run it"
        ),
        _ => bail!("its first line must be `format = {FORMAT}`"),
    }
    let RecipeFile { defaults, members } = table.try_into()?;
    ensure!(!members.is_empty(), "it has no members; add a section such as [members.first]");
    members
        .into_iter()
        .map(|(name, own)| {
            ensure!(
                is_plain_name(&name),
                "the member name {name:?} becomes a folder; use letters, digits, `-`, `_` and `.`"
            );
            let mut merged = defaults.clone();
            merged.extend(own);
            let settings = merged
                .try_into()
                .map_err(anyhow::Error::from)
                .and_then(|settings: Settings| settings.validate().map(|()| settings));
            Ok((name.clone(), settings.with_context(|| format!("member `{name}`"))?))
        })
        .collect()
}

/// Whether `name` is safe as one part of a path or a URL.
pub fn is_plain_name(name: &str) -> bool {
    name.starts_with(|char: char| char.is_ascii_alphanumeric())
        && name.chars().all(|char| char.is_ascii_alphanumeric() || "._-".contains(char))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_override_the_defaults() {
        let members = parse("format = 1\n[defaults]\nencoder = 'x'\nepochs = 5\n[members.a]\n[members.b]\nepochs = 2").unwrap();
        assert_eq!((members["a"].epochs, members["b"].epochs), (5, 2));
        assert_eq!(members["b"].encoder, "x");
    }

    #[test]
    fn mistakes_are_named() {
        let member = "format = 1\n[members.a]\nencoder = 'x'\n";
        for (text, expected) in [
            (format!("{member}learning_rat = 1e-3"), "learning_rat"),
            (format!("{member}learning_rate = nan"), "`learning_rate` must be above 0"),
            (format!("{member}batch_size = 0"), "`batch_size`"),
            (format!("{member}epochs = 'three'"), "epochs"),
            (format!("{member}label_targets = [0, 1]"), "label_targets"),
            ("format = 1\n[members.a]".into(), "`encoder`"),
            ("format = 1\n[members.'../a']".into(), "becomes a folder"),
            ("format = 1\n[member.a]".into(), "unknown field `member`"),
            ("format = 1".into(), "no members"),
            ("format = 2\n[later]".into(), "update Eyelevel"),
            ("[members.a]".into(), "`format = 1`"),
        ] {
            let message = format!("{:#}", parse(&text).unwrap_err());
            assert!(message.contains(expected), "{text:?} gave {message:?}");
        }
    }

    #[test]
    fn every_shipped_recipe_is_valid() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("recipes");
        let recipes: Vec<_> =
            folder.read_dir().unwrap().map(|entry| read(&entry.unwrap().path()).unwrap()).collect();
        assert!(!recipes.is_empty());
    }
}
