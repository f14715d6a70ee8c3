//! A leaderboard as text and as CSV.

use super::student::who;
use super::table::{Cell, table};
use super::{Paint, csv};
use crate::base::printable;
use crate::report::leaderboard::{Leaderboard, Ranked};

pub(crate) fn text(board: &Leaderboard, paint: Paint) -> String {
    let row = |entry: &Ranked| {
        vec![
            Cell::number(entry.rank),
            Cell::text(match board.anonymous {
                true => entry.code.clone().unwrap_or("-".to_owned()),
                false => who(&entry.student, entry.name.as_deref()),
            }),
            Cell::number(format!("{} of {}", entry.solved, board.levels)),
            Cell::number(format!("{:.2} / {}", f64::from(entry.score), entry.max_score)),
            Cell::number(entry.cost),
            Cell::number(entry.best_known),
            Cell::text(entry.remark().unwrap_or_default()),
        ]
    };
    let rows: Vec<_> = board.entries.iter().map(row).collect();
    let header =
        ["rank", if board.anonymous { "work code" } else { "student" }, "solved", "score", "cost", "best known", ""];
    format!("{}\n\n{}", printable(&board.title), table(&header, &rows, paint))
}

pub(crate) fn csv(board: &Leaderboard) -> String {
    let row = |entry: &Ranked| {
        let (student, name) = (csv::inert(&entry.student), csv::inert(entry.name.as_deref().unwrap_or_default()));
        let Ranked { rank, solved, score, cost, open, max_score, best_known, manual, .. } = entry;
        let code = entry.code.as_deref().unwrap_or_default();
        let cells: [&dyn ToString; 11] =
            [rank, &student, &name, solved, score, cost, open, max_score, best_known, manual, &code];
        cells.map(|cell| cell.to_string()).to_vec()
    };
    let header = "rank student name solved score cost open max_score best_known manual code".split(' ');
    csv::rows([header.map(str::to_owned).collect()].into_iter().chain(board.entries.iter().map(row)))
}
