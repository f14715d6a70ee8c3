//! From a submission's results to each student's mark: overrides, the sum, lateness, and what is left
//! for a person to look at.

mod attention;
mod group;
mod lateness;

use std::collections::{HashMap, HashSet};

use attention::Decisions;
pub(crate) use attention::is_accepted_for_class;
pub(crate) use group::{Group, Member};
pub(crate) use lateness::running_deadline;
use lateness::{Lateness, Timing};

use crate::assignment::{Assignment, ManualScore, Overrides, Rubric};
use crate::base::Points;
use crate::intake::{Person, When};
use crate::report::{Attention, Concern, LevelResult, Manual, NO_WORK, StudentResult, Verdict};

pub(crate) struct Totalling<'a> {
    pub(crate) assignment: &'a Assignment,
    pub(crate) overrides: &'a Overrides,
    /// The last report's students by id. It remembers what work each manual score was given for.
    pub(crate) previous: HashMap<&'a str, &'a StudentResult>,
}

impl Totalling<'_> {
    /// Each member's mark, and the items that are still unsettled. `when` is the newest graded file's
    /// time, and `raised` is what grading the files found.
    pub(crate) fn total(
        &self,
        group: &Group,
        results: Vec<LevelResult>,
        when: Option<When>,
        raised: Vec<Attention>,
    ) -> (Vec<StudentResult>, Vec<Attention>) {
        let Some(owner) = group.members.first().map(|member| &member.person) else { return Default::default() };
        let mut raised = [group.attention.clone(), raised].concat();
        let decisions = Decisions::new(self.assignment, self.overrides, &group.ids());
        let mut students = Vec::new();
        for (member, results) in group.members.iter().zip(std::iter::repeat_n(results, group.members.len())) {
            let person = &member.person;
            let is_owner = person.id == owner.id;
            let mut student = StudentResult {
                student: person.id.clone(),
                name: person.name.clone(),
                aliases: person.aliases.clone(),
                handed_in: group.handed_in,
                submitted: when.and_then(When::stamp),
                graded_with: (!is_owner).then(|| owner.id.clone()),
                stand_in: member.is_stand_in,
                accepted: decisions.accepted_kinds(),
                notes: member.notes.clone(),
                folder: member.folder.clone(),
                return_as: group.submission.return_as.clone().filter(|_| is_owner),
                results,
                ..StudentResult::default()
            };
            let draft = group.attention.iter().filter(|item| item.kind == Concern::Draft);
            student.notes.extend(draft.map(|item| item.message.clone()));
            let mut marker =
                StudentTotal { totalling: self, decisions: &decisions, group, person, owner, attention: Vec::new() };
            marker.override_levels(&mut student);
            decisions.close_accepted(&mut student, &raised);
            marker.add_up(&mut student, when);
            raised.extend(marker.attention.into_iter().map(|item| item.for_student(&person.id)));
            students.push(student);
        }
        raised.retain(|item| {
            // An item about the files is listed under their owner, and bears on everyone.
            let is_personal =
                matches!(item.kind, Concern::NotEnrolled | Concern::UnknownTime | Concern::OverrideChanged);
            let bears_on = |student: &&StudentResult| !is_personal || item.student.as_ref() == Some(&student.student);
            !students.iter().filter(bears_on).all(|student| decisions.is_settled(item, student))
        });
        raised.iter_mut().for_each(Attention::name_cause);
        (students, raised)
    }
}

/// The totalling of one member of a group.
struct StudentTotal<'a> {
    totalling: &'a Totalling<'a>,
    decisions: &'a Decisions<'a>,
    group: &'a Group,
    person: &'a Person,
    owner: &'a Person,
    attention: Vec<Attention>,
}

