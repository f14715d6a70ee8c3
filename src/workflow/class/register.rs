//! From one set of marked files to the mark and the sheet of everyone who shares them.

use std::collections::HashMap;

use super::enrolment::Party;
use super::marking::Marker;
use crate::assignment::{Assignment, Overrides};
use crate::grading::Totalling;
use crate::report::{Attention, Concern, FileRecord, Sheet, Submission};

pub(super) struct Register<'a> {
    pub(super) assignment: &'a Assignment,
    pub(super) overrides: &'a Overrides,
    pub(super) marker: Marker<'a>,
    /// The students of the last report, by id.
    pub(super) before: HashMap<&'a str, &'a Submission>,
}

/// What marking one party leaves behind.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) submissions: Vec<Submission>,
    pub(super) sheets: Vec<Sheet>,
    pub(super) files: Vec<FileRecord>,
    pub(super) attention: Vec<Attention>,
}

impl Register<'_> {
    pub(super) fn enter(&self, party: &Party, first_task: usize) -> Outcome {
        let Some(owner) = party.seats.first().map(|seat| &seat.person) else {
            return Outcome::default();
        };
        let marked = self.marker.mark(&party.handin, owner, first_task);
        let mut outcome = Outcome { files: marked.files, attention: marked.attention, ..Outcome::default() };
        let copies = std::iter::repeat_n((marked.results, marked.feedback), party.seats.len());
        for (seat, (results, mut levels)) in party.seats.iter().zip(copies) {
            let person = &seat.person;
            let is_owner = person.id == owner.id;
            let mut submission = Submission {
                student: person.id.clone(),
                name: person.name.clone(),
                aliases: person.aliases.clone(),
                handed_in: party.handed_in,
                notes: seat.notes.clone(),
                folder: seat.folder.clone(),
                return_as: party.handin.return_as.clone().filter(|_| is_owner),
                results,
                ..Submission::default()
            };
            let totalling = Totalling {
                assignment: self.assignment,
                overrides: self.overrides,
                before: self.before.get(person.id.as_str()).copied(),
                through: (!is_owner).then_some(&owner.id),
            };
            outcome.attention.extend(totalling.complete(&mut submission, marked.when));
            if !levels.is_empty() {
                let results = std::mem::take(&mut submission.results);
                for ((level, result), task) in levels.iter_mut().zip(&results).zip(&self.assignment.tasks) {
                    level.result.take_score_from(result, task.hidden);
                }
                outcome.sheets.push(Sheet {
                    heading: self.assignment.heading().to_owned(),
                    submission: submission.clone(),
                    levels,
                });
                submission.results = results;
            }
            outcome.submissions.push(submission);
        }
        // What the instructor has since decided needs no second look.
        let is_open = |item: &Attention| {
            let result = item.level.as_ref().and_then(|level| self.assignment.names.exact(level));
            let is_decided = |submission: &Submission| {
                submission.excused
                    || submission.manual.is_some()
                    || result.is_some_and(|place| submission.results[place].score.is_some())
            };
            item.kind != Concern::Undecided || !outcome.submissions.iter().all(is_decided)
        };
        outcome.attention = std::mem::take(&mut outcome.attention).into_iter().filter(is_open).collect();
        outcome
    }
}
