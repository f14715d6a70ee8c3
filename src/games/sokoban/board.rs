//! A valid Sokoban level.

use std::collections::{HashMap, VecDeque};

use crate::base::{Direction, Size, counted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Terrain {
    Wall,
    Floor,
    Goal,
    /// Floor that bears the player and no box.
    Fragile,
}

impl Terrain {
    pub(super) fn bears_box(self) -> bool {
        matches!(self, Self::Floor | Self::Goal)
    }
}

/// The parts of a level, not yet checked.
#[derive(Clone, Debug)]
pub(super) struct Setup {
    pub(super) size: Size,
    pub(super) terrain: Vec<Terrain>,
    /// In any order.
    pub(super) boxes: Vec<usize>,
    pub(super) players: Vec<usize>,
    /// One for each box, in the reading order of the boxes' cells.
    pub(super) weights: Option<Vec<u16>>,
    /// Whether there may be more goals than boxes.
    pub(super) spare_goals: bool,
}

/// One reason why a [`Setup`] is no level, worded to follow "the level has".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum SetupFault {
    #[error("no player")]
    NoPlayer,
    #[error("{0} players instead of one")]
    SeveralPlayers(usize),
    #[error("unequal numbers of boxes ({boxes}) and goals ({goals})")]
    TooFewGoals { boxes: usize, goals: usize },
    /// Allowing spare goals would mend this.
    #[error("unequal numbers of boxes ({boxes}) and goals ({goals})")]
    SpareGoals { boxes: usize, goals: usize },
    #[error("a box or player that is not on free floor")]
    OffFloor,
    #[error("{} but {}", counted(*boxes, "box"), counted(*weights, "weight"))]
    WeightCount { boxes: usize, weights: usize },
}

/// Every reason why a [`Setup`] is no level.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the level has {}", .0.iter().map(SetupFault::to_string).collect::<Vec<_>>().join(", and "))]
pub(super) struct SetupError(pub(super) Vec<SetupFault>);

impl Setup {
    pub(super) fn validate(self) -> Result<Board, SetupError> {
        let Self { size, terrain, boxes: mut cells, players, weights, spare_goals } = self;
        cells.sort_unstable();
        cells.dedup();
        let (boxes, goals) = (cells.len(), terrain.iter().filter(|&&ground| ground == Terrain::Goal).count());
        let mut faults = Vec::new();
        match players.len() {
            0 => faults.push(SetupFault::NoPlayer),
            1 => {}
            count => faults.push(SetupFault::SeveralPlayers(count)),
        }
        if goals < boxes {
            faults.push(SetupFault::TooFewGoals { boxes, goals });
        } else if goals > boxes && !spare_goals {
            faults.push(SetupFault::SpareGoals { boxes, goals });
        }
        let bears_box = |&cell: &usize| terrain.get(cell).is_some_and(|ground| ground.bears_box());
        let bears_player = |cell: &usize| {
            terrain.get(*cell).is_some_and(|&ground| ground != Terrain::Wall) && cells.binary_search(cell).is_err()
        };
        if terrain.len() != size.area() || !cells.iter().all(bears_box) || !players.iter().all(bears_player) {
            faults.push(SetupFault::OffFloor);
        }
        if let Some(weights) = weights.as_ref().map(Vec::len).filter(|&weights| weights != boxes) {
            faults.push(SetupFault::WeightCount { boxes, weights });
        }
        match players[..] {
            [player] if faults.is_empty() => Ok(Board { size, terrain, boxes: cells, player, weights, goals }),
            _ => Err(SetupError(faults)),
        }
    }
}

/// One player, and at least as many goals as boxes, all on floor. It is solved when every box is on a goal.
///
/// Floor may touch the edge, beyond which all is wall. Floor, goals and boxes may lie where the
/// player can never come, and there may be no box at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Board {
    size: Size,
    terrain: Vec<Terrain>,
    boxes: Vec<usize>,
    player: usize,
    weights: Option<Vec<u16>>,
    goals: usize,
}

