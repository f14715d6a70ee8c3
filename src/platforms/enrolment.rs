//! Who gets a mark for which files: the roster, the platform's teams, and the instructor's groups.

use std::collections::{HashMap, HashSet};

use super::gradebook::Enrolled;
use super::layout::{Intake, Layout};
use super::roster::{Identities, Lookalikes, Roster, RosterMatch};
use crate::assignment::{AnswerText, Deadline, Overrides, names_file};
use crate::base::{Diagnostic, Errors, safe_names};
use crate::grading::running_deadline;
use crate::grading::total::{Group, Member};
use crate::intake::{Body, Entry, Naming, Person, Submission, When};
use crate::report::{Attention, Concern, FileRecord, FileStatus};

/// Starts the id of a team that has a folder of its own. Its number alone may be a student's.
pub(crate) const TEAM_PREFIX: &str = "team-";

pub(crate) struct Enrolment {
    pub(crate) layout: Layout,
    pub(crate) groups: Vec<Group>,
    /// Under the ids of this class.
    pub(crate) overrides: Overrides,
    /// The files that are marked for nobody.
    pub(crate) strays: Vec<FileRecord>,
    /// The items that are about no group.
    pub(crate) attention: Vec<Attention>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Enrolment {
    /// `unplaced` are the files that belong to no student, which an override may give to one.
    pub(crate) fn new(
        intake: Intake,
        unplaced: &[Entry],
        roster: Option<&(Roster, Identities)>,
        (overrides, deadline): (&Overrides, Option<&Deadline>),
    ) -> Result<Self, Errors> {
        let Intake { layout, submissions, strays, attention } = intake;
        let groups = groups_of(submissions, layout);
        let mut enrolment =
            Self { layout, groups, overrides: Overrides::default(), strays, attention, warnings: Vec::new() };
        if let Some((roster, identities)) = roster {
            enrolment.apply_roster(roster, identities, overrides)?;
        }
        let people = enrolment.groups.iter().flat_map(Group::people);
        let ids: Vec<_> = people.map(|person| (person.id.as_str(), &person.aliases[..])).collect();
        // An autograder sees one student, so the others in an overrides file cannot be checked.
        enrolment.overrides = overrides.for_class(&ids, layout != Layout::Single)?;
        enrolment.form_groups();
        enrolment.place_named_files(unplaced);
        enrolment.find_stand_ins();
        enrolment.hand_out_attention(deadline);
        let folders = safe_names(&enrolment.members().map(|member| member.person.id.as_str()).collect::<Vec<_>>());
        for (member, folder) in enrolment.groups.iter_mut().flat_map(|group| &mut group.members).zip(folders) {
            member.folder = folder;
        }
        Ok(enrolment)
    }

    fn members(&self) -> impl Iterator<Item = &Member> {
        self.groups.iter().flat_map(|group| &group.members)
    }

    /// The place of each student's group.
    fn places(&self) -> HashMap<String, usize> {
        let groups = self.groups.iter().enumerate();
        groups.flat_map(|(place, group)| group.members.iter().map(move |own| (own.person.id.clone(), place))).collect()
    }

    fn apply_roster(
        &mut self,
        roster: &Roster,
        identities: &Identities,
        overrides: &Overrides,
    ) -> Result<(), Diagnostic> {
        let people: Vec<&Person> = self.members().map(|member| &member.person).collect();
        let placement = self.layout.place(roster, &people, identities);
        // The instructor's groups may be all that links the download with the roster.
        if overrides.groups().is_empty() {
            placement.require_someone(roster, &people)?;
        }
        let row_of = |found: &RosterMatch| if let RosterMatch::Row(row) = *found { Some(row) } else { None };
        let mut taken: HashSet<usize> = placement.rows.iter().filter_map(row_of).collect();
        let (mut matches, mut strangers) = (placement.rows.iter().enumerate(), Lookalikes::default());
        for group in &mut self.groups {
            for (member, (place, &found)) in (0..group.members.len()).zip(&mut matches) {
                group.members[member].is_off_roster = row_of(&found).is_none();
                let person = &mut group.members[member].person;
                let team_name = person.name.clone().unwrap_or_default();
                let teammates = placement.teammates.get(&place);
                if found == RosterMatch::Team {
                    person.id.insert_str(0, TEAM_PREFIX);
                    group.submission.person.id.clone_from(&person.id);
                }
                if let RosterMatch::Row(row) = found {
                    person.learn_from(&roster.students[row].person);
                    learn_about_work(group, &roster.students[row]);
                } else if teammates.is_none() {
                    let message = match found {
                        RosterMatch::Team => "is a team, but the roster does not say who is in it",
                        RosterMatch::Ambiguous => "cannot be told from someone else on the roster",
                        _ => "handed in, but is not on the roster",
                    };
                    self.attention.push(Attention::new(Concern::NotEnrolled, message).for_student(&person.id));
                    strangers.add(person);
                }
                for &row in teammates.into_iter().flatten().filter(|&&row| taken.insert(row)) {
                    let mate = &roster.students[row];
                    group
                        .members
                        .push(Member::new(mate.person.clone(), vec![format!("graded on the work of {team_name}")]));
                    group.submission.teammates.push(mate.person.clone());
                    learn_about_work(group, mate);
                }
            }
        }
        let present = self.places();
        for (_, absent) in roster.students.iter().enumerate().filter(|(row, _)| !taken.contains(row)) {
            let mut person = absent.person.clone();
            let doubt = match (strangers.find(&person), &placement.unlisted_group) {
                (Some(other), _) => Some(format!("has no work under this id, but may be `{other}`")),
                _ if absent.handed_in.is_some() => {
                    Some("the platform says that they handed in, but the download has nothing of theirs".to_owned())
                }
                (_, Some(group)) => Some(format!(
                    "has no work under this id, but may be in a group: the download has one named `{group}`"
                )),
                _ => None,
            };
            if present.contains_key(&person.id) {
                person.id += " (roster)";
            }
            let submission = Submission { person: person.clone(), doubt, ..Submission::default() };
            let members = vec![Member::new(person, Vec::new())];
            self.groups.push(Group { submission, handed_in: false, members, attention: Vec::new() });
        }
        Ok(())
    }

    /// Moves the members of each of the instructor's groups to the student whose files count.
    fn form_groups(&mut self) {
        let places = self.places();
        for given in self.overrides.groups() {
            for member in &given.members {
                let Some((&from, &to)) = places.get(member).zip(places.get(&given.student)).filter(|(a, b)| a != b)
                else {
                    continue;
                };
                let note = format!("graded on the work of {}: {}", given.student, given.reason);
                let moved = self.groups[from].members.extract_if(.., |other| other.person.id == *member);
                let moved: Vec<Member> = moved.map(|member| Member { notes: vec![note.clone()], ..member }).collect();
                self.groups[from].submission.teammates.retain(|mate| mate.id != *member);
                self.groups[to].members.extend(moved);
            }
        }
        // The one whose files count need not be on the roster.
        let leaders: HashSet<&String> = self.overrides.groups().iter().map(|given| &given.student).collect();
        self.attention.retain(|item| {
            item.kind != Concern::NotEnrolled || item.student.as_ref().is_none_or(|student| !leaders.contains(student))
        });
        for Group { submission, .. } in self.groups.extract_if(.., |group| group.members.is_empty()) {
            let student = &submission.person.id;
            let uploads = submission.unpacked();
            let records =
                uploads.iter().map(|upload| upload.entry.record(FileStatus::Superseded, "the group's work counts"));
            self.strays.extend(records.map(|record| FileRecord { student: Some(student.clone()), ..record }));
            let item = Attention::new(Concern::Ambiguous, "handed in files too, but the group's count");
            self.attention.extend((!uploads.is_empty()).then(|| item.for_student(student)));
        }
    }

    /// Marks each team's own id, and each id off the roster that the instructor has paired with one on it.
    fn find_stand_ins(&mut self) {
        let given = self.overrides.groups().iter();
        let paired: HashSet<&String> = given.flat_map(|given| given.members.iter().chain([&given.student])).collect();
        for group in self.groups.iter_mut().filter(|group| group.members.iter().any(|own| !own.is_off_roster)) {
            for member in group.members.iter_mut().filter(|own| own.is_off_roster) {
                member.is_stand_in = paired.contains(&member.person.id) || member.person.id.starts_with(TEAM_PREFIX);
            }
        }
    }

    /// Gives a student each unplaced file that an `answers` override names as theirs.
    fn place_named_files(&mut self, unplaced: &[Entry]) {
        for group in self.groups.iter_mut().filter(|_| !unplaced.is_empty()) {
            let answers = self.overrides.answers(&group.ids());
            let names = |text: &AnswerText, entry: &Entry| matches!(text, AnswerText::File(given) if names_file(given, &entry.path));
            let is_own =
                |text: &AnswerText| group.submission.unpacked().iter().any(|upload| names(text, &upload.entry));
            let foreign: Vec<_> = answers.into_iter().filter(|answer| !is_own(&answer.text)).collect();
            for entry in unplaced.iter().filter(|entry| foreign.iter().any(|answer| names(&answer.text, entry))) {
                group.submission.add(entry.clone(), &entry.name, When::Unknown, Naming::AsGiven);
                (group.handed_in, group.submission.doubt) =
                    (true, group.submission.doubt.take().filter(|_| group.handed_in));
                self.strays.retain(|record| record.path != entry.path);
                self.attention.retain(|item| item.file.as_ref() != Some(&entry.path));
            }
        }
    }

    /// Moves each item about a student to their group, and adds those for absent students.
    fn hand_out_attention(&mut self, deadline: Option<&Deadline>) {
        let places = self.places();
        for item in std::mem::take(&mut self.attention) {
            match item.student.as_ref().and_then(|student| places.get(student)) {
                Some(&place) => self.groups[place].attention.push(item),
                None => self.attention.push(item),
            }
        }
        let now = jiff::Timestamp::now();
        for group in &mut self.groups {
            let Submission { uploads, runs, doubt, .. } = &group.submission;
            let is_empty = runs.as_ref().is_none_or(|runs| runs.is_empty())
                && uploads.iter().all(|upload| matches!(upload.entry.body, Body::Folder) || upload.entry.is_clutter());
            let item = match is_empty.then(|| running_deadline(deadline, &self.overrides, group, now)).flatten() {
                Some(due) => {
                    let message = format!("the deadline has not passed: it is {due}");
                    group.submission.doubt = Some(message.clone());
                    Attention::new(Concern::NotDue, message).caused_by("the deadline has not passed")
                }
                None if group.handed_in => continue,
                None => {
                    let message = doubt.as_deref().unwrap_or("is on the roster, but handed in nothing");
                    Attention::new(Concern::NothingHandedIn, message)
                }
            };
            let item = |member: &Member| item.clone().for_student(&member.person.id);
            group.attention.extend(group.members.iter().map(item));
        }
    }
}

/// A group for each submission, with the teammates who have none of their own.
fn groups_of(submissions: Vec<Submission>, layout: Layout) -> Vec<Group> {
    let mut listed: HashSet<String> = submissions.iter().map(|submission| submission.person.id.clone()).collect();
    let group = |mut submission: Submission| {
        submission.teammates.retain(|mate| listed.insert(mate.id.clone()));
        let note = format!("graded on the work that {} handed in for the team", submission.person.id);
        // An autograder gives a team one result.
        let teammates = submission.teammates.iter().filter(|_| layout != Layout::Single);
        let teammates = teammates.map(|mate| Member::new(mate.clone(), vec![note.clone()]));
        let members = [Member::new(submission.person.clone(), Vec::new())].into_iter().chain(teammates).collect();
        Group { members, handed_in: true, submission, attention: Vec::new() }
    };
    submissions.into_iter().map(group).collect()
}

/// Takes from a member's row what the download does not say: the time, and whether the work is a draft.
fn learn_about_work(group: &mut Group, row: &Enrolled) {
    for upload in group.submission.uploads.iter_mut().filter(|upload| upload.when == When::Unknown) {
        upload.when = row.handed_in.unwrap_or_default();
    }
    if row.is_draft && group.attention.iter().all(|item| item.kind != Concern::Draft) {
        let note = "graded on a draft that was never submitted";
        group.attention.push(Attention::new(Concern::Draft, note).for_student(&group.submission.person.id));
    }
}
