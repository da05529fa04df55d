//! Which of a bundle's members read a paragraph, and how far.

use std::borrow::Cow;

use super::Checker;
use crate::model::{Result, Scores};
use crate::text::Canonical;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// Every layer of every member.
    Whole,
    /// Plainly clean text takes an exit, and the members that join the first pass it over.
    WithShortcuts,
    /// The same, but those members read nothing.
    First,
}

impl Checker {
    /// Each paragraph's calibrated scores, as probes record them, and whether all the members that want it have read it.
    pub(super) async fn read(
        &self,
        paragraphs: &[Canonical],
        reading: Reading,
    ) -> Result<Vec<(Scores, bool)>> {
        let exits = if reading == Reading::Whole { &[] } else { &self.exits[..] };
        let mut read = vec![(Vec::<Scores>::new(), true); paragraphs.len()];
        for (place, (scorer, member)) in self.members.iter().zip(&self.manifest.members).enumerate()
        {
            let least = member.joins_from.filter(|_| reading != Reading::Whole);
            let is_wanted = |&at: &usize| {
                least.is_none_or(|least| read[at].0[0].pcl >= least && !read[at].0[0].estimated)
            };
            let wanted = Vec::from_iter((0..paragraphs.len()).filter(is_wanted));
            if least.is_some() && reading == Reading::First {
                wanted.into_iter().for_each(|at| read[at].1 = false);
                continue;
            }
            let texts = match least {
                Some(_) => wanted.iter().map(|&at| paragraphs[at].clone()).collect(),
                None => Cow::Borrowed(paragraphs),
            };
            for shape in scorer.padded_shapes(&texts)? {
                self.probe_once(shape).await?;
            }
            let exits = if place == 0 { exits } else { &[] };
            for (at, scores) in
                wanted.into_iter().zip(scorer.score_with_exits(&texts, &[], exits).await?)
            {
                read[at].0.extend(member.cast(scores));
            }
        }
        let mean = |(by_member, is_final): (Vec<Scores>, bool)| {
            let mean = Scores::mean(&Vec::from_iter(&by_member));
            (self.manifest.calibration.apply(mean), is_final)
        };
        Ok(read.into_iter().map(mean).collect())
    }
}
