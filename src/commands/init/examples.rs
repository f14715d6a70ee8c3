//! `grade init --examples`: finds the settings under which model answers solve the levels, by trying them.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::symbols;
use crate::assignment::{Address, Level, LevelFiles, Names, answer_stem, files_under};
use crate::base::{ByteLimit, Diagnostic, Direction, Errors, Source, catch_panic, listed};
use crate::commands::Context;
use crate::games::puzzle::{Game, Settings, Step};
use crate::games::{self, GAMES};
use crate::grading::{Attempt, Work};
use crate::report::render::init::chosen_rules;

/// Settings, and what the examples do under them.
struct Fit {
    settings: Settings,
    /// For each example that solves a level: its place, the level's hash, and its steps.
    solved: Vec<(usize, String, Vec<Step>)>,
}

struct Course {
    levels: Vec<(Source, Option<RangeInclusive<usize>>)>,
    examples: Vec<Source>,
}

/// The flags, with what the examples show added.
///
/// # Errors
/// No settings fit, or several that differ do.
pub(crate) fn learn(context: &Context<'_>, levels: &[PathBuf], examples: &Path) -> Result<Settings, Errors> {
    let course = Course::read(levels, examples)?;
    let given = |settings: Settings| context.flags.over(&settings);
    let none = Settings::default;
    let with_symbols = |symbols| Settings { symbols, ..none() };
    let [likely, others] = symbols::guesses(&course.levels.iter().map(|(source, _)| source).collect::<Vec<_>>());
    // A later way to read the boards is tried only if no earlier one fits.
    let readings: [Vec<Settings>; 4] = [
        vec![none()],
        GAMES.iter().flat_map(|game| game.guesses().boards).collect(),
        likely.into_iter().map(with_symbols).collect(),
        others.into_iter().map(with_symbols).collect(),
    ];
    let fits_of = |readings: &[Settings], fit: fn(&Course, Settings) -> Option<Fit>| {
        let fits = context.solver.resources.cores.map(readings, |reading| {
            let of_game = games::names().map(|game| given(Settings { game: Some(game), ..reading.clone() }));
            let readable = of_game
                .filter(|settings| course.load(settings).is_ok_and(|all| Some(all[0].game.name()) == settings.game));
            let settings = readable.flat_map(|base| {
                conventions(base.game.and_then(|game| games::named(game).ok()))
                    .map(move |convention| base.over(&convention))
            });
            settings.filter_map(|settings| fit(&course, settings)).collect::<Vec<_>>()
        });
        Some(distinct(fits.into_iter().flatten().collect())).filter(|fits| !fits.is_empty())
    };
    let fits = readings.iter().find_map(|readings| fits_of(readings, Course::fit));
    let fits = fits.or_else(|| fits_of(&readings[0], Course::fit_own_goal)).unwrap_or_default();
    match &fits[..] {
        [only] => {
            let costs = only.settings.game.and_then(|game| games::named(game).ok()?.guesses().costs);
            let (doubts, costed) = (course.doubts(&only.settings), costs.map(|costs| only.settings.over(&costs)));
            if let Some(costed) = costed.filter(|costed| !doubts.is_empty() && course.doubts(costed).is_empty()) {
                return Ok(costed);
            }
            context.warn_all(&doubts);
            Ok(only.settings.clone())
        }
        [] => {
            let finding = Diagnostic::about(examples, "found no settings under which an example solves a level");
            let finding = finding
                .help("`grade check --level LEVEL EXAMPLE` says where it fails; docs/courses.md lists the settings");
            let mut reasons = course.load(&context.flags).err().map(|errors| errors.0).unwrap_or_default();
            reasons.push(finding);
            Err(Errors(reasons))
        }
        several => {
            let choices = several.iter().map(|fit| format!("{{{}}}", chosen_rules(&fit.settings).join(", ")));
            let message =
                format!("several settings fit these examples, so nothing was written: {}", listed(choices, 8));
            Err(Diagnostic::about(examples, message)
                .help("add an example that tells them apart, or give the right setting as a flag")
                .into())
        }
    }
}

/// The numbers in `Cost: 8`, `cost of 8` and `cost_of_path: 8`.
fn stated_costs(text: &str) -> Vec<u64> {
    let pattern = regex::Regex::new(r"(?i)\bcost[a-z_ ]{0,12}[:= ] *(\d+)");
    pattern.iter().flat_map(|it| it.captures_iter(text)).filter_map(|found| found[1].parse().ok()).collect()
}

/// Every combination of the conventions, each after those that it adds to.
fn conventions(game: Option<&dyn Game>) -> impl Iterator<Item = Settings> + use<> {
    let keys = ["w", "s", "a", "d"].map(str::to_owned).into_iter().zip(Direction::ALL);
    let none = Settings::default;
    let keys = vec![Settings { words: keys.collect(), ..none() }];
    let mut all = vec![none()];
    for options in [keys].into_iter().chain(game.into_iter().flat_map(|game| game.guesses().conventions)) {
        all.extend(options.iter().flat_map(|option| all.iter().map(|base| option.over(base))).collect::<Vec<_>>());
    }
    all.into_iter()
}

