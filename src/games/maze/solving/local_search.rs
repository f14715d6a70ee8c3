//! Iterated local search with 2-opt and Or-opt moves: a short tour, with no proof.

use super::stops::Stops;
use crate::base::{Meter, Random, Stop};

const MAX_KICKS: usize = 10_000;
/// The longest stretch that an Or-opt move carries elsewhere.
const MAX_CARRIED: usize = 3;

/// Every stop once, from the first to the last: always on to the nearest, and then improved until no move helps.
pub(super) fn first_order(stops: &Stops) -> Vec<usize> {
    let (mut order, end): (Vec<usize>, _) = ((0..stops.count).collect(), stops.count - 1);
    for place in 1..end {
        let nearest = (place..end).min_by_key(|&next| stops.cost(order[place - 1], order[next])).unwrap_or(place);
        order.swap(place, nearest);
    }
    improve(stops, &mut order, (0..end).collect());
    order
}

/// Kicks `best` out of its local optimum again and again, unless it meets the lower `bound`.
pub(super) fn shorten(stops: &Stops, best: &mut Vec<usize>, bound: i64, meter: &mut Meter) -> Result<(), Stop> {
    let (mut random, mut shortest, end) = (Random::new(0), stops.length(best), stops.count - 1);
    for _ in 0..MAX_KICKS.min(end.saturating_sub(4).pow(2) / 4) {
        if shortest == bound {
            break;
        }
        meter.spend(stops.count as u64 / 2)?;
        // A kick swaps two neighbouring stretches, which no single move undoes.
        let first = 1 + random.below(end - 3);
        let middle = first + 1 + random.below((end - first - 2).min(30));
        let last = middle + 1 + random.below((end - middle).min(30));
        let mut order = best.clone();
        let touched = [first, middle, last].into_iter().flat_map(|at| [order[at - 1], order[at]]).collect();
        order[first..last].rotate_left(middle - first);
        improve(stops, &mut order, touched);
        let length = stops.length(&order);
        if length <= shortest {
            (*best, shortest) = (order, length);
        }
    }
    Ok(())
}

/// Makes moves at the `touched` stops, and at those that the moves touch, until none helps.
fn improve(stops: &Stops, order: &mut [usize], mut touched: Vec<usize>) {
    // Looking each edge up again would miss the processor's cache.
    let measure = |order: &[usize]| order.windows(2).map(|pair| stops.cost(pair[0], pair[1])).collect::<Vec<_>>();
    let mut lengths = measure(order);
    while let Some(stop) = touched.pop() {
        let at = order.iter().position(|&own| own == stop).unwrap_or(0);
        let edges = [at.checked_sub(1), Some(at).filter(|at| at + 1 < order.len())];
        let reversed = edges.into_iter().flatten().find_map(|edge| reverse_stretch(stops, order, &lengths, edge));
        if let Some(ends) = reversed.or_else(|| carry_stretch(stops, order, &lengths, at)) {
            touched.retain(|stop| !ends.contains(stop));
            touched.extend(ends);
            lengths = measure(order);
        }
    }
}

/// 2-opt: replaces the edge after `edge`, and another. Returns their ends.
fn reverse_stretch(stops: &Stops, order: &mut [usize], lengths: &[i64], edge: usize) -> Option<Vec<usize>> {
    let gain = |other: usize| {
        let [a, b, c, d] = [order[edge], order[edge + 1], order[other], order[other + 1]];
        stops.cost(a, b) + lengths[other] - stops.cost(a, c) - stops.cost(b, d)
    };
    let other = (0..order.len() - 1).find(|&other| other != edge && gain(other) > 0)?;
    let ends = vec![order[edge], order[edge + 1], order[other], order[other + 1]];
    order[edge.min(other) + 1..=edge.max(other)].reverse();
    Some(ends)
}

/// Or-opt: carries a short stretch that starts at `first` into another edge, either way round.
fn carry_stretch(stops: &Stops, order: &mut [usize], lengths: &[i64], first: usize) -> Option<Vec<usize>> {
    for last in (first..order.len() - 1).take(if first == 0 { 0 } else { MAX_CARRIED }) {
        let [before, head, tail, after] = [order[first - 1], order[first], order[last], order[last + 1]];
        let saved = stops.cost(before, head) + stops.cost(tail, after) - stops.cost(before, after);
        for edge in (0..first - 1).chain(last + 1..order.len() - 1) {
            let (left, right) = (order[edge], order[edge + 1]);
            let [forward, backward] =
                [(head, tail), (tail, head)].map(|(near, far)| stops.cost(near, left) + stops.cost(far, right));
            if forward.min(backward) - lengths[edge] < saved {
                if backward < forward {
                    order[first..=last].reverse();
                }
                match edge < first {
                    true => order[edge + 1..=last].rotate_right(last + 1 - first),
                    false => order[first..=edge].rotate_left(last + 1 - first),
                }
                return Some(vec![before, head, tail, after, left, right]);
            }
        }
    }
    None
}
