//! Keeps the workers busy with the paragraphs that have no verdict yet.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::backend::Backend;
use super::download::{Bundle, download};
use super::draft::{Block, Draft};
use super::status::Status;
use super::worker::Worker;

/// Text in one request: enough for efficient products, and little enough that an edit soon has its turn.
const BYTES_IN_A_REQUEST: usize = 1500;
/// Another worker takes about as long to start as this much text takes to check.
const BYTES_FOR_ANOTHER_WORKER: usize = 6000;
/// Each holds its own copy of the model.
const MOST_WORKERS: usize = 4;

/// What the rest of the page can watch.
#[derive(Clone, Copy)]
pub struct Signals {
    pub status: RwSignal<Status>,
    pub backend: RwSignal<Backend>,
    /// The model's name and terms.
    pub about: RwSignal<Option<String>>,
}

#[derive(Clone)]
pub struct Pool {
    pub signals: Signals,
    state: Rc<RefCell<State>>,
}

#[derive(Default)]
struct State {
    /// Present while there are workers.
    bundle: Option<Rc<Bundle>>,
    /// Counts restarts, so that what a worker from before one reports is dropped.
    generation: u32,
    workers_started: usize,
    idle: Vec<Worker>,
    blocks: Vec<Block>,
    waiting: VecDeque<Block>,
    in_flight: Vec<Block>,
}

impl Pool {
    pub fn start() -> Self {
        let signals = Signals {
            status: RwSignal::new(Status::Starting),
            backend: RwSignal::new(Backend::Cpu),
            about: RwSignal::new(None),
        };
        let pool = Self { signals, state: Rc::default() };
        pool.clone().launch(false);
        pool
    }

    /// After a failure, starts over with a new download.
    pub fn retry(self) {
        self.launch(true);
    }

    pub fn set_draft(&self, draft: &Draft) {
        self.state.borrow_mut().blocks.clone_from(&draft.blocks);
        self.queue_unscored();
    }

    fn launch(self, afresh: bool) {
        let Signals { status, about, .. } = self.signals;
        status.set(Status::Starting);
        spawn_local(async move {
            let backend = Backend::preferred().await;
            self.signals.backend.set(backend);
            let worker = Worker::spawn(backend);
            match download(afresh, |received, total| {
                status.set(Status::Downloading { received, total })
            })
            .await
            {
                Ok(bundle) => {
                    about.set(Some(format!(
                        "Model: {}. {}",
                        bundle.manifest.title(),
                        bundle.manifest.terms
                    )));
                    self.begin(worker, Rc::new(bundle));
                }
                Err(reason) => status.set(Status::Failed(reason)),
            }
        });
    }

    /// Loads the first worker.
    fn begin(self, worker: Result<Worker, String>, bundle: Rc<Bundle>) {
        self.signals.status.set(Status::Starting);
        spawn_local(async move {
            match async { worker?.load(&bundle).await }.await {
                Ok(worker) => {
                    let mut state = self.state.borrow_mut();
                    (state.bundle, state.idle, state.workers_started) =
                        (Some(bundle), vec![worker], 1);
                    drop(state);
                    self.queue_unscored();
                }
                Err(reason) => self.fail(reason, bundle),
            }
        });
    }

    /// Gives up the present workers. A GPU that was not insisted on gives way to the CPU.
    fn fail(self, reason: String, bundle: Rc<Bundle>) {
        self.state.replace_with(|old| State {
            generation: old.generation + 1,
            blocks: std::mem::take(&mut old.blocks),
            ..State::default()
        });
        if self.signals.backend.get_untracked() == Backend::WebGpu && Backend::forced().is_none() {
            leptos::logging::warn!("Falling back to the CPU: {reason}");
            self.signals.backend.set(Backend::Cpu);
            self.begin(Worker::spawn(Backend::Cpu), bundle);
        } else {
            self.signals.status.set(Status::Failed(reason));
        }
    }

    fn queue_unscored(&self) {
        let mut state = self.state.borrow_mut();
        let is_in_flight =
            |block: &Block| state.in_flight.iter().any(|other| other.verdict == block.verdict);
        state.waiting = state
            .blocks
            .iter()
            .filter(|block| block.needs_scoring() && !is_in_flight(block))
            .cloned()
            .collect();
        drop(state);
        self.dispatch();
    }

    fn dispatch(&self) {
        let mut state = self.state.borrow_mut();
        let Some(bundle) = state.bundle.clone() else { return };
        while !state.waiting.is_empty()
            && let Some(worker) = state.idle.pop()
        {
            let count = count_within(&state.waiting, BYTES_IN_A_REQUEST).max(1);
            let blocks: Vec<_> = state.waiting.drain(..count).collect();
            state.in_flight.extend_from_slice(&blocks);
            spawn_local(self.clone().score(worker, blocks, state.generation, bundle.clone()));
        }

        let most_workers = match self.signals.backend.get_untracked() {
            Backend::Cpu => {
                (window().navigator().hardware_concurrency() as usize).min(MOST_WORKERS)
            }
            Backend::WebGpu => 1,
        };
        while state.workers_started < most_workers
            && count_within(&state.waiting, state.workers_started * BYTES_FOR_ANOTHER_WORKER)
                < state.waiting.len()
        {
            state.workers_started += 1;
            spawn_local(self.clone().add_worker(state.generation, bundle.clone()));
        }

        let left = state.waiting.len() + state.in_flight.len();
        self.signals.status.set(if left == 0 { Status::Ready } else { Status::Checking { left } });
    }

    async fn score(
        self,
        mut worker: Worker,
        blocks: Vec<Block>,
        generation: u32,
        bundle: Rc<Bundle>,
    ) {
        let result =
            worker.check(blocks.iter().map(|block| block.text.to_string()).collect()).await;
        if self.state.borrow().generation != generation {
            return;
        }
        match result {
            Ok(verdicts) => {
                self.state.borrow_mut().in_flight.retain(|block| !blocks.contains(block));
                blocks
                    .iter()
                    .zip(verdicts)
                    .for_each(|(block, verdict)| block.verdict.set(Some(verdict)));
                self.make_idle(worker);
            }
            Err(reason) => self.fail(reason, bundle),
        }
    }

    async fn add_worker(self, generation: u32, bundle: Rc<Bundle>) {
        match async { Worker::spawn(Backend::Cpu)?.load(&bundle).await }.await {
            Ok(worker) if self.state.borrow().generation == generation => self.make_idle(worker),
            Ok(_) => {}
            // The first worker carries on alone.
            Err(reason) => leptos::logging::warn!("No further worker: {reason}"),
        }
    }

    fn make_idle(&self, worker: Worker) {
        self.state.borrow_mut().idle.push(worker);
        self.dispatch();
    }
}

/// How many of the first blocks fit in `bytes`.
fn count_within(blocks: &VecDeque<Block>, bytes: usize) -> usize {
    let totals = blocks.iter().scan(0, |total, block| {
        *total += block.text.len();
        Some(*total)
    });
    totals.take_while(|&total| total <= bytes).count()
}
