//! Reads what people save: plain text, Markdown, HTML and Word.
//!
//! ```
//! use eyelevel_core::document::{Draft, Format};
//!
//! let draft = Draft::read(b"# Title\n\nSome *prose* and `code`.", Some(Format::Markdown))?;
//! assert_eq!(draft.plain_text(), "Title\n\nSome prose and .");
//! # Ok::<(), eyelevel_core::document::ReadError>(())
//! ```

mod docx;
mod draft;
mod encoding;
mod error;
mod html;
mod markdown;
mod plain;

pub use draft::{Draft, Prose};
pub use encoding::{decode, utf16_encoding};
pub use error::ReadError;

use crate::limits::{DEEPEST_NESTING, LARGEST_FILE, LARGEST_UNPACKED};

/// A kind of file that holds one draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants are the formats")]
pub enum Format {
    Text,
    Markdown,
    Html,
    Docx,
}

impl Format {
    /// The format that a file's name stands for, in any case.
    pub fn of_name(name: &str) -> Option<Self> {
        match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "txt" | "text" => Some(Self::Text),
            "md" | "markdown" | "mdown" => Some(Self::Markdown),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "docx" => Some(Self::Docx),
            _ => None,
        }
    }
}

impl Draft {
    /// Reads a file's contents. Without a `format`, they are Word or HTML if they begin so, and
    /// otherwise plain text.
    pub fn read(bytes: &[u8], format: Option<Format>) -> Result<Self, ReadError> {
        if bytes.len() as u64 > LARGEST_FILE {
            return Err(ReadError::TooLarge);
        }
        if bytes.starts_with(b"PK\x03\x04") {
            return docx::read(bytes);
        }
        let text = decode(bytes)?;
        match format {
            Some(Format::Docx) => Err(ReadError::DamagedWord("it is not a zip archive".into())),
            Some(Format::Markdown) => markdown::read(text),
            Some(Format::Html) => html::read(&text),
            None if html::begins_as_html(&text) => html::read(&text),
            Some(Format::Text) | None => Ok(Self::from_text(text)),
        }
    }

    /// Takes text as it is, with no markup.
    pub fn from_text(text: String) -> Self {
        plain::read(text)
    }
}
