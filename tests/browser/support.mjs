import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { launch, root, serve } from "./site.mjs";

export const SAMPLE = readFileSync(join(root, "web/static/sample.txt"), "utf8");
export const SHIPPED = join(root, "models/shipped");
export const TINY = join(root, "tests/fixtures/formats/bundle-1");

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Opens the page for one test. `prepare(page)` runs before it loads. */
export async function open(test, { query = "", model = SHIPPED, tamper, prepare, viewport } = {}) {
  const site = await serve({ folders: { model }, tamper });
  const page = await browser.newPage({ viewport });
  test.after(() => page.close().then(site.close));
  await prepare?.(page);
  await page.goto(site.url + query);
  return { page, site };
}

export const backend = (page) => page.getAttribute("body", "data-backend");

export function listed(page) {
  return page.$$eval("[data-category]", (items) => items.map((item) => [item.dataset.category, item.querySelector("q").textContent]));
}

/** The paragraphs that the command line finds. */
export function native(text, model) {
  const run = spawnSync(process.env.EYELEVEL_BIN, ["check", "--format", "json", "--model", model], { input: text, encoding: "utf8" });
  assert.ok(run.stdout, run.stderr ?? "set EYELEVEL_BIN to the eyelevel binary");
  return JSON.parse(run.stdout).documents[0].paragraphs;
}

export async function assertMatchesNative(page, text, model) {
  const expected = native(text, model);
  const scores = await page.$$eval("[data-score]", (spans) => spans.map((span) => Number(span.dataset.score)));
  assert.equal(scores.length, expected.length);
  expected.forEach(({ score }, index) => assert.ok(Math.abs(scores[index] - score) < 0.01, `${scores[index]} in the page, ${score} natively`));
  const findings = expected.flatMap((paragraph) => paragraph.findings.map(({ category, text }) => [category, text]));
  assert.notEqual(findings.length, 0);
  assert.deepEqual(await listed(page), findings);
}
