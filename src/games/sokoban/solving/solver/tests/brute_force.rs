//! Seeded boards, and a brute-force solver that shares no code with the real one.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::base::{Direction, Random, Size};
use crate::games::puzzle::{Position, Step};
use crate::games::sokoban::board::{Board, Setup, Terrain};
use crate::games::sokoban::rules::SokobanPosition;
use crate::games::sokoban::settings::Metric;

/// The boxes' cells and weights in rising order, and the player's cell.
pub(crate) type State = (Vec<(usize, u16)>, usize);

pub(crate) fn start(board: &Board) -> State {
    let weight = |index: usize| board.weights().map_or(0, |weights| weights[index]);
    (board.boxes().iter().enumerate().map(|(index, &cell)| (cell, weight(index))).collect(), board.player())
}

pub(crate) fn is_solved(board: &Board, state: &State) -> bool {
    state.0.iter().all(|&(cell, _)| board.terrain()[cell] == Terrain::Goal)
}

/// The state after a step and the step's cost, if it is legal.
pub(crate) fn play(
    board: &Board,
    metric: Metric,
    (boxes, player): &State,
    direction: Direction,
) -> Option<(State, u64)> {
    let floor_after = |cell| {
        let next = board.size().neighbour(cell, direction)?;
        (board.terrain()[next] != Terrain::Wall).then_some(next)
    };
    let player = floor_after(*player)?;
    let mut boxes = boxes.clone();
    let Ok(pushed) = boxes.binary_search_by_key(&player, |&(cell, _)| cell) else {
        return Some(((boxes, player), u64::from(metric == Metric::Moves)));
    };
    let is_free =
        |&beyond: &usize| board.terrain()[beyond] != Terrain::Fragile && boxes.iter().all(|it| it.0 != beyond);
    boxes[pushed].0 = floor_after(player).filter(is_free)?;
    let weight = if metric == Metric::Moves { boxes[pushed].1 } else { 0 };
    boxes.sort_unstable();
    Some(((boxes, player), 1 + u64::from(weight)))
}

/// The cost of a plan, which must be legal and solve the level.
pub(crate) fn cost(board: &Board, metric: Metric, plan: &[Direction]) -> u64 {
    let (end, cost) = plan.iter().fold((start(board), 0), |(state, spent), &direction| {
        let (next, cost) = play(board, metric, &state, direction).expect("a legal step");
        (next, spent + cost)
    });
    assert!(is_solved(board, &end), "{plan:?} does not solve {board:?}");
    cost
}

/// Every state that can be reached, with the states one step before it and the costs of those steps.
fn sources(board: &Board, metric: Metric) -> HashMap<State, Vec<(State, u64)>> {
    let mut sources = HashMap::from([(start(board), Vec::new())]);
    let mut stack = vec![start(board)];
    while let Some(state) = stack.pop() {
        for direction in Direction::ALL {
            let Some((next, cost)) = play(board, metric, &state, direction) else { continue };
            if !sources.contains_key(&next) {
                stack.push(next.clone());
            }
            sources.entry(next).or_default().push((state.clone(), cost));
        }
    }
    sources
}

/// Every state that can be reached, in order, with its fewest pushes if it can be finished.
pub(crate) fn positions(board: &Board) -> Vec<(State, Option<u64>)> {
    let sources = sources(board, Metric::Pushes);
    let distances = cheapest_finishes(board, &sources);
    let mut positions: Vec<_> = sources.keys().map(|state| (state.clone(), distances.get(state).copied())).collect();
    positions.sort_unstable();
    positions
}

/// The cheapest finish from every state that can be reached and has one.
pub(crate) fn distances(board: &Board, metric: Metric) -> HashMap<State, u64> {
    cheapest_finishes(board, &sources(board, metric))
}

