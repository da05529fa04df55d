//! Makes a thorough bundle: a quick model, and larger members that join it where it has doubts.

use std::num::NonZeroU8;

use anyhow::{Result, ensure};
use eyelevel_core::bundle::Manifest;
use eyelevel_core::{Scores, Sensitivity};

use super::bundle::Bundle;
use crate::data::corpus::Row;
use crate::data::metrics::pcl_average_precision;
use crate::system::bundles::Model;
use crate::system::terminal;
use crate::training::scoring;

/// Of the paragraphs that the members flag together, the share that the larger may leave unread.
const MOST_UNREAD: f64 = 0.02;

/// The quick model, and its uncalibrated scores on validation.
pub struct First {
    pub bundle: Bundle,
    scores: Vec<Scores>,
}

impl First {
    pub fn read(model: &Model) -> Result<Self> {
        let bundle = Bundle::read(model)?;
        ensure!(
            matches!(&bundle.manifest.members[..], [member] if member.decisions.is_none()),
            "{model} has several members or follows decisions; --joins takes a plain bundle of one"
        );
        Ok(Self { bundle, scores: Vec::new() })
    }

    /// Puts it before the `larger` members. Takes their uncalibrated scores for `rows`, and returns those of all together.
    pub fn lead(
        &mut self,
        larger: &mut Bundle,
        rows: &[Row],
        raw: &[Scores],
        votes: Option<NonZeroU8>,
    ) -> Result<Vec<Scores>> {
        let own = &self.bundle.manifest.members;
        self.scores = scoring::score(&self.bundle.uncalibrated(own)?, rows)?;
        let members = &mut larger.manifest.members;
        members.iter_mut().for_each(|it| (it.joins_from, it.votes) = (Some(0.0), votes));
        let mut by_member = Vec::from_iter(members.iter().flat_map(|it| it.cast(raw.to_vec())));
        by_member.extend(own[0].cast(self.scores.clone()));
        members.insert(0, own[0].clone());
        larger.contents.append(&mut self.bundle.contents);
        Ok(Scores::mean_by_paragraph(&by_member))
    }

    /// Once the thresholds are fitted to the scores of all `together`, says which paragraphs the larger members read.
    pub fn set_bar(&self, manifest: &mut Manifest, rows: &[Row], together: &[Scores]) {
        let (line, threshold) =
            (manifest.calibration.pcl, manifest.thresholds.pcl.at(Sensitivity::High));
        let pairs = || self.scores.iter().zip(together);
        let flagged = pairs().filter(|(_, all)| line.apply(all.pcl) >= threshold);
        let mut doubts = Vec::from_iter(flagged.map(|(own, _)| own.pcl));
        doubts.sort_by(f32::total_cmp);
        let bar = doubts.get((MOST_UNREAD * doubts.len() as f64) as usize).copied().unwrap_or(0.0);
        manifest.members[1..].iter_mut().for_each(|member| member.joins_from = Some(bar));

        let as_run =
            Vec::from_iter(pairs().map(|(own, all)| if own.pcl < bar { own } else { all }.clone()));
        let [alone, joined] = [&self.scores, &as_run].map(|it| pcl_average_precision(rows, it));
        let share = 100 * self.scores.iter().filter(|it| it.pcl >= bar).count() / rows.len().max(1);
        terminal::note(format_args!(
            "Validation average precision: {alone:.4} for {} alone, and {joined:.4} when it is joined on {share}% of the paragraphs",
            self.bundle.manifest.title()
        ));
    }
}
