//! How often the model is right.

use eyelevel_core::bundle::{Manifest, Measured};
use leptos::prelude::*;
use serde::Deserialize;

use crate::page::wording::sensitivity_label;

/// Both editions on the same test sets.
#[derive(Deserialize)]
struct Comparison {
    /// The open edition's title, and the research edition's.
    models: [String; 2],
    figures: Vec<(String, [f32; 2])>,
}

/// Any other model gives its own figures. `manifest` is None until it has arrived.
pub fn accuracy(manifest: Option<&Manifest>) -> AnyView {
    let comparison: Comparison =
        serde_json::from_str(include_str!("../../../../../models/comparison.json"))
            .expect("the page's tests read it");
    match manifest.filter(|it| !comparison.models.contains(&it.title())) {
        None => table(
            ["Measure", "Open edition", "Research edition"],
            comparison.figures,
            "Both were measured on the same paragraphs, which neither learned from. The real prose is 2,000 paragraphs that a language model graded, as it did their training text. The news is 2,094 paragraphs of Don’t Patronize Me!, labelled by people.",
        ),
        Some(manifest) if manifest.measured.is_empty() => {
            view! { <p class="quiet">"This model does not say. `eyelevel eval` measures it."</p> }
                .into_any()
        }
        Some(manifest) => {
            let row = |&Measured { sensitivity, precision, recall }: &Measured| {
                (sensitivity_label(sensitivity).into(), [precision, recall])
            };
            table(
                [
                    "Sensitivity",
                    "Flagged paragraphs that patronize (precision)",
                    "Patronizing paragraphs that it finds (recall)",
                ],
                manifest.measured.iter().map(row).collect(),
                "Measured on labelled paragraphs that the model did not learn from. The thresholds were set on the same ones, so expect somewhat less.",
            )
        }
    }
}

fn table(
    header: [&'static str; 3],
    rows: Vec<(String, [f32; 2])>,
    method: &'static str,
) -> AnyView {
    let percent = |share: f32| view! { <td>{format!("{}%", (100.0 * share).round() as u32)}</td> };
    let row = |(name, shares): (String, [f32; 2])| view! { <tr><th scope="row">{name}</th>{shares.map(percent)}</tr> };
    view! {
        <table>
            <thead><tr>{header.map(|name| view! { <th scope="col">{name}</th> })}</tr></thead>
            <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
        </table>
        <p class="quiet">{method}</p>
    }
    .into_any()
}
