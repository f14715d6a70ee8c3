//! An assignment's rules in plain words, defaults included. The games word their own.

use super::wording::{all_as_code, code, in_points, section};
use super::{first_steps, legend, marks, secrets};
use crate::assignment::{
    Amount, Assignment, Bounds, Count, Deadline, LatePenalty, Level, Lock, Part, Program, Property, Rubric,
    SearchOrder, Spec, SupportFile, Task, Trial, Within, answer_name,
};
use crate::base::yaml::word_for;
use crate::base::{Sorting, Source, counted, listed, sorted_set};
use crate::games::puzzle::{Controls, NO_HEURISTIC, OnIllegal};
use crate::report::handout::{AnswerFile, Block, Handout, HandoutLevel, RuleSection};

/// A longer level file is not shown beside its board.
const MAX_SHOWN_BYTES: usize = 2000;

/// `public` is the assignment as the kit has it. Under `reveal: nothing` the lock is empty.
///
/// Of the `hidden` tasks it tells only how many there are, what they are worth, and which characters their files use.
pub(super) fn handout(public: &Assignment, lock: &Lock, hidden: &[&Task], skeleton: &[SupportFile]) -> Handout {
    let no_spec = Spec::default();
    let spec = public.origin.as_ref().map_or(&no_spec, |(_, spec)| spec);
    let mut games: Vec<&str> = Vec::new();
    for level in public.levels() {
        games.extend(Some(level.game.name()).filter(|game| !games.contains(game)));
    }
    let mut rules = Vec::from_iter(first_steps::section(public, skeleton));
    rules.extend([section("What to hand in", hand_in(public, spec)), marks::section(public, lock, hidden)]);
    rules.extend(games.iter().map(|game| game_rules(public, spec, game, hidden)));
    rules.extend(spec.parts.iter().flatten().map(|part| part_rules(public, part)));
    rules.extend(public.deadline.as_ref().map(|deadline| section("Deadline", deadline_rules(deadline))));
    let mut levels: Vec<&Task> = public.level_tasks().collect();
    levels.order_by_key(|task| task.entry);
    let levels = levels.into_iter().filter_map(|task| level_entry(public, lock, task)).collect();
    let (is_program, is_python) =
        (public.program().is_some(), public.parts().iter().any(|it| it.uses_harness() || it.tests.is_some()));
    Handout { name: public.name.clone(), title: public.heading().to_owned(), is_program, is_python, rules, levels }
}

fn hand_in(public: &Assignment, spec: &Spec) -> Vec<String> {
    let first_level = public.level_tasks().next();
    let mut paragraphs = match public.program() {
        None if first_level.is_none() => vec!["The parts below say what to hand in.".to_owned()],
        Some(program) => program_rules(program, public.parts()),
        None => {
            let each = if spec.parts.is_some() { "each level and part" } else { "each level" };
            let example = all_as_code(first_level.map(|task| answer_name(&task.id)));
            vec![format!("Hand in your answer to {each} as a plain text file of that name, such as {example}.")]
        }
    };
    if first_level.is_some() && public.program().is_none_or(|program| program.python.is_none()) {
        let claims = ["unsolvable"].into_iter().chain(spec.claims.iter().flatten().map(String::as_str));
        let claims: Vec<String> = claims.map(code).collect();
        paragraphs.push(format!(
            "If a level has no solution, the answer is {} and no plan. That earns its points if it is true, and nothing otherwise.",
            claims.join(" or ")
        ));
    }
    paragraphs
}