/// Of the fits that solve the most examples, the first of each kind: one that only adds a setting
/// with no effect says nothing new.
fn distinct(fits: Vec<Fit>) -> Vec<Fit> {
    let most = fits.iter().map(|fit| fit.solved.len()).max();
    let mut kept: Vec<Fit> = Vec::new();
    for fit in fits.into_iter().filter(|fit| Some(fit.solved.len()) == most) {
        if kept.iter().all(|other| other.solved != fit.solved) {
            kept.push(fit);
        }
    }
    kept
}

impl Course {
    fn read(levels: &[PathBuf], examples: &Path) -> Result<Self, Errors> {
        let files = |path: &Path| if path.is_dir() { files_under(path) } else { Ok(vec![path.to_owned()]) };
        let read = |path: &Path, limit| Source::read(path, limit).map_err(|error| Diagnostic::io("read", path, &error));
        let mut course = Self { levels: Vec::new(), examples: Vec::new() };
        let example_files = files(examples)?;
        for Address { path, numbers } in levels.iter().map(|level| Address::parse(level)) {
            for file in files(&path)?.iter().filter(|file| **file == path || crate::assignment::could_be_level(file)) {
                course.levels.push((read(file, ByteLimit::LEVEL)?, numbers.clone()));
            }
        }
        // The examples may lie beside their levels.
        let is_level = |file: &&PathBuf| course.levels.iter().any(|(level, _)| Path::new(level.name()) == *file);
        let examples = example_files.iter().filter(|file| !is_level(file)).map(|file| read(file, ByteLimit::PLAN));
        course.examples = Errors::gather(examples)?;
        Ok(course)
    }

    fn load(&self, settings: &Settings) -> Result<Vec<Level>, Errors> {
        let mut all = Vec::new();
        for (source, numbers) in &self.levels {
            all.extend(LevelFiles::default().read(source.clone(), numbers.clone(), settings)?.levels);
        }
        if all.is_empty() { Err(Diagnostic::new("found no level files").into()) } else { Ok(all) }
    }

    /// Each example with the level of its name, or else with every level.
    fn pairs<'a>(&'a self, levels: &'a [Level]) -> impl Iterator<Item = (usize, Vec<Attempt<'a>>)> {
        let mut names = Names::default();
        levels.iter().for_each(|level| _ = names.add(&level.id));
        self.examples.iter().enumerate().map(move |(place, example)| {
            let file = Path::new(example.name()).file_name().unwrap_or_default().to_string_lossy();
            let named = answer_stem(&file).and_then(|(stem, _)| names.find(stem));
            let own = named.map_or(levels, |(level, _)| &levels[level..=level]);
            let attempt = |level| catch_panic(|| Attempt::new(level, example, example.whole())).ok();
            (place, own.iter().filter_map(attempt).collect())
        })
    }

    fn fit(&self, settings: Settings) -> Option<Fit> {
        let levels = self.load(&settings).ok()?;
        // Under a wrong guess a board often has nothing left to do, and any walk solves it.
        let solves = |attempt: &&Attempt<'_>| {
            attempt.solving_cost().is_some() && attempt.doubt.is_none() && !attempt.level.puzzle.start().is_solved()
        };
        let solved = self.pairs(&levels).filter_map(|(place, attempts)| {
            attempts.iter().find(solves).map(|attempt| (place, attempt.level.hash.clone(), attempt.steps().to_vec()))
        });
        let solved: Vec<_> = solved.collect();
        (!solved.is_empty()).then_some(Fit { settings, solved })
    }

    /// The examples that solve nothing, or that state another cost than they have.
    fn doubts(&self, settings: &Settings) -> Vec<Diagnostic> {
        let levels = self.load(settings).unwrap_or_default();
        let doubt = |(place, attempts): (usize, Vec<Attempt<'_>>)| {
            let example = &self.examples[place];
            let stated = stated_costs(example.text());
            let message = match attempts.iter().find_map(Attempt::solving_cost) {
                Some(cost) if stated.is_empty() || stated.contains(&cost) => return None,
                Some(cost) => {
                    format!("this states a cost of {}, but costs {cost}; does the spec need `weights`?", stated[0])
                }
                None if attempts.iter().any(|attempt| matches!(attempt.work, Work::Claim(_))) => return None,
                None => "this solves no level under the settings that the other examples show".to_owned(),
            };
            Some(Diagnostic::about(example.name(), message))
        };
        self.pairs(&levels).filter_map(doubt).collect()
    }

    /// Takes the board as the first example leaves it for the goal. Any legal plan fits that, so
    /// it counts only if an example of another level ends there too.
    fn fit_own_goal(&self, settings: Settings) -> Option<Fit> {
        let levels = self.load(&settings).ok().filter(|_| !settings.declared.contains_key("goal"))?;
        let is_legal = |attempt: &Attempt<'_>| attempt.replay().is_some_and(|replay| replay.violations.is_empty());
        let legal =
            self.pairs(&levels).flat_map(|(_, attempts)| attempts).find(|it| !it.steps().is_empty() && is_legal(it))?;
        let goal = legal.level.game.goal_setting(&legal.replay()?.position.scene())?;
        self.fit(goal.over(&settings)).filter(|fit| fit.solved.iter().any(|(_, level, _)| *level != fit.solved[0].1))
    }
}
