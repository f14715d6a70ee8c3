//! Plans that travel with a spec, in the folder `NAME.plans`, for a machine that must not search.

use std::path::Path;

use crate::assignment::Level;
use crate::base::{ByteLimit, Source, safe_name};
use crate::games::puzzle::{Replay, Step};

/// The hash tells apart students' own boards, which share an id.
pub(crate) fn name(level: &Level) -> String {
    format!("{}-{}.sol", safe_name(&level.id), &level.hash[..8])
}

/// The level's plan in `folder`, if it is there and solves the level.
pub(super) fn read(folder: &Path, level: &Level) -> Option<Vec<Step>> {
    let source = Source::read(&folder.join(name(level)), ByteLimit::PLAN).ok()?;
    let steps = level.puzzle.read_plan(source.whole()).ok()?.into_steps();
    Replay::strict(&*level.puzzle, &steps).solving_cost().map(|_| steps)
}
