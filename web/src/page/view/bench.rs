//! The `?bench` view: both backends, timed on the visitor's own hardware.

use eyelevel_core::text::paragraphs;
use js_sys::Date;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::page::SAMPLES;
use crate::page::browser::set_on_body;
use crate::page::model::{Backend, Bundle, ModelWorker, download};

/// Each figure is the mean over at least this many milliseconds.
const MEASURING_TIME: f64 = 2000.0;

/// In milliseconds.
#[derive(Clone)]
struct Timings {
    load: f64,
    paragraph: f64,
    draft: f64,
}

#[component]
pub fn Bench() -> impl IntoView {
    let results = RwSignal::new(Vec::<(Backend, Result<Timings, String>)>::new());
    let running = RwSignal::new(false);
    Effect::new(move || {
        set_on_body("data-state", if running.get() { "checking" } else { "ready" })
    });

    let run = move |_| {
        running.set(true);
        results.set(Vec::new());
        spawn_local(async move {
            let bundle = download(false, |_, _| {}).await;
            for backend in Backend::ALL {
                let timings = async { measure(backend, bundle.as_ref()?).await }.await;
                results.write().push((backend, timings));
            }
            running.set(false);
        });
    };
    let row = |(backend, timings): (Backend, Result<Timings, String>)| {
        let cells = match timings {
            Ok(Timings { load, paragraph, draft }) => [load, paragraph, draft]
                .map(|time| view! { <td>{format!("{} ms", time.round() as u64)}</td> })
                .into_any(),
            Err(reason) => view! { <td colspan="3">"Not measured: "{reason}</td> }.into_any(),
        };
        view! { <tr><th scope="row">{backend.label()}</th>{cells}</tr> }
    };

    view! {
        <header><h1>"Eyelevel on this device"</h1></header>
        <main class="bench">
            <p>"Times the model on the sample draft, with one worker. The results stay on this page."</p>
            <button disabled=running on:click=run>
                {move || if running.get() { "Measuring…" } else { "Measure" }}
            </button>
            <table>
                <thead><tr><th>"Backend"</th><th>"Loading"</th><th>"One paragraph"</th><th>"Whole sample"</th></tr></thead>
                <tbody>{move || results.get().into_iter().map(row).collect_view()}</tbody>
            </table>
        </main>
    }
}

async fn measure(backend: Backend, bundle: &Bundle) -> Result<Timings, String> {
    if backend == Backend::WebGpu && Backend::preferred().await != backend {
        return Err("this browser offers no hardware adapter. Add &backend=webgpu to the address to try anyway.".into());
    }
    let started = Date::now();
    let mut worker = ModelWorker::start(backend, bundle).await?;
    let load = Date::now() - started;

    let texts: Vec<String> =
        paragraphs(SAMPLES[0].1).iter().map(|passage| passage.text.into()).collect();
    let longest: Vec<_> = texts.iter().max_by_key(|text| text.len()).into_iter().cloned().collect();
    Ok(Timings {
        load,
        paragraph: mean_time(&mut worker, longest).await?,
        draft: mean_time(&mut worker, texts).await?,
    })
}

async fn mean_time(worker: &mut ModelWorker, texts: Vec<String>) -> Result<f64, String> {
    // The first check compiles shaders and warms caches.
    worker.check(texts.clone()).await?;
    let (started, mut rounds) = (Date::now(), 0.0);
    while Date::now() - started < MEASURING_TIME {
        worker.check(texts.clone()).await?;
        rounds += 1.0;
    }
    Ok((Date::now() - started) / rounds)
}