fn program_rules(program: &Program, parts: &[Part]) -> Vec<String> {
    let mut paragraphs = Vec::new();
    if let Some(module) = &program.python {
        paragraphs.push(format!(
            "Hand in {}, for Python 3.9 or later. The parts below name its functions. It may print what it likes.",
            code(module)
        ));
    }
    if parts.iter().any(Part::needs_our_rules) {
        paragraphs.extend([
            "A search gets a `problem`. `problem.start` is the first state, `problem.is_goal(state)` tells whether a state is solved, and `problem.successors(state)` lists `(action, state, cost)` for each step from it. States can go in sets. Return a list of actions, or `None` if there is no solution.".to_owned(),
            "A state is expanded when you first pass it to `problem.successors`.".to_owned(),
        ]);
    }
    paragraphs.extend(program.java.as_ref().map(|class| {
        format!("Hand in a Java program. Every `.java` file is compiled, and the class {} is run with the level's file as its argument. It prints its answer.", code(class))
    }));
    if !program.build.is_empty() {
        paragraphs.push(format!("Your program is built with {}.", code(&program.build.join(" "))));
    }
    if !program.command.is_empty() {
        paragraphs.push(format!("Hand in a program. {}", command_rules(&program.command)));
    }
    if !program.files.is_empty() {
        let names = program.files.iter().map(|path| path.trim_start_matches("../"));
        paragraphs.push(format!("The staff use their own copy of {}, whatever you hand in.", all_as_code(names)));
    }
    let Program { time_limit, memory_limit, .. } = program;
    paragraphs.push(format!("Each run gets {time_limit} s of processor time and {memory_limit} MB of memory."));
    paragraphs
}

fn command_rules(command: &[String]) -> String {
    let has = |slot: &str| command.iter().any(|word| word.contains(slot));
    let input = if has(Program::LEVEL) {
        "`{level}` stands for the level's file"
    } else {
        "The level is on its standard input"
    };
    let output = if has(Program::PLAN) { "it writes its answer to the file `{plan}`" } else { "it prints its answer" };
    format!("It is started as {} for each level. {input}, and {output}.", code(&command.join(" ")))
}

/// A rule that holds on only some of the game's levels names them.
fn game_rules(public: &Assignment, spec: &Spec, game: &str, hidden: &[&Task]) -> RuleSection {
    let levels = public.level_tasks().filter_map(|task| Some((task, task.board()?)));
    let levels: Vec<(&Task, &Level)> = levels.filter(|(_, level)| level.game.name() == game).collect();
    let mut rules: Vec<(String, Vec<&str>)> = Vec::new();
    for &(task, level) in &levels {
        let mut after = 0;
        for rule in level_rules(spec, task, level) {
            let place = rules.iter().position(|(known, _)| *known == rule).unwrap_or_else(|| {
                let place = (after + 1).min(rules.len());
                rules.insert(place, (rule, Vec::new()));
                place
            });
            rules[place].1.push(&level.id);
            after = place;
        }
    }
    let paragraph = |(rule, ids): (String, Vec<&str>)| match ids.len() == levels.len() {
        true => rule,
        false => format!("For {}: {rule}", all_as_code(ids)),
    };
    let mut paragraphs: Vec<String> = rules.into_iter().map(paragraph).collect();
    if has_commands(public) {
        let hidden = hidden.iter().flat_map(|task| task.levels()).filter(|level| level.game.name() == game);
        paragraphs.extend(legend::sentences(levels.iter().map(|it| it.1).chain(hidden.map(|level| &**level))));
    }
    let writes_plans = public.program().is_none() || has_commands(public);
    let example =
        levels.first().filter(|_| writes_plans).and_then(|&(_, level)| Some((level, example(public, level)?)));
    paragraphs.extend(example.as_ref().map(|(level, _)| {
        format!("An answer for {} is written like this one, which does not solve it.", code(&level.id))
    }));
    let heading: String = game.chars().take(1).flat_map(char::to_uppercase).chain(game.chars().skip(1)).collect();
    let mut section = section(&heading, paragraphs);
    section.blocks.extend(example.map(|(_, text)| Block::Code(text)));
    section
}

/// Whether some program of the student's reads a level's file.
fn has_commands(public: &Assignment) -> bool {
    public.program().is_some_and(Program::has_command) || public.parts().iter().any(|part| !part.command.is_empty())
}

