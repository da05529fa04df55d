//! How much the readers take. Each is far above any real draft.

/// The most bytes in a draft's file.
pub const LARGEST_FILE: u64 = 20_000_000;
/// The most bytes of XML that a Word file's text may unpack to.
pub const LARGEST_UNPACKED: u64 = 100_000_000;
/// The most lists, quotations, tables and the like, one inside another.
pub const DEEPEST_NESTING: usize = 500;
