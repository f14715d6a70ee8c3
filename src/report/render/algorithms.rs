//! The table of `grade algorithms`.

use super::csv::{self, inert};
use super::table::{Cell, table};
use super::{Ink, Paint};
use crate::base::yaml::word_for;
use crate::report::{TrialRow, TrialStatus};

pub(crate) fn text(runs: &[TrialRow], paint: Paint) -> String {
    const HEADER: &str = "level algorithm heuristic status cost optimum expanded generated frontier seconds";
    let overestimates = |run: &TrialRow| run.admissible == Some(false);
    let row = |run: &TrialRow| {
        let star = if overestimates(run) { "*" } else { "" };
        let is_done = matches!(run.status, TrialStatus::Solved | TrialStatus::Unsolvable);
        let cost_ink = match run.excess {
            Some(0) => Ink::Good,
            Some(_) => Ink::Caution,
            None => Ink::Normal,
        };
        vec![
            Cell::text(&run.level),
            Cell::text(word_for(&run.algorithm)),
            Cell::text(format!("{}{star}", run.heuristic.unwrap_or("-"))),
            Cell::text(word_for(&run.status)).in_ink(if is_done { Ink::Normal } else { Ink::Faint }),
            Cell::figure(run.cost).in_ink(cost_ink),
            Cell::figure(run.optimum),
            Cell::number(run.counts.expanded),
            Cell::number(run.counts.generated),
            Cell::number(run.counts.peak_frontier),
            Cell::number(format!("{:.3}", run.seconds)),
        ]
    };
    let note =
        if runs.iter().any(overestimates) { "\n* can overestimate, so its plans need not be optimal\n" } else { "" };
    table(&Vec::from_iter(HEADER.split(' ')), &runs.iter().map(row).collect::<Vec<_>>(), paint) + note
}

pub(crate) fn spreadsheet(runs: &[TrialRow]) -> String {
    const HEADER: &str =
        "level,game,algorithm,heuristic,admissible,status,cost,optimum,excess,expanded,generated,peak_frontier,seconds";
    fn blank_or(value: Option<impl ToString>) -> String {
        value.map(|value| value.to_string()).unwrap_or_default()
    }
    let row = |run: &TrialRow| {
        vec![
            inert(&run.level),
            run.game.to_owned(),
            word_for(&run.algorithm),
            blank_or(run.heuristic),
            blank_or(run.admissible),
            word_for(&run.status),
            blank_or(run.cost),
            blank_or(run.optimum),
            blank_or(run.excess),
            run.counts.expanded.to_string(),
            run.counts.generated.to_string(),
            run.counts.peak_frontier.to_string(),
            format!("{:.6}", run.seconds),
        ]
    };
    csv::rows([HEADER.split(',').map(str::to_owned).collect()].into_iter().chain(runs.iter().map(row)))
}
