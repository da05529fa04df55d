//! Keeps web addresses from the network, which would read their slugs as words.

use super::glyphs::is_invisible;

/// The paragraph with a space for each character of a URL, so that no offset moves.
pub(crate) fn without_addresses(paragraph: &str) -> String {
    let mut kept = String::with_capacity(paragraph.len());
    for token in paragraph.split_inclusive(char::is_whitespace) {
        let start = ["https://", "http://", "www.", "mailto:"]
            .into_iter()
            .filter_map(|prefix| token.find(prefix))
            .filter(|&start| !token[..start].ends_with(char::is_alphanumeric))
            .min();
        let Some(start) = start else {
            kept += token;
            continue;
        };
        let is_after = |char: char| {
            char.is_whitespace() || is_invisible(char) || ".,;:!?)]'\"’”".contains(char)
        };
        let end = token.trim_end_matches(is_after).len().max(start);
        kept += &token[..start];
        kept.extend(token[start..end].chars().map(|_| ' '));
        kept += &token[end..];
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::without_addresses;

    #[test]
    fn an_address_becomes_as_many_spaces_and_its_punctuation_stays() {
        assert_eq!(
            without_addresses("See (https://a.org/é?x=1), www.b.uk. Awww. Fine"),
            "See (                   ),         . Awww. Fine"
        );
    }
}
