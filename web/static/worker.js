// Starts the inference worker that this Worker is named for: "cpu" or "webgpu".

// A rejected promise would not reach the page's error handler.
const fail = (error) => postMessage(JSON.stringify({ Failed: String(error?.message ?? error) }));
addEventListener("unhandledrejection", (event) => fail(event.reason));

importScripts(`./worker-${self.name}.js`);
wasm_bindgen({ module_or_path: `./worker-${self.name}_bg.wasm` }).then((exports) => {
  // For measuring its size.
  self.memory = exports.memory;
}, fail);
