//! What Eyelevel says to a writer about each category.

use crate::Category;

/// The wording shown beside a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// The category in plain words.
    pub title: &'static str,
    /// What the pattern is.
    pub pattern: &'static str,
    /// What a colleague might ask on reading it.
    pub question: &'static str,
}

impl Advice {
    /// Stands in for the question inside a quotation, which a writer must not reword.
    pub const QUOTED_QUESTION: &'static str = "These are a source's words. Does the story around them let the people concerned speak too?";
}

impl Category {
    /// The wording for this category.
    pub fn advice(self) -> Advice {
        let (title, pattern, question) = match self {
            Self::UnbalancedPower => (
                "Givers and receivers",
                "One side gives, saves or grants, and the other only receives.",
                "What are the people in this story doing themselves?",
            ),
            Self::ShallowSolution => (
                "Quick fix",
                "A small act of charity is presented as the cure.",
                "What does this change, and which causes remain?",
            ),
            Self::Presupposition => (
                "Assumption",
                "A guess or a stereotype is stated as fact.",
                "How do we know this, and whom is it true of?",
            ),
            Self::AuthorityVoice => (
                "Speaking for others",
                "The text speaks for a group, or tells it what to do.",
                "Could someone affected be quoted here?",
            ),
            Self::Metaphor => (
                "Imagery for facts",
                "An image or a euphemism stands where the facts would.",
                "What literally happened?",
            ),
            Self::Compassion => (
                "Inviting pity",
                "Ornate wording asks the reader to feel sorry.",
                "Would the circumstances speak for themselves, plainly stated?",
            ),
            Self::PoorerMerrier => (
                "Romantic hardship",
                "Hardship is shown as beautiful or ennobling.",
                "Is this here to inform the reader, or only to inspire them?",
            ),
        };
        Advice { title, pattern, question }
    }
}
