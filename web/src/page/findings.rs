//! The list of findings, and the legend of their colours.

use eyelevel_core::Category;
use eyelevel_core::report::Finding;
use leptos::prelude::*;

use super::draft::{Block, Draft};
use super::editor::EditorHandle;

#[component]
pub fn Findings(draft: Memo<Draft>, editor: EditorHandle) -> impl IntoView {
    // How many findings there are, and whether every paragraph has been checked.
    let tally = Memo::new(move |_| {
        let count_of =
            |block: &Block| block.verdict.read().as_ref().map(|paragraph| paragraph.findings.len());
        draft.read().blocks.iter().map(count_of).fold((0, true), |(total, all), count| {
            (total + count.unwrap_or(0), all && count.is_some())
        })
    });
    let heading = move || match tally.get().0 {
        0 => "Findings".into(),
        1 => "1 finding".into(),
        count => format!("{count} findings"),
    };
    let placeholder = move || match tally.get() {
        (0, true) if !draft.read().blocks.is_empty() => {
            Some("Nothing stood out to the model. It misses things, so trust your own reading too.")
        }
        (0, _) => Some("Passages worth a second look will be listed here."),
        _ => None,
    };
    let cards = move |block: Block| {
        move || {
            let findings = block
                .verdict
                .read()
                .as_ref()
                .map(|paragraph| paragraph.findings.clone())
                .unwrap_or_default();
            findings
                .into_iter()
                .map(|finding| card(finding, block.clone(), draft, editor))
                .collect_view()
        }
    };

    view! {
        <aside aria-label="Findings">
            <h2 aria-live="polite">{heading}</h2>
            <p class="quiet">{placeholder}</p>
            <ul>
                <For each=move || draft.read().blocks.clone() key=Block::key children=cards />
            </ul>
        </aside>
    }
}

fn card(finding: Finding, block: Block, draft: Memo<Draft>, editor: EditorHandle) -> impl IntoView {
    let (slug, title, question) =
        (finding.category.slug(), finding.category.advice().title, finding.question());
    let (words, quoted) = (finding.text.clone(), finding.quoted);
    let reveal = move |_| {
        editor.reveal(&draft.read_untracked(), &block, &finding);
    };
    view! {
        <li class=format!("finding {slug}") data-category=slug>
            <button on:click=reveal>
                <span><strong>{title}</strong>{quoted.then_some(" in a quotation")}</span>
                <q>{words}</q>
                <span class="quiet">{question}</span>
            </button>
        </li>
    }
}

#[component]
pub fn Legend() -> impl IntoView {
    let entry = |category: Category| {
        let advice = category.advice();
        view! { <li><mark class=category.slug()>{advice.title}</mark>" "{advice.pattern}</li> }
    };
    view! {
        <section class="legend" aria-label="Legend">
            <h2>"What the colours mean"</h2>
            <ul>{Category::ALL.map(entry)}</ul>
        </section>
    }
}
