//! From finished runs to saved scores, figures and a bundle.

pub mod evaluation;
pub mod export;
pub mod lessons;
pub mod students;
pub mod teacher;