fn level_rules(spec: &Spec, task: &Task, level: &Level) -> Vec<String> {
    let settings = spec.levels[task.entry].settings().over(&spec.settings());
    let meaning = |text: &str, name: String| format!("{} for {name}", code(text));
    let mut rules = level.puzzle.instructions();
    rules.extend(level.puzzle.python_terms().filter(|_| spec.parts.iter().flatten().any(Part::needs_our_rules)));
    if level.puzzle.plan_kind().ordered {
        let words = settings.words.iter().map(|(word, way)| meaning(word, word_for(way)));
        let words = listed(words, usize::MAX);
        rules.extend((!words.is_empty()).then(|| format!("This course also writes {words}. These come first.")));
        rules.push(match level.on_illegal {
            OnIllegal::Fail => "One illegal move makes the whole plan earn nothing.".to_owned(),
            OnIllegal::Skip => "An illegal move is skipped, and costs 1.".to_owned(),
        });
    }
    let symbols = listed(settings.symbols.iter().map(|(text, it)| meaning(text, word_for(it))), usize::MAX);
    rules.extend((!symbols.is_empty()).then(|| format!("The level files have {symbols}.")));
    rules.extend(
        level.extract.as_ref().map(|it| format!("Only what matches {} is read as the answer.", code(it.as_str()))),
    );
    rules
}

/// A few legal steps in the course's notation, which solve no level.
fn example(public: &Assignment, level: &Level) -> Option<String> {
    let length = if level.puzzle.plan_kind().ordered { 4 } else { 2 };
    let walk = |offset: usize| {
        let (mut position, mut steps) = (level.puzzle.start(), Vec::new());
        while steps.len() < length {
            let legal = position.legal_steps();
            let Some(&step) = legal.get((offset + steps.len() * 7 / 2) % legal.len().max(1)) else { break };
            position.apply(step).ok()?;
            steps.push(step);
        }
        (!steps.is_empty() && !position.is_solved()).then(|| level.puzzle.write_plan_in_own_words(&steps))
    };
    (0..8)
        .filter_map(walk)
        .find(|text| !public.levels().any(|level| secrets::solves(Source::new("", text).whole(), level)))
}

fn part_rules(public: &Assignment, part: &Part) -> RuleSection {
    let tasks: Vec<&Task> = public.tasks.iter().filter(|task| task.part_id() == Some(&part.id)).collect();
    if let Some(Rubric(rows)) = &part.rubric {
        let files = part.file.as_ref().map(|globs| globs.written().map(code).collect::<Vec<_>>().join(" or "));
        let rows =
            listed(rows.iter().map(|(name, points)| format!("{} ({})", code(name), in_points(*points))), usize::MAX);
        let hand_in = files.map(|files| format!("Hand in a file whose name matches {files}."));
        let paragraphs = hand_in.into_iter().chain([format!("The staff mark it by hand, for {rows}.")]);
        return section(&format!("Part: {}", part.id), paragraphs.collect());
    }
    let points = in_points(tasks.iter().map(|task| task.points).sum());
    if part.tests.is_some() {
        return section(&format!("Part: {}", part.id), test_rules(public, part, &points));
    }
    let call = |name: &str, arguments: &str| code(&format!("{name}({arguments})"));
    let work = match (&part.call, &part.heuristic) {
        (Some(search), Some(h)) => {
            let whose = if h.contains('.') { "" } else { "your " };
            Some(format!("Write {}. Its `h` is {whose}{}.", call(search, "problem, h"), call(h, "state, problem")))
        }
        (Some(search), None) => Some(format!("Write {}.", call(search, "problem"))),
        (None, Some(h)) => Some(format!("Write {}, an estimate of the cost that is left.", call(h, "state, problem"))),
        (None, None) if part.command.is_empty() => None,
        (None, None) if part.is_heuristic() => Some(format!(
            "Write a heuristic that is started as {}. It reads states, one a line, and prints a number for each.",
            code(&part.command.join(" "))
        )),
        (None, None) => Some(format!("Write a program. {}", command_rules(&part.command))),
    };
    let levels = all_as_code(tasks.iter().map(|task| &task.level_id));
    let mut paragraphs: Vec<String> = work.into_iter().chain(model_rules(part, &tasks)).collect();
    paragraphs.push(format!("It is graded on {levels}, for {points} in all."));
    paragraphs.extend(part.order.map(|order| format!("It must expand states in {} order.", order.name())));
    paragraphs.extend(tasks.iter().filter_map(|task| trial_rules(task, part.order?)));
    paragraphs.extend(part.required().iter().map(|property| match property {
        Property::Admissible => "The heuristic must be admissible: at least 0, 0 at a goal, and never more than the true cost that is left.".to_owned(),
        Property::Consistent => "The heuristic must be consistent: 0 at a goal, and no step lowers it by more than the step's cost.".to_owned(),
    }));
    let scored = tasks.first().filter(|_| !part.is_heuristic() && part.model.is_none());
    paragraphs.extend(scored.map(|task| public.scoring_of(task).in_words()));
    paragraphs.extend(band_rules(part));
    paragraphs.extend(part.time_limit.map(|seconds| format!("Each run of this part gets {seconds} s.")));
    section(&format!("Part: {}", part.id), paragraphs)
}

