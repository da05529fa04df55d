// The page with the open edition on the CPU.

import assert from "node:assert/strict";
import { test } from "node:test";
import { check, modelWorkers, settled } from "./site.mjs";
import { CHROMIUM_ONLY, PATRONIZING, SAMPLE, OPEN, assertMatchesNative, backend, cards, listed, native, open, selection } from "./support.mjs";

test("a pasted draft gets the command line's scores and passages", async (t) => {
  const { page, site } = await open(t, { query: "?backend=cpu" });
  await check(page, SAMPLE);
  assert.equal(await backend(page), "cpu");
  await assertMatchesNative(page, SAMPLE, OPEN);
  assert.ok(site.requests.every(({ path }) => !path.includes("webgpu")));
  assert.equal(await page.getByRole("region", { name: "Legend" }).getByRole("listitem").count(), 7);
  assert.match(await page.innerText("footer"), /For any use/);
});

test("marks cover exactly the passages and their key words, and a card selects its words", async (t) => {
  const { page } = await open(t);
  const text = `👩‍👩‍👧 Cafe\u0301 news\n\n  😀 ${PATRONIZING}\n`;
  await check(page, text);
  const passages = native(text, OPEN).flatMap((paragraph) => paragraph.passages);
  const marked = async (kind) => (await page.locator(`.backdrop mark.${kind}`).allTextContents()).join("");
  assert.equal(await marked("passage"), passages.map(({ text }) => text).join(""));
  assert.equal(await marked("key"), passages.flatMap(({ key_words }) => key_words.map(({ text }) => text)).join(""));
  await cards(page).last().click();
  assert.equal(await selection(page), passages.at(-1).text);
});

test("the backdrop has the text box's text and height, wide and narrow", async (t) => {
  for (const width of [1280, 360]) {
    const { page } = await open(t, { viewport: { width, height: 700 } });
    for (const text of [SAMPLE, `\n \n${SAMPLE}\t${"w".repeat(200)}\n\n\n`]) {
      await check(page, text);
      assert.equal(await page.textContent(".backdrop"), `${text}\u200B`);
      const [needed, given] = await page.$eval("textarea", (box) => {
        const given = box.clientHeight;
        box.style.height = "0";
        const needed = box.scrollHeight;
        box.style.height = "";
        return [needed, given];
      });
      assert.ok(Math.abs(needed - given) <= 1, `${needed} against ${given}`);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    }
  }
});

test("passages follow typing, repeats and rewrites", async (t) => {
  const { page } = await open(t);
  await page.getByRole("button", { name: "Try a sample draft" }).click();
  await settled(page);
  await assertMatchesNative(page, SAMPLE, OPEN);

  await check(page, `${PATRONIZING}\n\n`);
  await page.getByRole("textbox", { name: "Draft" }).pressSequentially(PATRONIZING);
  await settled(page);
  await assertMatchesNative(page, `${PATRONIZING}\n\n${PATRONIZING}`, OPEN);

  await check(page, "The shelter has 40 beds.");
  assert.deepEqual(await listed(page), []);
  assert.match(await page.innerText("aside"), /Nothing stood out/);
});

test("a long draft is shared among workers", CHROMIUM_ONLY, async (t) => {
  const prepare = (page) => page.addInitScript(() => Object.defineProperty(navigator, "hardwareConcurrency", { value: 3 }));
  const { page } = await open(t, { prepare });
  await check(page, SAMPLE);
  assert.equal((await modelWorkers(page)).length, 1);
  const text = Array.from({ length: 30 }, (_, day) => SAMPLE.replaceAll("\n\n", ` Day ${day}.\n\n`)).join("\n");
  await check(page, text);
  assert.equal((await modelWorkers(page)).length, 3);
  await assertMatchesNative(page, text, OPEN);
});
