//! Judges whatever matching chose for a task: an answer, rival answers, or none.

use super::matching::{Answer, Choice};
use super::{Attempt, Judge, Judgement};
use crate::base::{Diagnostic, Points, catch_panic};
use crate::report::{Run, Verdict};

pub(crate) struct Judged<'a> {
    /// `None` if nothing was replayed.
    pub(crate) attempt: Option<Attempt<'a>>,
    pub(crate) judgement: Judgement,
    /// Whether it is undecided because two files score differently.
    pub(crate) is_contested: bool,
}

impl<'a> Judge<'a> {
    pub(crate) fn judge_choice(self, choice: &'a Choice) -> Judged<'a> {
        let (answer, rivals) = match choice {
            Choice::Answered { answer, rivals } => (answer, rivals),
            Choice::TooLarge { path, why } => {
                return self.unplayed(Verdict::Malformed, Some(path), format!("the file is {why}"));
            }
            Choice::Open(why) => return self.unplayed(Verdict::Undecided, None, why.clone()),
            Choice::Missing => {
                return self.unplayed(Verdict::Missing, None, "nothing was handed in for this level".to_owned());
            }
        };
        let mut judged = self.judge_answer(answer);
        let score = judged.judgement.result.score;
        let differs = |rival: &&Answer| match (score, self.judge_answer(rival).judgement.result.score) {
            (Some(own), other) if rival.is_outranked => other.unwrap_or(self.task.points) > own,
            (own, other) => own != other && (!rival.is_outranked || other > Some(Points::ZERO)),
        };
        let Some(rival) = rivals.iter().find(differs) else { return judged };
        let message = match [answer, rival].map(|it| it.source.name()) {
            [one, other] if one == other => format!("{one} answers this level twice, with different scores"),
            [one, other] => format!("{one} and {other} both answer this level, with different scores"),
        };
        if rival.is_outranked {
            judged.judgement.open(Diagnostic::new(message));
        } else {
            judged = self.unplayed(Verdict::Undecided, None, message);
        }
        Judged { is_contested: true, ..judged }
    }

    /// The verdict on a program: how it ended, or else what it answered.
    pub(crate) fn judge_run(self, run: &Run, choice: &'a Choice) -> Judged<'a> {
        match (run.ending.verdict(), choice) {
            (Some(verdict), _) => self.unplayed(verdict, None, run.message.clone()),
            (None, Choice::Missing) => self.unplayed(Verdict::Missing, None, run.message.clone()),
            (None, _) => self.judge_choice(choice),
        }
    }

    pub(crate) fn unplayed(self, verdict: Verdict, file: Option<&str>, message: String) -> Judged<'a> {
        Judged { attempt: None, judgement: self.without_answer(verdict, file, message), is_contested: false }
    }

    /// A bug of ours leaves this one result undecided.
    fn judge_answer(self, answer: &'a Answer) -> Judged<'a> {
        let judged = catch_panic(|| {
            let attempt = Attempt::new(self.level, &answer.source, answer.text());
            let mut judgement = self.judge(&attempt);
            if let Some(warning) = &answer.warning {
                judgement.warn(Diagnostic::about(answer.source.name(), warning));
            }
            Judged { attempt: Some(attempt), judgement, is_contested: false }
        });
        judged.unwrap_or_else(|fault| {
            let message = format!("grade failed while replaying this plan, which is our fault: {fault}");
            self.unplayed(Verdict::Undecided, Some(answer.source.name()), message)
        })
    }
}
