//! The figures of a whole class: how the scores fall, and what went wrong for many.

use std::collections::HashSet;

use super::{AssignmentReport, Hint, LevelResult, Verdict};
use crate::base::{Points, Sorting, sorted_counts, sorted_groups, sorted_set};
use crate::games::puzzle::MistakeKind;

/// A mark, coarsely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Full,
    Partial,
    Zero,
    Open,
    Missing,
}

impl Standing {
    pub(crate) const ALL: [Self; 5] = [Self::Full, Self::Partial, Self::Zero, Self::Open, Self::Missing];

    /// For where there are no points to go by.
    pub(crate) fn of_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Suboptimal => Self::Partial,
            Verdict::Undecided => Self::Open,
            Verdict::Missing => Self::Missing,
            _ if verdict.is_best() || verdict == Verdict::Marked => Self::Full,
            _ => Self::Zero,
        }
    }

    pub(crate) fn of_mark(score: Option<Points>, most: Points, verdict: Verdict) -> Self {
        match score {
            None => Self::Open,
            Some(_) if most == Points::ZERO => Self::of_verdict(verdict),
            Some(score) if score >= most => Self::Full,
            Some(Points::ZERO) if verdict == Verdict::Missing => Self::Missing,
            Some(Points::ZERO) => Self::Zero,
            Some(_) => Self::Partial,
        }
    }

    pub(crate) fn of_result(result: &LevelResult) -> Self {
        Self::of_mark(result.score, result.max_score, result.verdict)
    }

    /// Of several results together, such as a part's. `None` if there are none.
    pub(crate) fn of_all<'a>(results: impl IntoIterator<Item = &'a LevelResult>) -> Option<Self> {
        results.into_iter().map(Self::of_result).reduce(|one, other| match (one, other) {
            _ if one == other => one,
            (Self::Open, _) | (_, Self::Open) => Self::Open,
            (Self::Zero | Self::Missing, Self::Zero | Self::Missing) => Self::Zero,
            _ => Self::Partial,
        })
    }
}

/// How the students stand on one level, of those for whom it counts.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StandingCounts([usize; Standing::ALL.len()]);

impl StandingCounts {
    pub(crate) fn count(&self, standing: Standing) -> usize {
        self.0[standing as usize]
    }

    pub(crate) fn students(&self) -> usize {
        self.0.iter().sum()
    }

    pub(crate) fn passed(&self) -> usize {
        self.count(Standing::Full) + self.count(Standing::Partial)
    }

    /// In whole percent. Only everyone makes 100, and only nobody 0.
    pub(crate) fn pass_rate(&self) -> usize {
        match (self.passed(), self.students()) {
            (0, _) => 0,
            (passed, all) if passed == all => 100,
            (passed, all) => ((200 * passed + all) / (2 * all)).clamp(1, 99),
        }
    }
}

/// What failing results must share to count as one failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Symptom {
    /// The level's place in the assignment.
    pub(crate) level: usize,
    pub(crate) verdict: Verdict,
    /// The illegal step, or else the one that lost the level.
    pub(crate) step: Option<usize>,
}

impl Symptom {
    pub(crate) fn of(level: usize, result: &LevelResult) -> Option<Self> {
        let (verdict, step) = (result.verdict, result.step.or(result.first_fatal));
        let has_lost = match Standing::of_result(result) {
            Standing::Partial => result.manual.is_none(),
            standing => standing == Standing::Zero,
        };
        let has_failed = has_lost && Standing::of_verdict(verdict) == Standing::Zero;
        (has_failed && !result.excused).then_some(Self { level, verdict, step })
    }
}

pub(crate) struct CommonFailure<'a> {
    pub(crate) symptom: Symptom,
    pub(crate) students: usize,
    /// How many students answered the level.
    pub(crate) answers: usize,
    /// The message that most of them got, and how many did.
    pub(crate) example: (&'a str, usize),
}

impl CommonFailure<'_> {
    /// Whether so many fail alike that the level or the handout is the likelier cause.
    pub(crate) fn is_suspect(&self) -> bool {
        self.students >= 3 && 2 * self.students > self.answers
    }
}

/// Another convention, under which plans that fail would work.
pub(crate) struct Convention {
    /// As in ``with `directions: tile` ``.
    pub(crate) words: String,
    pub(crate) students: usize,
}

impl Convention {
    pub(crate) const ADVICE: &str =
        "Those plans fail now. Check what the handout told the class before the marks go out.";

    /// Many plans work under several conventions, so one is left out if earlier ones explain most of its students.
    fn widespread(followers: Vec<(String, &str)>, handed_in: usize) -> Vec<Self> {
        let mut followers = sorted_groups(sorted_set(followers));
        // Where they tie, one that a spec can set comes first.
        followers.order_by_key(|(words, who)| std::cmp::Reverse((who.len(), words.contains('`'))));
        let mut explained = HashSet::<&str>::new();
        followers.retain(|(_, who)| {
            let new = who.iter().filter(|student| !explained.contains(*student)).count();
            let is_kept = who.len() > 1 && 4 * who.len() >= handed_in && 2 * new > who.len();
            explained.extend(who.iter().filter(|_| is_kept));
            is_kept
        });
        followers.into_iter().map(|(words, who)| Self { words, students: who.len() }).collect()
    }

    pub(crate) fn words_for(hint: &Hint) -> Option<String> {
        match (&hint.setting, hint.kind) {
            (Some(setting), _) => Some(format!("with `{setting}`")),
            (None, MistakeKind::Reversed) => Some("when read backwards".to_owned()),
            (None, MistakeKind::OppositeDirections) => Some("with every direction turned round".to_owned()),
            (None, MistakeKind::SwappedAxes) => Some("with rows and columns swapped".to_owned()),
            (None, MistakeKind::FlippedAxis) => Some("with an axis turned round".to_owned()),
            (None, MistakeKind::OtherGoal) => Some("for another goal".to_owned()),
            (None, _) => None,
        }
    }
}

