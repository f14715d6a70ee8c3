//! Random rooms, with their goals close together so that the boxes compete for space.

use super::board::{Board, Terrain};
use crate::base::{Direction, Size};
use crate::games::puzzle::GeneratorContext;

/// A walled room with every box on its goal, or `None` if this one came out too cramped.
pub(super) fn solved(size: Size, boxes: usize, context: &mut GeneratorContext) -> Option<Board> {
    let is_floor = floor(size, context)?;
    let next = |cell, way| size.neighbour(cell, way).filter(|&next| is_floor[next]);
    let takes_a_push =
        |cell| Direction::ALL.into_iter().any(|way| next(cell, way).and_then(|from| next(from, way)).is_some());
    let mut goals: Vec<usize> = (0..size.area()).filter(|&cell| is_floor[cell] && takes_a_push(cell)).collect();
    let centre = context.pick(&goals)?;
    let scatter = 2 + context.random.below(4 + boxes);
    let mut ranked: Vec<(usize, usize)> =
        goals.iter().map(|&cell| (size.distance(centre, cell) + context.random.below(scatter), cell)).collect();
    ranked.sort_unstable();
    goals = ranked.get(..boxes)?.iter().map(|&(_, cell)| cell).collect();
    let mut terrain: Vec<Terrain> =
        is_floor.iter().map(|&is_floor| if is_floor { Terrain::Floor } else { Terrain::Wall }).collect();
    goals.iter().for_each(|&goal| terrain[goal] = Terrain::Goal);
    let player = terrain.iter().position(|&ground| ground == Terrain::Floor)?;
    Board::new(size, terrain, goals, &[player]).ok()
}

/// Drops small blocks of wall into the interior, and keeps one connected part of what is left.
fn floor(size: Size, context: &mut GeneratorContext) -> Option<Vec<bool>> {
    let is_interior = |cell: &usize| size.neighbours(*cell).count() == 4;
    let interior: Vec<usize> = (0..size.area()).filter(is_interior).collect();
    let mut is_floor: Vec<bool> = (0..size.area()).map(|cell| is_interior(&cell)).collect();
    let most_blocks = interior.len() / 4;
    for _ in 0..context.between(most_blocks as u64 / 3, most_blocks as u64) {
        let (cell, way) = (context.pick(&interior)?, context.pick(&Direction::ALL)?);
        let block = std::iter::successors(Some(cell), |&cell| size.neighbour(cell, way));
        block.take(1 + context.random.below(2)).for_each(|cell| is_floor[cell] = false);
    }
    let origin = context.pick(&interior).filter(|&cell| is_floor[cell])?;
    let connected = size.flood([origin], |_, cell| is_floor[cell]);
    (2 * connected.iter().filter(|&&is_in| is_in).count() >= interior.len()).then_some(connected)
}
