// Times our CPU worker against onnxruntime-web, on one thread each, in one Chromium.
// Usage: node inference.mjs INPUTS, where scripts/bench has filled INPUTS.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { launch, root, serve } from "../tests/browser/site.mjs";

const inputs = process.argv[2];
const paragraphs = [];
let tokens = 0;
for (const paragraph of JSON.parse(readFileSync(join(inputs, "paragraphs.json")))) {
  if (tokens >= 5300) break;
  paragraphs.push(paragraph);
  tokens += paragraph.windows.flat().length;
}

/** Runs in the page, and leaves `time(contender)` there. */
async function prepare({ paragraphs, folder }) {
  const bytes = async (path) => new Uint8Array(await (await fetch(path)).arrayBuffer());
  const inGroups = (items, size) => items.flatMap((_, at) => (at % size ? [] : [items.slice(at, at + size)]));
  const [contenders, coldStarts] = [{}, {}];

  // Our time includes canonical text, tokenizing, findings and messages. The peer's is the network alone.
  const { members: [{ exits, ...member }], ...rest } = await (await fetch("model/manifest.json")).json();
  const files = await Promise.all([member.weights, ...(member.more_weights ?? []), member.tokenizer, exits].map(({ path }) => bytes(`model/${path}`)));
  for (const [label, name, own] of [["Eyelevel", "relaxed", member], ["Eyelevel with early exits", "relaxed", { ...member, exits }], ["Eyelevel without relaxed SIMD", "cpu", member]]) {
    const [bindings, starter, code] = await Promise.all([`worker-${name}.js`, "worker.js", `worker-${name}_bg.wasm`].map((file) => bytes(folder + file)));
    const started = performance.now();
    const worker = new Worker(URL.createObjectURL(new Blob([bindings, starter])), { name });
    worker.postMessage(['"Start"', code]);
    const reply = async () => {
      const message = JSON.parse(await new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data))));
      if (message.Failed) throw new Error(message.Failed);
    };
    await reply();
    worker.postMessage(['"Load"', new TextEncoder().encode(JSON.stringify({ ...rest, members: [own] })), ...files]);
    await reply();
    const check = (group) => {
      worker.postMessage([JSON.stringify({ Check: group.map(({ text }) => text) })]);
      return reply();
    };
    await check(paragraphs.slice(0, 1));
    coldStarts[label] = performance.now() - started;
    // About as much as the page sends at once.
    const size = Math.ceil((1200 * paragraphs.length) / paragraphs.map(({ text }) => text).join("").length);
    contenders[label] = inGroups(paragraphs, size).map((group) => () => check(group));
  }

  const ort = await import("./ort/ort.wasm.min.mjs");
  ort.env.wasm.numThreads = 1;
  const byLength = paragraphs.flatMap(({ windows }) => windows).sort((a, b) => a.length - b.length);
  // The first also starts the peer's runtime, so only its time is a cold start.
  for (const [at, form] of ["int8-fused", "int8-plain", "fp32-fused", "fp32-plain"].entries()) {
    const [model, started] = [await bytes(`inputs/onnx/${form}.onnx`), performance.now()];
    const session = await ort.InferenceSession.create(model, { graphOptimizationLevel: "all" });
    for (const ids of paragraphs[0].windows) await session.run({ ids: new ort.Tensor("int64", BigInt64Array.from(ids, BigInt), [1, ids.length]) });
    if (at === 0) coldStarts[`onnxruntime-web ${form}`] = performance.now() - started;
    for (const size of [1, 8]) {
      contenders[`onnxruntime-web ${form}, batches of ${size}`] = inGroups(byLength, size).map((batch) => {
        const length = batch.at(-1).length;
        const ids = batch.flatMap((row) => [...row, ...Array(length - row.length).fill(0)]);
        const feed = { ids: new ort.Tensor("int64", BigInt64Array.from(ids, BigInt), [batch.length, length]) };
        return () => session.run(feed);
      });
    }
  }

  window.time = async (name) => {
    for (const warmUp of contenders[name].slice(0, 3)) await warmUp();
    const started = performance.now();
    for (const call of contenders[name]) await call();
    return (performance.now() - started) / 1000;
  };
  return [coldStarts, ...Object.keys(contenders)];
}

const blank = (path, _, response) => path === "index.html" && response.end("<!doctype html>");
const site = await serve({ folders: { inputs, ort: join(root, "bench/node_modules/onnxruntime-web/dist") }, tamper: blank });
const browser = await launch();
const page = await browser.newPage();
await page.goto(site.url);
const folder = `${site.url}${readdirSync(join(root, "dist")).find((name) => name.startsWith("app-"))}/`;
const [coldStarts, ours, withExits, withoutRelaxed, ...peers] = await page.evaluate(prepare, { paragraphs, folder });
console.log(`Chromium ${browser.version()}, ${paragraphs.length} paragraphs, ${tokens} tokens, one thread`);
const cold = Object.entries(coldStarts).filter(([name]) => name !== withExits);
for (const [name, took] of cold) console.log(`${name}, one text, cold: ${took.toFixed(0)} ms`);

async function speed(name) {
  const speed = tokens / (await page.evaluate((name) => window.time(name), name));
  console.log(`${name}: ${speed.toFixed(0)} tokens/s`);
  return speed;
}

const trials = [];
for (const name of peers) trials.push(await speed(name));
const fastest = peers[trials.indexOf(Math.max(...trials))];
console.log("Turn about with the peer's fastest setting:");
const rounds = [];
for (let round = 0; round < 7; round += 1) rounds.push([await speed(ours), await speed(fastest), await speed(withExits), await speed(withoutRelaxed)]);
const medians = [ours, fastest, withExits, withoutRelaxed].map((name, side) => [name, rounds.map((round) => round[side]).sort((a, b) => a - b)[3]]);
await browser.close();
site.close();
for (const [name, median] of medians) console.log(`median of ${name}: ${median.toFixed(0)} tokens/s`);
console.log(`ratio: ${(medians[0][1] / medians[1][1]).toFixed(2)}`);
