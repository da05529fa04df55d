// Measures the real page with the shipped model on the CPU: its download, memory and scaling.
// Usage: node page.mjs INPUTS, where scripts/bench has filled INPUTS.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { check, launch, modelWorkers, serve, settled } from "../tests/browser/site.mjs";

const texts = JSON.parse(readFileSync(join(process.argv[2], "paragraphs.json"))).map(({ text }) => text);
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;

const served = new Map();
const site = await serve({ tamper: (path, body) => void served.set(path, body) });
const browser = await launch();

async function open(cores) {
  // The service worker fetches the rest of the code, but no result waits for that.
  const page = await browser.newPage({ serviceWorkers: "block" });
  if (cores) await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), cores);
  await page.goto(site.url);
  await settled(page);
  return page;
}

async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

let page;
console.log(`first visit to ready, over loopback: ${(await seconds(async () => (page = await open()))).toFixed(2)} s`);
const needed = [...served];
const gzipped = (wanted) => needed.filter(([path]) => !path.includes("reader")).reduce((sum, [path, body]) => sum + (wanted(path) ? gzipSync(body).length : 0), 0);
console.log(`code before the first result: ${megabytes(gzipped((path) => !path.startsWith("model/")))} gzipped`);
console.log(`with the model: ${megabytes(gzipped(() => true))} gzipped`);

const memory = async () => megabytes(await (await modelWorkers(page))[0].evaluate(() => self.memory.buffer.byteLength));
console.log(`worker's memory with the model loaded: ${await memory()}`);
for (const text of texts.slice(1, 201)) await check(page, text);
console.log(`after 200 rechecks: ${await memory()}`);
await page.close();

// The page does not score a paragraph twice, so each copy is numbered.
const draft = (copies) => Array.from({ length: copies }, (_, copy) => texts.slice(0, 40).map((text) => `${text} ${copy}`)).flat().join("\n\n");
for (const [label, cores] of [["one worker", 1], ["all workers", undefined]]) {
  const medians = [];
  for (const copies of [1, 10]) {
    const times = [];
    for (let round = 0; round < 3; round += 1) {
      page = await open(cores);
      await check(page, texts.slice(100, 105).join("\n\n"));
      times.push(await seconds(() => check(page, draft(copies))));
      await page.close();
    }
    medians.push(times.sort((a, b) => a - b)[1]);
  }
  const [once, tenfold] = medians;
  console.log(`${label}: 40 paragraphs ${once.toFixed(2)} s, 400 paragraphs ${tenfold.toFixed(2)} s (${(tenfold / once).toFixed(1)} times)`);
}
await browser.close();
site.close();
