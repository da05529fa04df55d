// Measures the real page with the open edition on the CPU: its download, memory and scaling.
// Usage: node page.mjs INPUTS, where scripts/bench has filled INPUTS. BASELINE may name another release's dist/.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { check, launch, modelWorkers, serve, settled, textBox } from "../tests/browser/site.mjs";

const texts = JSON.parse(readFileSync(join(process.argv[2], "paragraphs.json"))).map(({ text }) => text);
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;

const served = new Map();
const site = await serve({ tamper: (path, body) => void served.set(path, body) });
const browser = await launch();

async function open({ url } = site) {
  // The service worker fetches the rest of the code, but no result waits for that.
  const page = await browser.newPage({ serviceWorkers: "block", permissions: ["clipboard-read", "clipboard-write"] });
  await page.goto(url);
  await settled(page);
  return page;
}

async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** Pasted, as a writer would. Playwright's `fill` types a line at a time, and that would be timed too. */
async function secondsToCheck(page, paragraphs) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), paragraphs.join("\n\n"));
  await textBox(page).press("ControlOrMeta+A");
  return seconds(async () => {
    await page.keyboard.press("ControlOrMeta+V");
    // Asked at each frame, where `settled` asks only twice a second.
    const isChecked = (count) => document.querySelector(".backdrop").children.length >= count && document.body.dataset.state === "ready";
    await page.waitForFunction(isChecked, paragraphs.length, { timeout: 600_000 });
  });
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

const sites = [site, ...(process.env.BASELINE ? [await serve({ folders: { "": process.env.BASELINE } })] : [])];
const medians = {};
for (const count of [40, 400]) {
  const times = sites.map(() => []);
  for (let round = 0; round < 3; round += 1) {
    for (const [side, own] of sites.entries()) {
      page = await open(own);
      await check(page, texts.slice(-5).join("\n\n"));
      times[side].push(await secondsToCheck(page, texts.slice(0, count)));
      await page.close();
    }
  }
  medians[count] = times.map((own) => own.sort((a, b) => a - b)[1]);
  console.log(`${count} paragraphs: ${medians[count].map((median) => `${median.toFixed(2)} s`).join(", and on the baseline ")}`);
}
await browser.close();
sites.forEach((own) => own.close());
if (process.env.BASELINE) console.log(`ratio: ${(medians[400][1] / medians[400][0]).toFixed(2)}`);