fn cheapest_finishes(board: &Board, sources: &HashMap<State, Vec<(State, u64)>>) -> HashMap<State, u64> {
    let solved = sources.keys().filter(|state| is_solved(board, state));
    let mut queue: BinaryHeap<_> = solved.map(|state| (Reverse(0), state)).collect();
    let mut distances = HashMap::new();
    while let Some((Reverse(distance), state)) = queue.pop() {
        if distances.contains_key(state) {
            continue;
        }
        distances.insert(state.clone(), distance);
        queue.extend(sources[state].iter().map(|(source, cost)| (Reverse(distance + cost), source)));
    }
    distances
}

/// The optimum by Dijkstra's algorithm over the simulator that judges students.
pub(crate) fn optimum(board: &Board, metric: Metric) -> Option<u64> {
    // The simulator decides what is legal, what it costs and what is solved. States only name its positions.
    let mut positions = vec![(SokobanPosition::new(board, metric), start(board))];
    let mut costs = HashMap::from([(start(board), 0)]);
    let mut queue = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((spent, index))) = queue.pop() {
        let (position, state) = positions[index].clone();
        if position.is_solved() {
            return Some(spent);
        }
        for direction in Direction::ALL.into_iter().filter(|_| costs[&state] == spent).collect::<Vec<_>>() {
            let mut next = position.clone();
            let Ok(cost) = next.apply(Step::going(direction)) else { continue };
            let (state, _) = play(board, metric, &state, direction).expect("a legal step");
            if costs.get(&state).is_none_or(|&known| spent + cost < known) {
                costs.insert(state.clone(), spent + cost);
                queue.push(Reverse((spent + cost, positions.len())));
                positions.push((next, state));
            }
        }
    }
    None
}

/// The same board with any of weights, spare goals and fragile floor, and at least one of them.
pub(crate) fn with_variants(random: &mut Random, board: &Board) -> Board {
    let variants = 1 + random.below(7);
    let mut terrain = board.terrain().to_vec();
    for (variant, ground) in [(1, Terrain::Goal), (1, Terrain::Goal), (2, Terrain::Fragile), (2, Terrain::Fragile)] {
        let cell = random.below(terrain.len());
        if variants & variant != 0 && terrain[cell] == Terrain::Floor && !board.boxes().contains(&cell) {
            terrain[cell] = ground;
        }
    }
    let heaviest = [2, 4, 100, 1 << 16][random.below(4)];
    let weights = (variants & 4 != 0).then(|| board.boxes().iter().map(|_| random.below(heaviest) as u16).collect());
    let (boxes, players) = (board.boxes().to_vec(), vec![board.player()]);
    Setup { size: board.size(), terrain, boxes, players, weights, spare_goals: true }.validate().unwrap()
}

/// Draws a board from XSB rows of equal length.
pub(crate) fn board(rows: &[impl AsRef<str>]) -> Board {
    let size = Size { rows: rows.len(), cols: rows[0].as_ref().len() };
    let symbols: Vec<_> = rows.iter().flat_map(|row| row.as_ref().chars()).collect();
    let cells = |kinds: &str| -> Vec<_> { (0..size.area()).filter(|&cell| kinds.contains(symbols[cell])).collect() };
    let ground = |symbol: &char| match symbol {
        '#' => Terrain::Wall,
        '.' | '*' | '+' => Terrain::Goal,
        '~' => Terrain::Fragile,
        _ => Terrain::Floor,
    };
    let terrain = symbols.iter().map(ground).collect();
    Setup { size, terrain, boxes: cells("$*"), players: cells("@+"), weights: None, spare_goals: true }
        .validate()
        .unwrap()
}

