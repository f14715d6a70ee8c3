//! Who gets a mark for which files: the roster, teams, and the instructor's groups.

use std::collections::{HashMap, HashSet};

use crate::assignment::Overrides;
use crate::diagnostic::{Diagnostic, Failure};
use crate::files::safe_names;
use crate::report::{Attention, Concern, FileRecord, FileStatus};
use crate::submission::{Handin, Identities, Intake, Layout, Match, Person, Roster, When};

/// One set of files, and all who get a mark for it.
pub(super) struct Party {
    pub(super) handin: Handin,
    pub(super) handed_in: bool,
    /// The first is the one whose files they are.
    pub(super) seats: Vec<Seat>,
}

pub(super) struct Seat {
    pub(super) person: Person,
    pub(super) notes: Vec<String>,
    /// Under `students/` in the reports.
    pub(super) folder: String,
}

impl Seat {
    fn new(person: Person) -> Self {
        Self { person, notes: Vec::new(), folder: String::new() }
    }
}

pub(super) struct Enrolment {
    pub(super) layout: Layout,
    pub(super) parties: Vec<Party>,
    /// The files that are marked for nobody.
    pub(super) strays: Vec<FileRecord>,
    pub(super) attention: Vec<Attention>,
}

impl Enrolment {
    pub(super) fn new(
        intake: Intake,
        roster: Option<&(Roster, Identities)>,
        overrides: &Overrides,
    ) -> Result<Self, Failure> {
        let Intake { layout, handins, strays, attention } = intake;
        let mut seated: HashSet<String> = handins.iter().map(|handin| handin.person.id.clone()).collect();
        let party = |handin: Handin| {
            let note = format!("graded on the work that {} handed in for the team", handin.person.id);
            let teammates = handin.teammates.iter().filter(|mate| seated.insert(mate.id.clone()));
            let teammates = teammates.map(|mate| Seat { notes: vec![note.clone()], ..Seat::new(mate.clone()) });
            Party {
                seats: [Seat::new(handin.person.clone())].into_iter().chain(teammates).collect(),
                handed_in: true,
                handin,
            }
        };
        let mut enrolment = Self { layout, parties: handins.into_iter().map(party).collect(), strays, attention };
        if let Some((roster, identities)) = roster {
            enrolment.apply_roster(roster, identities, overrides)?;
        }
        // An autograder sees one student, so the others in an overrides file cannot be checked.
        if layout != Layout::Single {
            overrides.check_students(&enrolment.seats().map(|seat| seat.person.id.as_str()).collect())?;
        }
        enrolment.form_groups(overrides);
        for party in enrolment.parties.iter().filter(|party| !party.handed_in) {
            let absent = party.seats.iter().filter(|seat| overrides.excusal(&seat.person.id, None).is_none());
            let message = party.handin.doubt.as_deref().unwrap_or("is on the roster, but handed in nothing");
            enrolment.attention.extend(
                absent.map(|seat| Attention::new(Concern::NothingHandedIn, message).for_student(&seat.person.id)),
            );
        }
        let folders = safe_names(&enrolment.seats().map(|seat| seat.person.id.as_str()).collect::<Vec<_>>());
        for (seat, folder) in enrolment.parties.iter_mut().flat_map(|party| &mut party.seats).zip(folders) {
            seat.folder = folder;
        }
        Ok(enrolment)
    }

    fn seats(&self) -> impl Iterator<Item = &Seat> {
        self.parties.iter().flat_map(|party| &party.seats)
    }

