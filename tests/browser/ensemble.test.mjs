// A bundle of two members, exported as a user would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check, root } from "./site.mjs";
import { SAMPLE, TINY, assertMatchesNative, native, open, scratch } from "./support.mjs";

test("the page averages the members of a quantized ensemble as the command line does", async (t) => {
  const folder = scratch(t);
  const encoder = join(folder, "encoder");
  cpSync(join(root, "tests/reference/tiny-roberta"), encoder, { recursive: true });
  // A tokenizer that only the larger worker reads.
  const tokenizer = JSON.parse(readFileSync(join(encoder, "tokenizer.json")));
  writeFileSync(join(encoder, "tokenizer.json"), JSON.stringify({ ...tokenizer, normalizer: { type: "Lowercase" } }));
  writeFileSync(join(folder, "recipe.toml"), `format = 1\n[members.second]\nencoder = '${encoder}'\nwindow = 32\nlearning_rate = 5e-3`);
  const run = (...words) => execFileSync(process.env.EYELEVEL_BIN, [...words, "--data", join(root, "tests/fixtures/corpus")], { cwd: folder, stdio: "pipe" });
  run("train", "recipe.toml", "--out", "run");
  run("export", "run", join(root, "tests/fixtures/formats/run-1"), "--out", "bundle");

  const model = join(folder, "bundle");
  const alone = native(SAMPLE, TINY);
  assert.ok(native(SAMPLE, model).some(({ score }, index) => Math.abs(score - alone[index].score) > 0.02));
  const { page, site } = await open(t, { model });
  await check(page, SAMPLE);
  await assertMatchesNative(page, SAMPLE, model);
  assert.equal(site.requests.filter(({ path }) => path.endsWith("weights.safetensors")).length, 2);
  assert.ok(site.requests.some(({ path }) => path.endsWith("worker-cpu_bg.wasm")));
});
