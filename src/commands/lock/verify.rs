//! `grade lock --verify`: searches every level afresh, and compares the result with the lock.

use std::path::Path;

use serde::Serialize;

use super::states::{self, Exploring};
use crate::assignment::{Bounds, Level};
use crate::base::Errors;
use crate::commands::Context;
use crate::commands::solve::describe;
use crate::report::Solved;
use crate::solving::{Reference, References};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verification {
    /// The search proved all that the lock claims as a bound.
    Confirmed,
    /// The search agrees as far as it got.
    Unconfirmed,
    Contradicted,
}

#[derive(Serialize)]
pub(crate) struct Verified {
    /// What the lock says.
    #[serde(flatten)]
    pub(crate) locked: Solved,
    pub(crate) verification: Verification,
    pub(crate) found: Solved,
}

/// Writes nothing, and trusts no cached optimum.
pub(crate) fn verify(context: &Context<'_>, spec: &Path, exploring: Exploring) -> Result<Vec<Verified>, Errors> {
    let assignment = states::load(context, spec, exploring)?;
    context.warn_all(&assignment.warnings);
    let levels = assignment.all_versions();
    let lock = References::locked(&context.warn, &assignment, &levels, true)?;
    let found = context.solver.solve_afresh(&levels, |_| Vec::new());
    let compare = |(&level, found): (&&Level, Reference)| {
        let (locked, bounds) = (lock.of(level), &found.bounds);
        let verification = match locked.bounds.joined(bounds) {
            None => Verification::Contradicted,
            Some(_) if matches!(bounds, Bounds::Failed(_)) => Verification::Unconfirmed,
            Some(joined) if joined.lower() == bounds.lower() => Verification::Confirmed,
            Some(_) => Verification::Unconfirmed,
        };
        let without_plan = |reference: &Reference| describe(level, &Reference { plan: None, ..reference.clone() });
        Verified { locked: without_plan(locked), verification, found: without_plan(&found) }
    };
    Ok(levels.iter().zip(found).map(compare).collect())
}
