//! Blackboard's download: `<assignment>_<username>_attempt_<time>_<file>`, and a receipt for each attempt.

use std::collections::{HashMap, HashSet};

use jiff::civil::DateTime;

use crate::base::{ByteLimit, sorted_set};
use crate::intake::{Body, Entry, Naming, When};
use crate::platforms::download::IntakeBuilder;
use crate::platforms::typed;

const NO_TEXT: &str = "There is no student submission text data for this assignment.";

struct Name<'a> {
    /// The assignment's title and the username. Either may hold `_`.
    head: &'a str,
    time: DateTime,
    /// `None` for a receipt.
    file: Option<&'a str>,
}

pub(crate) fn fits(top: &str) -> bool {
    parse(top).is_some()
}

/// The time is the anchor, so the word before it may be in any language.
fn parse(name: &str) -> Option<Name<'_>> {
    name.match_indices('_').find_map(|(at, _)| {
        let (time, rest) = name[at + 1..].split_at_checked("2026-03-02-23-41-07".len())?;
        let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_')?) };
        let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphabetic() || c == ' ');
        let (head, _) = name[..at].rsplit_once('_').filter(|(_, word)| is_word(word))?;
        Some(Name { head, time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok()?, file })
    })
}

/// What a receipt says: `Name: Jane Doe (jdoe)`, and anything typed in.
#[derive(Default)]
struct Receipt {
    person: Option<(String, String)>,
    typed: Option<String>,
}

fn read_receipt(entry: &Entry, has_files: bool) -> Receipt {
    let Ok(source) = entry.source(ByteLimit::LEVEL) else { return Receipt::default() };
    let text = source.text();
    let person =
        text.lines().next().and_then(|line| line.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once(" ("));
    let field =
        text.split_once("\nSubmission Field:").map(|(_, rest)| rest.split("\nComments:").next().unwrap_or(rest).trim());
    let typed = match field {
        Some(field) => (!field.is_empty() && field != NO_TEXT).then(|| typed::text_of(field)),
        // An attempt with no files may have its answer anywhere in a receipt whose language we do not know.
        None => (!has_files && !text.starts_with("Name:") && !text.trim().is_empty()).then(|| text.to_owned()),
    };
    Receipt { person: person.map(|(name, username)| (name.to_owned(), username.to_owned())), typed }
}

/// The length of the assignment's title with its `_`. A receipt's username settles it; without one,
/// it is what all the names share.
fn title_length(heads: &[&str], people: &HashMap<&str, (String, String)>) -> usize {
    let by_receipt = heads.iter().find_map(|head| Some(head.strip_suffix(&people.get(head)?.1)?.len()));
    let (Some(first), Some(last)) = (heads.first(), heads.last()) else { return 0 };
    let shared = first.bytes().zip(last.bytes()).take_while(|(a, b)| a == b).count();
    by_receipt.or(first.as_bytes()[..shared].iter().rposition(|&byte| byte == b'_').map(|at| at + 1)).unwrap_or(0)
}

pub(crate) fn sort(entries: Vec<Entry>, intake: &mut IntakeBuilder) {
    let names: Vec<Option<Name<'_>>> = entries.iter().map(|entry| parse(&entry.name)).collect();
    let (mut people, mut typed_text) = (HashMap::new(), HashMap::new());
    let with_files: HashSet<(&str, DateTime)> =
        names.iter().flatten().filter(|name| name.file.is_some()).map(|name| (name.head, name.time)).collect();
    for (place, name) in names.iter().enumerate() {
        if let Some(Name { head, time, file: None }) = name {
            let receipt = read_receipt(&entries[place], with_files.contains(&(head, *time)));
            people.extend(receipt.person.map(|person| (*head, person)));
            typed_text.extend(receipt.typed.map(|text| (place, text)));
        }
    }
    let heads = sorted_set(names.iter().flatten().map(|name| name.head));
    let title_length = title_length(&heads, &people);
    for (place, (entry, name)) in entries.iter().zip(&names).enumerate() {
        let Some(Name { head, time, file }) = *name else {
            intake.misnamed(entry, "Blackboard");
            continue;
        };
        let id = head.get(title_length..).filter(|id| !id.is_empty()).unwrap_or(head);
        let submission = intake.submission(id, people.get(head).map(|(name, _)| name.as_str()));
        let with_body = |body| Entry { body, ..entry.clone() };
        let (entry, name, naming) = match (file, typed_text.remove(&place)) {
            (Some(file), _) => (entry.clone(), file, Naming::AsGiven),
            (None, Some(text)) => (with_body(Body::Typed(text.into())), typed::NAME, Naming::Unnamed),
            (None, None) => (with_body(Body::Skipped("Blackboard's receipt")), "receipt", Naming::AsGiven),
        };
        submission.add(entry, name, When::Local(time), naming);
    }
}
