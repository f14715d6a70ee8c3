// The class page: sorting, filtering, and the way to each student's page.

import assert from "node:assert/strict";
import { test } from "node:test";

import { visit } from "./browser.js";

const names = (page) => page.locator("#grid tbody tr:visible th").allTextContents();
const sortBy = (page, heading) => page.locator("#grid thead button", { hasText: heading }).click();

test("the grid sorts by number both ways, with open scores last", () =>
  visit("search/index.html", async (page) => {
    await sortBy(page, "Total");
    assert.deepEqual(await names(page), ["ada", "chidi", "dara", "eun-ji", "femi", "goran", "bruno", "hana", "ivo"]);
    await sortBy(page, "Total");
    assert.deepEqual(await names(page), ["hana", "bruno", "goran", "femi", "chidi", "dara", "eun-ji", "ada", "ivo"]);
    await sortBy(page, "eight");
    assert.deepEqual((await names(page)).slice(0, 2), ["ada", "bruno"]);
    assert.equal(await page.locator("[aria-sort=descending]").textContent(), "eight");
  }));

test("the grid filters by name, by result on a level, and by common failure", () =>
  visit("search/index.html", async (page) => {
    await page.getByRole("searchbox").fill("AN");
    assert.deepEqual(await names(page), ["goran", "hana"]);
    await page.getByRole("searchbox").fill("");
    await page.getByLabel("Result").selectOption("bad");
    await page.getByLabel("Level").selectOption("on gallery");
    assert.deepEqual(await names(page), ["bruno", "goran"]);
    await page.locator("#failures li", { hasText: "eight: illegal at step 1" }).getByRole("button").click();
    assert.deepEqual(await names(page), ["chidi", "dara", "eun-ji", "femi", "goran"]);
    assert.equal(await page.locator("#count").textContent(), "5 of 9");
  }));

test("a score explains itself, and opens that level of the student's page", () =>
  visit("search/index.html", async (page) => {
    const score = page.locator("#grid tr", { hasText: "bruno" }).getByRole("link", { name: "≈ 8" });
    assert.match(await score.getAttribute("title"), /^suboptimal: solves the level with 10 moves/);
    await score.click();
    await page.waitForURL(/bruno\/report.html#level-2$/);
    assert.equal(await page.locator(":target h2").textContent(), "eight");
  }));

test("a large class shows a part, but sorts and searches the whole", () =>
  visit("crowd/index.html", async (page) => {
    assert.equal((await names(page)).length, 100);
    await sortBy(page, "Total");
    assert.equal((await names(page))[0], "s250");
    await page.locator("#more").click();
    assert.equal((await names(page)).length, 200);
    await page.getByRole("searchbox").fill("s17");
    assert.equal((await names(page)).length, 11);
  }));

test("without scripts every student is listed", () =>
  visit("crowd/index.html", async (page) => assert.equal((await names(page)).length, 250), { javaScriptEnabled: false }));
