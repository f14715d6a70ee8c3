//! Plans that draw every board, from the level's own to the last.

use crate::base::{ParseError, Snippet, Span};
use crate::games::puzzle::{Confidence, DrawnPlan, Plan, Readings, Step};

/// A game whose positions can be drawn.
pub(in crate::games) trait BoardSequence {
    type Board: PartialEq;

    fn is_goal(&self, board: &Self::Board) -> bool;

    /// The move that leads from one board to the other, if there is one.
    fn step_between(&self, before: &Self::Board, after: &Self::Board) -> Option<Step>;
}

/// The plans that `boards` draw.
///
/// Programs echo the start and the goal, so neither is a step unless a move leads to it. Any other
/// board that no move leads to is a [`Step::JUMP`].
pub(in crate::games) fn follow_boards<G: BoardSequence>(
    game: &G,
    start: &G::Board,
    boards: &[(Span, G::Board)],
    text: Snippet<'_>,
    confidence: Confidence,
) -> Vec<DrawnPlan> {
    let mut plans: Vec<(Span, Plan)> = Vec::new();
    // `None` between plans.
    let mut last: Option<&G::Board> = None;
    let (mut start_seen_at, mut strangers) = (None, Vec::new());
    for (index, (span, board)) in boards.iter().enumerate() {
        let step = game.step_between(last.unwrap_or(start), board);
        let is_titled_goal = || index + 1 < boards.len() && is_under_goal_title(text.before(span.start - text.start));
        let is_goal_echo = || last.map_or_else(|| step.is_none() || is_titled_goal(), |last| last == board);
        if board == start && (last.is_none() || step.is_none()) {
            (last, start_seen_at) = (None, Some(*span));
        } else if game.is_goal(board) && is_goal_echo() {
        } else if last.is_none() && start_seen_at.is_none() && (step.is_none() || !strangers.is_empty()) {
            strangers.push(*span);
        } else {
            if last.replace(board).is_none() {
                plans.push((start_seen_at.unwrap_or(*span), Plan::default()));
            }
            if let Some((whole, plan)) = plans.last_mut() {
                whole.end = whole.end.max(span.end);
                if let Err(error) = plan.push(step.unwrap_or(Step::JUMP), *span) {
                    return vec![(*span, Err(error), confidence)];
                }
            }
        }
    }
    if let ([], [first, _, ..]) = (&plans[..], &strangers[..]) {
        let message = "a plan of boards must start with the level's own board";
        return vec![(*first, Err(ParseError::new(*first, message)), confidence)];
    }
    plans.into_iter().take(Readings::MAX_PLANS + 1).map(|(span, plan)| (span, Ok(plan), confidence)).collect()
}

fn is_under_goal_title(before: Snippet<'_>) -> bool {
    let end = before.after(before.text.ceil_char_boundary(before.text.len().saturating_sub(60))).text.to_lowercase();
    ["goal", "target"].iter().any(|word| end.contains(word))
}
