//! Tells a usable backtranslation from the ways in which one fails.

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    Kept,
    Empty,
    /// One of the two models handed its input back, or the round trip changed no word.
    Copied,
    /// Unfinished, far shorter or longer than its source, or stuck in a loop.
    Degenerate,
}

impl Quality {
    pub fn of(source: &str, french: &str, english: &str) -> Self {
        let [source, french, english] = [source, french, english]
            .map(|text| text.unicode_words().map(str::to_lowercase).collect::<Vec<_>>());
        if french.is_empty() || english.is_empty() {
            Self::Empty
        } else if english == source || french == source || english == french {
            Self::Copied
        } else if english.len() * 2 < source.len()
            || english.len() > source.len() * 2
            || most_repeats(&english) > most_repeats(&source) + 1
        {
            Self::Degenerate
        } else {
            Self::Kept
        }
    }
}

/// How often the most frequent run of three words occurs.
fn most_repeats(words: &[String]) -> usize {
    words
        .windows(3)
        .map(|run| words.windows(3).filter(|other| *other == run).count())
        .max()
        .unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::Quality;

    #[test]
    fn each_failure_is_told_apart() {
        let (source, french) =
            ("The bus comes at nine on Monday.", "Le bus vient lundi à neuf heures.");
        for (french, english, expected) in [
            (french, "The bus is coming on Monday at nine.", Quality::Kept),
            (french, " ... ", Quality::Empty),
            ("", "The bus is coming.", Quality::Empty),
            (french, "the bus comes at nine, on Monday!", Quality::Copied),
            (french, french, Quality::Copied),
            (source, "The bus is coming on Monday at nine.", Quality::Copied),
            (french, "The bus.", Quality::Degenerate),
            (french, "The bus comes the bus comes the bus comes.", Quality::Degenerate),
        ] {
            assert_eq!(Quality::of(source, french, english), expected, "{english}");
        }
    }
}
