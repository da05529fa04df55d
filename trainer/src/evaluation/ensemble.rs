//! The mean of some members' saved scores, with thresholds from validation.

use anyhow::{Result, ensure};
use eyelevel_core::{Category, PerCategory, Scores, Sensitivity};

use super::metrics::{Counts, Point, category_points, pcl_points};
use super::{Choice, fit_calibration, fit_thresholds};
use crate::corpus::{Corpus, Row};
use crate::recipe::Outputs;
use crate::run::common_split;
use crate::teacher::{Part, Teacher};

pub struct Ensemble {
    pub members: Vec<Teacher>,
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
    pub fn new(members: Vec<Teacher>, corpus: &Corpus, part: Part, choice: Choice) -> Result<Self> {
        for member in &members {
            ensure!(
                part != Part::Dev || !member.record().identity.settings.train_on_dev,
                "`{}` was trained on the dev split, so dev scores would mean nothing; use --split validation",
                member.record().member
            );
        }
        let validation =
            corpus.training(common_split(members.iter().map(Teacher::record))?)?.validation;
        let rows = match part {
            Part::Dev => corpus.dev()?,
            Part::Test => corpus.test()?,
            _ => validation.clone(),
        };
        let (on_validation, scores) =
            (mean(&members, Part::Validation, &validation)?, mean(&members, part, &rows)?);

        let any =
            |has: &dyn Fn(Outputs) -> bool| members.iter().any(|member| has(member.outputs()));
        let output = |name, points: &PointsOf| {
            let validation = points(&validation, &on_validation);
            Output {
                name,
                threshold: choice.threshold(&validation),
                validation,
                points: points(&rows, &scores),
            }
        };
        let pcl = any(&|outputs| outputs.pcl).then(|| output("PCL", &pcl_points));
        let categories = PerCategory::from_fn(|category| {
            let points = |rows: &[Row], scores: &[Scores]| category_points(rows, scores, category);
            any(&|outputs| outputs.categories[category]).then(|| output(category.slug(), &points))
        });
        // As the page would show them, had this ensemble been exported.
        let highlights = any(&|outputs| outputs == Outputs::ALL).then(|| {
            let calibration = fit_calibration(&validation, &on_validation);
            let [on_validation, scores] = [on_validation, scores]
                .map(|all| all.into_iter().map(|raw| calibration.apply(raw)).collect::<Vec<_>>());
            Counts::of_highlights(
                &rows,
                &scores,
                &fit_thresholds(&validation, &on_validation),
                Sensitivity::Normal,
            )
        });
        Ok(Self { members, part, rows, pcl, categories, highlights })
    }

    pub fn name(&self) -> String {
        self.members
            .iter()
            .map(|member| member.record().member.as_str())
            .collect::<Vec<_>>()
            .join(" + ")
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

/// Each output's mean over the members that have it.
fn mean(members: &[Teacher], part: Part, rows: &[Row]) -> Result<Vec<Scores>> {
    let by_member = members
        .iter()
        .map(|member| Ok((member.outputs(), member.scores_of(part, rows)?)))
        .collect::<Result<Vec<_>>>()?;
    let of_row = |(at, row): (usize, &Row)| {
        let mean = |score: &dyn Fn(Outputs, &Scores) -> Option<f32>| {
            let known =
                by_member.iter().filter_map(|(outputs, scores)| score(*outputs, scores[at]));
            known.clone().sum::<f32>() / known.count().max(1) as f32
        };
        let word = |word: usize| {
            PerCategory::from_fn(|category| {
                mean(&|_, scores| Some(scores.words.get(word)?[category]))
            })
        };
        Scores::new(
            mean(&|outputs, scores| outputs.pcl.then_some(scores.pcl)),
            PerCategory::from_fn(|category| {
                mean(&|outputs, scores| {
                    outputs.categories[category].then_some(scores.categories[category])
                })
            }),
            (0..row.text.words().len()).map(word).collect(),
        )
    };
    Ok(rows.iter().enumerate().map(of_row).collect())
}
