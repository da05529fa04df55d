// The WebGPU worker, on Chromium's software adapter, and the choice between the two backends.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check, modelWorkers, root, settled } from "./site.mjs";
import { SAMPLE, OPEN, TINY, assertMatchesNative, backend, open, scratch } from "./support.mjs";

const passForHardware = (page) => page.addInitScript(() => Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { get: () => false }));

test("the open edition scores on WebGPU as it does natively", async (t) => {
  const { page } = await open(t, { query: "?backend=webgpu" });
  const text = "These poor souls need our help to find hope again.";
  await check(page, text);
  assert.equal(await backend(page), "webgpu");
  await assertMatchesNative(page, text, OPEN);
});

test("a hardware adapter is used, and typing compiles no shaders", async (t) => {
  const { page } = await open(t, { model: TINY, prepare: passForHardware });
  await check(page, SAMPLE);
  assert.equal(await backend(page), "webgpu");
  await assertMatchesNative(page, SAMPLE, TINY);

  const [worker] = await modelWorkers(page);
  await worker.evaluate(() => {
    self.calls = { createShaderModule: 0, createBindGroup: 0 };
    for (const name in calls) {
      const original = GPUDevice.prototype[name];
      GPUDevice.prototype[name] = function (descriptor) {
        calls[name] += 1;
        return original.call(this, descriptor);
      };
    }
  });
  for (let words = 1; words < 30; words += 1) await check(page, "hope ".repeat(words));
  const calls = await worker.evaluate(() => self.calls);
  assert.ok(calls.createBindGroup > 0);
  assert.equal(calls.createShaderModule, 0);
});

test("a software adapter is passed over without downloading the WebGPU build", async (t) => {
  const { page, site } = await open(t, { model: TINY });
  await settled(page);
  assert.equal(await page.evaluate(async () => (await navigator.gpu.requestAdapter()).info.isFallbackAdapter), true);
  assert.equal(await backend(page), "cpu");
  assert.ok(site.requests.every(({ path }) => !path.includes("webgpu")));
});

test("a site without the WebGPU worker yet checks on the CPU, and takes the GPU at the first reload with it", async (t) => {
  const [site, built] = [scratch(t), join(root, "dist")];
  const seal = () => execFileSync("bash", [join(root, "scripts/lib/seal-site.sh")], { env: { ...process.env, TRUNK_STAGING_DIR: site } });
  cpSync(built, site, { recursive: true, filter: (path) => !/(model|worker-webgpu\S*)$/.test(path) });
  seal();
  const { page } = await open(t, { folders: { "": site, model: TINY }, prepare: passForHardware });
  await check(page, SAMPLE);
  await page.getByText("Works offline.").waitFor();
  assert.equal(await backend(page), "cpu");
  await assertMatchesNative(page, SAMPLE, TINY);

  const code = readdirSync(built).find((name) => name.startsWith("app-"));
  cpSync(join(built, code), join(site, code), { recursive: true });
  seal();
  await page.reload();
  await settled(page);
  assert.equal(await backend(page), "webgpu");
  await assertMatchesNative(page, SAMPLE, TINY);
});

function withWrongProbe(path, body, response) {
  if (path !== "model/manifest.json") return false;
  const manifest = JSON.parse(body);
  manifest.probes[1].score += 0.02;
  return response.end(JSON.stringify(manifest));
}

test("an adapter that fails the probes gives way to the CPU", async (t) => {
  const { page, site } = await open(t, { model: TINY, prepare: passForHardware, tamper: withWrongProbe });
  await check(page, SAMPLE);
  assert.ok(site.requests.some(({ path }) => path.endsWith("/worker-webgpu_bg.wasm")));
  assert.equal(await backend(page), "cpu");
  await assertMatchesNative(page, SAMPLE, TINY);
});

