// Counts what the page asks of WebGPU, on Chromium's software adapter. Its times would say nothing about a GPU.
// BASELINE may name the dist/ of another release, to count there instead.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check, launch, modelWorkers, root, serve, settled } from "../tests/browser/site.mjs";

/** Runs in each worker, before its own code. */
function count() {
  const counted = { shaders: [GPUDevice, "createShaderModule"], dispatches: [GPUComputePassEncoder, "dispatchWorkgroups"], "read-backs": [GPUBuffer, "mapAsync"] };
  self.counts = {};
  for (const [name, [{ prototype }, method]] of Object.entries(counted)) {
    const original = prototype[method];
    counts[name] = 0;
    prototype[method] = function (...given) {
      counts[name] += 1;
      return original.apply(this, given);
    };
  }
}

const tamper = (path, body, response) => path.endsWith("/worker.js") && response.end(`(${count})();${body}`);
const site = await serve({ folders: { "": process.env.BASELINE }, tamper });
const browser = await launch();
const page = await browser.newPage();
await page.goto(`${site.url}?backend=webgpu`);
await settled(page);
const [worker] = await modelWorkers(page);

async function report(what) {
  const counts = await worker.evaluate(() => Object.entries(counts).map(([name, count]) => ((counts[name] = 0), `${count} ${name}`)));
  console.log(`${what}: ${counts.join(", ")}`);
}

await report("starting");
const sample = readFileSync(join(root, "web/samples/news.txt"), "utf8");
await check(page, sample);
await report(`the news sample, ${sample.trim().split("\n\n").length} paragraphs`);
await check(page, `${sample}\n\nThese poor souls need our help to find hope again.`);
await report("one more sentence");
await browser.close();
site.close();