impl Board {
    /// A level without weights or spare goals.
    ///
    /// # Errors
    /// Every reason why these parts make no level, in one sentence.
    pub(super) fn new(size: Size, terrain: Vec<Terrain>, boxes: Vec<usize>, players: &[usize]) -> Result<Self, String> {
        let setup = Setup { size, terrain, boxes, players: players.to_vec(), weights: None, spare_goals: false };
        setup.validate().map_err(|error| error.to_string())
    }

    /// The same level with other weights, or none.
    pub(super) fn with_weights(self, weights: Option<Vec<u16>>) -> Result<Self, SetupError> {
        let Self { size, terrain, boxes, player, .. } = self;
        Setup { size, terrain, boxes, players: vec![player], weights, spare_goals: true }.validate()
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn terrain(&self) -> &[Terrain] {
        &self.terrain
    }

    /// The boxes' cells, in rising order.
    pub(super) fn boxes(&self) -> &[usize] {
        &self.boxes
    }

    pub(super) fn player(&self) -> usize {
        self.player
    }

    /// Each box's weight, in the order of [`Self::boxes`]. A push costs 1 plus the weight.
    ///
    /// Weights count only under the moves metric.
    pub(super) fn weights(&self) -> Option<&[u16]> {
        self.weights.as_deref()
    }

    /// How many goals stay empty in a solved position.
    pub(super) fn spare_goals(&self) -> usize {
        self.goals - self.boxes.len()
    }

    pub(super) fn cells_of(&self, ground: Terrain) -> impl Iterator<Item = usize> {
        (0..self.terrain.len()).filter(move |&cell| self.terrain[cell] == ground)
    }

    /// The next cell, unless it is a wall.
    pub(super) fn floor(&self, cell: usize, direction: Direction) -> Option<usize> {
        self.size.neighbour(cell, direction).filter(|&next| self.terrain[next] != Terrain::Wall)
    }

    /// The pushes that bring a lone box from each cell to one of `goals`.
    pub(super) fn lone_pushes(&self, goals: impl IntoIterator<Item = usize>) -> Vec<Option<u32>> {
        // Backward from the goals: a pull needs floor for the box, and behind it for the player.
        self.size
            .distances(goals, |direction, next| self.terrain[next].bears_box() && self.floor(next, direction).is_some())
    }

    /// The squares from which a box could reach some goal if it were alone.
    pub(super) fn live_squares(&self) -> Vec<bool> {
        self.lone_pushes(self.cells_of(Terrain::Goal)).iter().map(Option::is_some).collect()
    }

    /// A shortest walk that pushes nothing, by breadth-first search from its end, and how many cells that took.
    pub(super) fn walk(
        &self,
        from: usize,
        to: usize,
        has_box: &dyn Fn(usize) -> bool,
    ) -> Option<(Vec<Direction>, usize)> {
        let (mut onward, mut searched) = (HashMap::from([(to, None)]), 0);
        let mut queue = VecDeque::from([Some(to).filter(|&to| !has_box(to))?]);
        while !onward.contains_key(&from) {
            let cell = queue.pop_front()?;
            searched += 1;
            for direction in Direction::ALL {
                if let Some(next) =
                    self.floor(cell, direction).filter(|next| !has_box(*next) && !onward.contains_key(next))
                {
                    onward.insert(next, Some((direction.opposite(), cell)));
                    queue.push_back(next);
                }
            }
        }
        Some((std::iter::successors(onward[&from], |(_, cell)| onward[cell]).map(|(way, _)| way).collect(), searched))
    }

    /// Whether the cell is floor or touches floor, corners included. Other walls are drawn as empty space.
    pub(super) fn touches_floor(&self, cell: usize) -> bool {
        let size = self.size;
        let (row, col) = size.row_col(cell);
        let around = |at: usize, end: usize| at.saturating_sub(1)..(at + 2).min(end);
        around(row, size.rows)
            .any(|row| around(col, size.cols).any(|col| self.terrain[size.cell(row, col)] != Terrain::Wall))
    }
}
