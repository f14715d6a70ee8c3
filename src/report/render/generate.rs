//! What `grade generate` prints.

use super::Paint;
use super::table::{Cell, table};
use crate::base::{counted, printable};
use crate::report::{Generated, GeneratedLevel};

pub(crate) fn text(generated: &Generated, paint: Paint) -> String {
    let row = |level: &GeneratedLevel| {
        let optimum = match level.optimum {
            Some(optimum) => counted(optimum, level.unit),
            None if level.solvable => "solvable, not searched".to_owned(),
            None => "unsolvable".to_owned(),
        };
        vec![Cell::text(&level.file), Cell::text(optimum)]
    };
    let rows: Vec<_> = generated.levels.iter().map(row).collect();
    let entry = printable(&generated.spec_entry);
    format!("{}\nIn a spec in specs/:\nlevels:\n  - {entry}\n", table(&["file", "optimum"], &rows, paint))
}
