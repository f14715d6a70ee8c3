// Writes a course of invented students under $BROWSER_WORK/course, and grades it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { crc32 } from "node:zlib";

const root = join(process.env.BROWSER_WORK, "course");
rmSync(root, { recursive: true, force: true });

function write(name, text) {
  mkdirSync(dirname(join(root, name)), { recursive: true });
  writeFileSync(join(root, name), text);
}

function grade(...words) {
  const env = { ...process.env, GRADE_CACHE_DIR: join(root, "cache") };
  const { status, stdout, stderr } = spawnSync(process.env.GRADE, words, { cwd: root, env, encoding: "utf8" });
  // 3 is "done, but something needs a person".
  assert.ok(status === 0 || status === 3, stderr);
  return stdout;
}

// A zip whose files are stored as they are.
function zipped(files) {
  const fields = (...pairs) =>
    pairs.map(([width, value]) => Buffer.from(Array.from({ length: width }, (_, place) => Number((BigInt(value) >> BigInt(8 * place)) & 255n))));
  let [entries, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [name, text] of Object.entries(files)) {
    const header = fields([2, 10], [6, 0], [2, 33], [4, crc32(text)], [4, text.length], [4, text.length], [4, name.length]);
    const record = [...fields([4, 0x02014b50], [2, 10]), ...header, ...fields([10, 0], [4, entries.length])];
    directory = Buffer.concat([directory, ...record, Buffer.from(name)]);
    entries = Buffer.concat([entries, ...fields([4, 0x04034b50]), ...header, Buffer.from(name + text)]);
  }
  const count = Object.keys(files).length;
  const end = fields([8, 0x06054b50], [2, count], [2, count], [4, directory.length], [6, entries.length]);
  return Buffer.concat([entries, directory, ...end]);
}

const solution = (level) => JSON.parse(grade("solve", `levels/${level}`, "--format", "json")).levels[0].plan;

function handIn(assignment, student, plans) {
  for (const [level, plan] of Object.entries(plans)) write(`submissions/${assignment}/${student}/${level}.sol`, plan);
}

write("levels/depot.xsb", "  ######\n###    #\n#@  $  ##\n# #  $  #\n#  ..   #\n#########\n");
write("levels/eight.tiles", "4 1 3\n7 2 6\n5 8 0\n");
write("levels/gallery.akari", "...1...\n.#...#.\n.......\n2..#..1\n.......\n.#...0.\n...#...\n");
const best = { depot: solution("depot.xsb"), eight: solution("eight.tiles"), gallery: solution("gallery.akari") };
const opposite = (plan) => plan.replace(/./g, (letter) => "durl"["udlr".indexOf(letter.toLowerCase())]);
const levels = "levels: [../levels/depot.xsb, ../levels/eight.tiles, ../levels/gallery.akari]\n";

write("specs/search.yaml", `title: "Homework 2: Search"\n${levels}`);
write("specs/search.overrides.yaml", "scores:\n  - {student: femi, level: depot, score: 4, reason: right plan on paper}\n");
handIn("search", "ada", best);
// A wasted move, a fatal one and an illegal one; a loop; a bulb that spoils the board and one that is lit.
handIn("search", "bruno", { depot: "rlrrdrUruLL", eight: `ud${best.eight}`, gallery: "0,2 2,0 4,1 2,4" });
for (const student of ["chidi", "dara", "eun-ji", "femi", "goran"]) {
  handIn("search", student, { ...best, eight: opposite(best.eight) });
}
handIn("search", "femi", { depot: "right, Rigth, down" });
handIn("search", "goran", { depot: `rl${best.depot}`, gallery: best.gallery.split(" ").slice(1).join(" ") });
handIn("search", "hana", { depot: best.depot.slice(0, -1) });
write("submissions/search/ivo/notes.pdf", "%PDF");

// Markup wherever a student or an instructor can write.
const markup = "<img src=x onerror=document.title='broken'>";
write("specs/markup.yaml", `title: "</title></script>${markup}"\nlevels: [{path: ../levels/depot.xsb, id: "<b>x"}, ../levels/eight.tiles]\n`);
handIn("markup", `${markup} #1?"&amp;`, { "<b>x": `r </script>${markup} r`, eight: `</script><!-- ${markup}\nu` });

