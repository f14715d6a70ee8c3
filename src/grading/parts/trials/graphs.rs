//! The graphs of the trials. They are the same for every student, and on every machine.
//!
//! A change to them needs a new [`Trial::REVISION`].

use std::sync::LazyLock;

use super::graph::{MAX_STATES, TrialGraph};
use crate::assignment::{SearchOrder, Trial};
use crate::base::{Random, Sorting};

/// How many random graphs there are of each size, from 3 states up.
const RANDOM_GRAPHS: [usize; MAX_STATES - 2] = [30, 80, 70, 50, 20, 15, 15];
/// A right search that remembers no state follows every walk up to the goal's distance. There are at most this many.
const MAX_WALKS: usize = 120;

type Drawn = (&'static [(usize, usize, u32)], &'static [u32]);

/// Each is tried with its successors in both orders.
const TRAPS: &[Drawn] = &[
    (&[(0, 1, 1)], &[1, 0]),
    (&[(0, 1, 1), (1, 2, 1)], &[2, 1, 0]),
    // A cycle, for a search that remembers no state.
    (&[(0, 1, 1), (1, 0, 1), (1, 2, 1)], &[0, 0, 0]),
    // The first way to the goal is not the cheapest.
    (&[(0, 1, 1), (0, 2, 3), (1, 2, 1)], &[0, 0, 0]),
    // The last way to the goal is neither the cheapest nor the shortest.
    (&[(0, 1, 1), (0, 2, 2), (1, 2, 3)], &[0, 0, 0]),
    // With h weighted by more than 1.05, and by more than 1.005, the dearer way looks cheaper.
    (&[(0, 1, 1), (0, 2, 22), (1, 2, 20)], &[21, 20, 0]),
    (&[(0, 1, 1), (0, 2, 202), (1, 2, 200)], &[201, 200, 0]),
    // With h weighted by less than 0.95, A comes before B.
    (&[(0, 1, 1), (0, 2, 19), (1, 3, 20), (2, 3, 1)], &[20, 20, 1, 0]),
    // A depth-limited search that meets C or D first by the long way must enter it again by the short one.
    (&[(0, 1, 1), (0, 2, 1), (1, 2, 1), (2, 3, 1), (3, 4, 1)], &[0; 5]),
    (&[(0, 1, 1), (0, 2, 1), (1, 3, 1), (3, 4, 1), (2, 4, 1), (4, 5, 1)], &[0; 6]),
    // A chain as long as any graph here.
    (&[(0, 1, 1), (1, 2, 1), (2, 3, 1), (3, 4, 1), (4, 5, 1), (5, 6, 1), (6, 7, 1), (7, 8, 1)], &[8; 9]),
];

const WITHOUT_PLAN: &[Drawn] = &[
    (&[(1, 0, 1)], &[0, 0]),
    (&[(0, 1, 1), (2, 1, 1)], &[1, 1, 0]),
    (&[(0, 1, 1), (1, 0, 1), (2, 0, 1)], &[1, 1, 0]),
    (&[(0, 1, 1), (0, 2, 3), (1, 2, 1), (2, 3, 2), (3, 0, 1), (3, 1, 1), (4, 3, 1)], &[3, 2, 2, 1, 0]),
];

const STARTS_AT_GOAL: &[Drawn] = &[(&[(0, 1, 1)], &[0, 0]), (&[(0, 1, 1), (1, 0, 1)], &[0, 0])];

static WITH_PLAN: LazyLock<Vec<TrialGraph>> = LazyLock::new(|| {
    let mut graphs: Vec<TrialGraph> = drawn(TRAPS).collect();
    for mut graph in drawn(TRAPS) {
        graph.edges.iter_mut().for_each(|edges| edges.reverse());
        graphs.push(graph);
    }
    let mut random = Random::new(1);
    for (states, count) in (3..).zip(RANDOM_GRAPHS) {
        graphs.extend(std::iter::repeat_with(|| random_graph(states, &mut random)).filter(is_fair).take(count));
    }
    graphs.order_by_cached_key(|graph| (graph.size(), graph.clone()));
    graphs.dedup();
    graphs
});

static EDGE_CASES: LazyLock<Vec<TrialGraph>> = LazyLock::new(|| {
    drawn(STARTS_AT_GOAL).map(|graph| TrialGraph { goal: 0, ..graph }).chain(drawn(WITHOUT_PLAN)).collect()
});

/// The smallest first.
pub(super) fn graphs(trial: Trial, order: SearchOrder) -> &'static [TrialGraph] {
    match trial {
        Trial::Graphs => &WITH_PLAN,
        // Where there is no plan, an iterative search may raise its limit for ever.
        Trial::EdgeCases if order.is_iterative() => &EDGE_CASES[..STARTS_AT_GOAL.len()],
        Trial::EdgeCases => &EDGE_CASES,
    }
}

fn drawn(list: &[Drawn]) -> impl Iterator<Item = TrialGraph> {
    list.iter().map(|(edges, estimates)| TrialGraph::new(edges, estimates))
}

/// Every state can be reached. Low costs make ties.
fn random_graph(states: usize, random: &mut Random) -> TrialGraph {
    let dearest = [2, 4, 9][random.below(3)];
    let mut pairs: Vec<(usize, usize)> =
        (1..states).map(|state| (state - 1 - random.below(state.min(3)), state)).collect();
    for _ in 0..=random.below(2 * states - 2) {
        let pair = (random.below(states - 1), random.below(states));
        pairs.extend((pair.0 != pair.1 && !pairs.contains(&pair)).then_some(pair));
    }
    random.shuffle(&mut pairs);
    let edges: Vec<_> = pairs.into_iter().map(|(from, to)| (from, to, 1 + random.below(dearest) as u32)).collect();
    let estimates: Vec<u32> = (0..states).map(|_| random.below(3 * dearest) as u32).collect();
    TrialGraph::new(&edges, &estimates)
}

fn is_fair(graph: &TrialGraph) -> bool {
    [false, true].into_iter().all(|counts_cost| {
        let mut walks = Vec::from_iter(graph.distances(counts_cost)[0].map(|distance| (0, distance)));
        for _ in 0..MAX_WALKS {
            let Some((state, left)) = walks.pop() else { return true };
            let step = |&[_, next, cost]: &[u32; 3]| {
                Some((next as usize, left.checked_sub(if counts_cost { cost } else { 1 })?))
            };
            walks.extend(graph.edges[state].iter().filter_map(step));
        }
        false
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_graphs_are_as_promised_and_as_in_this_revision() {
        assert!(WITH_PLAN.iter().all(|graph| graph.distances(true)[0].is_some_and(|cost| cost > 0)));
        assert!(EDGE_CASES.iter().all(|graph| graph.distances(true)[0].is_none_or(|cost| cost == 0)));
        let all = || WITH_PLAN.iter().chain(&*EDGE_CASES);
        for graph in all() {
            assert_eq!(graph.estimates[graph.goal], 0);
            for (from, to, cost) in graph.each_edge() {
                assert!(cost > 0 && from != to && graph.estimates[from] <= cost + graph.estimates[to]);
            }
        }
        let hash = blake3::hash(all().map(|graph| graph.text(true)).collect::<String>().as_bytes());
        assert_eq!((Trial::REVISION, &hash.to_hex()[..8]), (1, "cebf23c2"));
    }
}
