//! Failed-literal probing: a literal that leads to a conflict is false in every solution.

use super::model::{Literal, Var};
use super::state::State;
use crate::base::{Meter, Stop};

/// The nodes after which a sweep that has stopped finding anything is cut short. Probing only saves
/// search, and on a large open board it would cost more than that.
const STALL_NODES: u64 = 10_000;

/// Probes until that stops finding anything, and says whether a solution may still exist.
pub(super) fn probe(state: &mut State, meter: &mut Meter) -> Result<bool, Stop> {
    let model = state.model;
    let mut harmless_at = vec![usize::MAX; 2 * model.vars().len()];
    // Most failures are next to a clue, so the rest of the board waits until these run out.
    let mut by_clues: Vec<Var> = model.clues().flat_map(|clue| model.clue_cells(clue)).copied().collect();
    let mut all: Vec<Var> = model.vars().rev().collect();
    loop {
        let known = state.trail().len();
        if !sweep(state, &mut by_clues, &mut harmless_at, meter)? {
            return Ok(false);
        }
        if state.trail().len() > known {
            continue;
        }
        if !sweep(state, &mut all, &mut harmless_at, meter)? {
            return Ok(false);
        }
        if state.trail().len() == known {
            return Ok(true);
        }
    }
}

/// `harmless_at` has, for each literal, the length of the trail when it was last seen to lead to no conflict.
fn sweep(state: &mut State, vars: &mut Vec<Var>, harmless_at: &mut [usize], meter: &mut Meter) -> Result<bool, Stop> {
    vars.retain(|&var| state.is_open(var));
    let mut last_find = meter.spent();
    for literal in vars.iter().flat_map(|&var| [Literal::new(var, true), Literal::new(var, false)]) {
        let known = state.trail().len();
        if !state.is_open(literal.var()) || harmless_at[literal.index()] == known {
            continue;
        }
        let harmless = state.assume(literal).is_ok();
        if harmless {
            // Whatever follows from these literals has just been drawn too.
            for implied in &state.trail()[known..] {
                harmless_at[implied.index()] = known;
            }
        }
        state.rewind(known);
        if !harmless && state.assume(literal.negated()).is_err() {
            return Ok(false);
        }
        state.charge(meter)?;
        if !harmless {
            last_find = meter.spent();
        } else if meter.spent() > last_find + STALL_NODES {
            break;
        }
    }
    Ok(true)
}