// A board of 128x128 with a plan of 66,000 moves, and a plan too long to be kept whole.
const side = 128;
const tiles = Array.from({ length: side * side }, (_, cell) => (cell + 1) % (side * side));
tiles.push(...tiles.splice(-2).reverse());
const rows = Array.from({ length: side }, (_, row) => tiles.slice(row * side, (row + 1) * side).join(" "));
write("levels/vast.tiles", rows.join("\n"));
write("specs/long.yaml", "levels: [../levels/vast.tiles, ../levels/depot.xsb]\n");
handIn("long", "ada", { vast: "330(50u50l50d50r)", depot: `300000(rl)${best.depot}` });

// Weights, fragile floor, a wide board and a large Akari board, in two parts.
write("levels/heavy.xsb", "########\n#@$  . #\n# $ ~. #\n#      #\n#      #\n########\n");
write("levels/wide.xsb", `${"#".repeat(24)}\n#@$${" ".repeat(19)}.#\n${`#${" ".repeat(22)}#\n`.repeat(5)}${"#".repeat(24)}\n`);
write("levels/field.akari", `${".#".repeat(20)}\n${"#.".repeat(20)}\n`.repeat(15));
write(
  "specs/rules.yaml",
  `levels:
  - {path: ../levels/heavy.xsb, weights: [30, 2], symbols: {"~": fragile}}
  - {path: ../levels/eight.tiles, weights: {5: 30, 8: 4}}
  - ../levels/wide.xsb
  - {path: ../levels/field.akari, origin: 1, coordinates: x-y}
  - ../levels/gallery.akari
parts: [{id: first, levels: [heavy, eight]}, {id: second, levels: [wide, field, gallery]}]
`,
);
handIn("rules", "ada", {
  heavy_first: "RRRRdl",
  eight_first: "llu",
  wide_second: `du${"r".repeat(20)}`,
  field_second: "1,1 3,1 2,1 30,20",
  gallery_second: `0,1 ${best.gallery}`,
});

write("specs/crowd.yaml", `feedback: verdict\n${levels}`);
for (let number = 1; number <= 250; number++) {
  handIn("crowd", `s${number}`, { eight: "ud".repeat(250 - number) + best.eight });
}

grade("class", "submissions", "--quiet");

// A class of 120 on 18 levels, most of whom name the tile's direction, with names from a roster.
const many = Array.from({ length: 18 }, (_, place) => `level-with-a-name-${place + 1}`);
write("specs/wide.yaml", `levels:\n${many.map((id) => `  - {path: ../levels/eight.tiles, id: ${id}}\n`).join("")}`);
write(
  "specs/wide.overrides.yaml",
  `scores: [{student: s1, level: ${many[0]}, score: 10, reason: right on paper}]\nexcusals: [{student: s120, reason: on leave}]\n`,
);
const people = ["Søren Example", "Ayşe Yıldız", "Pat O’Brien", "Pat O’Brien"];
let roster = "id,name,email\n";
for (let number = 1; number <= 120; number++) {
  roster += `s${number},${people[number - 1] ?? `Student ${number}`},mail${number}x@example.org\n`;
  const plan = number <= 104 ? opposite(best.eight) : "ud".repeat(number % 4) + best.eight;
  const answered = number === 2 ? many.slice(2) : many;
  for (const id of answered) write(`wide/s${number}/${id}.sol`, plan);
}
write("wide/s2/rest.zip", "not a zip");
write("roster.csv", roster);
grade("class", "wide", "--spec", "specs/wide.yaml", "--roster", "roster.csv", "--quiet");

write("reports/leaderboard.html", grade("leaderboard", "reports/wide", "--format", "html"));

// The search template with an essay, for three of the invented programs. One has a wild heuristic.
grade("init", "programs", "--template", "search");
appendFileSync(join(root, "specs/programs.yaml"), "\n  - {id: essay, rubric: {method: 12, results: 8}, file: essay.md, marks: essay.csv}\n");
write("specs/essay.csv", 'student,method,results,comment\nbo-shortcuts,10.5,8,"Clear plots.\nThe proof is thin."\n');
for (const student of ["ada-right", "bo-shortcuts", "di-early"]) {
  cpSync(new URL(`../../examples/search/${student}`, import.meta.url), join(root, "code", student), { recursive: true });
  write(`code/${student}/essay.md`, `What I learned, by ${student}`);
}
appendFileSync(join(root, "code/di-early/search.py"), `
def heuristic(state, problem):
    misplaced = sum(tile != wanted for tile, wanted in zip(state, problem.goal))
    return float("inf") if state == problem.start else misplaced ** 3
`);
grade("run", "code", "--spec", "specs/programs.yaml", "--out", "runs", "--quiet");
grade("class", "runs", "--spec", "specs/programs.yaml", "--quiet");

// The staff's tests and a model of the rules, for a student whose boxes go through each other.
write("specs/test_shed.py", `import shed

def test_walls_are_read():
    assert (0, 0) in shed.Shed("#@$.#").walls

def test_a_box_stops_at_a_box():
    model = shed.Shed("#######\\n#@$$..#\\n#######")
    assert model.successors(model.start) == []
`);
write("levels/shed.xsb", "#######\n#     #\n# $$..#\n#@    #\n#######\n");
write("specs/shed.yaml", "levels: [../levels/shed.xsb]\nrun: {python: shed.py}\nparts: [{id: unit, tests: test_shed.py}, {id: rules, model: Shed}]\n");
write("shed/ada/shed.py", `class Shed:
    def __init__(self, text):
        cells = lambda marks: {(r, c) for r, row in enumerate(text.splitlines()) for c, mark in enumerate(row) if mark in marks}
        self.walls, self.goals, self.start = cells("#"), cells("."), (*cells("@"), frozenset(cells("$")))

    def is_goal(self, state):
        return state[1] <= self.goals

    def successors(self, state):
        (r, c), boxes = state
        found = []
        for name, dr, dc in ("U", -1, 0), ("D", 1, 0), ("L", 0, -1), ("R", 0, 1):
            ahead, beyond = (r + dr, c + dc), (r + 2 * dr, c + 2 * dc)
            if ahead not in self.walls and not (ahead in boxes and beyond in self.walls):
                found.append((name, (ahead, boxes - {ahead} | {beyond} if ahead in boxes else boxes), 1))
        return found
`);
grade("run", "shed", "--spec", "specs/shed.yaml", "--out", "shed-runs", "--quiet");
grade("class", "shed-runs", "--spec", "specs/shed.yaml", "--quiet");

// A graph, a maze and a course's own puzzle, each with a plan that falls short.
write("levels/roads.graph", "start: Ash\ngoal: Fen\nAsh Birch 4\nAsh Cedar 2\nCedar Birch 1\nBirch -> Fen 5\nCedar Fen 9\n");
write("levels/marsh.maze", "#########\n#S.9..#G#\n#.###.#.#\n#..3....#\n#########\n");
grade("init", "cars", "--template", "rush-hour");
write("specs/games.yaml", "levels:\n  - ../levels/roads.graph\n  - ../levels/marsh.maze\n  - {path: ../levels/cars/1-side-street.level, rules: ../rules/cars.py}\n");
grade("lock", "specs/games.yaml");
handIn("games", "ada", { roads: "Ash Birch Fen", marsh: "RRRRDDRRUU", "1-side-street": "X+1 X+1 X+1" });
grade("class", "submissions/games", "--quiet");

for (const name of ["search", "rules"]) grade("pack", `specs/${name}.yaml`, "--students", "--out", "reports/kit");
write("ada.zip", zipped(Object.fromEntries(Object.entries(best).map(([level, plan]) => [`hw/${level}.sol`, plan]))));
write("partial/deep/depot.sol", best.depot);
write("partial/notes.pdf", "%PDF");

// A kit with a limit, a colon in an id, a course's own keys, weighted tiles, the other games and a large board.
write("levels/short.xsb", "#######\n#@ $ .#\n#######\n");
write("levels/fifteen.tiles", "1 2 3 4\n5 6 7 8\n9 10 0 12\n13 14 11 15\n");
write("levels/hall.xsb", `${"#".repeat(70)}\n#@$.${" ".repeat(65)}#\n${`#${" ".repeat(68)}#\n`.repeat(60)}${"#".repeat(70)}\n`);
write(
  "specs/more.yaml",
  `levels:
  - {path: ../levels/short.xsb, id: "a:b", max_length: 4, words: {w: up, a: left, s: down, d: right}}
  - {path: ../levels/eight.tiles, directions: tile}
  - {path: ../levels/fifteen.tiles, weights: face}
  - ../levels/marsh.maze
  - ../levels/roads.graph
  - ../levels/hall.xsb
  - {path: ../levels/cars/1-side-street.level, rules: ../rules/cars.py}
`,
);
grade("lock", "specs/more.yaml");
grade("pack", "specs/more.yaml", "--students", "--out", "reports/kit");

grade("pack", "specs/programs.yaml", "--students", "--out", "reports/program-kit");
