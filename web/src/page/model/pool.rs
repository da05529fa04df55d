//! Keeps the workers busy with the paragraphs that have no verdict yet.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use eyelevel_core::bundle::Manifest;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Backend, Bundle, Scorer, cache, download};
use crate::page::draft::{Block, Draft, Verdict};
use crate::page::offline;
use crate::page::worker::Worker;

/// Text in one request: enough for efficient products, and little enough that an edit soon has its turn.
const BYTES_IN_A_REQUEST: usize = 1500;
/// Another worker takes about as long to start as this much text takes to check.
const BYTES_FOR_ANOTHER_WORKER: usize = 6000;
/// Each holds its own copy of the model.
const MOST_WORKERS: usize = 4;
/// Crashes in a row, after which another start would only crash again.
const MOST_RESTARTS: u32 = 2;
/// A paragraph being typed in waits for this long a pause. A score for each key would only be thrown away.
const PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone, PartialEq)]
pub enum Status {
    Starting,
    Downloading { received: u64, total: u64 },
    Checking { left: usize },
    Ready,
    Failed(String),
}

/// What the rest of the page can watch.
#[derive(Clone, Copy)]
pub struct Signals {
    pub status: RwSignal<Status>,
    pub backend: RwSignal<Backend>,
    pub manifest: RwSignal<Option<Arc<Manifest>>>,
    /// Whether the page would now open without a network.
    pub works_offline: RwSignal<bool>,
    /// Fires when verdicts have come or gone.
    pub scored: Trigger,
}

#[derive(Clone)]
pub struct Pool {
    pub signals: Signals,
    /// The index of the first paragraph on the screen.
    first_visible: Rc<dyn Fn() -> usize>,
    state: Rc<RefCell<State>>,
}

#[derive(Default)]
struct State {
    /// Present while there are workers.
    bundle: Option<Rc<Bundle>>,
    /// Counts fresh starts, so that whatever was under way before one is dropped.
    generation: u32,
    restarts: u32,
    workers_started: usize,
    idle: Vec<Scorer>,
    blocks: Vec<Arc<Block>>,
    in_flight: Vec<Arc<Block>>,
    /// The version of the block that waits for a pause.
    held: Option<u32>,
}

impl Pool {
    pub fn start(first_visible: impl Fn() -> usize + 'static) -> Self {
        let signals = Signals {
            status: RwSignal::new(Status::Starting),
            backend: RwSignal::new(Backend::Cpu),
            manifest: RwSignal::new(None),
            works_offline: RwSignal::new(false),
            scored: Trigger::new(),
        };
        let pool = Self { signals, first_visible: Rc::new(first_visible), state: Rc::default() };
        spawn_local(pool.clone().launch(false));
        pool
    }

    /// After a failure, starts over with a new download.
    pub fn retry(self) {
        self.signals.status.set(Status::Starting);
        self.state.borrow_mut().restarts = 0;
        spawn_local(self.launch(true));
    }

    pub fn set_draft(&self, draft: &Draft) {
        let mut state = self.state.borrow_mut();
        state.blocks.clone_from(&draft.blocks);
        let newest = draft.blocks.iter().max_by_key(|block| block.version);
        state.held = newest.filter(|block| block.is_edited()).map(|block| block.version);
        if let Some(version) = state.held {
            let pool = self.clone();
            set_timeout(move || pool.release(version), PAUSE);
        }
        drop(state);
        self.dispatch();
    }

    fn release(&self, version: u32) {
        let released = self.state.borrow_mut().held.take_if(|held| *held == version);
        if released.is_some() {
            self.dispatch();
        }
    }

    /// Changes to another bundle. If that does not load, the present one goes on.
    pub async fn change_to(self, bundle: Bundle) -> Result<(), String> {
        let (backend, scorer) = self.load(None, &bundle).await?;
        self.adopt(backend, scorer, Rc::new(bundle));
        Ok(())
    }

    async fn launch(self, afresh: bool) {
        let (Signals { status, .. }, generation) = (self.signals, self.generation());
        let backend = Backend::preferred().await;
        self.signals.backend.set(backend);
        let worker = Worker::spawn(backend.slug());
        let report = |new| {
            if self.generation() == generation {
                status.set(new);
            }
        };
        let progress = |received, total| report(Status::Downloading { received, total });
        let attempt = async {
            let bundle = Rc::new(download(afresh, progress).await?);
            report(Status::Starting);
            Ok((self.load(Some(worker), &bundle).await?, bundle))
        };
        match attempt.await {
            Ok(((backend, scorer), bundle)) => {
                if self.generation() == generation {
                    self.adopt(backend, scorer, bundle.clone());
                }
                let kept = cache::keep(&bundle, afresh).await.is_ok();
                self.signals.works_offline.set(kept && offline::keep_code(backend).await.is_ok());
            }
            Err(reason) => report(Status::Failed(reason)),
        }
    }

    /// Loads a first worker. A GPU that was not insisted on gives way to the CPU.
    async fn load(
        &self,
        spawned: Option<Result<Worker, String>>,
        bundle: &Bundle,
    ) -> Result<(Backend, Scorer), String> {
        let backend = self.signals.backend.get_untracked();
        let worker = spawned.unwrap_or_else(|| Worker::spawn(backend.slug()));
        match Scorer::load(worker, bundle).await {
            Err(reason) if backend == Backend::WebGpu && Backend::forced().is_none() => {
                leptos::logging::warn!("Falling back to the CPU: {reason}");
                Ok((Backend::Cpu, Scorer::start(Backend::Cpu, bundle).await?))
            }
            result => Ok((backend, result?)),
        }
    }

