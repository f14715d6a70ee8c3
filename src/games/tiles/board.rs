//! A valid sliding-tile level, solvable or not.

use crate::base::Size;

pub(super) const BLANK: u16 = 0;
pub(super) const MAX_SIDE: usize = 128;

/// A start and a goal of one size from 2x2 to 128x128, each holding every tile and the blank once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Board {
    size: Size,
    start: Vec<u16>,
    goal: Vec<u16>,
    /// The cost of sliding each tile, by its number. `None` when every tile costs 1.
    weights: Option<Vec<u16>>,
}

impl Board {
    /// # Errors
    /// Why these parts make no level.
    pub(super) fn new(size: Size, start: Vec<u16>, goal: Vec<u16>) -> Result<Self, String> {
        check_size(size)?;
        check_tiles(size, &start).map_err(|problem| format!("the board {problem}"))?;
        check_tiles(size, &goal).map_err(|problem| format!("the goal {problem}"))?;
        Ok(Self { size, start, goal, weights: None })
    }

    /// This board with a cost for each listed tile, given as `(tile, cost)`. The others cost 1.
    ///
    /// # Errors
    /// A tile is not on the board, or costs nothing.
    pub(super) fn with_weights(self, listed: impl IntoIterator<Item = (u16, u16)>) -> Result<Self, String> {
        let mut weights = vec![1; self.size.area()];
        for (tile, cost) in listed {
            let Some(weight) = weights.get_mut(usize::from(tile)).filter(|_| tile != BLANK) else {
                return Err(format!("`weights` names tile {tile}, where {} has 1 to {}", self.size, self.last_tile()));
            };
            if cost == 0 {
                return Err(format!("`weights` gives tile {tile} a cost of 0: the least is 1"));
            }
            *weight = cost;
        }
        Ok(Self { weights: weights.iter().any(|&weight| weight != 1).then_some(weights), ..self })
    }

    /// This board with each tile costing its own number.
    pub(super) fn with_face_weights(self) -> Self {
        Self { weights: Some((0..=self.last_tile()).map(|tile| tile.max(1)).collect()), ..self }
    }

    /// This board with another goal and the same weights.
    ///
    /// # Errors
    /// Why `goal` is no arrangement of this size.
    pub(super) fn with_goal(&self, goal: Vec<u16>) -> Result<Self, String> {
        Ok(Self { weights: self.weights.clone(), ..Self::new(self.size, self.start.clone(), goal)? })
    }

    /// This board with another start and the same weights.
    ///
    /// # Errors
    /// Why `start` is no arrangement of this size.
    pub(super) fn with_start(&self, start: Vec<u16>) -> Result<Self, String> {
        Ok(Self { weights: self.weights.clone(), ..Self::new(self.size, start, self.goal.clone())? })
    }

    fn last_tile(&self) -> u16 {
        (self.size.area() - 1) as u16
    }

    /// Whether some tile costs more than 1.
    pub(super) fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// The cost of sliding `tile` one cell: at least 1.
    #[inline]
    pub(super) fn weight(&self, tile: u16) -> u16 {
        self.weights.as_ref().map_or(1, |weights| weights[usize::from(tile)])
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    /// The tile on each cell at the start.
    pub(super) fn start(&self) -> &[u16] {
        &self.start
    }

    /// The tile on each cell when solved.
    pub(super) fn goal(&self) -> &[u16] {
        &self.goal
    }
}

pub(super) fn check_size(size: Size) -> Result<(), String> {
    if size.rows.min(size.cols) < 2 {
        Err(format!("a {size} board is too small: the least is 2x2"))
    } else {
        size.within(MAX_SIDE)
    }
}

/// # Errors
/// The end of a sentence that says why `tiles` is no arrangement of this size.
pub(super) fn check_tiles(size: Size, tiles: &[u16]) -> Result<(), String> {
    if tiles.len() != size.area() {
        return Err(format!("has {} cells, but {size} takes {}", tiles.len(), size.area()));
    }
    let name = |tile: usize| if tile == 0 { "the blank".to_owned() } else { format!("tile {tile}") };
    let mut seen = vec![false; tiles.len()];
    let mut problem = None;
    for tile in tiles.iter().map(|&tile| usize::from(tile)) {
        match seen.get_mut(tile) {
            Some(seen) if !*seen => *seen = true,
            Some(_) => _ = problem.get_or_insert_with(|| format!("has {} twice", name(tile))),
            None => {
                let last = tiles.len() - 1;
                problem.get_or_insert_with(|| format!("has tile {tile}, where {size} has 1 to {last}"));
            }
        }
    }
    match (problem, seen.iter().position(|&seen| !seen)) {
        (Some(problem), Some(absent)) => Err(format!("{problem}, and lacks {}", name(absent))),
        _ => Ok(()),
    }
}

pub(super) fn blank_cell(tiles: &[u16]) -> usize {
    tiles.iter().position(|&tile| tile == BLANK).unwrap_or_default()
}
