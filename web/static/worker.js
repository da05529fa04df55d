// Starts the worker that this Worker is named for: "relaxed", "cpu", "webgpu" or "reader". The page sets `folder`.

// A rejected promise would not reach the page's error handler.
const fail = (error) => postMessage(JSON.stringify({ Failed: String(error?.message ?? error) }));
addEventListener("unhandledrejection", (event) => fail(event.reason));

importScripts(`${self.folder}worker-${self.name}.js`);
wasm_bindgen({ module_or_path: `${self.folder}worker-${self.name}_bg.wasm` }).then((exports) => {
  // For measuring its size.
  self.memory = exports.memory;
}, fail);
