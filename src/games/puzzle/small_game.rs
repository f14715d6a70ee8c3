//! The simulator of a game that states its rules once, as a [`Space`].

use std::cell::OnceCell;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{CellChange, CellView, Layout, Position, Scene, Space, Step, Violation};
use crate::base::Size;

/// What a state space lacks to be played: pictures and words. No rule is stated here.
pub(crate) trait SmallGame: Space {
    /// The picture of the level with nothing on it.
    fn board(&self) -> &Scene;

    /// The cells that look otherwise in this state.
    fn pieces(&self, state: &[u16]) -> Vec<CellChange>;

    /// Why `step` is not among the state's actions, as the end of a sentence about it.
    fn refusal(&self, state: &[u16], step: Step) -> Violation;

    /// What keeps this state from being a goal.
    fn shortfall(&self, state: &[u16]) -> Violation;
}

pub(crate) struct SpacePosition<'a, G> {
    game: &'a G,
    state: Vec<u16>,
    actions: Vec<Step>,
    /// By cell. Most positions are never drawn.
    pieces: OnceCell<Vec<CellChange>>,
}

impl<'a, G: SmallGame> SpacePosition<'a, G> {
    pub(crate) fn new(game: &'a G) -> Self {
        let mut position = Self { game, state: game.start(), actions: Vec::new(), pieces: OnceCell::new() };
        game.actions(&position.state, &mut position.actions);
        position
    }

    fn pieces(&self) -> &[CellChange] {
        self.pieces.get_or_init(|| {
            let mut pieces = self.game.pieces(&self.state);
            pieces.sort_unstable_by_key(|&(cell, _)| cell);
            pieces
        })
    }
}

impl<G: SmallGame> Position for SpacePosition<'_, G> {
    fn size(&self) -> Size {
        self.game.board().size
    }

    fn layout(&self) -> Layout {
        self.game.board().layout.clone()
    }

    fn apply(&mut self, step: Step) -> Result<u64, Violation> {
        if !self.actions.contains(&step) {
            return Err(self.game.refusal(&self.state, step));
        }
        let cost = self.game.apply(&mut self.state, step);
        self.actions.clear();
        self.game.actions(&self.state, &mut self.actions);
        self.pieces.take();
        Ok(cost)
    }

    fn is_solved(&self) -> bool {
        self.game.is_goal(&self.state)
    }

    fn shortfall(&self) -> Violation {
        self.game.shortfall(&self.state)
    }

    fn dead_end(&self) -> Option<Violation> {
        (self.actions.is_empty() && !self.is_solved()).then(|| Violation::new("no step is possible from here", []))
    }

    fn legal_steps(&self) -> Vec<Step> {
        self.actions.clone()
    }

    fn footprint(&self, step: Step) -> Vec<usize> {
        let mut after = self.state.clone();
        if self.actions.contains(&step) {
            self.game.apply(&mut after, step);
        }
        self.pieces().iter().chain(&self.game.pieces(&after)).map(|&(cell, _)| cell).collect()
    }

    fn view(&self, cell: usize) -> CellView {
        let found = self.pieces().binary_search_by_key(&cell, |&(cell, _)| cell);
        found.map_or(self.game.board().cells[cell], |place| self.pieces()[place].1)
    }

    fn state_hash(&self) -> Option<u64> {
        Some(FixedState::default().hash_one(&self.state))
    }
}
