//! From a document to the text that the network reads, and back to the writer's offsets.

mod canonical;
mod glyphs;
mod paragraphs;
mod quotes;
mod spacing;

pub use canonical::{Canonical, Word};
pub use paragraphs::{Passage, paragraphs};
pub(crate) use quotes::quoted_chars;
