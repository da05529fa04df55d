//! A plain text box over a backdrop that carries the highlights.

use eyelevel_core::Category;
use eyelevel_core::report::{Finding, Paragraph};
use leptos::html::{Div, Textarea};
use leptos::prelude::*;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::draft::{Block, Draft};

/// The editor's elements, for the rest of the page to act on.
#[derive(Clone, Copy, Default)]
pub struct EditorHandle {
    text_box: NodeRef<Textarea>,
    backdrop: NodeRef<Div>,
}

impl EditorHandle {
    pub fn fill(self, text: &str) {
        if let Some(text_box) = self.text_box.get_untracked() {
            text_box.set_value(text);
        }
    }

    /// Selects a finding's words and scrolls to their paragraph.
    pub fn reveal(self, draft: &Draft, block: &Block, finding: &Finding) -> Option<()> {
        let (index, block_start) = draft.locate(block)?;
        let unit = |offset| {
            (block_start + block.text.chars().take(offset).map(char::len_utf16).sum::<usize>())
                as u32
        };
        let text_box = self.text_box.get_untracked()?;
        text_box.set_selection_range(unit(finding.start), unit(finding.end)).ok()?;
        text_box.focus().ok()?;

        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Center);
        let paragraph = self.backdrop.get_untracked()?.children().item(index as u32)?;
        paragraph.scroll_into_view_with_scroll_into_view_options(&options);
        Some(())
    }
}

#[component]
pub fn Editor(handle: EditorHandle, text: RwSignal<String>, draft: Memo<Draft>) -> impl IntoView {
    view! {
        <div class="editor">
            <div class="backdrop" aria-hidden="true" translate="no" node_ref=handle.backdrop>
                <For each=move || draft.read().blocks.clone() key=Block::key children=backdrop_block />
                // A last line that is empty has no height without something on it.
                {move || format!("{}\u{200B}", draft.read().tail)}
            </div>
            <textarea
                aria-label="Draft"
                placeholder="Paste or write your draft here."
                // Some browsers send the text away to check its spelling.
                spellcheck="false"
                node_ref=handle.text_box
                on:input:target=move |event| text.set(event.target().value())
            />
        </div>
    }
}

fn backdrop_block(Block { lead, text, verdict, .. }: Block) -> impl IntoView {
    let scored = verdict.clone();
    let score = move || scored.read().as_ref().map(|paragraph| paragraph.score.to_string());
    let words = move || match &*verdict.read() {
        Some(paragraph) if paragraph.flagged => highlighted(paragraph).into_any(),
        _ => text.to_string().into_any(),
    };
    // An empty text node is rendered as a space, which would shift the first line.
    let lead = (!lead.is_empty()).then(|| lead.to_string());
    view! { <span data-score=score>{lead}{words}</span> }
}

/// Cuts the text wherever a finding starts or ends, and wraps each piece in a mark for each category.
fn highlighted(Paragraph { text, findings, .. }: &Paragraph) -> Vec<AnyView> {
    let chars: Vec<char> = text.chars().collect();
    let mut cuts: Vec<_> = findings
        .iter()
        .flat_map(|finding| [finding.start, finding.end])
        .chain([0, chars.len()])
        .collect();
    cuts.sort_unstable();
    cuts.dedup();
    let piece = |cut: &[usize]| {
        let covers = |category: &Category| {
            findings.iter().any(|finding| {
                finding.category == *category && (finding.start..finding.end).contains(&cut[0])
            })
        };
        let words = chars[cut[0]..cut[1]].iter().collect::<String>().into_any();
        Category::ALL.into_iter().filter(covers).fold(words, |inner, category| {
            view! { <mark class=category.slug()>{inner}</mark> }.into_any()
        })
    };
    cuts.windows(2).map(piece).collect()
}
