//! Line charts in SVG.

use super::markup::{element, escape};

const SIZE: [f64; 2] = [400.0, 230.0];
const TICKS: u8 = 5;

pub struct Line {
    pub name: String,
    pub points: Vec<[f64; 2]>,
    /// A point to draw attention to.
    pub mark: Option<[f64; 2]>,
}

/// Both axes start at 0.
pub fn chart(title: &str, [across, up]: [&str; 2], lines: &[Line]) -> String {
    let ends = [0, 1].map(|axis| {
        round_up(
            lines.iter().flat_map(|line| &line.points).map(|point| point[axis]).fold(0.0, f64::max),
        )
    });
    let place = |[x, y]: [f64; 2]| [x / ends[0] * SIZE[0], (1.0 - y / ends[1]) * SIZE[1]];
    let ([width, height], mut svg, mut legend) = (SIZE, String::new(), String::new());

    for tick in 0..=TICKS {
        let values = ends.map(|end| end * f64::from(tick) / f64::from(TICKS));
        let ([x, y], [x_label, y_label]) = (place(values), values.map(|value| value as f32));
        svg += &format!(r#"<path class="grid" d="M{x:.1} 0V{height}M0 {y:.1}H{width}"/>"#);
        svg += &format!(
            r#"<text x="{x:.1}" y="{height}" dy="16">{x_label}</text><text x="-18" y="{y:.1}" dy="4">{y_label}</text>"#
        );
    }
    svg += &format!(r#"<text x="{}" y="{height}" dy="34">{}</text>"#, width / 2.0, escape(across));
    svg += &format!(
        r#"<text transform="rotate(-90)" x="-{}" y="-40">{}</text>"#,
        height / 2.0,
        escape(up)
    );
    for (index, line) in lines.iter().enumerate() {
        // Steps of the golden angle keep any number of hues apart.
        let colour = format!("hsl({} 65% 45%)", (215 + index * 137) % 360);
        let points: String = line
            .points
            .iter()
            .map(|&point| place(point))
            .map(|[x, y]| format!("{x:.1},{y:.1} "))
            .collect();
        svg += &format!(r#"<polyline stroke="{colour}" points="{points}"/>"#);
        svg.extend(
            line.mark.map(place).map(|[x, y]| {
                format!(r#"<circle fill="{colour}" cx="{x:.1}" cy="{y:.1}" r="4"/>"#)
            }),
        );
        legend += &format!(r#"<li style="border-color:{colour}">{}</li>"#, escape(&line.name));
    }
    format!(
        r#"<figure>{}<svg role="img" aria-label="{}" viewBox="-55 -10 {} {}">{svg}</svg><ul>{legend}</ul></figure>"#,
        element("figcaption", title),
        escape(title),
        width + 75.0,
        height + 50.0
    )
}

/// The next number that divides into round ticks.
fn round_up(largest: f64) -> f64 {
    let magnitude = 10_f64.powf(largest.max(0.01).log10().floor());
    [1.0, 1.5, 2.5, 5.0, 7.5]
        .map(|step| step * magnitude)
        .into_iter()
        .find(|&end| end >= largest)
        .unwrap_or(10.0 * magnitude)
}
