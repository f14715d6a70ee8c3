//! Dynamic programming on a carving decomposition: the cheapest tour of any number of goals, where corridors are narrow.
//!
//! A cheapest walk crosses each edge between two cells at most twice. Such counts make a walk exactly if they are
//! connected, and even at every cell but its ends (Euler). So all that matters of a region, from outside, is how
//! often each edge of its cut is crossed, which of those edges it connects, and whether the walk ends in it.
//! Regions are merged in pairs, and each keeps its cheapest counts for every such signature. The work is linear in
//! the cells, and exponential in the widest cut.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use foldhash::fast::FixedState;

use super::super::Board;
use crate::base::{Meter, Random};

const MAX_CELLS: usize = 50_000;
const MAX_CUT: usize = 10;
const MAX_ENTRIES: usize = 4_000_000;
/// The edge by which the walk enters its start. It is never merged away, so every component must reach it.
const ENTRANCE: usize = 0;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Signature {
    /// For each edge of the cut.
    crossings: [u8; MAX_CUT],
    /// For each edge that is crossed, the place of the first edge that the region connects it to.
    components: [u8; MAX_CUT],
    has_end: bool,
}

struct Entry {
    signature: Signature,
    cost: u64,
    /// The entries of the two parts that it was made from.
    sources: [u32; 2],
}

/// The first regions are single cells, each later one is two earlier ones, and the last is the whole maze.
struct Decomposition {
    cuts: Vec<Vec<usize>>,
    parts: Vec<[usize; 2]>,
    work: u64,
}

/// `goals` in the order of a cheapest tour from `cells[0]`. `cells` are all that it can reach, and `goals` are
/// among them and sorted. `None` if the maze is too open, or at a limit.
///
/// `max_work` is in pairs of entries, by a rough estimate.
pub(super) fn cheapest_order(
    board: &Board,
    cells: &[usize],
    goals: &[usize],
    max_work: u64,
    meter: &mut Meter,
) -> Option<Vec<usize>> {
    if cells.len() > MAX_CELLS {
        return None;
    }
    let places: HashMap<usize, usize> = cells.iter().copied().zip(0..).collect();
    let (mut edges, mut cuts) = (vec![[0, 0]], vec![Vec::new(); cells.len()]);
    cuts[0].push(ENTRANCE);
    for (place, &cell) in cells.iter().enumerate() {
        for &other in board.size.neighbours(cell).filter_map(|next| places.get(&next)).filter(|&&other| other > place) {
            [place, other].into_iter().for_each(|end| cuts[end].push(edges.len()));
            edges.push([place, other]);
        }
    }
    // Ties decide much, so the order of the merges is drawn again for as long as that is the smaller cost.
    let (mut best, mut random) = (None::<Decomposition>, Random::new(0));
    for spent in (0..32).map(|tries| tries * 64 * cells.len() as u64) {
        if spent < best.as_ref().map_or(max_work / 16 + 1, |best| best.work) {
            meter.spend(cells.len() as u64).ok()?;
            best =
                best.into_iter().chain(decompose(&cuts, edges.clone(), max_work, &mut random)).min_by_key(|it| it.work);
        }
    }
    let Decomposition { cuts, parts, .. } = best?;
    let is_goal = |cell: &usize| goals.binary_search(cell).is_ok();
    let single = |(cell, cut): (&usize, &Vec<usize>)| cell_table(cut, board.cost(*cell), is_goal(cell));
    let (mut tables, mut room): (Vec<Vec<Entry>>, _) = (cells.iter().zip(&cuts).map(single).collect(), MAX_ENTRIES);
    for (&[one, other], cut) in parts.iter().zip(&cuts[cells.len()..]) {
        tables.push(join([&tables[one], &tables[other]], [&cuts[one], &cuts[other]], cut, &mut room, meter)?);
    }
    // The whole maze has one entry: the entrance is crossed once, so by parity the walk has an end.
    let (mut crossings, mut open) = (vec![0; edges.len()], vec![(tables.len() - 1, 0)]);
    while let Some((region, entry)) = open.pop() {
        let Entry { signature, sources, .. } = tables[region].get(entry as usize)?;
        cuts[region].iter().zip(signature.crossings).for_each(|(&edge, count)| crossings[edge] = count);
        open.extend(region.checked_sub(cells.len()).into_iter().flat_map(|at| parts[at].into_iter().zip(*sources)));
    }
    // Hierholzer's algorithm, which finds the walk from its end back.
    let (mut path, mut walk) = (vec![0], Vec::new());
    while let Some(&here) = path.last() {
        if let Some(&edge) = cuts[here].iter().find(|&&edge| edge != ENTRANCE && crossings[edge] > 0) {
            crossings[edge] -= 1;
            path.push(edges[edge][0] + edges[edge][1] - here);
        } else {
            walk.extend(path.pop());
        }
    }
    Some(walk.into_iter().rev().map(|place| cells[place]).filter(is_goal).collect())
}

