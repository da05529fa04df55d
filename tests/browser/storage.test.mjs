// What the page keeps, and what it does when it cannot.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { check, root, settled } from "./site.mjs";
import { PATRONIZING, PLAIN, SAMPLE, TINY, assertMatchesNative, button, cards, draft, eventually, exported, notice, open, saved, stored } from "./support.mjs";

async function anotherTab({ context, site }) {
  const page = await context.newPage();
  await page.goto(site.url);
  await settled(page);
  return page;
}

test("the draft survives a reload at once", async (t) => {
  const { page } = await open(t, { model: TINY });
  await check(page, SAMPLE);
  await page.keyboard.type("End");
  await page.reload();
  await settled(page);
  assert.equal(await draft(page), `${SAMPLE}End`);
});

test("the draft survives a crash", async (t) => {
  const opened = await open(t, { model: TINY });
  const witness = await anotherTab(opened);
  await check(opened.page, SAMPLE);
  await saved(witness, SAMPLE);
  const session = await opened.context.newCDPSession(opened.page);
  await new Promise((resolve) => opened.page.on("crash", resolve) && session.send("Page.crash").catch(() => {}));
  assert.equal(await draft(await anotherTab(opened)), SAMPLE);
});

test("two tabs on one draft each keep their own words", async (t) => {
  const opened = await open(t, { model: TINY });
  await check(opened.page, SAMPLE);
  await saved(opened.page, SAMPLE);
  const tabs = [[opened.page, PLAIN], [await anotherTab(opened), PATRONIZING]];
  assert.equal(await draft(tabs[1][0]), SAMPLE);
  await Promise.all(tabs.map(([page, text]) => check(page, text)));
  for (const [page, text] of tabs) await saved(page, text);
  for (const [page, text] of tabs) {
    await page.reload();
    await settled(page);
    assert.equal(await draft(page), text);
  }
});

test("a new draft leaves the last one under Drafts", async (t) => {
  const { page } = await open(t, { model: TINY });
  await check(page, SAMPLE);
  await button(page, "Drafts").click();
  await button(page, "New draft").click();
  assert.equal(await draft(page), "");
  await check(page, PLAIN);
  await button(page, "Drafts").click();
  await page.getByRole("button", { name: /^Winter shelter/ }).click();
  await settled(page);
  await assertMatchesNative(page, SAMPLE, TINY);
  await saved(page, PLAIN);
});

test("one button erases all that is ours, and no other tab puts it back", async (t) => {
  const opened = await open(t, { model: TINY });
  const { page } = opened;
  await page.evaluate(() => localStorage.setItem("neighbour", "{}"));
  await check(page, SAMPLE);
  await saved(page, SAMPLE);
  await page.getByRole("radio", { name: "High" }).check();
  await cards(page).first().click();
  await button(page, "Dismiss").click();
  const other = await anotherTab(opened);
  for (const tab of [page, other]) await tab.getByText("Works offline.").waitFor();

  page.on("dialog", (dialog) => dialog.accept());
  await button(page, "About").click();
  await button(page, "Erase everything stored").click();
  await notice(page, "has been erased");
  await other.close({ runBeforeUnload: true });
  assert.equal(await draft(page), "");
  assert.deepEqual(await stored(page), { neighbour: "{}" });
  assert.deepEqual(await page.evaluate(async () => [sessionStorage.length, await caches.keys(), await navigator.serviceWorker.getRegistrations()]), [0, [], []]);
});

test("full storage gives a notice until there is room, and checking goes on", async (t) => {
  const { page } = await open(t, { model: TINY });
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller one may fit.
      }
    }
  });
  await check(page, SAMPLE);
  await notice(page, "full or blocked");
  await assertMatchesNative(page, SAMPLE, TINY);
  await page.evaluate(() => localStorage.clear());
  await check(page, PLAIN);
  await saved(page, PLAIN);
  assert.equal(await page.locator(".notice").count(), 0);
});

test("blocked storage gives a notice, and checking goes on", async (t) => {
  const block = () => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage", "caches"]) Object.defineProperty(window, name, { get });
  };
  const { page } = await open(t, { model: TINY, prepare: (page) => page.addInitScript(block) });
  await check(page, SAMPLE);
  await notice(page, "full or blocked");
  await assertMatchesNative(page, SAMPLE, TINY);
  assert.doesNotMatch(await page.getByRole("status").innerText(), /offline/);
});

test("what format 1 stored opens whole, and a later format is left as it is", async (t) => {
  const fixture = JSON.parse(readFileSync(join(root, "tests/fixtures/formats/browser-1.json")));
  const items = { ...fixture, "eyelevel:draft:later": '{"format":99,"text":"From a later release.","saved":9000000000000}' };
  const { page } = await open(t, { model: TINY, prepare: (page) => page.addInitScript((items) => Object.assign(localStorage, items), items) });
  await settled(page);
  const values = Object.values(fixture).map((json) => JSON.parse(json));
  assert.equal(await draft(page), values.find(({ text }) => text).text);
  assert.ok(await page.getByRole("radio", { name: "High" }).isChecked());
  await page.getByText("Dismissed (1)").waitFor();
  assert.equal(await page.locator(".tag:visible", { hasText: "Confirmed" }).count(), 1);
  const feedback = await exported(page, "Save the feedback");
  for (const { words } of values.filter(({ decision }) => decision)) assert.ok(feedback.includes(words));
  await eventually(async () => assert.deepEqual(await stored(page), items));
});
