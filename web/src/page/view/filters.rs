//! The sensitivity, and the legend that also counts and filters.

use eyelevel_core::{Category, Sensitivity};
use leptos::prelude::*;

use crate::page::desk::Desk;

pub fn label(sensitivity: Sensitivity) -> &'static str {
    match sensitivity {
        Sensitivity::Low => "Low",
        Sensitivity::Normal => "Normal",
        Sensitivity::High => "High",
    }
}

#[component]
pub fn Filters(desk: Desk) -> impl IntoView {
    let level = move |level: Sensitivity| {
        view! {
            <label>
                <input
                    type="radio"
                    name="sensitivity"
                    prop:checked=move || desk.preferences.read().sensitivity == level
                    on:change=move |_| desk.prefer(|it| it.sensitivity = level)
                />
                {label(level)}
            </label>
        }
    };
    let category = move |category: Category| {
        let advice = category.advice();
        view! {
            <li class=category.slug()>
                <label title=advice.pattern>
                    <input
                        type="checkbox"
                        prop:checked=move || !desk.hidden.read()[category]
                        on:change:target=move |event| desk.hidden.write()[category] = !event.target().checked()
                    />
                    <span class="sample">{advice.title}</span>
                    <span class="count">{move || desk.listing.read().counts[category]}</span>
                </label>
            </li>
        }
    };

    view! {
        <div class="sensitivity" role="radiogroup" aria-labelledby="sensitivity">
            <span id="sensitivity">"Sensitivity"</span>
            {Sensitivity::ALL.map(level)}
        </div>
        <section class="legend" aria-label="Legend">
            <ul>{Category::ALL.map(category)}</ul>
            <label>
                <input
                    type="checkbox"
                    prop:checked=move || !desk.preferences.read().hide_quoted
                    on:change:target=move |event| desk.prefer(|it| it.hide_quoted = !event.target().checked())
                />
                <span>"In quotations"</span>
                <span class="count">{move || desk.listing.read().quoted}</span>
            </label>
        </section>
    }
}
