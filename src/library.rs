//! The library's public face. Whatever is here must keep working for good, so it is small, and it
//! shares no type with the code behind it.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::assignment::Spec;
use crate::base::yaml::word_for;
use crate::base::{Diagnostic, Errors, Silent, Source, yaml};
use crate::commands::class::{ClassJob, SubmissionSource};
use crate::commands::levels::Target;
use crate::commands::{self, Context};
use crate::games::puzzle::Settings;
use crate::report::{LevelFeedback, LevelResult, Solved};
use crate::solving::{Cache, Limits, Solver};

/// Why a job could not be done: a broken level or spec, or an I/O failure. A wrong plan is no error.
///
/// It displays every reason, one a line, as `file:line:column: message`.
#[derive(Debug)]
pub struct Error(Errors);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Error {}

/// The rules and the limits. The default is that of the command line, but with no cache.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// A spec, for its levels and its rule settings.
    pub spec: Option<PathBuf>,
    /// How many cores to use.
    pub jobs: usize,
    /// The solver's time for each level.
    pub time_limit: Duration,
    /// The memory for all searches of one call together.
    pub memory_limit_bytes: usize,
    /// Where optima and search tables are kept between calls.
    pub cache: Option<PathBuf>,
    /// Rule settings as a spec writes them, such as `metric` to `pushes`. Like flags, they outrank the
    /// top of the spec. They apply when levels are loaded.
    pub rules: BTreeMap<String, String>,
}

impl Default for Options {
    fn default() -> Self {
        let Limits { jobs, time, memory_bytes } = Limits::default();
        Self {
            spec: None,
            jobs,
            time_limit: time,
            memory_limit_bytes: memory_bytes,
            cache: None,
            rules: BTreeMap::new(),
        }
    }
}

impl Options {
    fn solver(&self) -> Arc<Solver> {
        let limits = Limits { jobs: self.jobs.max(1), time: self.time_limit, memory_bytes: self.memory_limit_bytes };
        Arc::new(Solver::new(limits, Cache::at(self.cache.clone()), Arc::new(Silent)))
    }

    fn settings(&self) -> Result<Settings, Errors> {
        self.rules.iter().try_fold(Settings::default(), |settings, (key, value)| {
            let spec: Spec = yaml::read(&Source::new("Options::rules", &format!("levels: []\n{key}: {value}")))?;
            match spec.settings() {
                own if own == Settings::default() => {
                    Err(Diagnostic::new(format!("`{key}` is not a rule setting")).into())
                }
                own => Ok(own.over(&settings)),
            }
        })
    }
}

/// Does the library's jobs with one solver, so that each level is searched once however many plans
/// are checked. It can be shared between threads.
///
/// ```
/// use puzzle_grade::{Grader, Options};
///
/// let mut options = Options::default();
/// options.rules.insert("metric".into(), "pushes".into());
/// let grader = Grader::new(options);
/// let level = grader.parse("hall.xsb", "######\n#@ $.#\n######")?.remove(0);
/// for plan in ["rR", "rlrR"] {
///     assert_eq!(grader.check(&level, plan)?.verdict, "optimal");
/// }
/// assert!(grader.check(&level, "rRl")?.warnings[0].contains("already solved"));
/// # Ok::<(), puzzle_grade::Error>(())
/// ```
pub struct Grader {
    options: Options,
    solver: Arc<Solver>,
}

impl fmt::Debug for Grader {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Grader").field("options", &self.options).finish_non_exhaustive()
    }
}

impl Grader {
    /// Nothing is read or searched yet.
    pub fn new(options: Options) -> Self {
        Self { solver: options.solver(), options }
    }

