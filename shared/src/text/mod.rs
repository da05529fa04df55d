//! From a document to the text that the network reads, and back to the writer's offsets.

#[cfg(feature = "model")]
mod addresses;
mod canonical;
mod glyphs;
mod offsets;
mod paragraphs;
mod quotes;
mod sentences;
mod spacing;

#[cfg(feature = "model")]
pub(crate) use addresses::without_addresses;
pub use canonical::{Canonical, Word};
pub use offsets::{CharOffset, Utf16Offset};
pub use paragraphs::{Passage, paragraphs};
pub(crate) use quotes::quoted_chars;
pub use sentences::Sentence;
