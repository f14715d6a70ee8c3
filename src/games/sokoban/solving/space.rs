//! Sokoban for the textbook algorithms. A state is the player's cell, then the boxes' cells.
//!
//! Boxes go from the lightest to the heaviest, so a place in the state has one weight for good. Boxes
//! of equal weight are interchangeable, so they go in the order of their cells.
//!
//! Under `moves` an action is one step. Under `pushes` it is a walk and a push, and the player is
//! kept on the first cell within walking reach, so that states differ only where it matters.

use super::board::{Board, Terrain};
use super::matching::MatchingEstimator;
use crate::base::Direction;
use crate::games::puzzle::HeuristicKind::{Admissible, Pruning};
use crate::games::puzzle::{Estimator, GridStep, Heuristic, Space, Step};
use crate::games::sokoban::settings::Metric;

/// The player steps off this cell in this direction.
type Action = (u16, Direction);

pub(super) struct SokobanSpace {
    board: Board,
    exits: Exits,
    /// The cost of a step that pushes nothing.
    walk_cost: u64,
    /// The cost of pushing the box at each place of a state. It never falls.
    push_costs: Vec<u64>,
    /// The start, with the player where the level has them.
    placed: Vec<u16>,
    /// Whether an action is a walk and a push.
    merges_walks: bool,
}

/// The floor next to each cell, by direction.
pub(super) struct Exits(Vec<[Option<u16>; 4]>);

impl Exits {
    pub(super) fn of(board: &Board) -> Self {
        let exits = |cell| Direction::ALL.map(|direction| Some(board.floor(cell, direction)? as u16));
        Self((0..board.size().area()).map(exits).collect())
    }

    pub(super) fn next(&self, cell: u16, direction: Direction) -> Option<u16> {
        self.0[usize::from(cell)][direction as usize]
    }
}

impl SokobanSpace {
    pub(super) fn of_costly_actions(board: &Board, metric: Metric) -> Self {
        Self { merges_walks: metric == Metric::Pushes, ..Self::of_steps(board, metric) }
    }

    pub(super) fn of_steps(board: &Board, metric: Metric) -> Self {
        let weights = board.weights().filter(|_| metric == Metric::Moves);
        let push_cost = |place: usize| 1 + weights.map_or(0, |weights| u64::from(weights[place]));
        let boxes = board.boxes().iter().enumerate();
        let mut boxes: Vec<(u64, u16)> = boxes.map(|(place, &cell)| (push_cost(place), cell as u16)).collect();
        boxes.sort_unstable();
        Self {
            board: board.clone(),
            exits: Exits::of(board),
            walk_cost: u64::from(metric == Metric::Moves),
            push_costs: boxes.iter().map(|&(cost, _)| cost).collect(),
            placed: [board.player() as u16].into_iter().chain(boxes.iter().map(|&(_, cell)| cell)).collect(),
            merges_walks: false,
        }
    }

    /// A walk and a push is written as the slide of the cell that the push starts from.
    fn encode(&self, (cell, direction): Action) -> Step {
        if self.merges_walks { Step::sliding(cell, direction) } else { Step::going(direction) }
    }

    fn decode(&self, state: &[u16], step: Step) -> Action {
        match step.on_grid() {
            GridStep::Slide { piece, direction } => (piece, direction),
            _ => (state[0], step.direction().unwrap_or(Direction::Up)),
        }
    }

    fn is_weighted(&self) -> bool {
        self.board.weights().is_some() && self.walk_cost > 0
    }

    fn bears_box(&self, cell: u16) -> bool {
        self.board.terrain()[usize::from(cell)].bears_box()
    }

    fn is_on_goal(&self, cell: u16) -> bool {
        self.board.terrain()[usize::from(cell)] == Terrain::Goal
    }

    /// The next cell, if it is floor without a box.
    fn free(&self, state: &[u16], cell: u16, direction: Direction) -> Option<u16> {
        self.exits.next(cell, direction).filter(|next| !state[1..].contains(next))
    }

    fn can_push(&self, state: &[u16], (cell, direction): Action) -> bool {
        let pushed = self.exits.next(cell, direction).filter(|next| state[1..].contains(next));
        pushed.and_then(|pushed| self.free(state, pushed, direction)).is_some_and(|beyond| self.bears_box(beyond))
    }

    /// The cells that the player can walk to, in order.
    fn region(&self, state: &[u16]) -> impl Iterator<Item = u16> + use<> {
        let is_open =
            |_, cell: usize| self.board.terrain()[cell] != Terrain::Wall && !state[1..].contains(&(cell as u16));
        let reached = self.board.size().flood([usize::from(state[0])], is_open);
        (0..reached.len()).filter(move |&cell| reached[cell]).map(|cell| cell as u16)
    }

    fn normalise(&self, state: &mut [u16]) {
        if self.merges_walks {
            state[0] = self.region(state).next().unwrap_or(state[0]);
        }
    }

    /// Returns the step's cost.
    fn step(&self, state: &mut [u16], (cell, direction): Action) -> u64 {
        let Some(next) = self.exits.next(cell, direction) else { return 0 };
        state[0] = next;
        let boxes = &mut state[1..];
        let pushed = boxes.iter().position(|&own| own == next);
        let Some((place, beyond)) = pushed.zip(self.exits.next(next, direction)) else { return self.walk_cost };
        boxes[place] = beyond;
        let cost = self.push_costs[place];
        let first = self.push_costs.partition_point(|&own| own < cost);
        boxes[first..self.push_costs.partition_point(|&own| own <= cost)].sort_unstable();
        cost
    }

