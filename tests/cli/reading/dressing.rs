//! Seeded property tests: a class of invented students, each of whom dresses a plan in other text.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::{Class, Scratch};

const STUDENTS: usize = 150;

/// A level, an optimal plan, and steps from which to make worse plans.
struct Game {
    file: &'static str,
    board: &'static str,
    plan: &'static [&'static str],
    spare_steps: &'static [&'static str],
}

const MOVES: &[&str] = &["Up", "Down", "Left", "Right"];

const GAMES: [Game; 5] = [
    Game {
        file: "level1.xsb",
        board: "#######\n#.    #\n# $ $ #\n#  @ .#\n#######\n",
        plan: &["Up", "Left", "Down", "Left", "Up", "Right", "Right", "Right", "Up", "Right", "Down"],
        spare_steps: MOVES,
    },
    Game {
        file: "level1.tiles",
        board: "2 5 3\n1 0 6\n4 7 8\n",
        plan: &["Up", "Left", "Down", "Down", "Right", "Right"],
        spare_steps: MOVES,
    },
    Game {
        file: "level1.akari",
        board: "..1.\n#...\n...0\n.#..\n",
        plan: &["0, 0", "0, 3", "1, 1", "2, 0", "3, 2"],
        spare_steps: &["0, 0", "0, 1", "1, 2", "2, 1", "3, 0", "3, 2", "4, 4"],
    },
    Game {
        file: "level1.maze",
        board: "#####\n#S..#\n###.#\n#...#\n#.###\n#..G#\n#####\n",
        plan: &["Right", "Right", "Down", "Down", "Left", "Left", "Down", "Down", "Right", "Right"],
        spare_steps: MOVES,
    },
    Game {
        file: "level1.graph",
        board: "start: Ash\ngoal: Fen\nAsh Birch 2\nAsh Cove 7\nBirch Cove 1\nCove Dale 3\nDale Elm 1\nElm Fen 2\nDale Fen 9\n",
        plan: &["Birch", "Cove", "Dale", "Elm", "Fen"],
        spare_steps: &["Ash", "Birch", "Cove", "Dale", "Elm", "Fen"],
    },
];

/// `%s` stands for a step, `%l` for its first letter, and `%n` for a number.
const HEADERS: [&str; 22] = [
    "Name: Ada Example",
    "Name: Rudd",
    "Dr. Sample, homework %n",
    "Student: u76543%n",
    "ID: 456789%nD",
    "Section: %l2",
    "Group: %l",
    "Team %l",
    "Legal moves: %s",
    "Order of moves: UDLR",
    "Order: RDUL",
    "max_moves: -1",
    "2026-03-02 14:05:%n",
    "$ python solve.py level1 --depth %n",
    "Enter the file name:",
    "Searching...",
    "Solution found!",
    "==========",
    "# breadth-first search",
    "// by Bo Sample",
    "A* with the Manhattan distance",
    "Grid size: (4, 4)",
];

const FOOTERS: [&str; 12] = [
    "Nodes expanded: 1,%n4",
    "nodes_expanded: %n",
    "Time: 0,%n",
    "Time (ms): 4.20, Memory (MB): 0.33",
    "0.0%n seconds",
    "Path cost: %n",
    "Solution length: %n",
    "Frontier: %n, %n",
    "%n nodes left in the queue",
    "Done.",
    "Goal reached!",
    "Process finished with exit code 0",
];

const LABELS: [&str; 12] = [
    "",
    "",
    "",
    "Solution: ",
    "Solution:\n",
    "path_to_goal = ",
    "Moves: ",
    "BFS: ",
    "Which level? ",
    "The answer is ",
    "Result:\n",
    "\u{1b}[32m",
];

const NAMES: [&str; 8] = [
    "level1.sol",
    "level1.txt",
    "Level_1.TXT",
    "level1 (1).sol",
    "hw/out/level1_solution.txt",
    "ada-level1.sol",
    "output-01.txt",
    "answer.txt",
];

/// What may come between two steps. None of it is a step that could mend a plan.
const JUNK: [&str; 24] = [
    "oikea",
    "Note:",
    "Solution:",
    "BFS:",
    "Action:",
    "Name: Ada",
    "Nodes: 12",
    "#",
    "//",
    // A comment in words takes the rest of its line, so steps there would be no part of the plan.
    "# note\n",
    ";",
    "<",
    ">",
    "^",
    "v",
    "?",
    ":",
    "(",
    ")",
    "-----",
    "7",
    "no solution",
    "into the wall",
    "",
];

const ALGORITHMS: [&str; 12] = [
    "BFS",
    "Breadth first",
    "Depth first",
    "Depth-first search",
    "Uniform cost",
    "Lowest cost first",
    "A*",
    "Weighted A* (w=2)",
    "Iterative deepening",
    "Depth-limited search",
    "A* with heuristic 2",
    "Foo",
];

struct Student(TestRng);

