//! How the runs of a class's programs ended.

use super::Paint;
use super::table::{Cell, table};
use crate::report::{Ending, StudentRuns};

const ENDINGS: [(Ending, &str); 6] = [
    (Ending::Finished, "finished"),
    (Ending::Timeout, "timeout"),
    (Ending::Crashed, "crashed"),
    (Ending::OutOfMemory, "out-of-memory"),
    (Ending::BuildFailed, "build-failed"),
    (Ending::NotRun, "not run"),
];

pub(crate) fn text(students: &[StudentRuns], paint: Paint) -> String {
    let row = |student: &StudentRuns| {
        let counts = ENDINGS.map(|(ending, _)| Some(student.count(ending)).filter(|&it| it > 0));
        let started = || student.runs.iter().map(|level| &level.run).filter(|run| run.figures().is_some());
        let seconds = started().map(|run| run.cpu_seconds).reduce(|sum, more| sum + more);
        let peak = started().map(|run| run.peak_megabytes).reduce(f64::max);
        let figures = [seconds.map(|it| format!("{it:.2}")), peak.map(|it| format!("{it:.0}"))];
        let cells = [Cell::text(&student.student)].into_iter().chain(counts.map(Cell::figure));
        cells.chain(figures.map(Cell::figure)).collect()
    };
    let header = [&["student"][..], &ENDINGS.map(|(_, name)| name), &["CPU s", "peak MB"]].concat();
    table(&header, &students.iter().map(row).collect::<Vec<_>>(), paint)
}
