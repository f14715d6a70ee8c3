//! The limit on what one level file may expand to. A few bytes can stand for a whole board.

use crate::base::{ParseError, Snippet};

/// As many as a file at the limit on bytes could draw in full.
const MAX_CELLS: usize = 16 << 20;

/// All the `levels` of `file`, or one error as soon as their cells pass the limit.
pub(in crate::games) fn gather<T>(
    file: Snippet<'_>,
    levels: impl Iterator<Item = T>,
    cells_of: impl Fn(&T) -> usize,
) -> Result<Vec<T>, ParseError> {
    let mut cells = 0;
    let within_limit = |level: T| {
        cells += cells_of(&level);
        let refusal =
            || ParseError::new(file.before(0).span(), "the boards expand past 16 MiB, the limit for a level file");
        if cells <= MAX_CELLS { Ok(level) } else { Err(refusal()) }
    };
    levels.map(within_limit).collect()
}
