//! The flags that take unlabelled paragraphs from a pool.

use std::path::PathBuf;

use anyhow::Result;

use crate::data::corpus::TrainingRows;
use crate::data::prose::Pool;

#[derive(clap::Args)]
pub struct PoolSample {
    /// A pool of real prose, whose test and validation documents are never learned from. May be repeated
    #[arg(long, value_name = "DIR")]
    pool: Vec<PathBuf>,
    /// Take only these of its sources
    #[arg(long, value_name = "NAME", value_delimiter = ',', requires = "pool")]
    sources: Vec<String>,
    /// Take only so many of the pool's paragraphs, always the same ones
    #[arg(long, value_name = "COUNT", requires = "pool")]
    limit: Option<usize>,
}

impl PoolSample {
    /// From the training documents, and as many at most from those for validation.
    pub fn rows(&self) -> Result<TrainingRows> {
        let (pool, limit) = (Pool::read(&self.pool)?, self.limit.unwrap_or(usize::MAX));
        let is_wanted =
            |source: &str| self.sources.is_empty() || self.sources.iter().any(|it| it == source);
        Ok(TrainingRows {
            train: pool.unlabelled(is_wanted).take(limit).collect(),
            validation: pool.unlabelled_validation(is_wanted).take(limit).collect(),
        })
    }
}
