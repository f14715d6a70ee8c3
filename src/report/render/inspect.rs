//! What `grade inspect` prints.

use super::board::{self, Viewport};
use super::solve::standing;
use super::{Ink, Paint};
use crate::base::yaml::word_for;
use crate::base::{counted, printable};
use crate::games::puzzle::Layout;
use crate::report::{Difficulty, Inspection};

/// Other boards are drawn only where two of them fit side by side.
const WIDEST_OTHER: usize = 10;

pub(crate) fn text(levels: &[Inspection], paint: Paint) -> String {
    levels.iter().map(|level| one(level, paint).join("\n") + "\n").collect::<Vec<_>>().join("\n")
}

fn one(level: &Inspection, paint: Paint) -> Vec<String> {
    let solved = &level.solved;
    let size = matches!(level.scene.layout, Layout::Grid(_)).then(|| format!(", {}", level.scene.size));
    let heading = format!("{} ({}{})", printable(&solved.level), solved.game, size.unwrap_or_default());
    let mut lines = vec![paint.ink(Ink::Strong, &heading)];
    lines.extend(board::lines(&level.scene, Viewport::MESSAGE, paint));
    let facts = facts(level);
    let width = facts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    lines.extend(facts.iter().map(|(label, text)| format!("{label:width$}  {text}")));
    for pair in level.other_scenes.chunks(2).filter(|_| level.rows.max(level.cols) <= WIDEST_OTHER) {
        lines.push(String::new());
        match pair {
            [left, right] => lines.extend(board::side_by_side([(&left.0, &left.1), (&right.0, &right.1)], paint)),
            _ => {
                lines.push(pair[0].0.clone());
                lines.extend(board::lines(&pair[0].1, Viewport::MESSAGE, paint));
            }
        }
    }
    lines
}

fn facts(level: &Inspection) -> Vec<(String, String)> {
    let answer = match level.solvable {
        Some(true) => "yes",
        Some(false) => "no",
        None => "not known",
    };
    let optimum = match level.optimum {
        Some(optimum) => format!("{}, proved", counted(optimum, level.solved.unit)),
        None => standing(&level.solved),
    };
    let difficulty = level.difficulty.zip(level.expanded).map(|(difficulty, expanded)| {
        let verb = if difficulty == Difficulty::OutOfReach { "gives up after" } else { "expands" };
        format!("{}: breadth-first search {verb} {}", word_for(&difficulty), counted(expanded, "state"))
    });
    let common = [
        ("solvable", Some(format!("{answer}: {}", level.reason))),
        ("optimum", (level.solvable != Some(false)).then_some(optimum)),
        ("max_length", level.max_length.map(|most| most.to_string())),
        ("difficulty", difficulty),
    ];
    let own = level.measures.iter().map(|measure| (measure.key, measure.text.clone()));
    common.into_iter().chain(own).filter_map(|(key, text)| Some((key.replace('_', " "), text?))).collect()
}