fn test_rules(public: &Assignment, part: &Part, points: &str) -> Vec<String> {
    let folder = SupportFile::packed_folder(&public.name, part);
    let command = || code(&part.words().join(" "));
    let how = match part.pytest_file().map(|path| code(path.trim_start_matches("../"))) {
        Some(file) => format!("The staff run pytest on {file}, which needs `pip install pytest`."),
        None if part.files.is_empty() => format!("The staff run {}.", command()),
        None => format!("The staff run {}, with the files of {} beside yours.", command(), code(&folder)),
    };
    let cases = part.cases.map_or("cases".to_owned(), |cases| counted(cases, "case"));
    let seconds = part.time_limit.or(public.program().map(|program| program.time_limit)).unwrap_or_default();
    let whose = if part.pytest_file().is_some() { "Each case gets" } else { "Together they get" };
    vec![
        format!("{how} `python check.py` does the same."),
        format!("The {cases} share {points} equally, and one that is skipped earns nothing. {whose} {seconds} s."),
    ]
}

fn model_rules(part: &Part, tasks: &[&Task]) -> Vec<String> {
    let Some(model) = &part.model else { return Vec::new() };
    let action = |level: &Level| match level.puzzle.action_set().controls() {
        Controls::Arrows => "An action is `'U'`, `'D'`, `'L'` or `'R'`, for one step.",
        Controls::Cells => "An action is `(row, col)`, counted from 0 at the top left.",
        Controls::Menu => "An action is its name in a plan.",
    };
    let actions = sorted_set(tasks.iter().flat_map(|task| task.levels()).map(|level| action(level)));
    let omitted = match part.may_prune {
        Some(true) => "It may leave out an action after which no solution is left.",
        _ => "It must list every legal action, even one after which no solution is left.",
    };
    vec![
        format!(
            "Write {}, your own model of the rules. It takes the text of a level's file, and gives an object with `start`, `is_goal(state)`, and `successors(state)`, which lists `(action, state, cost)`. States are of your choosing. {}",
            code(&format!("{model}(text)")),
            actions.join(" ")
        ),
        format!(
            "On every state that is tried, its actions, their costs and its goal test must be those of the rules. {omitted}"
        ),
    ]
}

fn trial_rules(task: &Task, order: SearchOrder) -> Option<String> {
    let what = match task.trial()? {
        Trial::Graphs => {
            "It must work on any problem, so it is called on a few hundred small graphs, one after another. Their states are pairs of numbers. On each it must keep its order and return a plan"
        }
        Trial::EdgeCases => "Where the start is a goal, it must return `[]`",
    };
    let more = match task.trial()? {
        Trial::Graphs if order.is_optimal() && order.counts_cost() => " of the least cost",
        Trial::Graphs if order.is_optimal() => " of the fewest actions",
        Trial::EdgeCases if !order.is_iterative() => ", and where there is no plan, `None`",
        _ => "",
    };
    Some(format!("{}, for {}: {what}{more}.", code(&task.level_id), in_points(task.points)))
}

