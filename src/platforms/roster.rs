//! Who is enrolled, and which row is whose.
//!
//! Ids must be equal but for letter case. Names are used only for Brightspace, whose downloads share
//! no id with its gradebook, and only where a name is unique on both sides.

use std::collections::HashMap;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::gradebook::{Enrolled, Gradebook};
use crate::base::{ByteLimit, Diagnostic, Sorting, Source, listed};
use crate::intake::Person;

pub(crate) struct Roster {
    file: String,
    pub(crate) students: Vec<Enrolled>,
    /// Whether a header says that a column holds teams.
    pub(super) names_teams: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RosterMatch {
    /// A place in [`Roster::students`].
    Row(usize),
    /// Not a person but a team, which has no row of its own.
    Team,
    Ambiguous,
    Absent,
}

/// Where a download's people stand on a roster.
pub(crate) struct Placement {
    /// One for each person.
    pub(super) rows: Vec<RosterMatch>,
    /// For a person's place, the rows of those who share that work.
    pub(super) teammates: HashMap<usize, Vec<usize>>,
    /// The name of a group in the download whose members nobody lists.
    pub(super) unlisted_group: Option<String>,
    /// What to tell the instructor if nobody is found.
    pub(super) advice: Option<&'static str>,
}

impl Placement {
    pub(super) fn of(rows: Vec<RosterMatch>) -> Self {
        Self { rows, teammates: HashMap::new(), unlisted_group: None, advice: None }
    }

    /// # Errors
    /// None of `people` is on the roster, which is then probably the wrong file.
    pub(super) fn require_someone(&self, roster: &Roster, people: &[&Person]) -> Result<(), Diagnostic> {
        let is_found = |found: &RosterMatch| matches!(found, RosterMatch::Row(_) | RosterMatch::Ambiguous);
        if people.is_empty() || !self.teammates.is_empty() || self.rows.iter().any(is_found) {
            return Ok(());
        }
        if self.rows.contains(&RosterMatch::Team) {
            let teams = listed(people.iter().filter_map(|person| person.name.as_ref()), 3);
            return Err(Diagnostic::about(
                &roster.file,
                format!("this file does not say who is in the teams ({teams})"),
            )
            .help("download the worksheet and the submissions again, or list the members under `groups`"));
        }
        let own = listed(people.iter().map(|person| &person.id), 3);
        let enrolled = listed(roster.students.iter().map(|student| &student.person.id), 3);
        let message = format!("none of the students ({own}) is in this file, whose ids are {enrolled}");
        Err(Diagnostic::about(&roster.file, message)
            .help(self.advice.unwrap_or("use a file with the same ids, or pair them up with --map")))
    }
}

/// The instructor's own table from a download's ids to a gradebook's.
#[derive(Default)]
pub(crate) struct Identities(HashMap<String, String>);

impl Identities {
    /// Two columns. A header does no harm, since it matches nobody.
    pub(crate) fn read(path: &Path) -> Result<Self, Diagnostic> {
        let source = Source::read(path, ByteLimit::LEVEL).map_err(|error| Diagnostic::io("read", path, &error))?;
        let mut pairs = HashMap::new();
        for line in source.whole().lines() {
            let cells =
                line.text.split([',', ';', '\t']).map(|cell| cell.trim().trim_matches('"').trim_start_matches('#'));
            let refusal = |message: &str| Err(Diagnostic::at(&source, Some(line.span()), message));
            match cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>()[..] {
                [] => {}
                // Titles stand above the pairs.
                [_] if pairs.is_empty() || !line.text.contains(char::is_alphanumeric) => {}
                [from, to] if pairs.insert(fold(from), fold(to)).is_none_or(|earlier| earlier == fold(to)) => {}
                [from, _] => return refusal(&format!("`{from}` is mapped twice")),
                _ => return refusal("expected two ids: the download's, then the gradebook's"),
            }
        }
        Ok(Self(pairs))
    }

    pub(super) fn has(&self, id: &str) -> bool {
        self.0.contains_key(&fold(id))
    }
}

/// Text without differences of case, spacing or Unicode form.
pub(super) fn fold(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().nfc().collect()
}

impl Person {
    /// Takes the name and the ids from this person's row of a roster.
    pub(crate) fn learn_from(&mut self, row: &Self) {
        self.name = row.name.clone().or(self.name.take());
        self.due = self.due.or(row.due);
        for id in [&row.id].into_iter().chain(&row.aliases) {
            if *id != self.id && !self.aliases.contains(id) {
                self.aliases.push(id.clone());
            }
        }
    }
}

/// People by the ways in which their ids and names could be spelled elsewhere. A match is only a
/// reason for a person to check, and never joins two students.
#[derive(Default)]
pub(super) struct Lookalikes(HashMap<String, String>);

impl Lookalikes {
    pub(super) fn add(&mut self, person: &Person) {
        // Some sites put a username or a group before the name.
        let name = person.name.as_deref().unwrap_or_default();
        let endings = name.match_indices(' ').map(|(at, _)| &name[at..]);
        for spelling in Self::spellings(person).chain(endings.map(Self::spelling)) {
            self.0.entry(spelling).or_insert_with(|| person.id.clone());
        }
    }

