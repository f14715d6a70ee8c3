//! Zero-half cuts, which tighten the relaxation.
//!
//! Add up some rows, and make each odd coefficient even by adding `x >= 0` or `-x >= -1`. The sum is
//! then even in every solution, so an odd target can be raised by 1, and the whole halved. That is
//! sound for any choice of rows. Elimination modulo 2 looks for the choices that cut off the
//! relaxation's point: those whose rows and bounds have a total slack below 1.

use std::collections::BTreeMap;

use super::model::{Model, Var};
use super::relaxation::{Cut, Relaxation};
use crate::base::{Meter, Random, Sorting, Stop};

/// A variable this near to 0 or 1 is made even by its bound, for free.
const NEGLIGIBLE: f32 = 0.005;
/// The most slack in one row, and in a whole sum.
const MAX_ROW_SLACK: f32 = 0.3;
const MAX_SLACK: f32 = 0.8;
/// Long cuts slow every iteration of the LP solver, and gain little.
const MAX_ROWS: usize = 40;
const MAX_TERMS: i32 = 100;
const LEAST_VIOLATION: f32 = 0.05;

/// Adds to `relaxation` some cuts that its point breaks.
pub(super) fn separate(
    model: &Model,
    relaxation: &mut Relaxation,
    random: &mut Random,
    meter: &mut Meter,
) -> Result<(), Stop> {
    meter.spend(1 + u64::from(relaxation.row_count()) / 4)?;
    let mut elimination = Elimination::new(model, relaxation, random);
    for turn in 0..elimination.waiting.len() as u32 {
        meter.spend(1 + elimination.eliminate(turn) as u64 / 2)?;
    }
    let mut sums = elimination.found;
    let price = |(slack, rows): &(f32, Vec<u32>)| slack + 0.01 * rows.len() as f32;
    sums.order_by(|one, other| price(one).total_cmp(&price(other)));
    let (mut cuts, mut row_uses) = (Vec::new(), Uses(vec![0; relaxation.row_count() as usize]));
    for (_, rows) in sums {
        if row_uses.claim(rows.iter().copied(), 3) {
            meter.spend(1 + rows.len() as u64 / 4)?;
            let cut = halve(relaxation, &rows);
            let sum: f32 = cut.terms.iter().map(|&(var, times)| times as f32 * relaxation.value(var)).sum();
            let (violation, length) = (cut.target as f32 - sum, cut.terms.iter().map(|term| term.1.abs()).sum::<i32>());
            if violation > LEAST_VIOLATION && (1..MAX_TERMS).contains(&length) {
                cuts.push((violation / (length as f32).sqrt(), cut));
            }
        }
    }
    cuts.order_by(|one, other| other.0.total_cmp(&one.0));
    cuts.dedup_by(|one, other| one.1 == other.1);
    let mut var_uses = Uses(vec![0; model.vars().len()]);
    for (_, cut) in cuts {
        if var_uses.claim(cut.terms.iter().map(|term| term.0), 1) {
            relaxation.add_cut(&cut);
        }
    }
    Ok(())
}

/// The cut from a sum of rows, in exact arithmetic.
fn halve(relaxation: &Relaxation, rows: &[u32]) -> Cut {
    let (mut sum, mut target) = (BTreeMap::new(), 0);
    for &row in rows {
        relaxation.terms(row).for_each(|(var, sign)| *sum.entry(var).or_insert(0) += sign);
        target += relaxation.target(row);
    }
    let mut terms = Vec::new();
    for (var, mut times) in sum {
        if times % 2 != 0 && is_high(relaxation, var) {
            (times, target) = (times - 1, target - 1);
        } else if times % 2 != 0 {
            times += 1;
        }
        terms.extend((times != 0).then_some((var, times / 2)));
    }
    Cut { terms, target: (target + 1).div_euclid(2) }
}

/// Whether `-x >= -1` is the tighter of a variable's two bounds.
fn is_high(relaxation: &Relaxation, var: Var) -> bool {
    relaxation.value(var) > 0.5
}

/// How often each row or variable has been used, so that cuts are not all alike.
struct Uses(Vec<usize>);

impl Uses {
    /// Uses `items`, unless they have been used over `most` times on average.
    fn claim(&mut self, items: impl ExactSizeIterator<Item = u32> + Clone, most: usize) -> bool {
        let is_free = items.clone().map(|item| self.0[item as usize]).sum::<usize>() <= most * items.len();
        items.filter(|_| is_free).for_each(|item| self.0[item as usize] += 1);
        is_free
    }
}

/// A sum of rows modulo 2.
struct Sum {
    /// In ascending order: the odd variables by their turn to be eliminated, then the rows.
    parts: Vec<u32>,
    /// Whether the target is odd, once the variables are made even.
    is_odd: bool,
    /// The slack of the rows, and of the bounds of the variables whose turn has passed.
    slack: f32,
}

