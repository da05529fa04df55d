// Getting the model and the worker's code, when that is slow or goes wrong.

import assert from "node:assert/strict";
import { test } from "node:test";
import { settled } from "./site.mjs";
import { SAMPLE, TINY, assertMatchesNative, open } from "./support.mjs";

const WEIGHTS = "model/tiny/weights.safetensors";

test("the download shows its progress, and a draft written meanwhile is checked", async (t) => {
  let finish;
  const tamper = (path, body, response) => {
    if (path !== WEIGHTS) return false;
    response.write(body.subarray(0, 10_000));
    finish = () => response.end(body.subarray(10_000));
    return true;
  };
  const { page } = await open(t, { model: TINY, tamper });
  await page.waitForSelector('body[data-state="loading"] progress[value="10000"]');
  await page.getByRole("textbox", { name: "Draft" }).fill(SAMPLE);
  finish();
  await settled(page);
  await assertMatchesNative(page, SAMPLE, TINY);
});

const FAULTS = [
  ["a cut-off model", WEIGHTS, (body, response) => response.end(body.subarray(0, 100)), /broke off/],
  ["a corrupt model", WEIGHTS, (body, response) => response.end(body.fill(7, 9000, 9100)), /damaged/],
  ["a missing model", WEIGHTS, (_, response) => response.writeHead(404).end(), /answered 404/],
  ["a page in place of the manifest", "model/manifest.json", (_, response) => response.end("<html>"), /manifest.json is not valid/],
  ["a missing worker", "worker.js", (_, response) => response.writeHead(404).end(), /could not be started/],
  ["a corrupt worker", "worker-cpu_bg.wasm", (_, response) => response.end("no"), /WebAssembly/],
];

for (const [name, target, answer, message] of FAULTS) {
  test(`${name} is reported, and trying again keeps the draft`, async (t) => {
    let broken = true;
    const { page } = await open(t, { model: TINY, tamper: (path, body, response) => broken && path === target && answer(body, response) });
    await page.getByRole("textbox", { name: "Draft" }).fill(SAMPLE);
    await settled(page, "error");
    assert.match(await page.getByRole("status").innerText(), message);
    broken = false;
    await page.getByRole("button", { name: "Try again" }).click();
    await settled(page);
    await assertMatchesNative(page, SAMPLE, TINY);
  });
}