    /// The job's result, and its warnings.
    fn run<T>(&self, job: impl FnOnce(&Context<'_>) -> Result<T, Errors>) -> Result<(T, Vec<String>), Error> {
        let warnings = Mutex::new(Vec::new());
        let warn =
            |warning: &Diagnostic| warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning.to_string());
        let (flags, spec) = (self.options.settings().map_err(Error)?, self.options.spec.clone());
        let result = job(&Context { solver: self.solver.clone(), flags, spec, warn: Box::new(warn) }).map_err(Error)?;
        Ok((result, warnings.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }

    fn levels(&self, job: impl FnOnce(&Context<'_>) -> Result<Vec<Target>, Errors>) -> Result<Vec<Level>, Error> {
        let (targets, warnings) = self.run(job)?;
        let warnings: Arc<[String]> = warnings.into();
        Ok(targets.into_iter().map(|target| Level(target, warnings.clone())).collect())
    }

    /// As [`Level::load`].
    ///
    /// # Errors
    /// If the levels cannot be read, one is not valid, or the options' rules are not.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Vec<Level>, Error> {
        self.levels(|context| commands::levels::targets(context, path.as_ref()))
    }

    /// As [`Level::parse`].
    ///
    /// # Errors
    /// If a level is not valid, or the options' spec or rules are not.
    pub fn parse(&self, file_name: &str, text: &str) -> Result<Vec<Level>, Error> {
        self.levels(|context| commands::levels::in_text(context, Source::decode(file_name, text.as_bytes())))
    }

    /// As [`Level::solve`].
    pub fn solve(&self, level: &Level) -> Solution {
        let reference = self.solver.solve_all(&[&level.0.level]).remove(0);
        let Solved { cost, lower_bound, plan, .. } = commands::solve::describe(&level.0.level, &reference);
        Solution { proved: reference.bounds.is_proved(), cost, lower_bound, plan }
    }

    /// As [`Level::check`].
    ///
    /// # Errors
    /// If the level comes from a spec whose lock file is damaged.
    pub fn check(&self, level: &Level, plan: &str) -> Result<Judgement, Error> {
        let source = Source::decode("plan", plan.as_bytes());
        let (checked, warnings) = self.run(|context| commands::check::check_text(context, &level.0, source))?;
        let mut judgement = Judgement::of_check(checked);
        judgement.warnings.extend(warnings);
        Ok(judgement)
    }

    /// As [`grade_class`], with what a person should look at.
    ///
    /// # Errors
    /// If a spec, a level, a lock or the overrides are broken, or a report cannot be written.
    pub fn grade_class(&self, path: impl AsRef<Path>, reports: Option<&Path>) -> Result<Class, Error> {
        let job = ClassJob {
            source: SubmissionSource { path: path.as_ref().to_owned(), ..SubmissionSource::default() },
            out: reports.map(Path::to_owned),
            analysis: reports.is_some(),
            ..ClassJob::default()
        };
        let (graded, warnings) = self.run(|context| commands::class::grade(context, &job))?;
        let mut class = Class { grades: Vec::new(), attention: Vec::new(), warnings };
        for report in graded.into_iter().map(|graded| graded.report) {
            class.grades.extend(report.submissions.iter().map(|submission| Grade {
                assignment: report.name.clone(),
                student: submission.student.clone(),
                score: submission.score.map(f64::from),
                max_score: submission.max_score.into(),
                results: submission.results.iter().map(Judgement::of).collect(),
            }));
            class.attention.extend(report.attention.into_iter().map(|item| AttentionItem {
                assignment: report.name.clone(),
                kind: word_for(&item.kind),
                student: item.student,
                level: item.level,
                part: item.part,
                message: item.message,
            }));
        }
        Ok(class)
    }
}

/// A valid board under one course's rules.
#[derive(Clone)]
pub struct Level(Target, Arc<[String]>);

impl fmt::Debug for Level {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Level").field("id", &self.id()).field("game", &self.game()).finish()
    }
}

impl Level {
    /// The levels in a file, `FILE:N`, `FILE:N-M`, a folder or a spec.
    ///
    /// # Errors
    /// If they cannot be read, or one is not a valid level.
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Vec<Self>, Error> {
        Grader::new(options.clone()).load(path)
    }

    /// The levels in `text`, read as if it were a file called `file_name`.
    ///
    /// # Errors
    /// If one is not a valid level, or the spec in `options` is broken.
    pub fn parse(file_name: &str, text: &str, options: &Options) -> Result<Vec<Self>, Error> {
        Grader::new(options.clone()).parse(file_name, text)
    }

    /// The name that a plan's file must have.
    pub fn id(&self) -> &str {
        &self.0.level.id
    }

    /// `sokoban`, `tiles` or `akari`.
    pub fn game(&self) -> &str {
        self.0.level.game.name()
    }

    /// What was odd about the files that were loaded with this level, each as `file:line:column: message`.
    pub fn warnings(&self) -> &[String] {
        &self.1
    }

    /// Searches for an optimal plan, within the limits.
    pub fn solve(&self, options: &Options) -> Solution {
        Grader::new(options.clone()).solve(self)
    }

    /// Judges the text of a plan, as `grade check --no-analysis` does. For many plans, use a [`Grader`].
    ///
    /// # Errors
    /// If the level comes from a spec whose lock file is damaged.
    pub fn check(&self, plan: &str, options: &Options) -> Result<Judgement, Error> {
        Grader::new(options.clone()).check(self, plan)
    }
}

/// What a search found. A level that is `proved` and has no `cost` is unsolvable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Whether `cost` is proved to be the least, or the level is proved to have no solution.
    pub proved: bool,
    /// The cost of `plan`.
    pub cost: Option<u64>,
    /// No plan costs less.
    pub lower_bound: Option<u64>,
    /// The best plan found, in the level's notation.
    pub plan: Option<String>,
}

/// The result of one plan on one level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// The level's id.
    pub level: String,
    /// The part's id, where the spec has parts.
    pub part: Option<String>,
    /// As in the JSON output, such as `optimal` or `illegal`. Later releases may add more.
    pub verdict: &'static str,
    /// Whether `grade check` would pass it.
    pub passes: bool,
    /// The cost, if the plan solves the level.
    pub cost: Option<u64>,
    /// `None` while a person has to decide.
    pub score: Option<f64>,
    /// The points at stake.
    pub max_score: f64,
    /// The verdict in a sentence. Its wording may change.
    pub message: String,
    /// What was odd about the plan or its file. The wording may change.
    pub warnings: Vec<String>,
}

