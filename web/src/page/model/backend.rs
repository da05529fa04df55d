//! Which device to run the model on.

use js_sys::{Function, Promise, Reflect};
use leptos::prelude::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Cpu,
    WebGpu,
}

impl Backend {
    pub const ALL: [Self; 2] = [Self::Cpu, Self::WebGpu];

    /// As in `?backend=`, `data-backend` and the worker's file name.
    pub fn slug(self) -> &'static str {
        match self {
            Self::Cpu => "cpu",
            Self::WebGpu => "webgpu",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Cpu => "CPU",
            Self::WebGpu => "GPU",
        }
    }

    /// The one that the address insists on.
    pub fn forced() -> Option<Self> {
        let slug = crate::page::browser::query("backend")?;
        Self::ALL.into_iter().find(|backend| backend.slug() == slug)
    }

    /// The one to try first.
    pub async fn preferred() -> Self {
        match Self::forced() {
            Some(backend) => backend,
            None if has_hardware_adapter().await == Some(true) => Self::WebGpu,
            None => Self::Cpu,
        }
    }
}

/// A software adapter is hundreds of times slower than the CPU worker.
async fn has_hardware_adapter() -> Option<bool> {
    // By reflection, because web-sys still keeps WebGPU behind an unstable flag.
    let property = |object: &JsValue, name: &str| {
        Reflect::get(object, &name.into()).ok().filter(JsValue::is_truthy)
    };
    let gpu = property(&window().navigator(), "gpu")?;
    let request: Function = property(&gpu, "requestAdapter")?.dyn_into().ok()?;
    let adapter = JsFuture::from(Promise::resolve(&request.call0(&gpu).ok()?))
        .await
        .ok()
        .filter(JsValue::is_truthy)?;
    // Older browsers have the flag on the adapter itself.
    let holders = [property(&adapter, "info"), Some(adapter)];
    Some(holders.iter().flatten().all(|holder| property(holder, "isFallbackAdapter").is_none()))
}