    /// The sum over the boxes of the `pushes` that each needs from its cell, at their cost.
    fn summing(&self, pushes: Vec<Option<u32>>) -> Estimator<'_> {
        let cost = move |(&cell, cost): (&u16, &u64)| Some(u64::from(pushes[usize::from(cell)]?) * cost);
        Box::new(move |state| state[1..].iter().zip(&self.push_costs).map(&cost).sum())
    }

    /// No box leaves a corner, so one there must be on a goal, however many goals there are. A corner
    /// is a cell with no push out of it, so fragile floor counts as a wall for the box alone.
    fn corners(&self) -> Estimator<'_> {
        let slides = |cell, way: Direction| {
            let has_room = self.exits.next(cell, way).is_some_and(|next| self.bears_box(next));
            has_room && self.exits.next(cell, way.opposite()).is_some()
        };
        let is_live = |cell| self.is_on_goal(cell) || Direction::ALL.into_iter().any(|way| slides(cell, way));
        self.summing((0..self.board.size().area()).map(|cell| is_live(cell as u16).then_some(0)).collect())
    }

    fn dead_squares(&self) -> Estimator<'_> {
        self.summing(self.board.live_squares().into_iter().map(|is_live| is_live.then_some(0)).collect())
    }

    /// A step moves at most one box one cell. Every box must reach some goal, and the distance ignores all obstacles.
    fn manhattan(&self) -> Estimator<'_> {
        self.summing(self.board.size().distances(self.board.cells_of(Terrain::Goal), |_, _| true))
    }

    fn matching(&self) -> Estimator<'_> {
        let Some(matching) = MatchingEstimator::new(&self.board, &self.push_costs) else { return self.manhattan() };
        Box::new(move |state| matching.cheapest(&state[1..]))
    }
}

type Rule = fn(&SokobanSpace) -> Estimator<'_>;

/// All four hold under weights, spare goals and fragile floor.
const HEURISTICS: &[(Rule, Heuristic)] = &[
    (
        SokobanSpace::corners,
        Heuristic::new("corners", Pruning).meaning("infinite where a box is in a corner that is no goal, and else 0"),
    ),
    (
        SokobanSpace::dead_squares,
        Heuristic::new("dead-squares", Pruning)
            .meaning("infinite where a box is on a cell from which it can reach no goal, and else 0"),
    ),
    (
        SokobanSpace::manhattan,
        Heuristic::new("manhattan", Admissible)
            .meaning("the sum of each box's distance from its nearest goal, in rows plus columns"),
    ),
    (
        SokobanSpace::matching,
        Heuristic::new("matching", Admissible)
            .meaning("the fewest pushes that take each box to a goal of its own, if no other box were in its way"),
    ),
];

impl Space for SokobanSpace {
    fn start(&self) -> Vec<u16> {
        let mut state = self.placed.clone();
        self.normalise(&mut state);
        state
    }

    fn is_goal(&self, state: &[u16]) -> bool {
        state[1..].iter().all(|&cell| self.is_on_goal(cell))
    }

    fn actions(&self, state: &[u16], into: &mut Vec<Step>) {
        let from = |cell: u16| Direction::ALL.map(|direction| (cell, direction));
        let encode = |action| self.encode(action);
        match self.merges_walks {
            false => into.extend(
                from(state[0])
                    .into_iter()
                    .filter(|&action| self.free(state, action.0, action.1).is_some() || self.can_push(state, action))
                    .map(encode),
            ),
            true => into
                .extend(self.region(state).flat_map(from).filter(|&action| self.can_push(state, action)).map(encode)),
        }
    }

    fn apply(&self, state: &mut [u16], action: Step) -> u64 {
        let cost = self.step(state, self.decode(state, action));
        self.normalise(state);
        cost
    }

    fn heuristics(&self) -> Vec<Heuristic> {
        HEURISTICS.iter().map(|&(_, heuristic)| heuristic).collect()
    }

    fn estimator_at(&self, place: usize) -> Estimator<'_> {
        HEURISTICS[place].0(self)
    }

    fn plan(&self, actions: Vec<Step>) -> Vec<Step> {
        let (mut state, mut directions) = (self.placed.clone(), Vec::new());
        for action in actions {
            let (cell, direction) = self.decode(&state, action);
            let walk = self.board.walk(state[0].into(), cell.into(), &|cell| state[1..].contains(&(cell as u16)));
            directions.extend(walk.into_iter().flat_map(|(walk, _)| walk));
            directions.push(direction);
            self.step(&mut state, (cell, direction));
        }
        directions.into_iter().map(Step::going).collect()
    }

    /// The player's row and column, then each box's in reading order, with its weight if boxes have any.
    fn numbers(&self, state: &[u16]) -> Vec<usize> {
        let place = |cell: u16| <[usize; 2]>::from(self.board.size().row_col(cell.into()));
        let mut boxes: Vec<(u16, u64)> = state[1..].iter().copied().zip(self.push_costs.iter().copied()).collect();
        boxes.sort_unstable();
        let weight = |cost: u64| self.is_weighted().then_some(cost as usize - 1);
        let boxes = boxes.into_iter().flat_map(|(cell, cost)| place(cell).into_iter().chain(weight(cost)));
        place(state[0]).into_iter().chain(boxes).collect()
    }

    fn attributes(&self) -> serde_json::Value {
        let size = self.board.size();
        let cells = |ground| self.board.cells_of(ground).map(|cell| size.row_col(cell)).collect::<Vec<_>>();
        serde_json::json!({
            "game": "sokoban",
            "rows": size.rows,
            "cols": size.cols,
            "walls": cells(Terrain::Wall),
            "goals": cells(Terrain::Goal),
            "fragile": cells(Terrain::Fragile),
            "weighted": self.is_weighted(),
            "walk_cost": self.walk_cost,
        })
    }
}