test("an adapter that gets one word wrong gives way to the CPU", async (t) => {
  const model = scratch(t);
  for (const folder of [TINY, `${TINY}-exits`]) cpSync(folder, model, { recursive: true });
  let isWrong = false;
  const tamper = (path, body, response) => path === "model/manifest.json" && isWrong && response.end(String(body).replace(/("words": ")[\d.]+/, (_, start) => `${start}2`));
  const { page } = await open(t, { model, prepare: passForHardware, tamper, serviceWorkers: "block" });
  for (const expected of ["webgpu", "cpu"]) {
    await check(page, SAMPLE);
    assert.equal(await backend(page), expected);
    await assertMatchesNative(page, SAMPLE, model);
    isWrong = true;
    await page.reload();
  }
});

test("a forced adapter that fails the probes is an error", async (t) => {
  const { page } = await open(t, { model: TINY, query: "?backend=webgpu", tamper: withWrongProbe });
  await settled(page, "error");
  assert.match(await page.getByRole("status").innerText(), /probe sentence/);
});

test("a forced GPU that is not there gets a plain message, and a way to the CPU", async (t) => {
  const tamper = (path, body, response) => path.endsWith("/worker.js") && response.end(`navigator.gpu.requestAdapter = async () => null;${body}`);
  const { page } = await open(t, { model: TINY, query: "?backend=webgpu", tamper });
  await settled(page, "error");
  assert.equal(await page.getByRole("status").innerText(), "Checking has stopped: this browser offers no GPU that WebGPU can use. Your draft is still here.");
  await page.getByRole("link", { name: "Use the CPU" }).click();
  await page.waitForSelector('body[data-state="ready"][data-backend="cpu"]');
});

test("a GPU that fails later gives way to the CPU", async (t) => {
  const { page } = await open(t, { model: TINY, prepare: passForHardware });
  await settled(page);
  assert.equal(await backend(page), "webgpu");
  await (await modelWorkers(page))[0].evaluate(() => {
    const createBindGroup = GPUDevice.prototype.createBindGroup;
    GPUDevice.prototype.createBindGroup = function (descriptor) {
      this.destroy();
      return createBindGroup.call(this, descriptor);
    };
  });
  await check(page, SAMPLE);
  assert.equal(await backend(page), "cpu");
  await assertMatchesNative(page, SAMPLE, TINY);
});

test("the bench view shows its progress, can be cancelled, times both backends and leads back", async (t) => {
  const { page } = await open(t, { model: TINY, query: "?bench&backend=webgpu" });
  await page.getByRole("button", { name: "Measure" }).click();
  await page.getByText("CPU: timing").waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Measure" }).click();
  await page.getByRole("rowheader", { name: "GPU" }).waitFor({ timeout: 300_000 });
  assert.match(await page.innerText("tbody"), /^CPU(\s+\d+ ms){3}\s+GPU(\s+\d+ ms){3}\s*$/);
  await page.getByRole("link", { name: "Back to your draft" }).click();
  await page.getByRole("textbox", { name: "Draft" }).waitFor();
});

for (const [family, head] of [["mpnet", "capsules = { count = 3, width = 5, iterations = 2 }"], ["deberta", "sentences = true"]]) {
  test(`a model of the ${family} family, whose attention has a bias, passes its probes on WebGPU`, async (t) => {
    const cwd = scratch(t);
    const encoder = JSON.stringify(join(root, `tests/reference/tiny-${family}`));
    writeFileSync(join(cwd, "recipe.toml"), `format = 1\n[members.a]\nencoder = ${encoder}\nwindow = 32\nepochs = 1\n${head}`);
    for (const [command, from, to] of [["train", "recipe.toml", "run"], ["export", "run", "bundle"]]) {
      execFileSync(process.env.EYELEVEL_BIN, [command, from, "--data", join(root, "tests/fixtures/corpus"), "--out", to], { cwd, stdio: "pipe" });
    }
    const { page } = await open(t, { model: join(cwd, "bundle"), query: "?backend=webgpu" });
    await settled(page);
    assert.equal(await backend(page), "webgpu");
  });
}