/// Greedily: first any merge that widens no cut, and then the one with the narrowest. `edges` give their two regions.
fn decompose(
    cells: &[Vec<usize>],
    mut edges: Vec<[usize; 2]>,
    max_work: u64,
    random: &mut Random,
) -> Option<Decomposition> {
    let (mut cuts, mut parts, mut work) = (cells.to_vec(), Vec::new(), 0);
    let mut offer = |cuts: &[Vec<usize>], [one, other]: [usize; 2]| {
        let width = outer_edges(&cuts[one], &cuts[other]).count();
        Reverse((if width <= cuts[one].len().max(cuts[other].len()) { 0 } else { width }, random.next(), [one, other]))
    };
    let mut offers: BinaryHeap<_> = edges[1..].iter().map(|&pair| offer(&cuts, pair)).collect();
    let mut is_merged = vec![false; 2 * cells.len()];
    while let Some(Reverse((_, _, pair @ [one, other]))) = offers.pop() {
        if is_merged[one] || is_merged[other] {
            continue;
        }
        let (region, cut) = (cuts.len(), outer_edges(&cuts[one], &cuts[other]).collect::<Vec<_>>());
        // A table grows about fivefold with each edge, and only entries that agree on a shared edge are paired.
        let shared = (cuts[one].len() + cuts[other].len() - cut.len()) / 2;
        work += 5_u64.pow(cut.len() as u32) * 8_u64.pow(shared as u32) / 16;
        if cut.len() > MAX_CUT || work > max_work {
            return None;
        }
        (is_merged[one], is_merged[other]) = (true, true);
        parts.push(pair);
        cuts.push(cut);
        for &edge in cuts[region].iter().filter(|&&edge| edge != ENTRANCE) {
            edges[edge] = edges[edge].map(|end| if is_merged[end] { region } else { end });
            offers.push(offer(&cuts, edges[edge]));
        }
    }
    Some(Decomposition { cuts, parts, work })
}

fn outer_edges<'a>(one: &'a [usize], other: &'a [usize]) -> impl Iterator<Item = usize> + 'a {
    one.iter().chain(other).copied().filter(|edge| one.contains(edge) != other.contains(edge))
}

/// A goal must be entered, and only a goal can end the walk.
fn cell_table(cut: &[usize], cost: u64, is_goal: bool) -> Vec<Entry> {
    let entry = |code: u8| {
        let mut signature = Signature::default();
        for place in 0..cut.len() {
            signature.crossings[place] = code / 3_u8.pow(place as u32) % 3;
            let first = signature.crossings.iter().position(|&count| count > 0);
            signature.components[place] = first.filter(|_| signature.crossings[place] > 0).unwrap_or(0) as u8;
        }
        let degree: u8 = signature.crossings.iter().sum();
        signature.has_end = degree % 2 == 1;
        let is_walk = if is_goal { degree > 0 } else { !signature.has_end };
        let entry = Entry { signature, cost: cost * u64::from(degree.div_ceil(2)), sources: [0; 2] };
        (is_walk && (cut[0] != ENTRANCE || signature.crossings[0] == 1)).then_some(entry)
    };
    (0..3_u8.pow(cut.len() as u32)).filter_map(entry).collect()
}

/// The table of two regions together. `room` is how many more entries may be kept.
fn join(
    tables: [&[Entry]; 2],
    cuts: [&[usize]; 2],
    cut: &[usize],
    room: &mut usize,
    meter: &mut Meter,
) -> Option<Vec<Entry>> {
    let place = |side: usize, edge: usize| cuts[side].iter().position(|&own| own == edge);
    let shared: Vec<[usize; 2]> = cuts[0].iter().filter_map(|&edge| Some([place(0, edge)?, place(1, edge)?])).collect();
    let outer: Vec<_> =
        cut.iter().filter_map(|&edge| (0..2).find_map(|side| Some((side, place(side, edge)?)))).collect();
    let on_shared = |side: usize, entry: &Entry| {
        shared.iter().fold(0, |code, places| 3 * code + usize::from(entry.signature.crossings[places[side]]))
    };
    let mut partners = vec![Vec::new(); 3_usize.pow(shared.len() as u32)];
    (0..).zip(tables[1]).for_each(|(at, entry)| partners[on_shared(1, entry)].push((at, entry)));
    let (mut table, mut places) = (Vec::<Entry>::new(), HashMap::with_hasher(FixedState::default()));
    for (first, one) in (0..).zip(tables[0]) {
        let partners = &partners[on_shared(0, one)];
        meter.spend(partners.len().div_ceil(16) as u64).ok()?;
        for &(second, other) in partners {
            let Some(signature) = joined([&one.signature, &other.signature], &shared, &outer) else { continue };
            let entry = Entry { signature, cost: one.cost + other.cost, sources: [first, second] };
            let place = *places.entry(signature).or_insert(table.len());
            if place == table.len() {
                *room = room.checked_sub(1)?;
                table.push(entry);
            } else if entry.cost < table[place].cost {
                table[place] = entry;
            }
        }
    }
    Some(table)
}

/// `None` if the walk would end twice, or a part of it would be shut off from the rest.
fn joined(parts: [&Signature; 2], shared: &[[usize; 2]], outer: &[(usize, usize)]) -> Option<Signature> {
    if parts[0].has_end && parts[1].has_end {
        return None;
    }
    let component = |side: usize, place: usize| side * MAX_CUT + usize::from(parts[side].components[place]);
    let crossed = || shared.iter().filter(|places| parts[0].crossings[places[0]] > 0);
    let mut roots: [u8; 2 * MAX_CUT] = std::array::from_fn(|component| component as u8);
    for &[one, other] in crossed() {
        let (kept, gone) = (roots[component(0, one)], roots[component(1, other)]);
        roots = roots.map(|root| if root == gone { kept } else { root });
    }
    let mut signature = Signature { has_end: parts[0].has_end || parts[1].has_end, ..Signature::default() };
    let mut firsts = [None; 2 * MAX_CUT];
    for (at, &(side, place)) in outer.iter().enumerate().filter(|(_, it)| parts[it.0].crossings[it.1] > 0) {
        signature.crossings[at] = parts[side].crossings[place];
        signature.components[at] = *firsts[usize::from(roots[component(side, place)])].get_or_insert(at as u8);
    }
    crossed().all(|places| firsts[usize::from(roots[component(0, places[0])])].is_some()).then_some(signature)
}