impl Student {
    fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len())]
    }

    fn lines(&mut self, game: &Game, choices: &[&'static str]) -> String {
        let line = |_| {
            let line = self.pick(choices).replace("%s", self.pick(game.spare_steps));
            line.replace("%l", &self.pick(MOVES)[..1]).replace("%n", &(10 + self.below(90)).to_string()) + "\n"
        };
        let count = [0, 1, 2, 3, 4];
        let lines: Vec<String> = count.into_iter().map(line).collect();
        lines[..self.below(count.len())].concat()
    }

    fn spell(&mut self, game: &Game, plan: &[&str]) -> String {
        let forms: &[&str] =
            if game.spare_steps == MOVES { &["%s", "%S", "%l", "'%s'"] } else { &["%s", "(%s)", "[%s]"] };
        let form = self.pick(forms);
        let spell =
            |step: &&str| form.replace("%s", step).replace("%S", &step.to_uppercase()).replace("%l", &step[..1]);
        let steps: Vec<String> = plan.iter().map(spell).collect();
        match self.below(4) {
            0 if form == "%l" => steps.concat(),
            0 => format!("[{}]", steps.join(", ")),
            1 => steps.join(self.pick(&[" ", ", ", " -> ", "; "])),
            _ => {
                let prefix = self.pick(&["", "", "%n. ", "%n) ", "#%n ", "Step %n: ", "Move %n: ", "Action: ", "- "]);
                let line = |(at, step): (usize, &String)| prefix.replace("%n", &(at + 1).to_string()) + step;
                steps.iter().enumerate().map(line).collect::<Vec<_>>().join(self.pick(&["\n", "\n", "\n\n"]))
            }
        }
    }

    fn dress(&mut self, game: &Game, plan: &[&str]) -> String {
        let steps = self.spell(game, plan);
        self.surround(game, &steps)
    }

    fn surround(&mut self, game: &Game, steps: &str) -> String {
        let mut text = self.lines(game, &HEADERS);
        if self.below(3) == 0 {
            text += &format!("{}{}\n", self.pick(&["", "Initial state:\n"]), game.board);
        }
        let label = self.pick(&LABELS);
        let is_list =
            steps.contains('\n') && !label.ends_with(['\n', 'm']) && !label.contains('?') && !label.is_empty();
        text += &format!("{label}{}{steps}\n{}", if is_list { "\n" } else { "" }, self.lines(game, &FOOTERS));
        text.replace('\n', self.pick(&["\n", "\n", "\r\n"]))
    }

    /// The optimal plan with new names for its moves, or for the numbers of its cells.
    fn invent(&mut self, game: &Game) -> String {
        let alphabet = self.pick(&[
            "abcefghijkmnopqstwxyz",
            "ABCEFGHIJKMNOPQSTWXYZ",
            "0123456789",
            "+*@%&!~$",
            "αβγδεζ",
            "上下左右前后",
        ]);
        let (alphabet, length) = (alphabet.chars().collect::<Vec<_>>(), [1, 1, 3, 5][self.below(4)]);
        let mut names: Vec<String> = Vec::new();
        while names.len() < 4 {
            let name: String = (0..length).map(|_| alphabet[self.below(alphabet.len())]).collect();
            names.extend(Some(name).filter(|name| !names.contains(name)));
        }
        let (kept, joint) = (self.below(8), self.pick(&["", "-", ":", "/"]));
        let spell = |step: &&str| match step.split_once(", ") {
            // A cell in digits alone would be a cell of ours, in another convention.
            Some((row, col)) => format!(
                "{}{joint}{}",
                ["A", "B", "C", "D"][row.parse::<usize>().unwrap()],
                names[col.parse::<usize>().unwrap()]
            ),
            None => MOVES
                .iter()
                .position(|name| name == step)
                .filter(|&place| place != kept)
                .map_or(step.to_string(), |place| names[place].clone()),
        };
        let steps: Vec<String> = game.plan.iter().map(spell).collect();
        let numbered = || steps.iter().zip(1..).map(|(step, number)| format!("{number}. {step}\n")).collect();
        let text =
            if self.below(5) == 0 { numbered() } else { steps.join(self.pick(&[" ", ", ", "\n", "\n\n", " -> "])) };
        if self.below(2) == 0 { text } else { self.surround(game, &text) }
    }

    fn interrupt(&mut self, plan: &[&str]) -> String {
        let (separator, at) =
            (self.pick(&[" ", "\n", "\n\n"]), [1, plan.len() - 1, 1 + self.below(plan.len() - 1)][self.below(3)]);
        let junk = format!("{}{}{}", self.pick(&[separator, " "]), self.pick(&JUNK), separator);
        [plan[..at].join(separator), plan[at..].join(separator)].join(&junk)
    }

    /// The optimal plan with a step left out, changed or added, or with a detour.
    fn spoil(&mut self, game: &Game) -> Vec<&'static str> {
        let mut plan = game.plan.to_vec();
        let at = [0, plan.len() - 1, self.below(plan.len())][self.below(3)];
        match self.below(5) {
            0 => _ = plan.remove(at),
            1 => plan[at] = self.pick(game.spare_steps),
            2 => plan.insert(at, self.pick(game.spare_steps)),
            3 => plan.push(self.pick(game.spare_steps)),
            _ => _ = plan.splice(at..at, game.spare_steps[2 * self.below(2)..].iter().copied().take(2)),
        }
        plan
    }
}

