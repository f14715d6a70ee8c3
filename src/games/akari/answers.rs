//! How plans for Akari are read and written.

use std::fmt::Write;

use super::{AkariPuzzle, formats};
use crate::base::{Size, Snippet, Span};
use crate::games::level_text::is_size;
use crate::games::notation::find_readings;
use crate::games::puzzle::{Confidence, Note, OtherConvention, Plan, PlanNotation, Readings, Seen, Step};

impl PlanNotation for AkariPuzzle {
    fn readings<'a>(&'a self, text: Snippet<'a>) -> Readings<'a> {
        let size = self.board.size();
        let text =
            if self.notation.axes.counts_from_bottom() { formats::after_repeated_board(text, size) } else { text };
        let drawings = match formats::read_drawings(text, &self.board, &self.alphabet) {
            Ok(drawings) => drawings,
            Err(error) => return Readings::new(text).with_drawn(vec![(text.span(), Err(error), Confidence::Sure)]),
        };
        let is_read = |drawing: &&formats::Drawing| drawing.is_plain || !drawing.bulbs.is_empty();
        let drawn: Vec<_> =
            drawings.iter().filter(is_read).map(|drawing| with_header(text, drawing.span, size)).collect();
        // A board with no bulbs echoes the level, and one whose bulbs are all on the next is a stage on the way.
        let lit: Vec<_> = drawings.iter().filter(|drawing| !drawing.bulbs.is_empty()).collect();
        let is_stage = |at: usize| {
            let has = |next: &formats::Drawing, cell| next.bulbs.binary_search_by_key(cell, |&(cell, _)| cell).is_ok();
            lit.get(at + 1).is_some_and(|next| lit[at].bulbs.iter().all(|(cell, _)| has(next, cell)))
        };
        let plans = (0..lit.len()).filter(|&at| !is_stage(at)).map(|at| {
            let mut plan = Plan::default();
            let marked = lit[at].bulbs.iter().try_for_each(|&(cell, span)| plan.push(Step::mark(size, cell), span));
            let confidence = if lit[at].is_plain || lit[at].is_known { Confidence::Sure } else { Confidence::Fallback };
            (lit[at].span, marked.map(|()| plan), confidence)
        });
        let mut readings = find_readings(&self.notation, text, &drawn).with_drawn(plans.collect());
        readings.notes.extend(self.notation.axes.named_otherwise(text).map(|span| Note { span, seen: Seen::Unknown }));
        readings
    }

    fn write_plan(&self, steps: &[Step]) -> String {
        let mut text = String::new();
        for (first, second) in steps.iter().map(|&step| self.notation.axes.pair(step)) {
            _ = write!(text, "{first},{second} ");
        }
        text.pop();
        text
    }

    fn name_step(&self, step: Step) -> String {
        self.notation.axes.name(step)
    }

    fn other_conventions(&self) -> Vec<OtherConvention> {
        self.notation.axes.other_conventions()
    }
}

/// The line above a drawing is part of it if it starts with the size, as a level's header does, or numbers the columns.
fn with_header(text: Snippet<'_>, drawing: Span, size: Size) -> Span {
    let above = text.text[..drawing.start - text.start].trim_end();
    let start = above.rfind('\n').map_or(0, |end| end + 1);
    let numbers: Option<Vec<f64>> = above[start..].split_whitespace().map(|word| word.parse().ok()).collect();
    let counts_columns = |all: &[f64]| all.len() == size.cols && all.len() > 2 && all.is_sorted_by(|a, b| b - a == 1.0);
    match numbers.is_some_and(|all| counts_columns(&all) || all.get(..2).is_some_and(|sides| is_size(sides, size))) {
        true => Span { start: text.start + start, ..drawing },
        false => drawing,
    }
}