/// A board without a border. Half of them are symmetric, and many have no solution.
pub(crate) fn random_board(random: &mut Random, longest_side: usize, max_boxes: usize) -> Board {
    loop {
        let mut side = || longest_side - random.below(3);
        let size = Size { rows: side(), cols: side() };
        let symmetry = random.below(8);
        let twin = |cell: usize| match (symmetry, size.row_col(cell)) {
            (0, (row, col)) => size.cell(size.rows - 1 - row, col),
            (1, _) => size.area() - 1 - cell,
            (2, (row, col)) if size.rows == size.cols => size.cell(col, row),
            (3, (row, col)) if size.rows == size.cols => size.cell(col, size.rows - 1 - row),
            _ => cell,
        };
        let mut scatter = |times: usize, margin: usize| -> Vec<usize> {
            let mut inside = |length: usize| margin + random.below(length - 2 * margin);
            let firsts = (0..times).map(|_| size.cell(inside(size.rows), inside(size.cols)));
            let orbit = |cell| std::iter::successors(Some(cell), |&cell| Some(twin(cell))).take(4);
            firsts.flat_map(orbit).collect()
        };
        let count = 1 + scatter(1, 0)[0] % max_boxes;
        let mut terrain = vec![Terrain::Floor; size.area()];
        for (ground, times) in [(Terrain::Wall, size.area() / 7), (Terrain::Goal, count)] {
            scatter(times, 0).into_iter().for_each(|cell| terrain[cell] = ground);
        }
        let boxes = scatter(count, usize::from(count > 1));
        match Board::new(size, terrain, boxes, &[random.below(size.area())]) {
            Ok(board) if board.boxes().len() <= max_boxes => return board,
            _ => {}
        }
    }
}

/// A board that has a solution, because its boxes were pulled off their goals.
pub(crate) fn pulled_board(random: &mut Random, size: Size, boxes: usize) -> Board {
    let mut cells: Vec<_> = (0..size.area()).collect();
    random.shuffle(&mut cells);
    let mut terrain = vec![Terrain::Floor; size.area()];
    let walls = cells.split_off(size.area() * 5 / 6);
    walls.iter().for_each(|&cell| terrain[cell] = Terrain::Wall);
    let mut player = cells[boxes];
    cells.truncate(boxes);
    cells.iter().for_each(|&cell| terrain[cell] = Terrain::Goal);
    for _ in 0..30 * size.area() {
        let way = Direction::ALL[random.below(4)];
        let is_free = |cell: &usize| terrain[*cell] != Terrain::Wall && !cells.contains(cell);
        let Some(next) = size.neighbour(player, way).filter(is_free) else { continue };
        let behind = size.neighbour(player, way.opposite());
        if let Some(pulled) = cells.iter_mut().find(|cell| Some(**cell) == behind) {
            *pulled = if random.below(3) > 0 { player } else { *pulled };
        }
        player = next;
    }
    Board::new(size, terrain, cells, &[player]).unwrap()
}

/// A few boxes in the far corner of a larger room.
pub(crate) fn padded_board(random: &mut Random, size: Size) -> Board {
    let small = pulled_board(random, Size { rows: 6, cols: 6 }, 3);
    let place = |cell: usize| size.cell(size.rows - 6 + cell / 6, size.cols - 6 + cell % 6);
    let mut terrain = vec![Terrain::Floor; size.area()];
    (0..36).for_each(|cell| terrain[place(cell)] = small.terrain()[cell]);
    Board::new(size, terrain, small.boxes().iter().map(|&cell| place(cell)).collect(), &[place(small.player())])
        .unwrap()
}

/// A room of boxes and a room of goals, joined by a door and sometimes by a second.
pub(crate) fn two_rooms(random: &mut Random, boxes: usize) -> Board {
    let size = Size { rows: 5, cols: 9 };
    let mut terrain: Vec<_> = (0..size.area())
        .map(|cell| if cell % 9 == 5 || random.below(9) == 0 { Terrain::Wall } else { Terrain::Floor })
        .collect();
    let mut inner = [10, 11, 12, 19, 20, 21, 28, 29, 30];
    let mut far: Vec<_> = (0..size.area()).filter(|cell| cell % 9 > 5 && (9..36).contains(cell)).collect();
    random.shuffle(&mut inner);
    random.shuffle(&mut far);
    for door in [23, [23, 5, 41, 32][random.below(4)]] {
        terrain[door - 1..=door + 1].fill(Terrain::Floor);
    }
    inner[..=boxes].iter().for_each(|&cell| terrain[cell] = Terrain::Floor);
    far[..boxes].iter().for_each(|&cell| terrain[cell] = Terrain::Goal);
    Board::new(size, terrain, inner[..boxes].to_vec(), &[inner[boxes]]).unwrap()
}
