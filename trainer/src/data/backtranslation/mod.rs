//! Backtranslation: training paragraphs put into French and back, as further examples.

mod cache;
mod quality;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use unicode_segmentation::UnicodeSegmentation;

use crate::data::corpus::{Labels, Row};
use crate::data::translation::{Direction, Translator};
pub use cache::{Cache, Entry, Models, source_hash};
pub use quality::Quality;

/// Both directions.
pub struct RoundTrip {
    out: Translator,
    /// None if `out` does both.
    back: Option<Translator>,
}

impl RoundTrip {
    pub fn load(models: &Models) -> Result<Self> {
        let out = Translator::load(&models.to_french)?;
        if models.to_english != models.to_french {
            return Ok(Self { out, back: Some(Translator::load(&models.to_english)?) });
        }
        ensure!(
            out.knows_both_directions(),
            "`{}` translates in one direction only; give --to-english another model",
            models.to_french
        );
        Ok(Self { out, back: None })
    }

    /// Sentence by sentence, because given more, translation models leave sentences out.
    pub fn entries(&self, rows: &[&Row]) -> Result<Vec<Entry>> {
        let sentences: Vec<Vec<_>> = rows
            .iter()
            .map(|row| row.text.text().unicode_sentences().map(str::trim).collect())
            .collect();
        let french = self.out.translate(&sentences.concat(), Direction::IntoFrench)?;
        let inputs: Vec<_> =
            french.iter().map(|french| french.as_deref().unwrap_or_default()).collect();
        let english =
            self.back.as_ref().unwrap_or(&self.out).translate(&inputs, Direction::IntoEnglish)?;

        let mut trips =
            french.into_iter().zip(english).map(|(french, english)| french.zip(english));
        let entry = |(row, sentences): (&&Row, &Vec<&str>)| {
            let own: Vec<_> = trips.by_ref().take(sentences.len()).collect();
            let whole = own
                .into_iter()
                .collect::<Option<(Vec<_>, Vec<_>)>>()
                .map(|(french, english)| (french.join(" "), english.join(" ")));
            let quality = whole.as_ref().map_or(Quality::Degenerate, |(french, text)| {
                Quality::of(row.text.text(), french, text)
            });
            let (french, text) = whole.unwrap_or_default();
            Entry { id: row.id.clone(), source_sha256: source_hash(row), quality, french, text }
        };
        Ok(rows.iter().zip(&sentences).map(entry).collect())
    }
}

/// The kept translations in `file` of any of `rows`. They have their paragraph's labels, but no spans.
pub fn translated_rows(file: &Path, rows: &[Row]) -> Result<Vec<Row>> {
    ensure!(
        file.is_file(),
        "{} is missing; write it with `eyelevel augment`, or give its folder as --extra",
        file.display()
    );
    let entries = cache::read(file)?;
    let kept: HashMap<_, _> = entries
        .iter()
        .filter(|entry| entry.quality == Quality::Kept)
        .map(|entry| ((entry.id.as_str(), entry.source_sha256.clone()), &entry.text))
        .collect();
    let translated = |row: &Row| {
        let text = kept.get(&(row.id.as_str(), source_hash(row)))?;
        let labels = Labels { words: Vec::new(), key_words: Vec::new(), ..row.labels.clone() };
        Some(Row::new(format!("{}-fr", row.id), text, labels))
    };
    let translated: Vec<_> = rows.iter().filter_map(translated).collect();
    ensure!(
        !translated.is_empty(),
        "{} has no usable translation of these training paragraphs; run `eyelevel augment` on this corpus",
        file.display()
    );
    Ok(translated)
}