    fn adopt(&self, backend: Backend, scorer: Scorer, bundle: Rc<Bundle>) {
        let Signals { manifest, scored, .. } = self.signals;
        self.drop_workers();
        let mut state = self.state.borrow_mut();
        if manifest.read_untracked().as_deref() != Some(&bundle.manifest) {
            state.blocks.iter().for_each(|block| block.verdict.set(None));
            manifest.set(Some(Arc::new(bundle.manifest.clone())));
            scored.notify();
        }
        (state.bundle, state.idle, state.workers_started) = (Some(bundle), vec![scorer], 1);
        drop(state);
        self.signals.backend.set(backend);
        self.dispatch();
    }

    fn generation(&self) -> u32 {
        self.state.borrow().generation
    }

    fn drop_workers(&self) {
        self.state.replace_with(|old| State {
            generation: old.generation + 1,
            restarts: old.restarts,
            blocks: std::mem::take(&mut old.blocks),
            ..State::default()
        });
    }

    /// Goes on with a new worker on the CPU, unless the address insists on the GPU.
    async fn recover(self, reason: String, bundle: Rc<Bundle>) {
        self.drop_workers();
        self.state.borrow_mut().restarts += 1;
        if self.state.borrow().restarts > MOST_RESTARTS
            || Backend::forced() == Some(Backend::WebGpu)
        {
            return self.signals.status.set(Status::Failed(reason));
        }
        leptos::logging::warn!("Starting again on the CPU: {reason}");
        self.signals.status.set(Status::Starting);
        let generation = self.generation();
        match Scorer::start(Backend::Cpu, &bundle).await {
            _ if self.generation() != generation => {}
            Ok(scorer) => self.adopt(Backend::Cpu, scorer, bundle),
            Err(reason) => self.signals.status.set(Status::Failed(reason)),
        }
    }

    fn dispatch(&self) {
        let mut state = self.state.borrow_mut();
        let Some(bundle) = state.bundle.clone() else { return };
        let mut waiting = self.waiting(&state);
        let left = waiting.len() + state.in_flight.len();
        waiting.retain(|block| Some(block.version) != state.held);
        while !waiting.is_empty()
            && let Some(scorer) = state.idle.pop()
        {
            let blocks: Vec<_> =
                waiting.drain(..count_within(&waiting, BYTES_IN_A_REQUEST).max(1)).collect();
            state.in_flight.extend_from_slice(&blocks);
            spawn_local(self.clone().score(scorer, blocks, state.generation, bundle.clone()));
        }

        let most_workers = match self.signals.backend.get_untracked() {
            Backend::Cpu => {
                (window().navigator().hardware_concurrency() as usize).min(MOST_WORKERS)
            }
            Backend::WebGpu => 1,
        };
        while state.workers_started < most_workers
            && count_within(&waiting, state.workers_started * BYTES_FOR_ANOTHER_WORKER)
                < waiting.len()
        {
            state.workers_started += 1;
            spawn_local(self.clone().add_worker(state.generation, bundle.clone()));
        }

        self.signals.status.set(if left == 0 { Status::Ready } else { Status::Checking { left } });
    }

    /// From the top of the screen down, and then those above it.
    fn waiting(&self, state: &State) -> Vec<Arc<Block>> {
        let is_waiting = |block: &&Arc<Block>| {
            block.verdict.with_untracked(Option::is_none)
                && state.in_flight.iter().all(|other| other.verdict != block.verdict)
        };
        // Asking costs a layout, which is not worth it for the one paragraph being typed in.
        let first = match state.blocks.iter().filter(is_waiting).nth(1) {
            Some(_) => (self.first_visible)().min(state.blocks.len()),
            None => 0,
        };
        let (above, below) = state.blocks.split_at(first);
        below.iter().chain(above).filter(is_waiting).cloned().collect()
    }

    async fn score(
        self,
        mut scorer: Scorer,
        blocks: Vec<Arc<Block>>,
        generation: u32,
        bundle: Rc<Bundle>,
    ) {
        let texts = blocks.iter().map(|block| block.text.to_string()).collect();
        match scorer.check(texts).await {
            _ if self.generation() != generation => {}
            Ok(paragraphs) => {
                for (block, paragraph) in blocks.iter().zip(paragraphs) {
                    block.verdict.set(Some(Arc::new(Verdict::new(paragraph))));
                }
                self.signals.scored.notify();
                let mut state = self.state.borrow_mut();
                state.in_flight.retain(|block| !blocks.contains(block));
                state.restarts = 0;
                drop(state);
                self.make_idle(scorer);
            }
            Err(reason) => self.recover(reason, bundle).await,
        }
    }

    async fn add_worker(self, generation: u32, bundle: Rc<Bundle>) {
        match Scorer::start(Backend::Cpu, &bundle).await {
            Ok(scorer) if self.generation() == generation => self.make_idle(scorer),
            Ok(_) => {}
            // The first worker carries on alone.
            Err(reason) => leptos::logging::warn!("No further worker: {reason}"),
        }
    }

    fn make_idle(&self, scorer: Scorer) {
        self.state.borrow_mut().idle.push(scorer);
        self.dispatch();
    }
}

/// How many of the first blocks fit in `bytes`.
fn count_within(blocks: &[Arc<Block>], bytes: usize) -> usize {
    let totals = blocks.iter().scan(0, |total, block| {
        *total += block.text.len();
        Some(*total)
    });
    totals.take_while(|&total| total <= bytes).count()
}
