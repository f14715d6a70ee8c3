//! Gradescope: an export of `submission_<n>` folders, and the one submission that an autograder gets.

use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;
use serde::Deserialize;

use crate::base::{ByteLimit, Diagnostic, Sorting, Source, yaml};
use crate::intake::{Entry, Naming, Person, Submission, When};
use crate::platforms::download::{IntakeBuilder, split_top};

const METADATA: &str = "submission_metadata.yml";

#[derive(Deserialize)]
struct Record {
    #[serde(rename = ":submitters", alias = "users", default)]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at", alias = "created_at")]
    created_at: Option<String>,
    /// Only an autograder is told this.
    assignment: Option<Dates>,
}

#[derive(Deserialize)]
struct Dates {
    due_date: Option<String>,
}

impl Dates {
    fn due(dates: &Option<Self>) -> Option<When> {
        dates.as_ref()?.due_date.as_deref().map(time)
    }
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    sid: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
    /// With this student's extension, if they have one.
    assignment: Option<Dates>,
}

impl Record {
    fn people(&self, fallback: &str) -> Vec<Person> {
        let people = self.submitters.iter().enumerate().map(|(place, Submitter { name, sid, email, assignment })| {
            let mut ids = [sid, email].into_iter().flatten().filter(|id| !id.trim().is_empty()).cloned();
            let id = ids
                .next()
                .unwrap_or_else(|| if place == 0 { fallback.to_owned() } else { format!("{fallback}-{}", place + 1) });
            let due = Dates::due(assignment).filter(|&own| Some(own) > Dates::due(&self.assignment));
            Person { id, name: name.clone(), aliases: ids.collect(), due }
        });
        people.collect()
    }

    fn when(&self) -> When {
        self.created_at.as_deref().map_or(When::Unknown, time)
    }
}

fn time(text: &str) -> When {
    // Ruby writes a space before the zone.
    let joined = text
        .rsplit_once(' ')
        .filter(|(time, _)| time.contains(':'))
        .map(|(time, zone)| format!("{time}{}", zone.replace("UTC", "Z")));
    let text = joined.as_deref().unwrap_or(text);
    text.parse::<Timestamp>().map(When::Instant).or_else(|_| text.parse().map(When::Local)).unwrap_or_default()
}

pub(crate) fn fits(top: &str) -> bool {
    top == METADATA || top.strip_prefix("submission_").is_some_and(|number| number.parse::<u64>().is_ok())
}

fn submission_of<'a>(intake: &'a mut IntakeBuilder, record: Option<&Record>, fallback: &str) -> &'a mut Submission {
    let mut people = record.map(|record| record.people(fallback)).unwrap_or_default().into_iter();
    let person = people.next().unwrap_or_else(|| Person { id: fallback.to_owned(), ..Person::default() });
    let submission = intake.submission(&person.id.clone(), None);
    (submission.person, submission.teammates) = (person, people.collect());
    submission
}

pub(crate) fn sort(entries: Vec<Entry>, intake: &mut IntakeBuilder) -> Result<(), Diagnostic> {
    let mut records: HashMap<String, Record> = HashMap::new();
    for entry in entries.iter().filter(|entry| entry.name == METADATA) {
        let source = entry.source(ByteLimit::RECORDS).map_err(|error| Diagnostic::io("read", &entry.path, &error))?;
        // Exports hold several documents, with `...` and perhaps no `---` between them.
        let source = Source::new(source.name(), &source.text().replace("\n...\n", "\n---\n"));
        records
            .extend(yaml::read_documents::<Option<HashMap<String, Record>>>(&source)?.into_iter().flatten().flatten());
    }
    for entry in entries {
        let (top, rest) = split_top(&entry);
        let record = records.get(&top);
        if top == METADATA {
            intake.skip(&entry, "Gradescope's list of submitters");
        } else if record.is_some() || fits(&top) {
            let name = if rest.is_empty() && record.is_some() { &top } else { &rest };
            let when = record.map_or(When::Unknown, Record::when);
            submission_of(intake, record, &top).add(entry, name, when, Naming::AsGiven);
        } else {
            intake.misnamed(&entry, "Gradescope");
        }
    }
    // A submission with no files has no folder.
    let mut names: Vec<&String> = records.keys().collect();
    names.order();
    for name in names {
        let id = records[name].people(name).first().map_or(name.clone(), |person| person.id.clone());
        if !intake.submissions.contains_key(&id) {
            submission_of(intake, records.get(name), name);
        }
    }
    Ok(())
}

pub(crate) fn sort_single(
    entries: Vec<Entry>,
    folder: &str,
    metadata: Option<&Path>,
    intake: &mut IntakeBuilder,
) -> Result<(), Diagnostic> {
    let read = |path: &Path| {
        let source = Source::read(path, ByteLimit::RECORDS).map_err(|error| Diagnostic::io("read", path, &error))?;
        serde_json::from_slice::<Record>(source.text().as_bytes())
            .map_err(|error| Diagnostic::about(path, format!("not Gradescope's metadata: {error}")))
    };
    let record = metadata.map(read).transpose()?;
    let submission = submission_of(intake, record.as_ref(), if folder.is_empty() { "student" } else { folder });
    for entry in entries {
        let name = entry.name.clone();
        submission.add(entry, &name, record.as_ref().map_or(When::Unknown, Record::when), Naming::AsGiven);
    }
    Ok(())
}
