//! What was made of each line of an answer.

use super::{Attempt, Work};
use crate::base::{Sorting, Span, listed};
use crate::games::puzzle::Seen;
use crate::report::ExplainedLine;

/// Past this many steps, a line shows only how many more it has.
const MAX_NAMED: usize = 12;

impl Attempt<'_> {
    pub(crate) fn explanation(&self) -> Vec<ExplainedLine> {
        let (puzzle, steps) = (&self.level.puzzle, self.steps());
        let mut starts: Vec<(usize, usize)> = match &self.work {
            Work::Plan(plan, _) => (0..plan.len()).filter_map(|step| Some((plan.span(step)?.start, step))).collect(),
            Work::Malformed(_) | Work::Claim(_) => Vec::new(),
        };
        starts.sort_unstable();
        let (mut starts, mut notes) = (&starts[..], self.notes.clone());
        notes.order_by_key(|note| note.span.start);
        let (mut notes, mut open) = (notes.into_iter().peekable(), Vec::new());
        let first_number = self.source.text()[..self.text.start].matches('\n').count() + 1;
        let lines = self.text.lines().zip(first_number..).filter(|(line, _)| !line.is_blank());
        let explained = lines.map(|(line, number)| {
            let end = line.span().end;
            let own = starts.split_off(..starts.partition_point(|&(start, _)| start <= end)).unwrap_or_default();
            open.extend(std::iter::from_fn(|| notes.next_if(|note| note.span.start <= end)));
            open.retain(|note| note.span.end > line.start);
            let mut meanings: Vec<String> = open.iter().map(|note| description(note.seen).to_owned()).collect();
            if let Some(&(_, first)) = own.first() {
                let names = listed(own.iter().map(|&(_, step)| puzzle.name_step(steps[step])), MAX_NAMED);
                let from = if own.len() > 1 { "from " } else { "" };
                meanings.insert(0, format!("{from}{} {}: {names}", puzzle.plan_kind().step, first + 1));
            }
            let on_line = |span: Span| (line.start..=end).contains(&span.start);
            match &self.work {
                Work::Malformed(error) if on_line(error.span) => meanings.push(error.message.clone()),
                Work::Malformed(_) if meanings.is_empty() => {
                    meanings.push("part of a plan that cannot be read".to_owned())
                }
                _ if meanings.is_empty() => meanings.push("no step".to_owned()),
                _ => {}
            }
            meanings.extend(
                self.doubt.iter().filter(|doubt| on_line(doubt.span)).map(|_| "this leaves the mark open".to_owned()),
            );
            ExplainedLine { line: number, text: line.text.to_owned(), meaning: meanings.join("; ") }
        });
        explained.collect()
    }
}

fn description(seen: Seen) -> &'static str {
    match seen {
        Seen::Comment => "a comment",
        Seen::Information => "a heading, a name or a statistic",
        Seen::Board => "a board",
        Seen::Rule => "a rule",
        Seen::Number | Seen::Row => "figures",
        Seen::Word => "an unknown word",
        Seen::Text => "text with no steps",
        Seen::Claim => "a claim of no solution",
        Seen::Failure => "a timeout or an error",
        Seen::Limit { .. } => "a limit on the search",
        Seen::Repeat => "a repeat of the plan",
        Seen::Unknown => "unknown words that could be steps",
        Seen::Symbols => "numbers or symbols that are no board of this level",
        Seen::Steps => "text that could hold steps",
        Seen::Step => "a step that was not read",
        Seen::OtherPlan => "another plan",
    }
}