impl<'a> StudentTotal<'a> {
    /// The student's own score, else the one given for the group.
    fn manual_score(&self, task: Option<usize>, digest: &Option<String>) -> Option<&'a ManualScore> {
        let mut people = [self.person, self.owner].into_iter().chain(self.group.represented());
        people.find_map(|person| self.totalling.overrides.score(&person.id, task, digest.as_deref().unwrap_or(NO_WORK)))
    }

    /// A result that stands for a whole team is excused only if they all are.
    fn excusal(&self, task: Option<usize>) -> Option<&'a str> {
        let reason = |person: &Person| self.totalling.overrides.excusal(&person.id, task);
        reason(self.person).filter(|_| self.group.represented().all(|mate| reason(mate).is_some()))
    }

    fn previous(&self) -> Option<&'a StudentResult> {
        self.totalling.previous.get(self.person.id.as_str()).copied()
    }

    fn override_levels(&mut self, student: &mut StudentResult) {
        let mut comments = HashSet::new();
        for (place, (result, task)) in student.results.iter_mut().zip(&self.totalling.assignment.tasks).enumerate() {
            if let Some(reason) = self.excusal(Some(place)) {
                (result.excused, result.score, result.max_score) = (true, Some(Points::ZERO), Points::ZERO);
                result.scoring = Some(format!("excused: {reason}"));
            } else if let Some(given) = self.manual_score(Some(place), &result.digest) {
                let mut earlier = self.previous().into_iter().flat_map(|previous| &previous.results);
                let old = earlier.find(|old| (&old.level, &old.part) == (&result.level, &result.part));
                let old = old.map(|old| (old.score, &old.manual, old.digest.clone()));
                let manual = self.tie_to_work(given, Some(place), old, &result.digest);
                let changed = work_changed(&manual, &result.digest).map(|item| match task.is_marked_by_hand() {
                    true => Attention {
                        file: result.file.clone(),
                        ..Attention::new(item.kind, "the work has changed since it was marked")
                    },
                    false => item,
                });
                self.attention.extend(changed.map(|item| item.on_task(task)));
                (result.score, result.manual, result.provisional) = (Some(given.score), Some(manual), false);
                if task.is_marked_by_hand() {
                    // One comment is given for all the rows, and is shown once.
                    let is_new = comments.insert((task.part_id(), &given.reason));
                    result.message = if is_new { &given.reason } else { Rubric::NO_COMMENT }.to_owned();
                    result.verdict = Verdict::Marked;
                } else {
                    result.scoring = Some(format!("set by the instructor: {}", given.reason));
                }
            }
        }
    }

    fn add_up(&mut self, student: &mut StudentResult, when: Option<When>) {
        student.max_score = student.results.iter().map(|result| result.max_score).sum();
        student.raw_score = student.results.iter().map(|result| result.score).sum();
        if let Some(reason) = self.excusal(None) {
            (student.excused, student.raw_score) = (true, None);
            student.notes.push(format!("excused from this assignment: {reason}"));
        } else if let digest = student.digest(None)
            && let Some(given) = self.manual_score(None, &digest)
        {
            let old = self.previous().map(|old| (old.score, &old.manual, old.digest(None)));
            let manual = self.tie_to_work(given, None, old, &digest);
            self.attention.extend(work_changed(&manual, &digest));
            (student.raw_score, student.manual) = (Some(given.score), Some(manual));
            student.notes.push(format!("total set by the instructor: {}", given.reason));
        } else {
            self.apply_lateness(student, when);
        }
        student.score = student.raw_score.map(|raw| raw.less(student.penalty));
    }

    /// Ties a manual score to the work that it was given for: the stated digest, else the work in the last report
    /// before the score was set, else the work now. Accepting a change with no digest ties it anew, once.
    fn tie_to_work(
        &self,
        given: &ManualScore,
        task: Option<usize>,
        previous: Option<(Option<Points>, &Option<Manual>, Option<String>)>,
        now: &Option<String>,
    ) -> Manual {
        let is_accepted = self.decisions.accepts_some_change(task);
        let is_newly_accepted =
            is_accepted && self.previous().is_some_and(|old| !old.accepted.contains(&Concern::OverrideChanged));
        let stated = given.digest.as_deref().map(|digest| (digest != NO_WORK).then(|| digest.to_owned()));
        let digest = match (stated, previous) {
            (Some(stated), _) if !is_accepted || stated == *now => stated,
            (_, Some((score, Some(manual), _)))
                if score == Some(given.score) && manual.reason == given.reason && !is_newly_accepted =>
            {
                manual.digest.clone()
            }
            (_, Some((_, _, digest))) => digest,
            (_, None) => now.clone(),
        };
        Manual { reason: given.reason.clone(), digest }
    }

    fn apply_lateness(&mut self, student: &mut StudentResult, when: Option<When>) {
        let Totalling { assignment, overrides, .. } = self.totalling;
        let Some(deadline) = &assignment.deadline else { return };
        // A platform's team hands in together, so anyone's extension is everyone's.
        let team = || [self.person, self.owner].into_iter().chain(&self.group.submission.teammates);
        let given = team().chain(self.group.people()).find_map(|person| overrides.lateness(&person.id));
        let Some(when) = when.or(given.map(|_| When::Unknown)) else { return };
        let extension = team().find_map(|person| overrides.extension(&person.id));
        let timing =
            Timing { deadline, extension, platform_due: team().filter_map(|person| person.due).max(), given, when };
        student.notes.extend(timing.extended().map(|(_, note)| note));
        student.notes.extend(given.map(|given| format!("time entered by the instructor: {}", given.reason)));
        match timing.lateness(student.max_score) {
            Lateness::OnTime => {}
            Lateness::Late(penalty, mut work) => {
                student.penalty = penalty.min(student.raw_score.unwrap_or(student.max_score));
                if let Some(arithmetic) = work.arithmetic.as_mut().filter(|_| student.penalty < penalty) {
                    *arithmetic += &format!(", but no more than the {} earned", student.penalty);
                }
                let by = work.late_by.as_ref().map(|late_by| format!("handed in {late_by} late"));
                student.notes.push(by.unwrap_or_else(|| "marked late by the platform".to_owned()));
                student.late = Some(work);
            }
            Lateness::Unknown(why) => {
                self.attention
                    .push(Attention::new(Concern::UnknownTime, format!("{why}, so no late penalty was applied")));
            }
        }
    }
}

fn work_changed(manual: &Manual, now: &Option<String>) -> Option<Attention> {
    const CAUSE: &str = "the work has changed since its manual score was set";
    (manual.digest != *now).then(|| {
        let digest = now.as_deref().unwrap_or(NO_WORK);
        let message = format!("{CAUSE}; if it still holds, add `digest: \"{digest}\"` to it");
        Attention::new(Concern::OverrideChanged, message).caused_by(CAUSE)
    })
}
