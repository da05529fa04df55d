//! The sensitivity at which a bundle is measured.

use eyelevel_core::{Checker, Sensitivity};

use crate::data::corpus::Corpus;

#[derive(clap::Args)]
pub struct SensitivityArgs {
    /// How readily paragraphs are flagged [default: normal, but on the corpus the one fitted to its standard, which for both editions is high]
    #[arg(long, value_name = "low|normal|high")]
    pub sensitivity: Option<Sensitivity>,
}

impl SensitivityArgs {
    pub fn on(&self, corpus: &Corpus, checker: &Checker) -> Sensitivity {
        let standard = (!corpus.is_own()).then(|| checker.manifest().thresholds.corpus_standard());
        self.sensitivity.or(standard).unwrap_or_default()
    }
}
