//! What a handout says of the marks: a table of parts, levels, points and limits, and what is hidden.

use std::collections::{BTreeSet, HashSet};

use super::wording::{self, code, in_points};
use crate::assignment::{Assignment, Bounds, Count, ExpansionBand, Level, Lock, Reveal, Task, Within};
use crate::base::{Points, counted};
use crate::games::puzzle::NO_HEURISTIC;
use crate::report::handout::{Block, RuleSection};
use crate::report::search_checks::grouped;

/// Of `hidden`, students learn only how many levels there are and what they are worth.
pub(super) fn section(public: &Assignment, lock: &Lock, hidden: &[&Task]) -> RuleSection {
    let total = |tasks: &mut dyn Iterator<Item = &Task>| in_points(tasks.map(|task| task.points).sum());
    let what = if public.tasks.iter().all(Task::has_board) { "levels" } else { "parts" };
    let unsolved =
        public.level_tasks().next().map_or("", |_| " An answer that does not solve its level earns nothing.");
    let mut paragraphs = vec![format!("The {what} here are worth {}.{unsolved}", total(&mut public.tasks.iter()))];
    if !hidden.is_empty() {
        paragraphs.push(format!(
            "The staff also grade on {}, which the kit does not have. That is worth {} more, for {} in all.",
            what_is_hidden(hidden),
            total(&mut hidden.iter().copied()),
            total(&mut public.tasks.iter().chain(hidden.iter().copied())),
        ));
    }
    paragraphs.extend(public.tasks.iter().all(|task| task.part.is_none()).then(|| public.scoring.in_words()));
    if public.reveal == Reveal::Nothing {
        paragraphs.push("The checker tells only whether a plan is legal and solves its level. The staff's grading judges its cost, and any other measure.".to_owned());
    }
    let mut section = wording::section("Marks", paragraphs);
    section.blocks.push(table(public, lock, hidden));
    section.blocks.extend(named_heuristics(public).into_iter().map(Block::Paragraph));
    section
}

fn what_is_hidden(tasks: &[&Task]) -> String {
    let levels: HashSet<&str> = tasks.iter().filter(|it| it.is_level_hidden).map(|it| &*it.level_id).collect();
    let parts: HashSet<_> = tasks.iter().filter(|it| !it.is_level_hidden).map(|it| it.part_id()).collect();
    let counts = [(levels.len(), "hidden level"), (parts.len(), "hidden part")].into_iter().filter(|it| it.0 > 0);
    counts.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(" and ")
}

fn table(public: &Assignment, lock: &Lock, hidden: &[&Task]) -> Block {
    let hidden_row = |part: &str, tasks: Vec<&Task>| {
        let points: Points = tasks.iter().map(|task| task.points).sum();
        (!tasks.is_empty())
            .then(|| [part.to_owned(), what_is_hidden(&tasks), points.to_string(), String::new(), String::new()])
    };
    let (mut rows, mut left) = (Vec::new(), hidden.to_vec());
    for tasks in public.tasks.chunk_by(|one, next| one.part_id() == next.part_id()) {
        let mut part = tasks[0].part_id().map(code);
        for task in tasks {
            let level = task.board();
            let best = level.and_then(|level| {
                let cost = lock.get(level)?.bounds.best_known(task.par)?;
                Some(counted(cost, level.puzzle.plan_kind().unit))
            });
            let limits = limits(public, lock, task, level).join("; ");
            let part = part.take().unwrap_or_default();
            rows.push([part, code(&task.level_id), task.points.to_string(), best.unwrap_or_default(), limits]);
        }
        rows.extend(hidden_row("", left.extract_if(.., |task| task.part_id() == tasks[0].part_id()).collect()));
    }
    rows.extend(hidden_row("others", left));
    let is_used = |column: &usize| rows.iter().any(|row: &[String; 5]| !row[*column].is_empty());
    let columns: Vec<usize> = (0..5).filter(is_used).collect();
    let header = columns.iter().map(|&column| ["Part", "Level", "Points", "Best", "Limits"][column]).collect();
    let cells = |row: &[String; 5]| columns.iter().map(|&column| row[column].clone()).collect();
    Block::Table { header, rows: rows.iter().map(cells).collect() }
}

fn limits(public: &Assignment, lock: &Lock, task: &Task, level: Option<&Level>) -> Vec<String> {
    let part = task.part.as_deref();
    let time = public.program().filter(|_| !task.is_marked_by_hand()).map(|program| match part {
        Some(part) if part.pytest_file().is_some() => {
            format!("{} s for each case", part.time_limit.unwrap_or(program.time_limit))
        }
        Some(part) if let Some(seconds) = part.time_limit => format!("{seconds} s"),
        Some(part) if part.model.is_some() => format!("{} s for each 20,000 states", program.time_limit),
        Some(part) if part.is_heuristic() => format!("{} s for each 50,000 states", program.time_limit),
        _ => format!("{} s", program.time_limit),
    });
    let Some(level) = level else { return Vec::from_iter(time) };
    let longest = level.max_length.map(|most| format!("at most {}", counted(most, level.puzzle.plan_kind().unit)));
    let band = |ExpansionBand { within, share }: &ExpansionBand| {
        let states = match (within, lock.get(level)) {
            (Within::States(states), _) => format!("up to {}", grouped(*states, "expansion")),
            (_, Some(locked)) if locked.bounds == Bounds::Unsolvable => "any number of expansions".to_owned(),
            (Within::Heuristic(name), locked) => match locked.and_then(|locked| locked.expansions.get(name)) {
                Some(&Count::Exactly(states)) => format!("up to {} ({})", grouped(states, "expansion"), code(name)),
                _ => format!("as many expansions as with {}", code(name)),
            },
        };
        format!("{}% for {states}", (share * 1e6).round() / 1e4)
    };
    time.into_iter().chain(longest).chain(part.iter().flat_map(|part| &part.expanded).map(band)).collect()
}

/// What each heuristic that a band names is.
fn named_heuristics(public: &Assignment) -> Vec<String> {
    let mut sentences = BTreeSet::new();
    for level in public.levels() {
        let names = public.band_heuristics(level);
        sentences.extend(names.contains(&NO_HEURISTIC).then(|| format!("{} is 0 everywhere.", code(NO_HEURISTIC))));
        let ours = (!names.is_empty()).then(|| level.puzzle.state_space().admissible_heuristics());
        let named = ours.into_iter().flatten().filter(|own| names.contains(&own.name));
        sentences.extend(named.filter_map(|own| Some(format!("{} is {}.", code(own.name), own.meaning?))));
    }
    let intro = "A limit that names a heuristic is the most states that a right A* can expand with it, however it breaks ties. Under weights, each step that the heuristic counts is taken at its least cost.";
    (!sentences.is_empty()).then(|| intro.to_owned()).into_iter().chain(sentences).collect()
}
