//! The evaluation as one HTML file that needs no other.

mod chart;
mod curves;
mod errors;
mod markup;

use anyhow::Result;

use super::{Comparison, Ensemble};
use markup::{element, table};

const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">",
    r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#,
    "<style>\n",
    include_str!("style.css"),
    "</style>\n"
);

pub fn html_report(
    figures: &Comparison,
    ensemble: &Ensemble,
    baseline: Option<&Ensemble>,
) -> Result<String> {
    let title = format!("{} on the {} split", figures.model, ensemble.part.name());
    let against = figures
        .baseline
        .as_ref()
        .map_or(String::new(), |baseline| format!(" The baseline is {baseline}."));
    let about = format!(
        "{} paragraphs, with thresholds from validation.{against} This report quotes Don't Patronize Me!, whose terms allow research use only, so do not publish it.",
        ensemble.rows.len()
    );
    let headlines: String = figures
        .headlines()
        .iter()
        .map(|(name, figure)| element("dt", name) + &element("dd", figure))
        .collect();
    Ok([
        HEAD.into(),
        element("title", &title),
        element("h1", &title),
        element("p", &about),
        format!("<dl>{headlines}</dl>"),
        table(figures.outputs_table()),
        curves::thresholds(ensemble, baseline),
        curves::training(ensemble)?,
        errors::by_group(ensemble),
        format!(
            r#"<div class="paragraphs">{}</div></html>"#,
            errors::paragraphs(ensemble, baseline)
        ),
    ]
    .join("\n"))
}
