// Times each key to its paint, in a draft of 50,000 words with the open edition at work.
// Usage: node typing.mjs INPUTS, where scripts/bench has filled INPUTS.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { launch, serve, settled, textBox } from "../tests/browser/site.mjs";

const WORDS = 50_000;
const TYPED = "The council said on Monday that the shelter would stay open until the end of April. ".repeat(2);

const texts = JSON.parse(readFileSync(join(process.argv[2], "paragraphs.json"))).map(({ text }) => text);
const paragraphs = [];
for (let words = 0; words < WORDS; words += paragraphs.at(-1).split(" ").length) {
  paragraphs.push(`${texts[paragraphs.length % texts.length]} ${paragraphs.length}`);
}
const draft = paragraphs.join("\n\n");

const [site, browser] = await Promise.all([serve(), launch()]);
const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
await page.goto(site.url);
// Pasted, because Playwright's `fill` types a line at a time, which takes minutes.
await textBox(page).focus();
await page.evaluate((text) => navigator.clipboard.writeText(text), draft);
const pasted = performance.now();
await page.keyboard.press("ControlOrMeta+V");
await page.waitForFunction((length) => document.querySelector(".backdrop").children.length >= length, paragraphs.length);
console.log(`pasted in ${((performance.now() - pasted) / 1000).toFixed(1)} s`);
await settled(page);
console.log(`Chromium ${browser.version()}, ${paragraphs.length} paragraphs, ${await page.locator("[data-category]").count()} findings`);

// A message posted in an animation frame is handled once that frame has been painted.
await page.evaluate(() => {
  window.delays = [];
  addEventListener("keydown", ({ timeStamp }) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => delays.push(performance.now() - timeStamp);
    requestAnimationFrame(() => port2.postMessage(null));
  }, true);
});

async function typeAt(place, share) {
  await page.$eval("textarea", (box, share) => {
    const at = box.value.indexOf("\n\n", share * box.value.length) + 2;
    box.setSelectionRange(at, at);
    box.blur();
    box.focus();
  }, share);
  await sleep(1000);
  // About 100 words a minute. Every fourth word ends in a pause, so that the next keys meet the model at work.
  let words = 0;
  for (const key of TYPED) await Promise.all([page.keyboard.press(key), sleep(key === " " && ++words % 4 === 0 ? 300 : 120)]);
  const delays = (await page.evaluate(() => delays.splice(0))).sort((a, b) => a - b);
  const [median, high] = [0.5, 0.95].map((share) => delays[Math.floor(share * delays.length)].toFixed(0));
  console.log(`at the ${place}, ${delays.length} keys: median ${median} ms, 95th percentile ${high} ms`);
}

for (const [place, share] of [["start", 0], ["middle", 0.5], ["end", 0.99]]) await typeAt(place, share);

// What the browser alone needs for so much text.
await page.$eval("textarea", ({ value }) => {
  document.body.replaceChildren(Object.assign(document.createElement("textarea"), { value, spellcheck: false, cols: 80, rows: 35 }));
});
await typeAt("middle of a bare text box", 0.5);
await browser.close();
site.close();
