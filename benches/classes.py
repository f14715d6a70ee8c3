"""Whole classes of invented students."""

import json
import random
import shutil
import zipfile

from measure import median, report

MOVES = "udlr"
OPPOSITE = dict(zip(MOVES, "durl"))


def flawed(plan, dice):
    """An optimal plan with a detour, some stray moves or a lost ending, and one step taken back and again."""
    at, again = dice.randrange(1, len(plan)), dice.randrange(1, len(plan))
    stray = "".join(dice.choices(MOVES, k=dice.randint(1, 6)))
    detour = stray + "".join(OPPOSITE[move] for move in reversed(stray))
    plan = plan[:at] + dice.choice([detour + plan[at:], stray + plan[at:], stray])
    again = min(again, len(plan))
    return plan[:again] + OPPOSITE[plan[again - 1]] + plan[again - 1 :]


def make_class(bench, levels, students, share_flawed):
    """Leaves the optima in the cache."""
    plans = {level["level"]: level["plan"].lower() for level in bench.solve(levels, jobs=None).levels}
    folder, dice = bench.scratch / "class", random.Random(students)
    shutil.rmtree(folder, ignore_errors=True)
    words = {"u": "Up\n", "d": "Down\n", "l": "Left\n", "r": "Right\n"}
    for student in range(students):
        for level, plan in plans.items():
            plan = flawed(plan, dice) if dice.random() < share_flawed else plan
            bench.write(f"class/student-{student}/{level}.sol", "".join(words[move] for move in plan))
    return folder


def against_cat(bench, boards):
    name, levels = boards.course()
    folder = make_class(bench, levels, 400, 0.3)
    files = [path.relative_to(bench.scratch) for path in sorted(folder.glob("*/*"))]
    cat = median(lambda: bench.run(["cat", *files]), times=9)
    own = median(lambda: bench.grade("class", folder, "--levels", levels, "--no-reports", cached=True), times=9)
    report(f"400 students on 15 {name}, `--no-reports`", "optima cached", own, "cat", cat, f"{own.cpu / cat.cpu:.1f}x cat's")


def analysis(bench, boards):
    name, levels = boards.course()
    folder = make_class(bench, levels, 400, 1)
    own = bench.grade("class", folder, "--levels", levels, "--no-reports", "--format", "json", cached=True, jobs=2)
    results = [result for student in json.loads(own.output)["assignments"][0]["submissions"] for result in student["results"]]
    found = [sum(result[field] is not None for result in results) for field in ("first_waste", "first_fatal")]
    report(f"Analysis of 400 students' flawed plans on 15 {name}, two cores", f"{found[0]:,} wasted and {found[1]:,} fatal moves in {len(results):,} plans", own)


def scale(bench, boards):
    _, levels = boards.course()

    def afresh(words):
        shutil.rmtree(bench.scratch / "reports", ignore_errors=True)
        return bench.grade("class", *words, "--levels", levels, cached=True, jobs=2)

    smaller = {}
    for students in 400, 4000:
        folder = make_class(bench, levels, students, 0.3)
        archive = bench.scratch / "class.zip"
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as download:
            for path in sorted(folder.glob("*/*")):
                download.write(path, path.relative_to(folder))
        for how, words in ("a folder, `--no-reports`", [folder, "--no-reports"]), ("a zip, `--no-reports`", [archive, "--no-reports"]), ("a folder, with reports", [folder]):
            own = median(lambda: afresh(words), times=3)
            first = smaller.setdefault(how, own)
            report(f"{students:,} students in {how}, two cores", "", own, ratio="" if first is own else f"{own.cpu / first.cpu:.1f}x the CPU of 400")
