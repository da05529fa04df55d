//! What a comment said when we wrote it, in the name of a hidden bookmark inside it.
//!
//! Word rewrites a comment's author, initials, date, id and runs, but not the name of a bookmark.

use sha2::{Digest, Sha256};

use super::wording::{Kind, tidied};

/// The underscore hides it. Word allows a name 40 characters.
const PREFIX: &str = "_Eyelevel_";
const KINDS: [(Kind, &str); 2] = [(Kind::Passage, "P"), (Kind::Term, "T")];

pub struct Fingerprint {
    pub kind: Kind,
    digest: String,
}

impl Fingerprint {
    pub fn of(lines: &[String]) -> Self {
        let lines = tidied(lines);
        let digest = Sha256::digest(lines.join("\n"));
        Self {
            kind: Kind::of(&lines).unwrap_or(Kind::Passage),
            digest: digest[..8].iter().map(|byte| format!("{byte:02x}")).collect(),
        }
    }

    pub fn matches(&self, lines: &[String]) -> bool {
        self.digest == Self::of(lines).digest
    }

    /// Two comments may say the same, and no two bookmarks may have one name.
    pub fn bookmark(&self, id: u32) -> String {
        let kind = KINDS.iter().find(|it| it.0 == self.kind).map_or("", |it| it.1);
        format!("{PREFIX}{kind}_{}_{id}", self.digest)
    }

    /// With the id in the bookmark's name.
    pub fn read(bookmark: &str) -> Option<(Self, u32)> {
        let (letter, rest) = bookmark.strip_prefix(PREFIX)?.split_once('_')?;
        let (digest, id) = rest.split_once('_')?;
        let kind = KINDS.iter().find(|it| it.1 == letter)?.0;
        Some((Self { kind, digest: digest.into() }, id.parse().ok()?))
    }
}
