// A student's page: the replays, and what is left without scripts.

import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { reports, visit, work } from "./browser.js";

const BRUNO = "search/students/bruno/report.html";

function player(page, level, side = 0) {
  const figure = page.locator(`#level-${level} .player`).nth(side);
  return {
    figure,
    click: (name) => figure.getByRole("button", { name, exact: true }).click(),
    counter: () => figure.locator("output").textContent(),
    remark: () => figure.locator(".remark").textContent(),
    picture: () => figure.locator("canvas").evaluate((canvas) => canvas.toDataURL()),
  };
}

test("a plan opens on its first mistake, with each kind marked on the timeline", () =>
  visit(BRUNO, async (page) => {
    const own = player(page, 1);
    assert.equal(await own.counter(), "Move 2 of 11: Left");
    const marks = own.figure.locator(".marks button");
    assert.deepEqual(await marks.evaluateAll((all) => all.map((mark) => mark.className)), ["waste", "fatal", "illegal"]);
    const signs = await marks.evaluateAll((all) => all.map((mark) => getComputedStyle(mark, "::before").content));
    assert.equal(new Set(signs).size, 3, "colour is not all that tells them apart");
    await marks.nth(1).click();
    assert.match(await own.remark(), /^Move 7 \(Up\) loses the level/);
    await page.locator("#level-1 li.illegal button").click();
    assert.equal(await own.remark(), "Move 11 (Left) pushes a box into a wall");
  }));

test("stepping changes the board and stepping back restores it, in every game", () =>
  visit(BRUNO, async (page) => {
    for (const level of [1, 2, 3]) {
      const own = player(page, level);
      await own.click("Start");
      const start = await own.picture();
      await own.click("Step forward");
      assert.match(await own.counter(), /^(Move|Bulb) 1 of/);
      assert.notEqual(await own.picture(), start);
      await own.click("Step back");
      assert.equal(await own.picture(), start);
    }
  }));

test("the keyboard and the scrubber move through a plan", () =>
  visit(BRUNO, async (page) => {
    const own = player(page, 1);
    await own.figure.locator("canvas").click();
    const keys = [["Home", 0], ["ArrowLeft", 0], ["ArrowRight", 1], ["n", 2], ["n", 7], ["End", 11], ["ArrowRight", 11], ["p", 7]];
    for (const [key, step] of keys) {
      await page.keyboard.press(key);
      assert.match(await own.counter(), new RegExp(`^Move ${step} of 11`), key);
    }
    await own.figure.getByRole("slider").fill("5");
    assert.equal(await own.counter(), "Move 5 of 11: Down");
    await page.keyboard.press("ArrowRight");
    assert.equal(await own.counter(), "Move 6 of 11: Right");
  }));

test("playing can be paused, and ends on the same board as the reference", () =>
  visit(
    BRUNO,
    async (page) => {
      const [own, reference] = [player(page, 2), player(page, 2, 1)];
      await page.clock.install({ time: 0 });
      await page.clock.pauseAt(60_000);
      await own.click("Play");
      await page.clock.runFor(450);
      await own.click("Pause");
      await page.clock.runFor(5000);
      assert.equal(await own.counter(), "Move 4 of 10: Left");
      await own.figure.press(" ");
      await page.clock.runFor(5000);
      assert.equal(await own.remark(), "Solved with 10 moves");
      assert.equal(await reference.remark(), "Solved with 8 moves");
      assert.equal(await own.picture(), await reference.picture());
    },
    { reducedMotion: "no-preference" },
  ));

test("the boards can be moved apart", () =>
  visit(BRUNO, async (page) => {
    await page.locator("#level-3").getByRole("checkbox").uncheck();
    await player(page, 3, 1).click("End");
    assert.equal(await player(page, 3, 1).remark(), "Solved with 9 bulbs");
    assert.equal(await player(page, 3).counter(), "Bulb 3 of 4: (4, 1)");
  }));

test("66,000 moves on 128x128 are all there, and a longer plan keeps its ends", () =>
  visit("long/students/ada/report.html", async (page) => {
    assert.ok(statSync(join(reports, "long/students/ada/report.html")).size < 2_000_000);
    const vast = player(page, 1);
    await vast.figure.getByRole("slider").fill("33060");
    assert.equal(await vast.counter(), "Move 33,060 of 66,000: Left");
    assert.match(await vast.figure.locator("figcaption").textContent(), /rows 7\d–8\d, columns 1\d\d–12\d/);
    await page.screenshot({ path: join(work, "screenshots", "large.png"), fullPage: true });
    await vast.click("Whole board");
    assert.ok(await vast.figure.locator("canvas").evaluate(({ width, height }) => width === height && width % 128 === 0));
    await vast.figure.screenshot({ path: join(work, "screenshots", "large-whole.png") });

    const long = player(page, 2);
    await long.figure.getByRole("slider").fill("25003");
    assert.match(await long.remark(), /^550,\d+ moves are passed over here/);
    await long.click("End");
    assert.equal(await long.remark(), "Solved with 600015 moves");
    assert.equal(await long.picture(), await player(page, 2, 1).picture());
  }));

test("without scripts there are still the score, the reasons and a board", () =>
  visit(
    BRUNO,
    async (page) => {
      const text = await page.locator("main").innerText();
      for (const expected of ["8 / 30", "loses the level", "# # # # # # # # #\n", "Open this page in a browser"]) {
        assert.ok(text.includes(expected), expected);
      }
    },
    { javaScriptEnabled: false },
  ));

test("markup in a name, a title or a file stays text", async () => {
  const [folder] = readdirSync(join(reports, "markup/students"));
  for (const name of ["markup/index.html", `markup/students/${folder}/report.html`]) {
    await visit(name, async (page) => {
      assert.equal(await page.locator("img").count(), 0);
      assert.match(await page.title(), /^<\/title><\/script><img/);
      assert.ok((await page.locator("main").innerText()).includes(`'broken'> #1?"&amp;`));
    });
  }
});
