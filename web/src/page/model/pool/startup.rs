//! Gives the pool its first worker: at the start, for another bundle, and after a crash.

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Pool, State};
use crate::page::model::{Backend, Bundle, ModelWorker, Signals, Spawned, Status, cache, download};
use crate::page::offline;

/// Crashes in a row, after which another start would only crash again.
const MOST_RESTARTS: u32 = 2;

impl Pool {
    /// After a failure, starts over with a new download.
    pub fn retry(self) {
        self.signals.status.set(Status::Starting);
        self.state.borrow_mut().restarts = 0;
        spawn_local(self.launch(true));
    }

    /// Changes to another bundle. If that does not load, the present one goes on.
    pub async fn change_to(self, bundle: Bundle) -> Result<(), String> {
        let (backend, worker) = self.load(None, &bundle).await?;
        self.adopt(backend, worker, Rc::new(bundle));
        Ok(())
    }

    pub(super) async fn launch(self, afresh: bool) {
        let (Signals { status, .. }, generation) = (self.signals, self.generation());
        let backend = Backend::preferred().await;
        self.signals.backend.set(backend);
        let worker = Spawned::new(backend);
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
            Ok(((backend, worker), bundle)) => {
                if self.generation() == generation {
                    self.adopt(backend, worker, bundle.clone());
                }
                let kept = cache::keep(&bundle, afresh).await.is_ok();
                self.signals
                    .works_offline
                    .set(kept && offline::keep_code(backend.slug()).await.is_ok());
            }
            Err(reason) => report(Status::Failed(reason)),
        }
    }

    /// Loads a first worker. A GPU that was not insisted on gives way to the CPU.
    async fn load(
        &self,
        spawned: Option<Spawned>,
        bundle: &Bundle,
    ) -> Result<(Backend, ModelWorker), String> {
        let backend = self.signals.backend.get_untracked();
        let worker = spawned.unwrap_or_else(|| Spawned::new(backend));
        match ModelWorker::load(worker, bundle).await {
            Err(reason) if backend == Backend::WebGpu && Backend::forced().is_none() => {
                leptos::logging::warn!("Falling back to the CPU: {reason}");
                Ok((Backend::Cpu, ModelWorker::start(Backend::Cpu, bundle).await?))
            }
            result => Ok((backend, result?)),
        }
    }

    fn adopt(&self, backend: Backend, worker: ModelWorker, bundle: Rc<Bundle>) {
        let Signals { manifest, scored, .. } = self.signals;
        self.drop_workers();
        let mut state = self.state.borrow_mut();
        if manifest.read_untracked().as_deref() != Some(&bundle.manifest) {
            state.queue.forget_verdicts();
            manifest.set(Some(Arc::new(bundle.manifest.clone())));
            scored.notify();
        }
        (state.bundle, state.idle, state.workers_started) = (Some(bundle), vec![worker], 1);
        drop(state);
        self.signals.backend.set(backend);
        self.dispatch();
    }

    fn drop_workers(&self) {
        self.state.replace_with(|old| State {
            generation: old.generation + 1,
            restarts: old.restarts,
            queue: std::mem::take(&mut old.queue).restarted(),
            ..State::default()
        });
    }

    /// Goes on with a new worker on the CPU, unless the address insists on the GPU.
    pub(super) async fn recover(self, reason: String, bundle: Rc<Bundle>) {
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
        match ModelWorker::start(Backend::Cpu, &bundle).await {
            _ if self.generation() != generation => {}
            Ok(worker) => self.adopt(Backend::Cpu, worker, bundle),
            Err(reason) => self.signals.status.set(Status::Failed(reason)),
        }
    }
}
