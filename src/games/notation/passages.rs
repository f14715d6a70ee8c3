//! Gathers steps into the passages that may be plans, and finds the text that puts each in doubt.
//!
//! Steps are grouped by their label. A group is cut only where its text has a break, so no reading
//! splits an unbroken run of steps.

use std::collections::HashMap;

use super::spelling::Notation;
use crate::base::{ParseError, Snippet, Span, quoted};
use crate::games::puzzle::{Note, Passage, Readings, Role, Seen, WrittenPlan};

/// A line that is not empty, or one of its fields.
pub(super) struct Line<'a> {
    pub(super) text: Snippet<'a>,
    /// What it is if no plan takes it.
    pub(super) seen: Seen,
    pub(super) run: Option<Run<'a>>,
    pub(super) after_blank: bool,
    pub(super) in_brackets: bool,
    pub(super) group: Option<usize>,
}

/// Steps with no break among them. A heading or a bracket has none, but belongs to a plan all the same.
pub(super) struct Run<'a> {
    pub(super) steps: Snippet<'a>,
    pub(super) count: usize,
    pub(super) heading: Heading,
    /// Runs with the same key make one group.
    pub(super) key: Option<String>,
    /// It is one or more lines that each have a step and nothing else.
    pub(super) is_bare: bool,
    pub(super) is_near_miss: bool,
    /// It could be a name such as `Lu`.
    pub(super) is_name: bool,
    /// A sign or a word that stands like one of the steps.
    pub(super) stray: Option<Snippet<'a>>,
    /// Words beside the steps that we know nothing of.
    pub(super) unknown: Option<Snippet<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Heading {
    None,
    Answer,
    Other,
    /// A label before one step or before what could be a name, or an answer label in a comment.
    Incidental,
}

impl<'a> Run<'a> {
    pub(super) fn new(steps: Snippet<'a>, count: usize) -> Self {
        let (heading, is_bare, is_near_miss, is_name) = (Heading::None, false, false, false);
        Self { steps, count, heading, key: None, is_bare, is_near_miss, is_name, stray: None, unknown: None }
    }

    fn has_one_a_line(&self) -> bool {
        self.is_bare || self.count <= 1
    }
}

/// What stands between two runs of steps, weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Break {
    None,
    /// Only a line end, but each line could be a plan of its own, or one of them a name.
    Line,
    /// An empty line, a rule or a drawn board.
    Blank,
    Text,
    /// The numbering starts again.
    Restart,
}

/// A run, and the place of its line.
type Member<'l, 'a> = (usize, &'l Run<'a>);

