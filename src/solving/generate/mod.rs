//! Making distinct levels of a proved optimum, the same for one seed on every machine.
//!
//! Each level has its own stream of random numbers and its own allowance of nodes, so neither the
//! clock, the number of cores nor the levels after it can change it.

mod personal;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::assignment::{Bounds, Level, LevelFiles};
use crate::base::{Diagnostic, Resources, Source};
use crate::games::puzzle::{Game, Generator, GeneratorContext, LevelDraft, LevelRequest, SearchResult};
use crate::solving::confirm;

/// What one level may cost at an effort of 1, in the units of a [`GeneratorContext`].
const ALLOWANCE: u64 = 20_000_000;
/// The least that a draft costs, so that a request for what cannot exist comes to an end.
const DRAFT_PRICE: u64 = 5_000;

pub(crate) struct LevelMaker<'a> {
    game: &'static dyn Game,
    generator: Box<dyn Generator>,
    request: LevelRequest,
    seed: u64,
    effort: u64,
    /// For its cores and its progress bar. No search runs on it.
    resources: &'a Resources,
}

pub(crate) struct Made {
    pub(crate) text: String,
    /// `None` for a level that is solvable by construction and was not searched.
    pub(crate) bounds: Option<Bounds>,
    pub(crate) unit: &'static str,
    hash: String,
}

impl Made {
    pub(crate) fn optimum(&self) -> Option<u64> {
        self.bounds.as_ref()?.optimum()
    }
}

/// One level to be made. The name chooses its random numbers.
struct Slot {
    name: String,
    optimum: Option<RangeInclusive<u64>>,
}

enum Rejection {
    /// The allowance ran out after this many of the slots were filled.
    Spent(usize),
    Refused(Diagnostic),
}

impl<'a> LevelMaker<'a> {
    /// # Errors
    /// The game makes no levels, or none like these.
    pub(crate) fn new(
        game: &'static dyn Game,
        request: LevelRequest,
        seed: u64,
        effort: u64,
        resources: &'a Resources,
    ) -> Result<Self, Diagnostic> {
        let refusal = |why: String| Diagnostic::new(format!("cannot generate these {} levels: {why}", game.name()));
        let generator = game.generator(&request).unwrap_or_else(|| Err("the game has no generator".to_owned()));
        Ok(Self { game, generator: generator.map_err(refusal)?, request, seed, effort, resources })
    }

    /// # Errors
    /// So many such levels were not found.
    pub(crate) fn levels(&self, count: usize) -> Result<Vec<Made>, Diagnostic> {
        let slot = |number: usize| Slot { name: number.to_string(), optimum: self.request.optimum.clone() };
        let slots: Vec<Slot> = (1..=count).map(slot).collect();
        self.fill(&slots, &HashSet::new()).map_err(|rejection| self.explain(rejection, count, ""))
    }

    /// A level for each slot, unlike each other and those with a hash in `taken`.
    fn fill(&self, slots: &[Slot], taken: &HashSet<String>) -> Result<Vec<Made>, Rejection> {
        let task = self.resources.progress.begin("generating levels", slots.len() as u64);
        let first_failure = AtomicUsize::new(usize::MAX);
        let places: Vec<usize> = (0..slots.len()).collect();
        let tries = self.resources.cores.map(&places, |&place| {
            if place > first_failure.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let made = self.make(&slots[place], "first", taken);
            if !matches!(made, Ok(Some(_))) {
                first_failure.fetch_min(place, Ordering::Relaxed);
            }
            task.advance(1);
            made
        });
        let (mut taken, mut levels) = (taken.clone(), Vec::new());
        for (slot, made) in slots.iter().zip(tries) {
            let made = match made {
                Ok(Some(twin)) if taken.contains(&twin.hash) => self.make(slot, "again", &taken),
                other => other,
            };
            let made = made.map_err(Rejection::Refused)?.ok_or(Rejection::Spent(levels.len()))?;
            taken.insert(made.hash.clone());
            levels.push(made);
        }
        Ok(levels)
    }

    /// `None` once the allowance is spent.
    fn make(&self, slot: &Slot, round: &str, taken: &HashSet<String>) -> Result<Option<Made>, Diagnostic> {
        let stream = seed_of(&format!("{} {round} {}", self.seed, slot.name));
        let mut context = GeneratorContext::new(stream, ALLOWANCE.saturating_mul(self.effort));
        while context.meter.spend(DRAFT_PRICE).is_ok() {
            let Ok(Some(draft)) = self.generator.draft(slot.optimum.as_ref(), &mut context) else {
                continue;
            };
            let (LevelDraft::ToProve(text, _) | LevelDraft::Solvable(text)) = &draft;
            let level = self.read(text)?;
            if taken.contains(&level.hash) || level.puzzle.start().is_solved() {
                continue;
            }
            let bounds = match draft {
                LevelDraft::Solvable(_) => None,
                LevelDraft::ToProve(_, nodes) => match context.solve(nodes, |budget| level.puzzle.solve(budget)) {
                    Ok(SearchResult::Open { .. }) | Err(_) => continue,
                    Ok(outcome) => Some(confirm(&level, outcome).map_err(|fault| bug(&fault))?.bounds),
                },
            };
            let fits = match bounds {
                None => slot.optimum.is_none() && !self.request.unsolvable,
                Some(Bounds::Optimal(cost)) => {
                    !self.request.unsolvable && slot.optimum.as_ref().is_none_or(|range| range.contains(&cost))
                }
                Some(_) => self.request.unsolvable,
            };
            if fits {
                let unit = level.puzzle.plan_kind().unit;
                return Ok(Some(Made { text: text.clone(), bounds, unit, hash: level.hash }));
            }
        }
        Ok(None)
    }

    /// A draft is believed only as the ordinary reader reads it.
    fn read(&self, text: &str) -> Result<Level, Diagnostic> {
        let source = Source::new(format!("draft.{}", self.game.extensions()[0]), text);
        let reading = LevelFiles::default().read(source, None, &self.request.settings);
        let mut levels = reading.map_err(|failure| bug(&failure.to_string()))?.levels;
        let is_as_requested = |level: &Level| self.request.size.is_none_or(|size| size == level.puzzle.start().size());
        levels
            .pop()
            .filter(|level| levels.is_empty() && is_as_requested(level))
            .ok_or_else(|| bug("it reads back as another board"))
    }

    /// `condition` ends the description of the levels.
    fn explain(&self, rejection: Rejection, wanted: usize, condition: &str) -> Diagnostic {
        let found = match rejection {
            Rejection::Refused(finding) => return finding,
            Rejection::Spent(0) => "no".to_owned(),
            Rejection::Spent(found) => format!("only {found} of {wanted} distinct"),
        };
        let size = self.request.size.map(|size| format!("{size} ")).unwrap_or_default();
        let range = match self.request.optimum.clone().map(RangeInclusive::into_inner) {
            None => String::new(),
            Some((least, u64::MAX)) => format!(" with a proved optimum of {least} or more"),
            Some((least, most)) if least == most => format!(" with a proved optimum of {least}"),
            Some((least, most)) => format!(" with a proved optimum from {least} to {most}"),
        };
        Diagnostic::new(format!("found {found} {size}{} levels{range}{condition}", self.game.name()))
            .help("there may be none to find: change --size or --optimum, or search longer with --effort")
    }
}

pub(crate) fn seed_of(text: &str) -> u64 {
    blake3::hash(text.as_bytes()).as_bytes().first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes))
}

fn bug(fault: &str) -> Diagnostic {
    Diagnostic::new(format!("a generated level failed its check, which is a bug in grade: {fault}"))
}