    /// The id of someone who may be this person.
    pub(super) fn find(&self, person: &Person) -> Option<&String> {
        Self::spellings(person).filter(|spelling| !spelling.is_empty()).find_map(|spelling| self.0.get(&spelling))
    }

    fn spellings(person: &Person) -> impl Iterator<Item = String> {
        [&person.id].into_iter().chain(&person.aliases).chain(&person.name).map(|text| Self::spelling(text))
    }

    fn spelling(text: &str) -> String {
        let mut letters: Vec<char> =
            fold(text.trim_start_matches('0')).chars().filter(|c| c.is_alphanumeric()).collect();
        // Platforms order the parts of a name in different ways, but digits keep their order.
        letters.order_by_key(|&c| c.is_alphabetic().then_some(c));
        letters.into_iter().collect()
    }
}

impl Roster {
    pub(crate) fn of(gradebook: &Gradebook) -> Result<Self, Diagnostic> {
        let Gradebook { table, contents, .. } = gradebook;
        let (mut students, mut rows) = (Vec::new(), HashMap::new());
        for student in &contents.students {
            let (id, row) = (&student.person.id, &table.rows[student.row]);
            match rows.insert(fold(id), row) {
                None => students.push(student.clone()),
                Some(earlier) if earlier.cells == row.cells => {}
                Some(earlier) => {
                    let message = format!("lines {} and {} both have the id `{id}`", earlier.line, row.line);
                    return Err(Diagnostic::about(&table.file, message));
                }
            }
        }
        if students.is_empty() {
            return Err(Diagnostic::about(&table.file, "found no students below the header"));
        }
        Ok(Self { file: table.file.clone(), students, names_teams: contents.names_teams })
    }

    /// The row of each person. No row goes to two people.
    pub(crate) fn find(&self, people: &[&Person], identities: &Identities, by_name: bool) -> Vec<RosterMatch> {
        let index = |keys: &dyn Fn(&Person) -> Vec<String>| {
            let mut rows: HashMap<String, RosterMatch> = HashMap::new();
            for (row, student) in self.students.iter().enumerate() {
                for key in keys(&student.person) {
                    let found = rows.entry(fold(&key)).or_insert(RosterMatch::Row(row));
                    *found = if *found == RosterMatch::Row(row) { *found } else { RosterMatch::Ambiguous };
                }
            }
            rows
        };
        let by_key = index(&|person| vec![person.id.clone()]);
        let by_alias = index(&|person| person.aliases.clone());
        let names = index(&|person| {
            let with_login = |name: &String| {
                (person.aliases.iter().chain([&person.id]))
                    .flat_map(|login| [format!("{login} {name}"), format!("{login} - {name}")])
                    .collect::<Vec<_>>()
            };
            person.name.iter().flat_map(with_login).chain(person.name.clone()).collect()
        });
        let by_id = |id: &String| by_key.get(&fold(id)).or(by_alias.get(&fold(id))).copied();
        // Brightspace's number is internal, so a row with that id and another name is someone else's.
        let is_coincidence = |person: &Person, found: &RosterMatch| {
            let &RosterMatch::Row(row) = found else { return false };
            let mut names = person.name.iter().zip(&self.students[row].person.name);
            by_name && names.any(|(own, enrolled)| !fold(own).ends_with(&fold(enrolled)))
        };
        // The match, and whether an id made it. Such a match outranks one by name.
        let find = |person: &&Person| {
            if let Some(mapped) = identities.0.get(&fold(&person.id)) {
                return (by_id(mapped).unwrap_or(RosterMatch::Absent), true);
            }
            let by_own_id = by_id(&person.id).filter(|found| !is_coincidence(person, found));
            if let Some(found) = by_own_id.or_else(|| person.aliases.iter().find_map(by_id)) {
                return (found, true);
            }
            let named = person.name.as_ref().filter(|_| by_name).and_then(|name| names.get(&fold(name)));
            (named.copied().unwrap_or(RosterMatch::Absent), false)
        };
        let found: Vec<(RosterMatch, bool)> = people.iter().map(find).collect();
        let mut claims: HashMap<usize, (usize, usize)> = HashMap::new();
        for &(found, is_sure) in &found {
            if let RosterMatch::Row(row) = found {
                let (all, sure) = claims.entry(row).or_default();
                (*all, *sure) = (*all + 1, *sure + usize::from(is_sure));
            }
        }
        let settle = |&(found, is_sure): &(RosterMatch, bool)| match found {
            RosterMatch::Row(row) if claims[&row].0 > 1 && !(is_sure && claims[&row].1 == 1) => RosterMatch::Ambiguous,
            other => other,
        };
        found.iter().map(settle).collect()
    }
}