pub(super) fn passages<'a>(notation: &'a dyn Notation, text: Snippet<'a>, mut lines: Vec<Line<'a>>) -> Readings<'a> {
    drop_titles(&mut lines);
    let (headings, overflow) = group(&mut lines);
    let mut groups: Vec<(Heading, Vec<Member<'_, 'a>>)> = headings.into_iter().map(|it| (it, Vec::new())).collect();
    for (at, line) in lines.iter().enumerate() {
        line.group.into_iter().zip(&line.run).for_each(|(group, run)| groups[group].1.push((at, run)));
    }
    let has_several = groups.iter().filter(|(_, members)| count(members) > 0).count() > 1;
    for (heading, members) in &mut groups {
        let is_name = has_several && members.iter().all(|(_, run)| run.is_name);
        let is_lone_step = *heading == Heading::Other && count(members) == 1;
        *heading = if is_name || is_lone_step { Heading::Incidental } else { *heading };
        if count(members) == 0 && !members.iter().any(|(_, run)| run.steps.text.contains(char::is_numeric)) {
            members.clear();
        }
    }
    let is_plan = |group: usize| groups[group].0 != Heading::Incidental && !groups[group].1.is_empty();
    let under = |heading| {
        (0..groups.len()).filter(move |&group| is_plan(group)).filter(|&it| groups[it].0 == heading).collect::<Vec<_>>()
    };
    let plain = match under(Heading::Answer)[..] {
        [] => under(Heading::None).pop(),
        [only] => Some(only),
        _ => None,
    };
    let file = File {
        notation,
        text,
        lines: &lines,
        is_plan: &is_plan,
        step: lines.iter().find(|line| line.seen == Seen::Step && !line.group.is_some_and(is_plan)),
    };
    let near: Vec<usize> =
        plain.into_iter().flat_map(|plain| file.doubts(&groups[plain].1)).filter_map(|line| line.group).collect();
    let plan = |(group, (heading, members)): (usize, &(Heading, Vec<Member<'_, 'a>>))| {
        let role = match heading {
            _ if plain == Some(group) => Role::Plain,
            Heading::Incidental => Role::Incidental,
            _ if near.contains(&group) || lines[members[0].0].seen == Seen::Step => Role::Near,
            _ => Role::Other,
        };
        let above = members.iter().find(|(_, run)| run.count > 0).and_then(|(at, _)| lines.get(at.checked_sub(1)?));
        let declared_length = above.and_then(|line| Some((line.text.text.parse().ok()?, line.text.span())));
        WrittenPlan { role, whole: file.passage(members), splits: file.splits(members), declared_length }
    };
    let plans = groups.iter().enumerate().filter(|(_, (_, members))| !members.is_empty()).map(plan).collect();
    let notes = lines.iter().filter(|line| !line.group.is_some_and(is_plan) || line.seen == Seen::Information);
    Readings { plans, overflow, notes: notes.map(Line::note).collect(), ..Readings::new(text) }
}

fn count(members: &[Member<'_, '_>]) -> usize {
    members.iter().map(|(_, run)| run.count).sum()
}

