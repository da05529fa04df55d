//! Ids for new comments and bookmarks, which share one series with a file's other annotations.

use std::collections::HashSet;

use super::fingerprint::Fingerprint;
use super::xml::{Piece, walk};
use crate::document::ReadError;

pub struct Ids {
    used: HashSet<u32>,
    next: u32,
}

impl Ids {
    pub fn unused_in<'a>(parts: impl Iterator<Item = &'a String>) -> Result<Self, ReadError> {
        let mut used = HashSet::new();
        for xml in parts {
            walk(xml, |piece, _| {
                let Piece::Open(tag) = piece else { return Ok(()) };
                used.extend(tag.attribute("id").and_then(|id| id.parse::<u32>().ok()));
                // Word renumbers a bookmark, but its name keeps the id that made it unique.
                let read = tag.attribute("name").and_then(|name| Fingerprint::read(&name));
                used.extend(read.map(|(_, id)| id));
                Ok(())
            })?;
        }
        Ok(Self { used, next: 0 })
    }

    pub fn take(&mut self) -> u32 {
        while !self.used.insert(self.next) {
            self.next += 1;
        }
        self.next
    }
}