struct Elimination {
    /// The slack of each part.
    slacks: Vec<f32>,
    /// For each variable's turn, the sums in which it is the next odd one.
    waiting: Vec<Vec<Sum>>,
    /// The slack and the rows of each sum that makes a cut.
    found: Vec<(f32, Vec<u32>)>,
}

impl Elimination {
    fn new(model: &Model, relaxation: &Relaxation, random: &mut Random) -> Self {
        let slack = |var: Var| relaxation.value(var).min(1.0 - relaxation.value(var));
        // The most fractional variables go first, with noise so that each pass finds other cuts.
        let mut fractional: Vec<Var> = model.vars().filter(|&var| slack(var) > NEGLIGIBLE).collect();
        fractional.order_by_cached_key(|&var| -(slack(var) * (2000 + random.below(3000)) as f32) as i32);
        let mut turns = vec![None; model.vars().len()];
        fractional.iter().zip(0..).for_each(|(&var, turn)| turns[var as usize] = Some(turn));
        let rows = 0..relaxation.row_count();
        let row_slacks = rows.clone().map(|row| relaxation.slack(row).max(0.0));
        let slacks = fractional.iter().map(|&var| slack(var)).chain(row_slacks).collect();
        let waiting = fractional.iter().map(|_| Vec::new()).collect();
        let mut elimination = Self { slacks, waiting, found: Vec::new() };
        for (row, part) in rows.zip(fractional.len()..) {
            if elimination.slacks[part] > MAX_ROW_SLACK {
                continue;
            }
            let (mut parts, mut is_odd) = (Vec::new(), relaxation.target(row) % 2 != 0);
            for (var, _) in relaxation.terms(row) {
                is_odd ^= is_high(relaxation, var);
                // The terms of one variable are next to each other.
                if let Some(turn) = turns[var as usize]
                    && parts.pop_if(|last| *last == turn).is_none()
                {
                    parts.push(turn);
                }
            }
            parts.sort_unstable();
            parts.push(part as u32);
            elimination.consider(parts, is_odd, 0);
        }
        elimination
    }

    /// Cancels a variable in all its sums but one, which pays for its bound. Says how many it cancelled.
    fn eliminate(&mut self, turn: u32) -> usize {
        let mut sums = std::mem::take(&mut self.waiting[turn as usize]);
        let price = |at: &usize| sums[*at].slack + 0.003 * sums[*at].parts.len() as f32;
        let Some(best) = (0..sums.len()).min_by(|one, other| price(one).total_cmp(&price(other))) else {
            return 0;
        };
        let pivot = sums.swap_remove(best);
        for sum in &sums {
            self.consider(symmetric_difference(&sum.parts, &pivot.parts), sum.is_odd != pivot.is_odd, turn + 1);
        }
        self.file(pivot.parts, pivot.is_odd, turn + 1);
        sums.len()
    }

    /// Notes a new sum if it makes a cut, and files it.
    fn consider(&mut self, parts: Vec<u32>, is_odd: bool, turn: u32) {
        let (rows, slack) = (self.rows(&parts), self.slack(&parts));
        if rows.len() <= MAX_ROWS {
            if is_odd && slack < MAX_SLACK {
                self.found.push((slack, rows.iter().map(|part| part - self.waiting.len() as u32).collect()));
            }
            self.file(parts, is_odd, turn);
        }
    }

    /// Files a sum under its first variable from `turn` on, unless it has too much slack.
    fn file(&mut self, parts: Vec<u32>, is_odd: bool, turn: u32) {
        let next = parts.partition_point(|&part| part < turn);
        let slack = self.slack(&parts[..next]) + self.slack(self.rows(&parts));
        if slack <= MAX_SLACK
            && let Some(sums) = parts.get(next).and_then(|&part| self.waiting.get_mut(part as usize))
        {
            sums.push(Sum { parts, is_odd, slack });
        }
    }

    fn rows<'a>(&self, parts: &'a [u32]) -> &'a [u32] {
        &parts[parts.partition_point(|&part| (part as usize) < self.waiting.len())..]
    }

    fn slack(&self, parts: &[u32]) -> f32 {
        parts.iter().map(|&part| self.slacks[part as usize]).sum()
    }
}

fn symmetric_difference(first: &[u32], second: &[u32]) -> Vec<u32> {
    let mut merged = Vec::with_capacity(first.len() + second.len());
    let (mut left, mut right) = (0, 0);
    while let (Some(&one), Some(&other)) = (first.get(left), second.get(right)) {
        if one != other {
            merged.push(one.min(other));
        }
        left += usize::from(one <= other);
        right += usize::from(other <= one);
    }
    merged.extend(first[left..].iter().chain(&second[right..]));
    merged
}
