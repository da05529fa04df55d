//! Knows a comment of ours by its words, for when it has no fingerprint.

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::advice::built_in;
use crate::report::RESEARCH_NOTICE;
use crate::terms::BUILT_IN;
use crate::{Habit, Rewrite};

const PARTS: [&str; 9] = [
    "header",
    "footer",
    "footnote",
    "endnote",
    "text box",
    "alt text",
    "SmartArt",
    "chart",
    "imported text",
];
const LISTED_TERM: &str = "Listed term: “";
const HOUSE_STYLE: &str = "House style: “";
const KEY_WORDS: &str = ". Look at “";
const TERM_QUESTIONS: [&str; 2] = [
    "These are a source’s words. Does the story need this quotation?",
    "Is there a plainer way to say it?",
];
const TERM_BASIS: &str = "From a list of terms, and not from the model.";
const PASSAGE_BASES: [&str; 4] = [
    "The model is fairly sure of this passage.",
    "The model finds this more likely than not.",
    "The model is unsure: this may well be fine.",
    "This is a long shot: most like it are fine.",
];

static EXAMPLES: LazyLock<HashSet<String>> = LazyLock::new(|| {
    let rewrites: Vec<Rewrite> = built_in(include_str!("../../advice/rewrites.jsonl"));
    let line = |it: &Rewrite| format!("For example, “{}” could be “{}”", it.before, it.after);
    rewrites.iter().map(line).collect()
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Passage,
    Term,
}

impl Kind {
    pub fn of(lines: &[String]) -> Option<Self> {
        let has =
            |signs: &[&str]| lines.iter().any(|line| signs.iter().any(|it| line.contains(it)));
        if has(&[LISTED_TERM, HOUSE_STYLE, TERM_BASIS]) {
            return Some(Self::Term);
        }
        (has(&[KEY_WORDS]) || has(&PASSAGE_BASES)).then_some(Self::Passage)
    }
}

/// The first line of a comment on text outside the body's flow.
pub fn label(part: &str) -> String {
    format!("In the {part}:")
}

pub fn on_one_line(text: &str) -> String {
    let words = text.split(|char: char| char.is_whitespace() || char.is_control());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

/// Without the spacing and blank lines that saving may change.
pub fn tidied(lines: &[String]) -> Vec<String> {
    lines.iter().map(|line| on_one_line(line)).filter(|line| !line.is_empty()).collect()
}

/// Whether some of it is what only we would write.
pub fn has_our_words(lines: &[String]) -> bool {
    let signs = PASSAGE_BASES.iter().chain(&[TERM_BASIS, LISTED_TERM]);
    lines.iter().any(|line| {
        signs.clone().any(|sign| line.contains(sign))
            || Habit::all().iter().any(|habit| line.contains(&habit.pattern))
    })
}

/// The words of the draft that a comment quotes.
pub fn quoted_words(lines: &[String]) -> Vec<&str> {
    let signs = [LISTED_TERM, HOUSE_STYLE, KEY_WORDS];
    let list = lines.iter().find_map(|line| signs.iter().find_map(|sign| line.split_once(sign)));
    list.and_then(|(_, rest)| rest.split_once("”.")).map_or(Vec::new(), |(list, _)| phrases(list))
}

/// Those of `a”, “b” and “c`.
fn phrases(list: &str) -> Vec<&str> {
    let pieces = list.split("”, “").flat_map(|it| it.split("” and “"));
    pieces.flat_map(|it| it.split("” or “")).collect()
}

/// All that we could have said about a draft.
pub struct Wording {
    draft: String,
    /// These have a house's own reasons, which no table of ours does.
    fresh: HashSet<Vec<String>>,
}

impl Wording {
    pub fn new(draft: &str, fresh: impl Iterator<Item = Vec<String>>) -> Self {
        let fresh = fresh.map(|lines| note_itself(&lines).to_vec()).collect();
        Self { draft: on_one_line(draft), fresh }
    }

    /// Whether every word is ours, and in its place.
    pub fn accounts_for(&self, lines: &[String]) -> bool {
        let lines = note_itself(lines);
        self.fresh.contains(lines) || self.is_on_passage(lines) || is_on_term(lines)
    }

    fn is_on_passage(&self, lines: &[String]) -> bool {
        let [opening, question, examples @ .., basis] = lines else { return false };
        let fits = |habit: &Habit| {
            let rest = opening.strip_prefix(&habit.name)?.strip_prefix(KEY_WORDS)?;
            let key_words = rest.strip_suffix(&habit.pattern)?.strip_suffix("”. ")?;
            // Key words that the draft lacks may have been typed.
            let are_quoted = phrases(key_words).iter().all(|it| self.draft.contains(it));
            Some(are_quoted && [&habit.question, &habit.framing].contains(&question))
        };
        PASSAGE_BASES.contains(&&**basis)
            && examples.iter().all(|line| EXAMPLES.contains(line))
            && Habit::all().iter().any(|habit| fits(habit) == Some(true))
    }
}

fn is_on_term(lines: &[String]) -> bool {
    let [opening, question, basis] = lines else { return false };
    let parts = opening.strip_prefix(LISTED_TERM).and_then(|rest| rest.split_once("”. "));
    let Some((text, reason)) = parts.filter(|_| basis == TERM_BASIS) else { return false };
    let offered = question.strip_prefix("Would “").and_then(|it| it.strip_suffix("” do?"));
    let terms = BUILT_IN.iter().filter(|term| term.reason == reason);
    terms.flat_map(|term| &term.forms).filter(|form| are_alike(&form.words, text)).any(|form| {
        let listed = form.replacements.iter().chain(form.before_noun.iter().flatten());
        let is_listed = |phrase: &&str| listed.clone().any(|it| are_alike(it, phrase));
        TERM_QUESTIONS.contains(&&**question)
            || offered.is_some_and(|list| phrases(list).iter().all(is_listed))
    })
}

/// A term is found in any case, and with any hyphen or apostrophe.
fn are_alike(one: &str, other: &str) -> bool {
    let [one, other] = [one, other]
        .map(|text| text.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase));
    one.eq(other)
}

/// Without its label, and the last line that only some models add.
fn note_itself(lines: &[String]) -> &[String] {
    let lines = match lines {
        [first, rest @ ..] if PARTS.iter().any(|part| *first == label(part)) => rest,
        _ => lines,
    };
    match lines {
        [rest @ .., last] if last == RESEARCH_NOTICE => rest,
        _ => lines,
    }
}
