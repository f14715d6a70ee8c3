//! How a student's program fared on one level.

use serde::{Deserialize, Serialize};

use super::Verdict;
use super::search_checks::Observation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    Finished,
    Timeout,
    Crashed,
    OutOfMemory,
    BuildFailed,
    /// Through no fault of the program's.
    NotRun,
}

impl Ending {
    /// `None` if the program's answer decides.
    pub(crate) fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Finished => None,
            Self::Timeout => Some(Verdict::Timeout),
            Self::Crashed => Some(Verdict::Crashed),
            Self::OutOfMemory => Some(Verdict::OutOfMemory),
            Self::BuildFailed => Some(Verdict::BuildFailed),
            Self::NotRun => Some(Verdict::Undecided),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) ending: Ending,
    /// The ending in a sentence, with the exit status or the limit. It holds nothing that the program wrote.
    pub(crate) message: String,
    pub(crate) cpu_seconds: f64,
    pub(crate) peak_megabytes: f64,
    /// The last of what the program, or a failed build, wrote there.
    pub(crate) stderr: String,
    /// The run's record stores this apart, because it can hold part of a solution.
    #[serde(skip)]
    pub(crate) observation: Box<Observation>,
    /// The closed paths that the program named, each with whether it is one of the course's own. Only the staff see them.
    #[serde(skip)]
    pub(crate) denied: Vec<(String, bool)>,
}

impl Run {
    /// A run that took nothing.
    pub(crate) fn finished() -> Self {
        Self { ending: Ending::Finished, ..Self::not_run("the program finished".to_owned()) }
    }

    pub(crate) fn not_run(message: String) -> Self {
        let (cpu_seconds, peak_megabytes, stderr, observation, denied) = Default::default();
        Self { ending: Ending::NotRun, message, cpu_seconds, peak_megabytes, stderr, observation, denied }
    }

    /// If the run failed, leaves its mark to a person because of `doubt`.
    pub(crate) fn leave_open(&mut self, doubt: &str) {
        let failed_cases = self.observation.tests.as_ref().filter(|cases| cases.passed < cases.total);
        let mut take_fault = || self.observation.model.take_if(|model| model.fault.is_some())?.fault;
        let failure = match self.observation.failure.take() {
            Some((_, message)) => message,
            None if self.ending == Ending::NotRun => return,
            None if let Some(cases) = failed_cases => cases.in_words(),
            None if let Some(fault) = take_fault() => fault.what,
            None if matches!(self.ending, Ending::Crashed | Ending::BuildFailed) => self.message.clone(),
            None => return,
        };
        (self.ending, self.message) = (Ending::NotRun, format!("{failure}, but {doubt}"));
    }

    /// Adds the time and memory of one more start of the program. The first warnings and error output are kept.
    pub(crate) fn add_usage(&mut self, other: Self) {
        self.cpu_seconds = ((self.cpu_seconds + other.cpu_seconds) * 1000.0).round() / 1000.0;
        self.peak_megabytes = self.peak_megabytes.max(other.peak_megabytes);
        if self.observation.warnings.is_empty() {
            self.observation.warnings = other.observation.warnings;
        }
        if self.stderr.is_empty() {
            self.stderr = other.stderr;
        }
    }

    /// Its error output, and the messages of the cases that failed.
    pub(crate) fn errors(&self) -> String {
        let cases = self.observation.tests.iter().flat_map(|cases| &cases.failed);
        cases.fold(self.stderr.clone(), |text, case| text + "\n" + &case.message)
    }

    /// For the staff, a sentence on each closed path that the program named.
    pub(crate) fn denials(&self) -> impl Iterator<Item = String> {
        self.denied.iter().map(|(path, is_private)| {
            let word = serde_json::Value::from(path.as_str());
            let why = match is_private {
                true => "is the course's own and closed to every program".to_owned(),
                false => format!("it may not read; to allow that, add `readable: [{word}]` to `run`"),
            };
            format!("the program names {path}, which {why}")
        })
    }

    /// `0.25 s, 12 MB`, unless the program never started.
    pub(crate) fn figures(&self) -> Option<String> {
        let has_started = !matches!(self.ending, Ending::BuildFailed | Ending::NotRun);
        // The kit does not measure memory.
        let memory = (self.peak_megabytes > 0.0).then(|| format!(", {:.0} MB", self.peak_megabytes));
        has_started.then(|| format!("{:.2} s{}", self.cpu_seconds, memory.unwrap_or_default()))
    }
}
