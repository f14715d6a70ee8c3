//! Breadth-first and depth-first search.

use std::collections::VecDeque;

use crate::games::puzzle::{Found, ROOT, Reached, Search};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Frontier {
    Queue,
    Stack,
}

/// Breadth-first or depth-first search, which ignore costs. A state enters the frontier once,
/// and is tested for the goal as it is generated.
pub(super) fn uninformed(search: &mut Search<'_>, kind: Frontier) -> Found {
    let mut state = search.space.start();
    if search.generate(&state)?.is_none() {
        return Ok(None);
    }
    if search.space.is_goal(&state) {
        return Ok(Some(Vec::new()));
    }
    let (mut reached, mut frontier) = (Reached::new(search.space, &state), VecDeque::from([ROOT]));
    let (mut child, mut actions) = (state.clone(), Vec::new());
    search.work.record_size(1, 1)?;
    while let Some(node) = match kind {
        Frontier::Queue => frontier.pop_front(),
        Frontier::Stack => frontier.pop_back(),
    } {
        state.copy_from_slice(reached.state(node));
        search.expand(&state, &mut actions);
        if kind == Frontier::Stack {
            // The first action ends up on top of the stack.
            actions.reverse();
        }

        for &action in &actions {
            if search.successor(&state, action, &mut child)?.is_none() {
                continue;
            }
            let (next, is_new) = reached.enter(&child, (node, action))?;
            if is_new && search.space.is_goal(&child) {
                return Ok(Some(reached.actions_to(next)));
            }
            frontier.extend(is_new.then_some(next));
            search.work.record_size(frontier.len(), reached.links.len())?;
        }
    }
    Ok(None)
}
