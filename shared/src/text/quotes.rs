//! Tells a source's words from the writer's own.

use unicode_normalization::char::is_combining_mark;

use super::glyphs::is_invisible;

/// For each character of a paragraph, whether it is inside quotation marks or a block quote.
pub(crate) fn quoted_chars(paragraph: &str) -> Vec<bool> {
    let chars: Vec<char> = paragraph.chars().collect();
    let mut quoted = vec![paragraph.starts_with('>'); chars.len()];
    mark_double_quotes(&chars, &mut quoted);
    mark_single_quotes(&chars, &mut quoted);
    quoted
}

fn neighbours(chars: &[char], at: usize) -> (char, char) {
    // An accent typed apart from its letter ends a word, as the letter would.
    let shown = |&char: &char| {
        (!is_invisible(char)).then_some(if is_combining_mark(char) { 'e' } else { char })
    };
    let (before, after) =
        (chars[..at].iter().rev().find_map(shown), chars[at + 1..].iter().find_map(shown));
    (before.unwrap_or(' '), after.unwrap_or(' '))
}

fn mark_double_quotes(chars: &[char], quoted: &mut [bool]) {
    let mut opened: Option<usize> = None;
    let mut first = true;
    for (at, &char) in chars.iter().enumerate() {
        let (before, after) = neighbours(chars, at);
        let opens = match char {
            '“' | '„' | '«' if opened.is_none() => true,
            '“' if after.is_alphanumeric() => continue,
            '“' | '”' | '»' => false,
            // An inch mark, as in 6" of snow.
            '"' if opened.is_none() && before.is_ascii_digit() => continue,
            '"' => opened.is_none() && (before.is_whitespace() || !after.is_whitespace()),
            _ => continue,
        };
        if opens {
            opened = Some(at);
        } else if let Some(start) = opened.take().or(first.then_some(0)) {
            quoted[start..at].fill(true);
        }
        first = false;
    }
    // A quotation that runs on into the next paragraph has no closing mark.
    if let Some(start) = opened {
        quoted[start..].fill(true);
    }
}

fn mark_single_quotes(chars: &[char], quoted: &mut [bool]) {
    // After an "s" the mark may be a possessive, so a later one may extend the quotation.
    let mut opened: Option<usize> = None;
    for (at, &char) in chars.iter().enumerate() {
        let (before, after) = neighbours(chars, at);
        if matches!(char, '‘' | '\'') && !before.is_alphanumeric() && after.is_alphabetic() {
            opened = Some(at);
        } else if matches!(char, '’' | '\'')
            && !after.is_alphanumeric()
            && let Some(start) = opened
        {
            quoted[start..at].fill(true);
            let possessive = before == 's'
                && chars[at + 1..]
                    .iter()
                    .find(|c| matches!(c, '‘' | '’' | '\''))
                    .is_some_and(|&c| c != '‘');
            opened = possessive.then_some(at);
        }
    }
    if opened == Some(0) {
        quoted.fill(true);
    }
}

#[cfg(test)]
mod tests {
    use super::quoted_chars;

    fn quoted_words(paragraph: &str) -> String {
        let inside = paragraph.chars().zip(quoted_chars(paragraph));
        let kept: String =
            inside.map(|(c, quoted)| if quoted && c.is_alphanumeric() { c } else { ' ' }).collect();
        kept.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn finds_the_words_inside_quotation_marks() {
        for (paragraph, expected) in [
            ("She said “we cope” and left.", "we cope"),
            (r#""We cope," she said, "for now.""#, "We cope for now"),
            (r#"" We cope , " she said ."#, "We cope"),
            ("She said ‘we don’t mind’ and left.", "we don t mind"),
            ("He said 'the tenants' union agrees' today.", "the tenants union agrees"),
            ("He said ‘no thanks’ to the mayor’s plan.", "no thanks"),
            ("She went on: “It runs on", "It runs on"),
            ("and ends here,” she said.", "and ends here"),
            ("> A block quote.", "A block quote"),
        ] {
            assert_eq!(quoted_words(paragraph), expected, "{paragraph}");
        }
    }

    #[test]
    fn apostrophes_and_inch_marks_quote_nothing() {
        assert_eq!(quoted_words("The tenants' union isn't back in the '90s."), "");
        assert_eq!(quoted_words(r#"About 6" of snow fell."#), "");
    }
}
