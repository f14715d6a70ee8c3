//! Square cuts, which tighten the relaxation.
//!
//! Let k row segments each cross the same k column segments. If one of the rows is empty, its cells
//! must be lit from across, so all the columns hold a bulb. Either way the 2k segments hold at least
//! k bulbs. A bulb on one of the crossings is in two of the segments, so it is subtracted once.

use std::collections::HashSet;

use super::model::{Model, Var};
use super::relaxation::{Cut, Relaxation};
use crate::base::{Meter, Random, Sorting, Stop};

/// How many cells are looked at for one node of a budget.
const LOOKS_PER_NODE: usize = 100;
/// For each cell of the region, the most looks in one call, and the most terms that it adds.
const LOOKS_PER_CELL: usize = 300;
const TERMS_PER_CELL: usize = 4;
const LEAST_VIOLATION: f32 = 0.02;

/// Some parallel segments, called rows whichever way they run, and the columns that cross them all.
struct Biclique {
    rows: Vec<Var>,
    /// The sum of the rows' values, less their number.
    excess: f32,
    /// Each crossing segment, after its value less that of its cells in the rows. Least first.
    columns: Vec<(f32, Var)>,
}

impl Biclique {
    /// How far the tightest cut with these rows is from being broken.
    fn slack(&self) -> f32 {
        self.excess + self.columns[..self.rows.len()].iter().map(|column| column.0).sum::<f32>()
    }

    /// The rows and the tightest columns, in ascending order.
    fn segments(&self) -> Vec<Var> {
        let columns = self.columns[..self.rows.len()].iter().map(|column| column.1);
        let mut segments: Vec<Var> = columns.chain(self.rows.iter().copied()).collect();
        segments.sort_unstable();
        segments
    }

    fn cut(&self, model: &Model) -> Cut {
        let segments = self.segments();
        let cells = self.rows.iter().flat_map(|&row| model.members(row)).copied();
        let crossings = cells.filter(|&cell| model.ends(cell).iter().all(|end| segments.binary_search(end).is_ok()));
        let terms = crossings.map(|cell| (cell, -1)).chain(segments.iter().map(|&segment| (segment, 1)));
        Cut { terms: terms.collect(), target: self.rows.len() as i32 }
    }
}

struct Separator<'a> {
    model: &'a Model,
    relaxation: &'a Relaxation,
    /// The share of each column of the biclique being widened.
    shares: Vec<Option<f32>>,
    looks: usize,
}

impl Separator<'_> {
    fn single(&self, row: Var) -> Biclique {
        let value = |var| self.relaxation.value(var);
        let column = |&cell: &Var| {
            let column = self.model.crossing(cell, row);
            (value(column) - value(cell), column)
        };
        let mut columns: Vec<_> = self.model.members(row).iter().map(column).collect();
        columns.order_by(|first, second| first.0.total_cmp(&second.0));
        Biclique { rows: vec![row], excess: value(row) - 1.0, columns }
    }

    /// The most broken of the bicliques met while `first` grows greedily.
    fn grow(&mut self, first: Biclique, meter: &mut Meter) -> Result<Option<Biclique>, Stop> {
        let (mut next, mut tightest) = (Some(first), None);
        while let Some(biclique) = next {
            let before = self.looks;
            next = self.widen(&biclique, 1).pop();
            meter.spend(1 + ((self.looks - before) / LOOKS_PER_NODE) as u64)?;
            if biclique.slack() < tightest.as_ref().map_or(-LEAST_VIOLATION, Biclique::slack) {
                tightest = Some(biclique);
            }
        }
        Ok(tightest)
    }

    /// The `count` tightest bicliques with one more row.
    fn widen(&mut self, biclique: &Biclique, count: usize) -> Vec<Biclique> {
        let (model, relaxation, side) = (self.model, self.relaxation, biclique.rows.len() + 1);
        if biclique.columns.len() < side {
            return Vec::new();
        }
        biclique.columns.iter().for_each(|&(share, column)| self.shares[column as usize] = Some(share));
        let (mut best, mut columns) = (Vec::<(f32, Biclique)>::new(), Vec::new());
        // The new row is sought along the two tightest columns.
        let along = |at: usize| {
            let column = biclique.columns[at].1;
            model.members(column).iter().map(move |&cell| model.crossing(cell, column))
        };
        let mut rows: Vec<Var> = along(0).chain(along(1)).filter(|row| !biclique.rows.contains(row)).collect();
        rows.sort_unstable();
        rows.dedup();
        for row in rows {
            self.looks += 4 + model.members(row).len();
            columns.clear();
            columns.extend(model.members(row).iter().filter_map(|&cell| {
                let column = model.crossing(cell, row);
                Some((self.shares[column as usize]? - relaxation.value(cell), column))
            }));
            if columns.len() < side {
                continue;
            }
            columns.order_by(|first, second| first.0.total_cmp(&second.0));
            let excess = biclique.excess + relaxation.value(row) - 1.0;
            let slack = excess + columns[..side].iter().map(|column| column.0).sum::<f32>();
            let rank = best.partition_point(|better| better.0 <= slack);
            if rank < count {
                let rows = [&biclique.rows[..], &[row]].concat();
                best.insert(rank, (slack, Biclique { rows, excess, columns: columns.clone() }));
                best.truncate(count);
            }
        }
        biclique.columns.iter().for_each(|&(_, column)| self.shares[column as usize] = None);
        best.into_iter().map(|(_, biclique)| biclique).collect()
    }
}

/// Adds to `relaxation` some cuts that its point breaks, and says whether it found any.
pub(super) fn separate(
    model: &Model,
    relaxation: &mut Relaxation,
    random: &mut Random,
    meter: &mut Meter,
) -> Result<bool, Stop> {
    let mut separator = Separator { model, relaxation, shares: vec![None; model.vars().len()], looks: 0 };
    let (mut starts, mut broken) = (model.segments().collect::<Vec<_>>(), Vec::new());
    random.shuffle(&mut starts);
    for start in starts {
        meter.spend(1)?;
        let single = separator.single(start);
        for pair in separator.widen(&single, 2) {
            broken.extend(separator.grow(pair, meter)?);
        }
        if separator.looks > LOOKS_PER_CELL * model.cells().len() {
            break;
        }
    }
    broken.order_by(|first, second| first.slack().total_cmp(&second.slack()));
    let (mut added, most_terms) = (HashSet::new(), relaxation.size() + TERMS_PER_CELL * model.cells().len());
    for biclique in &broken {
        if relaxation.size() < most_terms && added.insert(biclique.segments()) {
            relaxation.add_cut(&biclique.cut(model));
        }
    }
    Ok(!broken.is_empty())
}
