// Each page in each scheme and width. The screenshots stay in target/browser/screenshots.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { DESKTOP, PAPER, PHONE, isFirefox, visit, work } from "./browser.js";

const PAGES = {
  student: "search/students/bruno/report.html",
  rules: "rules/students/ada/report.html",
  handout: "kit/search.html",
  "handout-games": "kit/more.html",
  "handout-program": "program-kit/programs.html",
  class: "search/index.html",
  games: "games/students/ada/report.html",
  program: "programs/students/di-early/report.html",
  marked: "programs/students/bo-shortcuts/report.html",
  tested: "shed/students/ada/report.html",
  parts: "programs/index.html",
  leaderboard: "leaderboard.html",
};

const brightness = (colour) => colour.match(/\d+/g).slice(0, 3).reduce((sum, part) => sum + part / 765, 0);

for (const [kind, name] of Object.entries(PAGES)) {
  for (const [device, viewport] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
    for (const colorScheme of ["light", "dark"]) {
      const inspect = async (page) => {
        await page.screenshot({ path: join(work, "screenshots", `${kind}-${device}-${colorScheme}.png`), fullPage: true });
        assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= viewport.width);
        const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
        assert.equal(brightness(background) > 0.5, colorScheme === "light");
      };
      test(`the ${kind} page is ${colorScheme} and fits a ${device}`, () => visit(name, inspect, { viewport, colorScheme }));
    }
  }
  const print = async (page) => {
    await page.pdf({ path: join(work, "screenshots", `${kind}.pdf`), format: "A4", margin: { top: 38, right: 38, bottom: 38, left: 38 } });
    await page.emulateMedia({ media: "print" });
    const edges = await page.locator("table:visible").evaluateAll((all) => all.map((table) => table.getBoundingClientRect().right));
    assert.ok(Math.max(...edges, await page.evaluate(() => document.documentElement.scrollWidth)) <= PAPER.width);
  };
  test(`the ${kind} page fits on paper`, { skip: isFirefox }, () => visit(name, print, { viewport: PAPER }));
}
