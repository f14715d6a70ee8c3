//! Visits the solutions of a model one after another.

use super::model::{Fact, Model, Var};
use super::state::State;
use crate::search::{Meter, Stop};

/// Calls `visit` on each solution until it returns false.
pub(super) fn walk(
    model: &Model,
    meter: &mut Meter,
    mut visit: impl FnMut(Vec<Var>) -> bool,
) -> Result<(), Stop> {
    let Some(mut state) = State::new(model) else { return Ok(()) };
    let by_clues = model.clues().flat_map(|clue| model.clue_cells(clue)).copied();
    let order: Vec<Var> = by_clues.chain(model.cells()).collect();
    let (mut untried, mut next, mut alive) = (Vec::new(), 0, true);
    loop {
        state.pay(meter)?;
        if alive {
            if let Some(skipped) = order[next..].iter().position(|&cell| state.is_open(cell)) {
                next += skipped;
                untried.push((state.trail().len(), next));
                alive = state.assume(Fact::new(order[next], true)).is_ok();
                continue;
            } else if !visit(state.bulbs().collect()) {
                return Ok(());
            }
        }
        let Some((known, at)) = untried.pop() else { return Ok(()) };
        state.rewind(known);
        next = at;
        alive = state.assume(Fact::new(order[at], false)).is_ok();
    }
}