/// Each answer's verdict and score, in order. `None` is an open mark.
fn marks(game: &Game, answers: &[String], mut name: impl FnMut() -> &'static str) -> Vec<(String, Option<f64>)> {
    let spec = format!("levels: [../{}]", game.file);
    let scratch = Scratch::with(&[(game.file, game.board), ("specs/hw.yaml", &spec)]);
    for (number, answer) in answers.iter().enumerate() {
        scratch.write(&format!("class/s{number}/{}", name()), answer);
    }
    let finished = scratch.grade("class class --spec specs/hw.yaml --no-reports --no-analysis --format json");
    let class = Class(finished.json()["assignments"][0].take());
    let ids = (0..answers.len()).map(|number| format!("s{number}"));
    ids.map(|id| (class.verdicts(&id), class.student(&id)["score"].as_f64())).collect()
}

/// The answers whose score passes `is_wanted`, each under one of the names that students give their files.
fn scoring<'a>(
    game: &Game,
    student: &mut Student,
    answers: &'a [String],
    is_wanted: [fn(Option<f64>) -> bool; 2],
) -> [Vec<&'a String>; 2] {
    let marks = marks(game, answers, || student.pick(&NAMES));
    is_wanted.map(|is_wanted| {
        answers.iter().zip(&marks).filter(|(_, mark)| is_wanted(mark.1)).map(|(answer, _)| answer).collect()
    })
}

const LOST_AND_OPEN: [fn(Option<f64>) -> bool; 2] =
    [|score| score.is_some_and(|score| score < 10.0), |score| score.is_none()];

#[test]
fn a_right_plan_in_ordinary_dress_never_loses_and_is_nearly_always_settled() {
    for (seed, game) in (1..).zip(&GAMES) {
        let mut student = Student::new(seed);
        let answers: Vec<String> = (0..STUDENTS).map(|_| student.dress(game, game.plan)).collect();
        let [lost, open] = scoring(game, &mut student, &answers, LOST_AND_OPEN);
        assert!(lost.is_empty() && open.len() * 20 <= STUDENTS, "{}: lost {lost:#?}, open {open:#?}", game.file);
    }
}

#[test]
fn a_right_plan_in_an_invented_notation_never_gets_a_settled_loss() {
    for (seed, game) in (7..).zip(&GAMES) {
        let mut student = Student::new(seed);
        let answers: Vec<String> = (0..2 * STUDENTS).map(|_| student.invent(game)).collect();
        let [lost, _] = scoring(game, &mut student, &answers, LOST_AND_OPEN);
        assert!(lost.is_empty(), "{}: {lost:#?}", game.file);
    }
}

#[test]
fn a_wrong_or_longer_plan_never_gains_and_in_ordinary_dress_is_nearly_always_settled() {
    for (seed, game) in (4..).zip(&GAMES) {
        let mut student = Student::new(seed);
        let plans: Vec<_> = (0..STUDENTS).map(|_| student.spoil(game)).collect();
        let forms = |plan: &Vec<_>| {
            [plan.join("\n"), student.dress(game, plan), student.interrupt(plan), student.interrupt(plan)]
        };
        let answers: Vec<String> = plans.iter().flat_map(forms).collect();
        let (marks, mut gained, mut open) = (marks(game, &answers, || "level1.sol"), Vec::new(), Vec::new());
        for (marks, answers) in marks.chunks(4).zip(answers.chunks(4)) {
            gained.extend(marks.iter().zip(answers).filter(|(mark, _)| mark.1 > marks[0].1.or(Some(0.0))));
            open.extend(marks[1].1.is_none().then(|| &answers[1]));
        }
        assert!(gained.is_empty() && open.len() * 20 <= STUDENTS, "{}: gained {gained:#?}, open {open:#?}", game.file);
    }
}

#[test]
fn renaming_an_algorithm_changes_no_verdict() {
    for (seed, game) in (10..).zip(&GAMES) {
        let (mut student, mut answers) = (Student::new(seed), Vec::new());
        for _ in 0..STUDENTS {
            let plan =
                |student: &mut Student| if student.below(2) == 0 { game.plan.to_vec() } else { student.spoil(game) };
            let (plans, joint) = ([plan(&mut student), plan(&mut student)], student.pick(&[": ", ":\n", "\n"]));
            let plans = plans.iter().take(1 + student.below(2)).map(|plan| format!("({})", plan.join(") (")));
            let renamed = [student.pick(&ALGORITHMS), student.pick(&ALGORITHMS)];
            let file = |labels: [&str; 2]| {
                plans.clone().zip(labels).map(|(plan, label)| format!("{label}{joint}{plan}\n")).collect()
            };
            answers.extend([file(["BFS", "DFS"]), file(renamed)]);
        }
        let marks = marks(game, &answers, || "level1.sol");
        let changed: Vec<_> =
            marks.chunks(2).zip(answers.chunks(2)).filter(|(pair, _)| pair[0].0 != pair[1].0).collect();
        assert!(changed.is_empty(), "{}: {changed:#?}", game.file);
    }
}