/// A near miss that touches no step is a title such as `Eight`, unless all the steps stand apart like it.
fn drop_titles(lines: &mut [Line<'_>]) {
    let has_longer_run = lines.iter().flat_map(|line| &line.run).any(|run| run.count > 1);
    for at in (0..lines.len()).filter(|_| has_longer_run) {
        let is_joined = |pair: &[Line<'_>]| !pair[1].after_blank && pair.iter().all(|line| line.run.is_some());
        let stands_apart = !lines[at.saturating_sub(1)..lines.len().min(at + 2)].windows(2).any(is_joined);
        if stands_apart && lines[at].run.as_ref().is_some_and(|run| run.is_near_miss && run.count == 1) {
            (lines[at].run, lines[at].seen) = (None, Seen::Word);
        }
    }
}

/// Gives each run its group. Returns the groups' headings, and the first run for which there was no room.
fn group(lines: &mut [Line<'_>]) -> (Vec<Heading>, Option<Span>) {
    let (mut headings, mut by_key, mut overflow) = (vec![Heading::None], HashMap::new(), None);
    // The group that takes unlabelled steps; and the latest run's group, its place, and whether a plan goes on from it.
    let (mut open, mut latest) = (0, (0, 0, false));
    for (at, line) in lines.iter_mut().enumerate() {
        let Some(run) = &mut line.run else { continue };
        let is_next = latest.1 + 1 == at && !line.after_blank && (latest.2 || run.has_one_a_line());
        let carries_on = headings[latest.0] == Heading::Other && (line.in_brackets || is_next);
        // Room is kept for an answer at the end of a long log.
        let has_room = headings.len() < Readings::MAX_PLANS * if run.heading == Heading::Answer { 2 } else { 1 };
        let key = run.key.take().map(|key| (run.heading, key));
        let group = match key.as_ref().and_then(|key| by_key.get(key)) {
            _ if run.heading == Heading::None && carries_on => latest.0,
            _ if run.heading == Heading::None => open,
            Some(&known) => known,
            None if has_room => {
                headings.push(run.heading);
                headings.len() - 1
            }
            None => {
                overflow = overflow.or(Some(line.text.span()));
                continue;
            }
        };
        by_key.extend(key.map(|key| (key, group)));
        open = match run.heading {
            Heading::Answer => group,
            Heading::Other if run.count > 1 => 0,
            _ => open,
        };
        (line.group, latest) = (Some(group), (group, at, run.count > 2 || line.text.text.ends_with([',', '>'])));
    }
    (headings, overflow)
}

struct File<'f, 'a> {
    notation: &'a dyn Notation,
    text: Snippet<'a>,
    lines: &'f [Line<'a>],
    is_plan: &'f dyn Fn(usize) -> bool,
    /// The first line that calls itself a step, and is in no plan.
    step: Option<&'f Line<'a>>,
}

impl<'f, 'a> File<'f, 'a> {
    /// The lines among `members` and next to them that are not theirs, each with whether it lies among them.
    fn around(&self, members: &[Member<'_, 'a>]) -> impl Iterator<Item = (&'f Line<'a>, bool)> + use<'f, 'a> {
        let (lines, first, last) = (self.lines, members[0].0, members[members.len() - 1].0);
        let places = first.saturating_sub(1)..lines.len().min(last + 2);
        places
            .filter(move |&at| lines[at].group != lines[first].group)
            .map(move |at| (&lines[at], first < at && at < last))
    }

    /// The lines that could be more steps of `members`.
    fn doubts(&self, members: &[Member<'_, 'a>]) -> Vec<&'f Line<'a>> {
        let [first, last] = [members[0].0, members[members.len() - 1].0].map(|at| self.lines[at].text);
        let has_one_a_line = members.iter().all(|(_, run)| run.has_one_a_line()) && count(members) > 1;
        let follows = |above: Snippet<'_>, below: Snippet<'_>| {
            above.start < below.start && numbering(above).is_some_and(|number| numbering(below) == Some(number + 1))
        };
        let could_be_step = |&(line, is_among): &(&Line<'a>, bool)| {
            let has_step = matches!(line.seen, Seen::Steps | Seen::Failure) || line.seen.is_claim();
            let is_alike = line
                .run
                .as_ref()
                .map_or(has_one_a_line, |run| run.heading == Heading::None || has_one_a_line && run.has_one_a_line());
            let is_word = line.seen == Seen::Word
                || line.seen == Seen::Text && has_one_a_line && !line.text.text.contains([':', '=']);
            is_among && (has_step || is_word || line.seen == Seen::Symbols)
                || line.seen.is_unexplained() && (follows(line.text, first) || follows(last, line.text))
                || has_step
                    && !line.note().is_comment(self.text)
                    && (is_alike || [first.start, last.start].contains(&line.text.start))
        };
        self.around(members).filter(could_be_step).map(|(line, _)| line).collect()
    }

    fn passage(&self, members: &[Member<'_, 'a>]) -> Passage<'a> {
        let (runs, group) = (|| members.iter().map(|&(_, run)| run), self.lines[members[0].0].group);
        let [first, last] =
            [members.iter().find(|(_, run)| run.count > 0).unwrap_or(&members[0]), &members[members.len() - 1]]
                .map(|&(at, _)| self.lines[at].text);
        let passed_over = self
            .doubts(members)
            .into_iter()
            .chain(self.step)
            .find(|line| line.group != group && !line.group.is_some_and(self.is_plan));
        // A first or last line that stands apart and could be a name must not cost marks as a detour.
        let is_apart = |pair: &[Member<'_, 'a>]| self.break_between(pair[0], pair[1]) > Break::Line;
        let ends = [(members.windows(2).next(), 0), (members.windows(2).last(), 1)].into_iter();
        let ends = ends.filter_map(|(pair, end)| pair.filter(|pair| is_apart(pair)).map(|pair| pair[end].1));
        let name = ends.filter(|run| run.is_name && runs().filter(|run| run.is_name).count() == 1).map(|run| run.steps);
        let stray = runs().filter_map(|run| run.stray).chain(name).next();
        let unclear = |text: Snippet<'_>| {
            ParseError::new(text.span(), format!("{} may or may not be part of the plan", quoted(text.text)))
        };
        // Where each line is a step, so may be a word beside them, or the numbers if they outnumber the steps.
        let nearby =
            &self.lines[members[0].0.saturating_sub(8)..self.lines.len().min(members[members.len() - 1].0 + 9)];
        // A lone `0` is noted as the empty plan.
        let is_number = |line: &Line<'_>| line.seen == Seen::Number || line.text.text == "0";
        let has_numbers = nearby.iter().filter(|line| is_number(line)).count() > count(members);
        let is_odd = |&(line, is_among): &(&Line<'a>, bool)| {
            line.seen == Seen::Word || is_number(line) && (is_among || has_numbers)
        };
        let odd =
            self.around(members).find(is_odd).filter(|_| runs().all(Run::has_one_a_line)).map(|(line, _)| line.text);
        let is_weak = runs().all(|run| run.is_name)
            && self.lines.iter().any(|line| line.group != group && line.seen.is_unexplained());
        Passage {
            first_line: first.lines().next().unwrap_or(first),
            span: Span { start: first.start, end: last.span().end },
            meanings: self.notation.meanings(runs().map(|run| run.steps).collect()),
            doubt: stray.map(unclear).or(passed_over.map(|line| line.note().doubt(self.text))),
            doubt_if_failed: runs().find_map(|run| run.unknown).or(odd).or(is_weak.then_some(first)).map(unclear),
        }
    }

    fn break_between(&self, (above, upper): Member<'_, 'a>, (below, lower): Member<'_, 'a>) -> Break {
        let is_text = |line: &Line<'_>| !matches!(line.seen, Seen::Board | Seen::Rule | Seen::Row | Seen::Symbols);
        let [before, after] = [above, below].map(|at| numbering(self.lines[at].text));
        match &self.lines[above + 1..below] {
            _ if after.is_some_and(|number| number <= 1) && before > after => Break::Restart,
            between if between.iter().any(is_text) => Break::Text,
            between if !between.is_empty() || self.lines[below].after_blank => Break::Blank,
            _ if upper.is_name || lower.is_name => Break::Line,
            _ if upper.heading != lower.heading && upper.heading == Heading::Other => Break::Line,
            _ if !upper.has_one_a_line() && !lower.has_one_a_line() => Break::Line,
            _ => Break::None,
        }
    }

    /// The runs cut at ever weaker breaks.
    fn splits(&self, members: &[Member<'_, 'a>]) -> Vec<Vec<Passage<'a>>> {
        let parts = |cut: Break| {
            let parts = members.chunk_by(|&above, &below| self.break_between(above, below) < cut);
            parts.filter(|part| count(part) > 0).take(Readings::MAX_PLANS + 1).collect::<Vec<_>>()
        };
        let cuts = [Break::Restart, Break::Text, Break::Blank, Break::Line].into_iter().filter(|_| members.len() > 1);
        let mut splits: Vec<_> =
            cuts.map(parts).filter(|parts| (2..=Readings::MAX_PLANS).contains(&parts.len())).collect();
        splits.dedup_by_key(|parts| parts.len());
        splits.into_iter().map(|parts| parts.into_iter().map(|part| self.passage(part)).collect()).collect()
    }
}

impl Line<'_> {
    fn note(&self) -> Note {
        Note { span: self.text.span(), seen: self.seen }
    }
}

/// The number in `3. Up`, `3 Up` or `Step 3: Up`.
fn numbering(Snippet { text, .. }: Snippet<'_>) -> Option<u64> {
    let head = text.bytes().take(16).take_while(|&byte| byte != b'\n').position(|byte| byte.is_ascii_digit())?;
    let (digits, rest) = text[head..].split_at(text[head..].bytes().take(10).take_while(u8::is_ascii_digit).count());
    let is_before_word = head == 0 && rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    digits.parse().ok().filter(|_| rest.starts_with(['.', ':', ')']) || is_before_word || text.starts_with('#'))
}
