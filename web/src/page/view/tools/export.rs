//! The ways to take findings out of the page.

use eyelevel_core::report::{Document, html};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::page::browser::{copy, save_file};
use crate::page::notices::Topic;
use crate::page::state::AppState;
use crate::page::view::dialog::DialogHandle;
use crate::page::wording::{counted, sensitivity_label};

pub fn export(app: AppState, dialog: DialogHandle) -> AnyView {
    let finish = move |outcome: Result<(), String>, done: &str| {
        dialog.close();
        let failed = |reason| format!("That did not work: {reason}.");
        app.notices.show(Topic::Outcome, outcome.map_or_else(failed, |()| done.into()));
    };
    let save_report = move |_| {
        finish(
            save_file("eyelevel-report.html", &report(app), "text/html"),
            "The report is in your downloads.",
        );
    };
    let copy_findings = move |_| {
        let text = as_text(app);
        spawn_local(async move { finish(copy(&text).await, "The findings are on the clipboard.") });
    };

    let feedback = app.reviews.feedback();
    let lines: String =
        feedback.iter().flat_map(serde_json::to_string).map(|it| it + "\n").collect();
    let mut tally =
        format!("You have decided on findings in {}.", counted(feedback.len(), "paragraph"));
    if let undecided @ 1.. = feedback.iter().filter(|line| line.label.is_none()).count() {
        tally += &format!(
            " Training will pass over {undecided}, until you confirm a finding there or dismiss the rest."
        );
    }
    let save_feedback = move |_| {
        finish(
            save_file("eyelevel-feedback.jsonl", &lines, "application/jsonl"),
            "The feedback is in your downloads.",
        );
    };
    let is_unfinished =
        move || !app.listing.read().is_complete || app.draft.read().blocks.is_empty();

    view! {
        <h3>"This draft"</h3>
        <p>"Both have the findings now listed. The report also has the whole draft, opens anywhere and prints."</p>
        <p class="quiet" hidden=move || !is_unfinished()>"They are ready once a draft has been checked."</p>
        <div class="buttons">
            <button disabled=is_unfinished on:click=save_report>"Save a report"</button>
            <button disabled=is_unfinished on:click=copy_findings>"Copy the findings"</button>
        </div>
        <h3>"Your newsroom’s standard"</h3>
        <p>"What you confirm and dismiss, in any draft, can teach a model of your own through "<code>"eyelevel train"</code>". The file quotes those paragraphs."</p>
        <p class="quiet">{tally}</p>
        <button disabled=feedback.is_empty() on:click=save_feedback>"Save the feedback"</button>
    }
    .into_any()
}

/// The draft with just the findings that are listed.
fn document(app: AppState) -> Document {
    let listing = app.listing.read_untracked();
    let draft = app.draft.read_untracked();
    let paragraphs = draft.blocks.iter().filter_map(|block| {
        let mut paragraph = block.verdict.get_untracked()?.paragraph.clone();
        let own = listing.open.iter().filter(|entry| entry.id.block == block.id);
        paragraph.findings = own.map(|entry| entry.finding().clone()).collect();
        paragraph.flagged = !paragraph.findings.is_empty();
        Some(paragraph)
    });
    Document::new("Draft".into(), paragraphs.collect())
}

fn report(app: AppState) -> String {
    let (listing, level) =
        (app.listing.read_untracked(), app.preferences.get_untracked().sensitivity);
    let mut about = format!("{} sensitivity.", sensitivity_label(level));
    if let left_out @ 1.. = listing.dismissed.len() + listing.filtered_out() {
        about += &format!(" Left out: {}, dismissed or filtered.", counted(left_out, "finding"));
    }
    if let Some(model) = app.model.manifest.get_untracked() {
        about += &format!(" Model: {}. {}", model.title(), model.terms);
    }
    [html::start(), html::document(&document(app)), html::end(&about)].concat()
}

fn as_text(app: AppState) -> String {
    let mut text =
        format!("Eyelevel: {}\n", counted(app.listing.read_untracked().open.len(), "finding"));
    for (number, paragraph) in (1..).zip(document(app).paragraphs) {
        for finding in paragraph.findings {
            let (title, question) = (finding.category.advice().title, finding.question());
            text += &format!("\nParagraph {number}: {title}\n“{}”\n{question}\n", finding.text);
        }
    }
    text
}
