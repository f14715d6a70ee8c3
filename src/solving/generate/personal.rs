//! A board for each student, all with one optimum.
//!
//! A board follows from the seed and the student's id, and the optimum from the seed alone. So a
//! student who joins late changes nobody else's board, unless two boards happen to clash.

use std::collections::HashSet;

use super::{LevelMaker, Made, Rejection, Slot};
use crate::base::{Diagnostic, Sorting};

/// How many levels are made to see which optima are common.
const SAMPLES: usize = 5;

impl LevelMaker<'_> {
    /// `count` sets, each with a level for every student in order. No two levels are the same.
    ///
    /// # Errors
    /// So many such levels were not found.
    pub(crate) fn personal(&self, students: &[&str], count: usize) -> Result<Vec<Vec<Made>>, Diagnostic> {
        let (mut taken, mut sets) = (HashSet::new(), Vec::new());
        for number in 1..=count {
            let set = self
                .set(number, students, &taken)
                .map_err(|rejection| self.explain(rejection, students.len(), " that all have the same optimum"))?;
            taken.extend(set.iter().map(|made| made.hash.clone()));
            sets.push(set);
        }
        Ok(sets)
    }

    fn set(&self, number: usize, students: &[&str], taken: &HashSet<String>) -> Result<Vec<Made>, Rejection> {
        let mut most_found = 0;
        for optimum in self.likely_optima(number)? {
            let slot = |student: &&str| Slot {
                name: format!("{number} for {student}"),
                optimum: optimum.map(|cost| cost..=cost),
            };
            match self.fill(&students.iter().map(slot).collect::<Vec<_>>(), taken) {
                Err(Rejection::Spent(found)) => most_found = found.max(most_found),
                done => return done,
            }
        }
        Err(Rejection::Spent(most_found))
    }

    /// The optima to try, the median of some samples first. Unsolvable levels have none to share.
    fn likely_optima(&self, number: usize) -> Result<Vec<Option<u64>>, Rejection> {
        match &self.request.optimum {
            _ if self.request.unsolvable => return Ok(vec![None]),
            Some(range) if range.start() == range.end() => return Ok(vec![Some(*range.start())]),
            _ => {}
        }
        let samples: Vec<usize> = (0..SAMPLES).collect();
        let sample = |sample: &usize| {
            let slot = Slot { name: format!("{number} sample {sample}"), optimum: self.request.optimum.clone() };
            let made = self.make(&slot, "first", &HashSet::new()).map_err(Rejection::Refused)?;
            made.ok_or(Rejection::Spent(0))?.optimum().ok_or_else(|| {
                let finding = Diagnostic::new("random boards of this size have no proved optimum to share");
                Rejection::Refused(finding.help("with --roster, give --optimum"))
            })
        };
        let found = self.resources.cores.map(&samples, sample);
        let mut optima = found.into_iter().collect::<Result<Vec<u64>, _>>()?;
        optima.sort_unstable();
        let median = optima[SAMPLES / 2];
        optima.dedup();
        optima.order_by_key(|optimum| optimum.abs_diff(median));
        Ok(optima.into_iter().map(Some).collect())
    }
}