    fn apply_roster(
        &mut self,
        roster: &Roster,
        identities: &Identities,
        overrides: &Overrides,
    ) -> Result<(), Diagnostic> {
        self.seat_teams(roster);
        let people: Vec<&Person> = self.seats().map(|seat| &seat.person).collect();
        let matches = roster.find(&people, identities, self.layout == Layout::Brightspace);
        let leads_group = |person: &Person| {
            overrides.groups.iter().any(|group| group.student == person.id) || roster.team(person).next().is_some()
        };
        if !people.is_empty()
            && matches.iter().all(|found| *found == Match::Absent)
            && !people.iter().any(|person| leads_group(person))
        {
            return Err(roster.strangers(&people));
        }
        let (mut matches, mut taken, mut strangers) = (matches.into_iter(), HashSet::new(), Vec::new());
        for Party { seats, handin, .. } in &mut self.parties {
            for (place, (Seat { person, .. }, found)) in seats.iter_mut().zip(&mut matches).enumerate() {
                let message = match found {
                    Match::Row(row) => {
                        let enrolled = &roster.students[row];
                        taken.insert(row);
                        person.learn_from(&enrolled.person);
                        let untimed =
                            handin.uploads.iter_mut().filter(|upload| place == 0 && upload.when == When::Unknown);
                        untimed.for_each(|upload| upload.when = enrolled.submitted);
                        continue;
                    }
                    Match::Absent if leads_group(person) => continue,
                    Match::Absent => "handed in, but is not on the roster",
                    Match::Ambiguous => "cannot be told from someone else on the roster; pair them up with --map",
                };
                self.attention.push(Attention::new(Concern::NotEnrolled, message).for_student(&person.id));
                strangers.push(person.clone());
            }
        }
        let present: HashSet<String> = self.seats().map(|seat| seat.person.id.clone()).collect();
        for (_, enrolled) in roster.students.iter().enumerate().filter(|(row, _)| !taken.contains(row)) {
            let mut person = enrolled.person.clone();
            let lookalike = strangers.iter().find(|stranger| stranger.resembles(&person));
            let doubt = lookalike
                .map(|other| format!("has no work under this id, but may be `{}`; pair them up with --map", other.id));
            if present.contains(&person.id) {
                person.id += " (roster)";
            }
            let handin = Handin { person: person.clone(), doubt, ..Handin::default() };
            self.parties.push(Party { handin, handed_in: false, seats: vec![Seat::new(person)] });
        }
        Ok(())
    }

    /// Moodle names a team's download after the team, and its worksheet says who is in it.
    fn seat_teams(&mut self, roster: &Roster) {
        let is_team = |party: &Party| roster.team(&party.handin.person).next().is_some();
        let singles = self.parties.iter().filter(|party| !is_team(party));
        let mut seated: HashSet<String> = singles.map(|party| party.handin.person.id.clone()).collect();
        for party in self.parties.iter_mut().filter(|party| is_team(party)) {
            let team = &mut party.handin.person;
            // A team's number may equal a participant's.
            team.id = format!("team-{}", team.id);
            party.seats = vec![Seat::new(team.clone())];
            let note = format!("graded on the work of {}", team.name.as_deref().unwrap_or_default());
            for member in roster.team(team).filter(|member| seated.insert(member.person.id.clone())) {
                party.handin.uploads.iter_mut().for_each(|upload| upload.when = upload.when.max(member.submitted));
                party.seats.push(Seat { notes: vec![note.clone()], ..Seat::new(member.person.clone()) });
            }
        }
    }

    /// Moves each group's members to the party of the student whose files count.
    fn form_groups(&mut self, overrides: &Overrides) {
        let mut places: HashMap<String, usize> = HashMap::new();
        for (place, party) in self.parties.iter().enumerate() {
            places.extend(party.seats.iter().map(|seat| (seat.person.id.clone(), place)));
        }
        for (group, member) in
            overrides.groups.iter().flat_map(|group| group.members.iter().map(move |member| (group, member)))
        {
            let Some((&from, &to)) = places.get(member).zip(places.get(&group.student)).filter(|(from, to)| from != to)
            else {
                continue;
            };
            let mut moved: Vec<Seat> =
                self.parties[from].seats.extract_if(.., |seat| seat.person.id == *member).collect();
            let note = format!("graded on the work of {}: {}", group.student, group.reason);
            moved.iter_mut().for_each(|seat| seat.notes = vec![note.clone()]);
            self.parties[to].seats.append(&mut moved);
        }
        for Party { handin, .. } in self.parties.extract_if(.., |party| party.seats.is_empty()) {
            let student = &handin.person.id;
            let records = handin
                .unpacked()
                .into_iter()
                .map(|upload| upload.entry.record(FileStatus::Superseded, "the group's work counts"));
            let records: Vec<_> =
                records.map(|record| FileRecord { student: Some(student.clone()), ..record }).collect();
            let notice =
                Attention::new(Concern::Ambiguous, "handed in files too, but the group's count").for_student(student);
            self.attention.extend((!records.is_empty()).then_some(notice));
            self.strays.extend(records);
        }
    }
}
