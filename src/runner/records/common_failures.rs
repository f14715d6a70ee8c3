//! Noticing that most of a class failed in the same words, which points at the spec or the machine.

use crate::base::{printable, shortened, sorted_counts, sorted_set};
use crate::report::{Ending, Run};

pub(crate) struct CommonFailure {
    words: String,
    /// For the staff. It quotes a program's output.
    pub(crate) message: String,
}

impl CommonFailure {
    /// `students` has each student's runs.
    pub(crate) fn find<'a>(students: impl Iterator<Item = impl Iterator<Item = &'a Run>>) -> Vec<Self> {
        let (mut failures, mut total) = (Vec::new(), 0);
        for runs in students {
            let runs: Vec<&Run> = runs.filter(|run| run.ending != Ending::NotRun).collect();
            failures.extend(sorted_set(runs.iter().filter_map(|run| words_of(run))));
            total += usize::from(!runs.is_empty());
        }
        // Two can agree by chance, unless they are the whole class.
        let is_common = |count: usize| 2 * count > total && (count > 2 || (count, total) == (2, 2));
        let failure = |(words, count): (String, usize)| Self {
            message: format!(
                "{count} of {total} programs failed in the same words, so the fault may be in the spec or this machine: {}",
                printable(&shortened(&words, 300))
            ),
            words,
        };
        sorted_counts(failures).filter(|&(_, count)| is_common(count)).map(failure).collect()
    }

    pub(crate) fn includes(&self, run: &Run) -> bool {
        words_of(run).as_ref() == Some(&self.words)
    }
}

/// The first error that a failed run reported, without the place in the student's code.
fn words_of(run: &Run) -> Option<String> {
    if !matches!(run.ending, Ending::Crashed | Ending::BuildFailed) {
        return None;
    }
    // Indented lines quote the source or the stack.
    let lines = || run.stderr.lines().filter(|line| !line.is_empty() && !line.starts_with([' ', '\t', '…']));
    let error = lines().find_map(|line| {
        let lower = line.to_ascii_lowercase();
        let at = ["undefined reference", "error", "exception"].iter().find_map(|sign| lower.find(sign))?;
        Some(line[line[..at].rfind(' ').map_or(0, |space| space + 1)..].trim_end())
    });
    Some(error.or_else(|| lines().next_back()).unwrap_or(&run.message).to_owned())
}
