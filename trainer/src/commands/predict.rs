//! `eyelevel predict`.

use std::path::PathBuf;

use anyhow::Result;

use super::SensitivityArgs;
use crate::corpus::Corpus;
use crate::model::{self, ModelArgs};
use crate::{files, terminal};

/// Write the competition's task1.txt and task2.txt
#[derive(clap::Args)]
pub struct Predict {
    #[command(flatten)]
    corpus: Corpus,
    /// The paragraphs to predict, a line for each in the order of the split's file
    #[arg(long, value_enum)]
    split: Split,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    options: SensitivityArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Split {
    Dev,
    Test,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let rows = match self.split {
            Split::Dev => self.corpus.dev()?,
            Split::Test => self.corpus.test()?,
        };
        let checker = self.model.open()?;
        files::create_folder(&self.out)?;

        let (thresholds, sensitivity) = (&checker.manifest().thresholds, self.options.sensitivity);
        let line = |flags: &[bool]| {
            flags.iter().map(|&flag| if flag { "1" } else { "0" }).collect::<Vec<_>>().join(",")
                + "\n"
        };
        let (mut task1, mut task2) = (String::new(), String::new());
        for scores in model::score(&checker, &rows)? {
            task1 += &line(&[thresholds.flags(&scores, sensitivity)]);
            task2 += &line(&thresholds.categories_of(&scores, sensitivity).0);
        }
        files::write(&self.out.join("task1.txt"), task1.as_bytes())?;
        files::write(&self.out.join("task2.txt"), task2.as_bytes())?;
        terminal::note(format_args!(
            "Wrote {} lines each to task1.txt and task2.txt in {}",
            rows.len(),
            self.out.display()
        ));
        Ok(())
    }
}