fn band_rules(part: &Part) -> Option<String> {
    let limit = |within: &Within| match within {
        Within::States(states) => format!("at most {}", counted(*states, "state")),
        Within::Heuristic(name) if name == NO_HEURISTIC => "no more than A* can with no heuristic".to_owned(),
        Within::Heuristic(name) => format!("no more than A* can with {}", code(name)),
    };
    let bands = part.expanded.iter().map(|band| format!("by {} for {}", band.share, limit(&band.within)));
    let bands = bands.reduce(|before, band| format!("{before}, else {band}"))?;
    let whose = if part.is_heuristic() { "the staff's A* expands with it" } else { "it expands" };
    let printed =
        part.extract_expanded.iter().map(|it| format!(" Print that count so that it matches {}.", code(it.0.as_str())));
    Some(format!("The states that {whose} multiply the score: {bands}, else by 0.{}", printed.collect::<String>()))
}

fn deadline_rules(Deadline { due, grace, penalty }: &Deadline) -> Vec<String> {
    let amount = |amount: Amount| match amount {
        Amount::Absolute(points) => in_points(points),
        Amount::Percent(_) => format!("{amount} of the full marks"),
    };
    let mut paragraphs = vec![format!("The work is due on {}.", due.in_words(due.timestamp()))];
    paragraphs
        .extend((grace.seconds > 0).then(|| format!("Up to {} later still counts as on time.", grace.in_words())));
    paragraphs.extend(penalty.map(|penalty| match penalty {
        LatePenalty::Flat(flat) => format!("Late work loses {}.", amount(flat)),
        LatePenalty::PerDay { rate, cap } => {
            let cap = cap.map(|cap| format!(", up to {}", amount(cap))).unwrap_or_default();
            format!("Late work loses {} for each day begun since the deadline{cap}.", amount(rate))
        }
    }));
    paragraphs
}

fn level_entry(public: &Assignment, lock: &Lock, first: &Task) -> Option<HandoutLevel> {
    let level = first.board()?;
    let tasks = || public.tasks.iter().filter(|task| task.has_board() && task.level_id == first.level_id);
    let (kind, locked) = (level.puzzle.plan_kind(), lock.get(level));
    let cost = |cost: u64| counted(cost, kind.unit);
    let best = locked.and_then(|locked| match locked.bounds {
        Bounds::Optimal(optimum) => Some(format!("optimum: {}", cost(optimum))),
        ref open => open.best_known(first.par).map(|best| format!("best known: {}", cost(best))),
    });
    let limits = locked.into_iter().flat_map(|locked| &locked.expansions).filter_map(|(name, count)| match count {
        Count::Exactly(states) => Some(format!("A* with {name}: up to {}", counted(*states, "state"))),
        Count::AtLeast(_) => None,
    });
    let longest = level.max_length.map(|most| format!("allowed: at most {}", cost(most)));
    let answer_file = |task: &Task| AnswerFile {
        task: task.id.clone(),
        label: Task::label_of(&task.level_id, task.part_id()),
        name: answer_name(&task.id),
    };
    Some(HandoutLevel {
        id: level.id.clone(),
        points: tasks().map(|task| task.points).sum(),
        path: level.given().map_or(&level.file, |given| &given.path).clone(),
        text: Some(String::from_utf8_lossy(level.student_file("").1).into_owned())
            .filter(|text| has_commands(public) && text.len() <= MAX_SHOWN_BYTES),
        answer_files: tasks().filter(|_| public.program().is_none()).map(answer_file).collect(),
        facts: best.into_iter().chain(longest).chain(limits).collect(),
        controls: level.puzzle.action_set().controls(),
        start: level.puzzle.start().scene(),
        goal: level.puzzle.goal(),
    })
}
