//! The rule settings that a course may choose.

/// What a plan's cost counts, where a game has a choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Metric {
    #[default]
    Moves,
    Pushes,
}
