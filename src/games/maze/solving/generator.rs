//! Mazes by randomised depth-first search, with some walls taken out so that there is a choice of ways.

use super::super::Board;
use super::super::reader::{MAX_GOALS, MAX_SIDE};
use super::super::routes::Routes;
use super::super::settings::Weights;
use crate::base::{Direction, Size, Stop};
use crate::games::puzzle::{Costs, Generator, GeneratorContext, LevelDraft, LevelRequest};

const PROOF_NODES: u64 = 20_000_000;

struct Mazes {
    size: Size,
    goals: usize,
    /// Each kind of terrain, and its cost.
    terrain: Vec<(char, u16)>,
    /// With no loops, there is one way to each cell.
    has_loops: bool,
    is_unsolvable: bool,
}

pub(super) fn new(request: &LevelRequest) -> Result<Box<dyn Generator>, String> {
    request.takes_only(&["--goals", "--unique", "--unsolvable"])?;
    let (size, goals) = (request.size.unwrap_or(Size { rows: 11, cols: 21 }), request.goals.unwrap_or(1));
    size.within(MAX_SIDE)?;
    if size.rows.min(size.cols) < 5 {
        return Err(format!("a {size} maze has no room: the size counts the outer walls, and the least is 5x5"));
    }
    let most = MAX_GOALS.min((size.rows - 1) / 2 * ((size.cols - 1) / 2) - 1);
    if !(1..=most).contains(&goals) || request.unique && goals > 1 {
        return Err(format!("a {size} maze takes from 1 to {most} goals, and one with --unique"));
    }
    let weights = request.settings.get::<Weights>().unwrap_or_default().0;
    let symbol = |(text, cost): (String, u16)| Some((text.parse().ok().filter(|&c| !"#%SG., ;\t".contains(c))?, cost));
    let terrain = weights.into_iter().map(symbol).collect::<Option<_>>();
    let terrain = terrain.ok_or("each kind of terrain in `weights` must be one character that means nothing else")?;
    Ok(Box::new(Mazes { size, goals, terrain, has_loops: !request.unique, is_unsolvable: request.unsolvable }))
}

impl Mazes {
    /// Rooms lie on odd rows and columns, with a wall or a door between each two.
    fn carve(&self, start: usize, context: &mut GeneratorContext) -> Vec<char> {
        let (size, mut cells, mut path) = (self.size, vec!['#'; self.size.area()], vec![start]);
        let is_inside = |&cell: &usize| size.neighbours(cell).count() == 4;
        let beyond = |room, way| {
            Some((size.neighbour(room, way)?, size.neighbour(size.neighbour(room, way)?, way).filter(is_inside)?))
        };
        cells[start] = '.';
        while let Some(&room) = path.last() {
            let ways = || Direction::ALL.into_iter().filter_map(|way| beyond(room, way));
            let unvisited: Vec<_> = ways().filter(|&(_, next)| cells[next] == '#').collect();
            if let Some((door, next)) = context.pick(&unvisited) {
                (cells[door], cells[next]) = ('.', '.');
                path.push(next);
                continue;
            }
            let more =
                context.pick(&ways().collect::<Vec<_>>()).filter(|_| self.has_loops && context.random.below(4) == 0);
            more.into_iter().for_each(|(door, _)| cells[door] = '.');
            path.pop();
        }
        cells
    }
}

impl Generator for Mazes {
    fn draft(&self, optimum: Option<&Costs>, context: &mut GeneratorContext) -> Result<Option<LevelDraft>, Stop> {
        let (size, start) = (self.size, self.size.cell(1, 1));
        context.meter.spend(size.area() as u64)?;
        let mut cells = self.carve(start, context);
        let mut costs: Vec<Option<u16>> = cells.iter().map(|&cell| (cell != '#').then_some(1)).collect();
        let mut open: Vec<usize> = (0..size.area()).filter(|&cell| cells[cell] == '.' && cell != start).collect();
        context.random.shuffle(&mut open);
        let rough = if self.terrain.is_empty() { 0 } else { open.len() / 4 };
        for (cell, &(symbol, cost)) in open.drain(..rough).zip(self.terrain.iter().cycle()) {
            (cells[cell], costs[cell]) = (symbol, Some(cost));
        }
        // The start and a goal both cost 1 to enter, so the distance between them is the same both ways.
        let routes = Routes::new(&Board { size, costs, start, goals: Vec::new(), is_tour: false }, &[start], None);
        let goals = match optimum {
            _ if self.goals > 1 => open.get(..self.goals).map(<[usize]>::to_vec),
            Some(range) => open
                .iter()
                .find(|&&cell| routes.distance(cell).is_some_and(|it| range.contains(&it)))
                .map(|&cell| vec![cell]),
            None => open.iter().max_by_key(|&&cell| routes.distance(cell)).map(|&cell| vec![cell]),
        };
        let Some(goals) = goals else { return Ok(None) };
        size.neighbours(goals[0]).filter(|_| self.is_unsolvable).for_each(|cell| cells[cell] = '#');
        goals.into_iter().for_each(|goal| cells[goal] = 'G');
        cells[start] = 'S';
        Ok(Some(LevelDraft::ToProve(
            cells.chunks(size.cols).flat_map(|row| row.iter().chain(&['\n'])).collect(),
            PROOF_NODES,
        )))
    }
}
