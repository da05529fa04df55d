//! A bundle's `manifest.json`.

use std::collections::BTreeSet;
use std::num::NonZeroU8;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Source;
use crate::model::{
    Architecture, Calibration, Error, Result, Sensitivity, Thresholds, from_versioned_json,
};

/// Everything about a bundle but its weights and vocabularies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of the bundle format.
    pub format: u32,
    /// The model's name.
    pub name: String,
    /// The model's version.
    pub version: String,
    /// The terms of the training data, which the weights carry.
    pub terms: String,
    /// What those terms follow from. Older bundles do not say.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    /// The networks whose scores are averaged.
    pub members: Vec<Member>,
    /// Applied to the average.
    pub calibration: Calibration,
    /// Applied to the calibrated scores.
    pub thresholds: Thresholds,
    /// Sentences with known scores, to test a device on.
    pub probes: Vec<Probe>,
    /// A text for each length that a GPU pads to. Older bundles have none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub word_probes: Vec<WordProbe>,
    /// Whether a member has learned from the corpus's dev split, so that scores on it mean nothing.
    #[serde(default)]
    pub trained_on_dev: bool,
    /// The recipe's name for the validation paragraphs that no member has learned from.
    #[serde(default)]
    pub split: Option<String>,
    /// Whether those are from a newsroom's own labels, and not from the corpus.
    #[serde(default)]
    pub own_labels: bool,
    /// How each sensitivity did on those paragraphs. Empty if they were too few, and in older bundles.
    #[serde(default)]
    pub measured: Vec<Measured>,
    /// Hashes of the paragraphs of a newsroom's own labels that it has learned from.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub learned: BTreeSet<String>,
}

/// A sensitivity's point on the validation curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// Which one.
    pub sensitivity: Sensitivity,
    /// The share of flagged paragraphs that patronize.
    pub precision: f32,
    /// The share of patronizing paragraphs that are flagged.
    pub recall: f32,
}

/// One network of a bundle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Its name in the recipe.
    pub name: String,
    /// Its shape.
    pub architecture: Architecture,
    /// Its int8 weights, in safetensors, or the first part of them.
    pub weights: FileEntry,
    /// The other parts, if that file was too large for some hosts. [`Member::read_weights`] joins them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub more_weights: Vec<FileEntry>,
    /// Its `tokenizer.json`.
    pub tokenizer: FileEntry,
    /// Its early exits, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exits: Option<FileEntry>,
    /// The decisions that it follows, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decisions: Option<FileEntry>,
    /// If there is one, it reads only the paragraphs that the first member gives this uncalibrated score or more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joins_from: Option<f32>,
    /// How many times it counts in the average, if more than once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub votes: Option<NonZeroU8>,
}

impl Member {
    /// Describes a member whose files go in a folder of its name.
    pub fn new(name: &str, architecture: Architecture, weights: &[u8], tokenizer: &[u8]) -> Self {
        let entry = |file: &str, contents| FileEntry::new(format!("{name}/{file}"), contents);
        Self {
            name: name.into(),
            architecture,
            weights: entry("weights.safetensors", weights),
            tokenizer: entry("tokenizer.json", tokenizer),
            more_weights: Vec::new(),
            exits: None,
            decisions: None,
            joins_from: None,
            votes: None,
        }
    }

    /// The same member with its weights in these parts, of which there must be at least one.
    #[must_use]
    pub fn with_weights_in(self, parts: &[&[u8]]) -> Self {
        let entry = |(number, part): (usize, &&[u8])| {
            FileEntry::new(format!("{}/weights-{number}.bin", self.name), part)
        };
        let mut more_weights: Vec<_> = (1..).zip(parts).map(entry).collect();
        Self { weights: more_weights.remove(0), more_weights, ..self }
    }

    /// Its scores, as many times as they count in the average.
    pub fn cast<T: Clone>(&self, scores: T) -> impl Iterator<Item = T> + use<T> {
        std::iter::repeat_n(scores, self.votes.map_or(1, |votes| votes.get().into()))
    }

    /// The files that hold its weights, in order.
    pub fn weight_files(&self) -> impl Iterator<Item = &FileEntry> {
        std::iter::once(&self.weights).chain(&self.more_weights)
    }

    /// Its safetensors, verified and whole. `read` returns the contents of one of the bundle's files.
    pub fn read_weights<B: AsRef<[u8]>, E: From<Error>>(
        &self,
        mut read: impl FnMut(&FileEntry) -> Result<B, E>,
    ) -> Result<Vec<u8>, E> {
        let mut whole = Vec::new();
        // A manifest may claim any size, and is then refused below.
        let claimed = self.weight_files().map(|file| file.bytes).fold(0, u64::saturating_add);
        let _ = whole.try_reserve_exact(claimed as usize);
        for file in self.weight_files() {
            let part = read(file)?;
            file.verify(part.as_ref())?;
            whole.extend_from_slice(part.as_ref());
        }
        Ok(whole)
    }
}

/// A file of a bundle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileEntry {
    /// From the bundle's folder, with forward slashes.
    pub path: String,
    /// Its size.
    pub bytes: u64,
    /// Its SHA-256, in hexadecimal.
    pub sha256: String,
}

impl FileEntry {
    /// Describes a file with these contents.
    pub fn new(path: String, contents: &[u8]) -> Self {
        Self { path, bytes: contents.len() as u64, sha256: sha256_hex(contents) }
    }

