//! A class in order of levels solved, then score, then cost.

use std::cmp::Reverse;

use serde::Serialize;

use super::{AssignmentReport, LevelResult, StudentResult};
use crate::base::{Points, Sorting};

#[derive(Serialize)]
pub(crate) struct Leaderboard {
    pub(crate) assignment: String,
    pub(crate) title: String,
    pub(crate) levels: usize,
    pub(crate) anonymous: bool,
    pub(crate) entries: Vec<Ranked>,
}

#[derive(Serialize)]
pub(crate) struct Ranked {
    /// From 1. Students who tie share one.
    pub(crate) rank: usize,
    pub(crate) student: String,
    pub(crate) name: Option<String>,
    /// See [`StudentResult::work_code`].
    pub(crate) code: Option<String>,
    pub(crate) solved: usize,
    /// While the mark is open, that of the levels that are decided.
    pub(crate) score: Points,
    pub(crate) max_score: Points,
    /// Of the plans that solve.
    pub(crate) cost: u64,
    /// Of the best known plans for the same levels.
    pub(crate) best_known: u64,
    pub(crate) open: bool,
    /// Whether the instructor gave the total.
    pub(crate) manual: bool,
    /// The levels that count as solved by the instructor's score alone. They add no cost, which must win no tie.
    #[serde(skip)]
    without_plan: usize,
}

impl Ranked {
    fn of(student: &StudentResult) -> Self {
        let is_solved = |result: &&LevelResult| match result.manual {
            _ if result.excused || result.game.is_empty() => false,
            Some(_) => result.score > Some(Points::ZERO),
            None => result.verdict.passes(),
        };
        let solved = || student.results.iter().filter(is_solved);
        let costs = || solved().filter_map(|it| Some((it.cost?, it.best_known.or(it.cost)?)));
        let decided = || student.results.iter().filter_map(|result| result.score).sum::<Points>().less(student.penalty);
        Self {
            rank: 0,
            student: student.student.clone(),
            name: student.name.clone(),
            code: student.work_code(),
            solved: solved().count(),
            score: student.score.unwrap_or_else(decided),
            max_score: student.max_score,
            cost: costs().map(|(cost, _)| cost).fold(0, u64::saturating_add),
            best_known: costs().map(|(_, best)| best).fold(0, u64::saturating_add),
            open: student.score.is_none(),
            manual: student.manual.is_some(),
            without_plan: solved().filter(|it| it.cost.is_none() && !it.verdict.passes()).count(),
        }
    }

    fn standing(&self) -> impl Ord + use<> {
        (Reverse(self.solved), Reverse(self.score), self.without_plan, self.cost)
    }

    /// What the figures leave unsaid.
    pub(crate) fn remark(&self) -> Option<&'static str> {
        self.open.then_some("mark still open").or(self.manual.then_some("total set by hand"))
    }
}

impl Leaderboard {
    /// Leaves out students who are excused or handed in nothing.
    pub(crate) fn of(report: &AssignmentReport, is_anonymous: bool) -> Self {
        let mut all: Vec<Ranked> = report.students().filter(|it| it.handed_in && !it.excused).map(Ranked::of).collect();
        // Within a tie, the order of the ids would tell who is who.
        all.order_by_key(|entry| (entry.standing(), is_anonymous.then(|| (entry.open, entry.code.clone()))));
        // A total that was set by hand overrules the levels, so it alone decides the place.
        let (manual, mut entries): (Vec<_>, Vec<_>) = all.into_iter().partition(|entry| entry.manual);
        for entry in manual {
            let place = entries.iter().rposition(|other| other.score >= entry.score).map_or(0, |last| last + 1);
            entries.insert(place, entry);
        }
        for place in 0..entries.len() {
            let tied = entries[..place].last().filter(|above| above.standing() == entries[place].standing());
            entries[place].rank = tied.map_or(place + 1, |above| above.rank);
            if is_anonymous {
                (entries[place].student, entries[place].name) = (format!("entry {}", place + 1), None);
            }
        }
        Self {
            assignment: report.name.clone(),
            title: report.heading().to_owned(),
            levels: report.levels.iter().filter(|level| level.has_board()).count(),
            anonymous: is_anonymous,
            entries,
        }
    }
}
