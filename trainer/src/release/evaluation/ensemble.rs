//! The mean of some members' saved scores, with thresholds from validation.

use anyhow::{Result, ensure};
use eyelevel_core::{Category, PerCategory, Scores, Sensitivity};

use super::{ThresholdChoice, calibrate};
use crate::data::corpus::{Corpus, Part, Row};
use crate::data::metrics::{Counts, Point, category_points, pcl_points};
use crate::release::teacher::{Blend, Teacher, Weighting};
use crate::training::recipe::Outputs;
use crate::training::run::common_split;

pub struct Ensemble {
    pub blend: Blend,
    /// The paragraphs that it is measured on.
    pub part: Part,
    pub rows: Vec<Row>,
    /// None where no member has the output.
    pub pcl: Option<Output>,
    pub categories: PerCategory<Option<Output>>,
    pub highlights: Option<Counts>,
}

/// The verdict, or one category, judged on its own as the papers do.
pub struct Output {
    pub name: &'static str,
    pub threshold: f32,
    pub validation: Vec<Point>,
    /// One for each of the ensemble's rows.
    pub points: Vec<Point>,
}

type PointsOf<'a> = dyn Fn(&[Row], &[Scores]) -> Vec<Point> + 'a;

impl Output {
    /// The prediction for a row, and the truth.
    pub fn outcome(&self, row: usize) -> (bool, bool) {
        (self.points[row].0 >= self.threshold, self.points[row].1)
    }
}

impl Ensemble {
    /// `part` is validation, dev or test.
    pub fn new(
        members: Vec<Teacher>,
        corpus: &Corpus,
        part: Part,
        weighting: Weighting,
        choice: ThresholdChoice,
    ) -> Result<Self> {
        for member in &members {
            ensure!(
                part != Part::Dev || !member.record().identity.settings.train_on_dev,
                "`{}` was trained on the dev split, so dev scores would mean nothing; use --split validation",
                member.record().member
            );
        }
        let split = common_split(members.iter().map(Teacher::record))?;
        let (validation, rows) =
            (corpus.training(split)?.validation, part.rows(corpus, split, None)?);
        let blend = Blend::new(members, weighting, &validation)?;
        let (on_validation, scores) =
            (blend.scores_of(Part::Validation, &validation)?, blend.scores_of(part, &rows)?);

        let output = |name, points: &PointsOf| {
            let validation = points(&validation, &on_validation);
            Output {
                name,
                threshold: choice.threshold(&validation),
                validation,
                points: points(&rows, &scores),
            }
        };
        let pcl = blend.any(|outputs| outputs.pcl).then(|| output("PCL", &pcl_points));
        let categories = PerCategory::from_fn(|category| {
            let points = |rows: &[Row], scores: &[Scores]| category_points(rows, scores, category);
            blend
                .any(|outputs| outputs.categories[category])
                .then(|| output(category.slug(), &points))
        });
        // As the page would show them, had this ensemble been exported.
        let highlights = blend.any(|outputs| outputs == Outputs::ALL).then(|| {
            let (calibration, thresholds) = calibrate(&validation, &on_validation);
            let scores: Vec<_> = scores.into_iter().map(|raw| calibration.apply(raw)).collect();
            Counts::of_highlights(&rows, &scores, &thresholds, Sensitivity::Normal)
        });
        Ok(Self { blend, part, rows, pcl, categories, highlights })
    }

    pub fn name(&self) -> String {
        self.blend.name()
    }

    pub fn category_outputs(&self) -> Vec<&Output> {
        self.categories.0.iter().flatten().collect()
    }

    pub fn outputs(&self) -> Vec<&Output> {
        self.pcl.iter().chain(self.category_outputs()).collect()
    }

    /// The F1 of subtask 2 over some rows, given by index, if it has every category.
    pub fn macro_f1(&self, rows: &[usize]) -> Option<f64> {
        let f1 = |output: &Option<Output>| {
            output
                .as_ref()
                .map(|output| Counts::of(rows.iter().map(|&row| output.outcome(row))).f1())
        };
        Some(self.categories.0.iter().map(f1).sum::<Option<f64>>()? / Category::COUNT as f64)
    }
}