impl Judgement {
    fn of_check(level: LevelFeedback) -> Self {
        Self {
            level: level.level,
            verdict: level.verdict.name(),
            passes: level.verdict.passes(),
            cost: level.answer.cost,
            score: level.score.map(f64::from),
            max_score: level.max_score.into(),
            message: level.message,
            part: level.part,
            warnings: level.answer.warnings,
        }
    }

    fn of(result: &LevelResult) -> Self {
        Self {
            level: result.level.clone(),
            verdict: result.verdict.name(),
            passes: result.verdict.passes(),
            cost: result.cost,
            score: result.score.map(f64::from),
            max_score: result.max_score.into(),
            message: result.message.clone(),
            part: result.part.clone(),
            warnings: result.warnings.clone(),
        }
    }
}

/// One student's mark on one assignment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grade {
    /// The spec's name.
    pub assignment: String,
    /// The platform's id, or the folder's name.
    pub student: String,
    /// After any late penalty. `None` if excused, or while a person has to decide.
    pub score: Option<f64>,
    /// The points at stake.
    pub max_score: f64,
    /// One for each level, in the spec's order.
    pub results: Vec<Judgement>,
}

/// Something that a person should look at, as under `attention` in the JSON output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AttentionItem {
    /// The spec's name.
    pub assignment: String,
    /// Such as `unreadable` or `undecided`. Later releases may add more.
    pub kind: String,
    /// The student's id, if it is about one student.
    pub student: Option<String>,
    /// The level's id, if it is about one level.
    pub level: Option<String>,
    /// The part's id, if it is about one part.
    pub part: Option<String>,
    /// The cause in a sentence. Its wording may change.
    pub message: String,
}

/// A graded class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Class {
    /// One for each student in each assignment.
    pub grades: Vec<Grade>,
    /// Why marks are open, and what else a person should look at.
    pub attention: Vec<AttentionItem>,
    /// About the spec, the levels, the lock and the reports.
    pub warnings: Vec<String>,
}

/// Grades a folder or a platform's zip, as `grade class` does. With `reports`, writes them there.
///
/// # Errors
/// If a spec, a level, a lock or the overrides are broken, or a report cannot be written.
pub fn grade_class(path: impl AsRef<Path>, reports: Option<&Path>, options: &Options) -> Result<Vec<Grade>, Error> {
    Ok(Grader::new(options.clone()).grade_class(path, reports)?.grades)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;
    use crate::base::{Progress, ProgressTask, SearchProgress};

    #[derive(Default)]
    struct Searches(AtomicUsize);

    impl Progress for Searches {
        fn begin(&self, _label: &str, _total: u64) -> Box<dyn ProgressTask> {
            Box::new(Silent)
        }

        fn begin_search(&self, _label: &str) -> Box<dyn SearchProgress> {
            self.0.fetch_add(1, Relaxed);
            Box::new(Silent)
        }
    }

    #[test]
    fn a_grader_searches_a_level_once_for_many_plans() {
        let searches = Arc::new(Searches::default());
        let solver = Arc::new(Solver::new(Limits::default(), Cache::at(None), searches.clone()));
        let grader = Grader { options: Options::default(), solver };
        let level = grader.parse("a.xsb", "######\n#@ $.#\n######").unwrap().remove(0);
        let verdicts = ["rr", "rlrr", "l", "rr"].map(|plan| grader.check(&level, plan).unwrap().verdict);
        assert_eq!((verdicts, searches.0.load(Relaxed)), (["optimal", "suboptimal", "illegal", "optimal"], 1));
    }

    #[test]
    fn a_rule_that_is_none_is_an_error() {
        for (key, value, cause) in [("metric", "shoves", "shoves"), ("points", "3", "not a rule setting")] {
            let options = Options { rules: [(key.to_owned(), value.to_owned())].into(), ..Options::default() };
            assert!(Level::parse("a.xsb", "#@$.#", &options).unwrap_err().to_string().contains(cause));
        }
    }

    #[test]
    fn a_class_comes_back_with_its_attention_and_warnings() {
        let folder = tempfile::tempdir().unwrap();
        let spec = "levels: [a.xsb]\nscoring: [{within: 0.1, share: 0.5}]";
        for (name, text) in [("hw.yaml", spec), ("a.xsb", "#####\n#@$.#\n#####"), ("class/ada/work.pdf", "%PDF")] {
            crate::base::write_file(&folder.path().join(name), text).unwrap();
        }
        let grader = Grader::new(Options { spec: Some(folder.path().join("hw.yaml")), ..Options::default() });
        let class = grader.grade_class(folder.path().join("class"), None).unwrap();
        assert_eq!((class.grades[0].score, &*class.attention[0].kind), (None, "unreadable"));
        assert!(class.warnings[0].contains("can never match"));
    }
}