    /// Checks that `contents` are this file.
    pub fn verify(&self, contents: &[u8]) -> Result<()> {
        let reason = if contents.len() as u64 != self.bytes {
            format!("it has {} bytes, and the manifest says {}", contents.len(), self.bytes)
        } else if sha256_hex(contents) != self.sha256 {
            "its SHA-256 differs from the manifest's".into()
        } else {
            return Ok(());
        };
        Err(Error::Damaged { file: self.path.clone(), reason })
    }

    fn stays_inside_bundle(&self) -> bool {
        let plain = |char: char| char.is_ascii_alphanumeric() || "._-".contains(char);
        self.path
            .split('/')
            .all(|part| !part.is_empty() && !part.starts_with('.') && part.chars().all(plain))
    }
}

/// The SHA-256 of `contents`, in lower-case hexadecimal.
pub fn sha256_hex(contents: &[u8]) -> String {
    format!("{:x}", Sha256::digest(contents))
}

/// A sentence and the calibrated PCL score that the exporter measured for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    /// The sentence.
    pub text: String,
    /// Its score.
    pub score: f32,
}

/// A text and the scores that the exporter measured for it, down to its words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WordProbe {
    /// The text.
    pub text: String,
    /// Its calibrated PCL score.
    pub score: f32,
    /// Each word's highest score, and then any key word scores, to three places and between spaces.
    pub words: String,
}

impl Manifest {
    /// The manifest's name in a bundle's folder.
    pub const FILE: &'static str = "manifest.json";
    /// The newest format.
    pub const FORMAT: u32 = 4;

    /// A manifest in the oldest format that can hold these members, with no probes yet.
    pub fn new(
        name: String,
        version: String,
        terms: String,
        members: Vec<Member>,
        calibration: Calibration,
        thresholds: Thresholds,
    ) -> Self {
        let format_of = |it: &Member| match it.decisions {
            _ if it.joins_from.is_some() || it.votes.is_some() => 4,
            Some(_) => 3,
            None if it.architecture.head.sentences || !it.more_weights.is_empty() => 2,
            None => 1,
        };
        Self {
            format: members.iter().map(format_of).max().unwrap_or(1),
            name,
            version,
            terms,
            sources: Vec::new(),
            members,
            calibration,
            thresholds,
            probes: Vec::new(),
            word_probes: Vec::new(),
            trained_on_dev: false,
            split: None,
            own_labels: false,
            measured: Vec::new(),
            learned: BTreeSet::new(),
        }
    }

    /// Reads and checks a manifest.
    pub fn from_json(json: &[u8]) -> Result<Self> {
        let manifest: Self = from_versioned_json(Self::FILE, json, Self::FORMAT)?;
        manifest.validate()?;
        Ok(manifest)
    }

    /// The name and version, as reports give them.
    pub fn title(&self) -> String {
        format!("{} {}", self.name, self.version)
    }

    /// A sentence on how much it misses, for where a clean result might read as approval.
    pub fn misses(&self, sensitivity: Sensitivity) -> String {
        let Some(measured) = self.measured.iter().find(|it| it.sensitivity == sensitivity) else {
            return "The model misses things, and has not measured how many.".into();
        };
        let share = match (10.0 * (1.0 - measured.recall)).round() as u8 {
            0 => "a few".into(),
            10.. => "nearly all".into(),
            tenths => format!("about {tenths} in 10"),
        };
        format!("In tests, the model misses {share} of the paragraphs that it should flag.")
    }

    /// Every file but the manifest itself.
    pub fn files(&self) -> impl Iterator<Item = &FileEntry> {
        self.members.iter().flat_map(|member| {
            member
                .weight_files()
                .chain([&member.tokenizer])
                .chain(&member.exits)
                .chain(&member.decisions)
        })
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let invalid = |reason: &str| Err(Error::malformed(Self::FILE, reason));
        if self.members.is_empty() {
            return invalid("it lists no members");
        }
        if self.members.iter().any(|member| member.architecture.head.features > 0) {
            return invalid("a member takes sentence features, which a bundle cannot provide");
        }
        let (first, others) = (&self.members[0], &self.members[1..]);
        let needs_every_layer = |it: &Member| first.exits.is_some() && it.joins_from.is_none();
        if others.iter().any(|it| it.exits.is_some() || needs_every_layer(it)) {
            return invalid(
                "only a bundle of one member can have exits, or a first member that the others join",
            );
        }
        if first.joins_from.is_some() {
            return invalid("the first member has no other to join");
        }
        if let Some(file) = self.files().find(|file| !file.stays_inside_bundle()) {
            return invalid(&format!(
                "the path {:?} is not a plain path inside the bundle",
                file.path
            ));
        }
        let Thresholds { pcl, categories, highlight, key_word, .. } = &self.thresholds;
        let mut thresholds = [pcl.low, pcl.normal, pcl.high, *highlight]
            .into_iter()
            .chain(categories.0)
            .chain(*key_word);
        if !thresholds.all(|threshold| threshold > 0.0 && threshold <= 1.0) {
            return invalid("every threshold must be above 0 and at most 1");
        }
        let mut lines = self.calibration.categories.0.iter().chain([&self.calibration.pcl]);
        if !lines.all(|line| line.slope.is_finite() && line.intercept.is_finite()) {
            return invalid("its calibration is not finite");
        }
        self.members.iter().try_for_each(|member| member.architecture.validate())
    }
}