/// One kind of hint on failing plans, over all levels.
pub(crate) struct CommonMistake<'a> {
    pub(crate) kind: MistakeKind,
    pub(crate) students: usize,
    pub(crate) example: &'a str,
}

pub(crate) struct Overview<'a> {
    /// The mean and the median of the totals that are decided.
    pub(crate) averages: Option<(Points, Points)>,
    pub(crate) full_score: Points,
    /// Students by their share of their own maximum, in tenths. The last takes in full marks.
    pub(crate) distribution: [usize; 10],
    /// Students whose total waits for a person.
    pub(crate) open: usize,
    /// Those who are not excused, and those of them who handed in.
    pub(crate) students: usize,
    pub(crate) handed_in: usize,
    /// Those that at least two students, and a quarter of those who handed in, follow. The most common comes first.
    pub(crate) conventions: Vec<Convention>,
    pub(crate) levels: Vec<StandingCounts>,
    /// Those that at least two students share, the most common first.
    pub(crate) failures: Vec<CommonFailure<'a>>,
    pub(crate) mistakes: Vec<CommonMistake<'a>>,
}

fn mean_and_median(mut scores: Vec<Points>) -> Option<(Points, Points)> {
    scores.sort_unstable();
    let middle = [*scores.get(scores.len() / 2)?, scores[(scores.len() - 1) / 2]];
    let mean = |scores: &[Points]| scores.iter().copied().sum::<Points>().fraction(1, scores.len() as u64);
    Some((mean(&scores), mean(&middle)))
}

impl<'a> Overview<'a> {
    const MAX_FAILURES: usize = 10;

    pub(crate) fn of(report: &'a AssignmentReport) -> Self {
        let (mut distribution, mut open, mut handed_in) = ([0; 10], 0, 0);
        let (mut followers, mut messages, mut hinted) = (Vec::new(), Vec::new(), Vec::new());
        let mut levels = vec![StandingCounts::default(); report.levels.len()];

        for submission in report.students().filter(|submission| !submission.excused) {
            handed_in += usize::from(submission.handed_in);
            match submission.score {
                Some(score) => distribution[tenth(score, submission.max_score)] += 1,
                None => open += 1,
            }
            let results = submission.results.iter().zip(&mut levels).enumerate();
            for (place, (result, tally)) in results.filter(|(_, (result, _))| submission.counts(result)) {
                tally.0[Standing::of_result(result) as usize] += 1;
                let Some(symptom) = Symptom::of(place, result) else { continue };
                messages.push((symptom, result.message.as_str()));
                for hint in &result.hints {
                    followers.extend(Convention::words_for(hint).map(|words| (words, submission.student.as_str())));
                    hinted.push((hint.kind, (submission.student.as_str(), hint.message.as_str())));
                }
            }
        }
        let failure = |(symptom, messages): (Symptom, Vec<&'a str>)| {
            let (students, tally) = (messages.len(), levels[symptom.level]);
            let answers = tally.students() - tally.count(Standing::Missing);
            let example = sorted_counts(messages).max_by_key(|&(_, count)| count)?;
            (students > 1).then_some(CommonFailure { symptom, students, answers, example })
        };
        let mut failures: Vec<_> = sorted_groups(messages).into_iter().filter_map(failure).collect();
        failures.order_by_key(|one| std::cmp::Reverse((one.is_suspect(), one.students)));
        failures.truncate(Self::MAX_FAILURES);
        let mistake = |(kind, hints): (MistakeKind, Vec<(&str, &'a str)>)| CommonMistake {
            kind,
            students: hints.chunk_by(|one, next| one.0 == next.0).count(),
            example: hints[0].1,
        };
        let mut mistakes: Vec<_> = sorted_groups(hinted).into_iter().map(mistake).collect();
        mistakes.order_by_key(|mistake| std::cmp::Reverse(mistake.students));
        let full_score = report.levels.iter().map(|level| level.max_score).sum();
        let averages = mean_and_median(report.students().filter_map(|one| one.score).collect());
        let conventions = Convention::widespread(followers, handed_in);
        let students = open + distribution.iter().sum::<usize>();
        Self { averages, full_score, distribution, open, students, handed_in, conventions, levels, failures, mistakes }
    }

    /// ``104 of 120 have plans that work with `directions: tile` ``.
    pub(crate) fn headline(&self, convention: &Convention) -> String {
        format!("{} of {} have plans that work {}", convention.students, self.handed_in, convention.words)
    }
}

/// Which tenth of `most` holds `score`, from 0 to 9.
fn tenth(score: Points, most: Points) -> usize {
    (1..10).filter(|&tenths| score.fraction(10, 1) >= most.fraction(tenths, 1)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_on_a_boundary_goes_up_and_full_marks_stay_in_the_last_tenth() {
        let of_30 = |score: f64| tenth(score.try_into().unwrap(), Points::whole(30));
        assert_eq!([0.0, 2.99, 3.0, 26.99, 27.0, 30.0, 35.0].map(of_30), [0, 0, 1, 8, 9, 9, 9]);
    }

    #[test]
    fn a_pass_rate_is_never_rounded_to_everyone_or_nobody() {
        let rate = |passed, failed| StandingCounts([passed, 0, failed, 0, 0]).pass_rate();
        assert_eq!([rate(999, 1), rate(1, 999), rate(2, 1), rate(0, 0), rate(5, 0)], [99, 1, 67, 0, 100]);
    }
}
