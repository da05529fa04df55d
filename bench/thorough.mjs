// Times each thorough edition beside its quick one, in turns, on the command line and on the page's CPU.
// Usage: node thorough.mjs EYELEVEL INPUTS, where scripts/bench has filled INPUTS.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { check, launch, root, serve, settled } from "../tests/browser/site.mjs";

const [eyelevel, inputs] = process.argv.slice(2);
const texts = JSON.parse(readFileSync(join(inputs, "paragraphs.json"))).map(({ text }) => text);
const draft = (count, index) => texts.slice(count * index, count * (index + 1)).join("\n\n");

async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** `time(model, round)` gives the seconds of one round, which has a draft of its own. */
async function compare(what, edition, rounds, time) {
  let [quick, thorough] = [0, 0];
  for (let round = 0; round < rounds; round += 1) {
    quick += (await time(edition, round)) / rounds;
    thorough += (await time(`${edition}-thorough`, round)) / rounds;
  }
  console.log(`${edition}, ${what}: ${quick.toFixed(2)} s, and thorough ${thorough.toFixed(2)} s, a ratio of ${(thorough / quick).toFixed(1)}`);
}

const folder = mkdtempSync(join(tmpdir(), "eyelevel-"));
cpSync(join(root, "dist"), folder, { recursive: true });
execFileSync(eyelevel, ["add-to-site", folder, "open-thorough", "research-thorough"]);
const site = await serve({ folders: { "": folder } });
const browser = await launch();

for (const edition of ["open", "research"]) {
  for (const [count, rounds] of [[30, 7], [1000, 2]]) {
    await compare(`check on ${count} paragraphs`, edition, rounds, (model, round) => seconds(() => {
      const { status, stderr } = spawnSync(eyelevel, ["check", "--model", model], { input: draft(count, round) });
      if (status !== 0 && status !== 1) throw new Error(stderr);
    }));
  }
  const pages = {};
  await compare("starting the page", edition, 1, async (model) => {
    pages[model] = await browser.newPage();
    return seconds(() => pages[model].goto(`${site.url}?model=${model}&backend=cpu`).then(() => settled(pages[model])));
  });
  await compare("30 pasted paragraphs", edition, 5, (model, round) => seconds(() => check(pages[model], draft(30, round))));
  for (const page of Object.values(pages)) await page.close();
}
await browser.close();
site.close();
rmSync(folder, { recursive: true });
