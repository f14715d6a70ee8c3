//! A graph as a list of edges, one a line, with spaces between the fields or as a spreadsheet saves them.

use super::builder::{Builder, whole_number};
use crate::base::{ParseError, Snippet, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Key {
    Start,
    /// It also says that a line is `FROM ACTION TO COST`.
    StartState,
    Goal,
    Edges,
    Estimates,
    Title,
    End,
}

const KEYS: [(&str, Key); 12] = [
    ("start", Key::Start),
    ("start_state", Key::StartState),
    ("goal", Key::Goal),
    ("goals", Key::Goal),
    ("goal_state", Key::Goal),
    ("goal_states", Key::Goal),
    ("edges", Key::Edges),
    ("estimates", Key::Estimates),
    ("heuristic", Key::Estimates),
    ("heuristics", Key::Estimates),
    ("title", Key::Title),
    ("end of input", Key::End),
];
/// Each with whether it goes both ways. One that holds another comes before it.
const ARROWS: [(&str, bool); 5] = [("<->", true), ("-->", false), ("->", false), ("\u{2192}", false), ("--", true)];
/// The usual headings of the columns for an edge's two ends and its cost.
const HEADINGS: [&[&str]; 3] = [
    &["from", "source", "src", "origin", "start"],
    &["to", "target", "dst", "dest", "destination", "end"],
    &["cost", "weight", "distance", "length"],
];
const MAX_HEADINGS: usize = 5;
const SEPARATORS: [char; 3] = [';', '\t', ','];

/// The lines that say something, without their comments and the empty cells at their ends.
fn lines(file: Snippet<'_>) -> impl Iterator<Item = Snippet<'_>> + Clone {
    file.lines().filter_map(|line| {
        let line = line.before(before_comment(line.text).trim_end_matches([' ', ';', '\t', ',']).len()).trim();
        Some(line).filter(|line| !line.text.is_empty())
    })
}

fn before_comment(line: &str) -> &str {
    let is_start = |at: usize| line[..at].chars().next_back().is_none_or(char::is_whitespace);
    let comment = line.bytes().enumerate().position(|(at, byte)| byte == b'#' && is_start(at));
    comment.map_or(line, |at| line[..at].trim_end())
}

pub(super) fn without_comments(text: &str) -> String {
    if !text.contains('#') && text.ends_with('\n') {
        return text.to_owned();
    }
    let is_kept = |line: &&str| !line.trim_start().starts_with('#');
    text.lines().filter(is_kept).flat_map(|line| [before_comment(line), "\n"]).collect()
}

fn keyed(line: Snippet<'_>) -> Option<(Key, Snippet<'_>)> {
    let colon = line.text.bytes().position(|byte| byte == b':');
    let name = line.text[..colon.unwrap_or(line.text.len())].trim_end();
    let &(_, key) = KEYS.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?;
    let value = line.text[name.len()..].trim_start_matches([':', ' ', ';', '\t', ',']);
    Some((key, line.after(line.text.len() - value.len())))
}

pub(super) fn has_start(file: Snippet<'_>) -> bool {
    lines(file).filter_map(keyed).any(|(key, value)| matches!(key, Key::Start | Key::StartState) && !value.is_blank())
}

/// The lines of `answer` that repeat the whole of `level`, comments and empty lines aside.
pub(super) fn echo(answer: Snippet<'_>, level: &str) -> Option<Span> {
    let level = lines(Snippet { text: level, start: 0 });
    let (first, mut rest) = (level.clone().next()?, lines(answer));
    let start = rest.find(|line| line.text == first.text)?;
    let end = level.skip(1).try_fold(start, |_, wanted| rest.next().filter(|line| line.text == wanted.text))?;
    Some(Span { start: start.start, end: end.span().end })
}

/// The fields that are not empty. One in double quotes may hold the separator.
fn fields(mut rest: Snippet<'_>, separator: Option<char>) -> impl Iterator<Item = Snippet<'_>> {
    let is_gap = move |c: char| separator.map_or(c.is_whitespace(), |separator| c == separator);
    std::iter::from_fn(move || {
        if let Some(field) = plain_field(&mut rest, separator) {
            return Some(field);
        }
        let text = rest.text.trim_start_matches(|c: char| is_gap(c) || c.is_whitespace());
        let field = Some(rest.after(rest.text.len() - text.len())).filter(|_| !text.is_empty())?;
        let quote = text.strip_prefix('"').and_then(|inner| inner.find('"')).filter(|&length| length > 0);
        let end = quote.map_or_else(|| text.find(is_gap).unwrap_or(text.len()), |length| length + 2);
        rest = field.after(end);
        Some(quote.map_or(field.before(end), |length| field.slice(1, length + 1)).trim())
    })
}

/// Takes the usual field, of ASCII letters and digits before a gap or the end, without decoding any character.
fn plain_field<'a>(rest: &mut Snippet<'a>, separator: Option<char>) -> Option<Snippet<'a>> {
    let end = rest.text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let gap = rest.text.as_bytes().get(end);
    if end == 0 || gap.is_some_and(|&gap| char::from(gap) != separator.unwrap_or(' ')) {
        return None;
    }
    let field = rest.before(end);
    *rest = rest.after(end + usize::from(gap.is_some()));
    Some(field)
}

struct Format {
    separator: Option<char>,
    has_actions: bool,
    /// The places of the two ends and the cost among this many fields, if a row of headings puts them otherwise.
    columns: Option<([usize; 3], usize)>,
}

struct Line<'a> {
    ends: [&'a str; 2],
    action: Option<&'a str>,
    cost: Option<u32>,
    is_two_way: bool,
}

impl Format {
    /// A separator is one that most lines have. Tabs that only line up the last column are plain space.
    fn of(file: Snippet<'_>) -> Self {
        let sample: Vec<_> = lines(file).filter(|&line| keyed(line).is_none()).take(50).collect();
        let separates = |&separator: &char| {
            let least = if separator == '\t' { 3 } else { 2 };
            let has_it =
                |line: Snippet<'_>| line.text.contains(separator) && fields(line, Some(separator)).count() >= least;
            2 * sample.iter().filter(|&&line| has_it(line)).count() > sample.len()
        };
        let has_actions = lines(file).take(50).filter_map(keyed).any(|(key, _)| key == Key::StartState);
        let separator = SEPARATORS.into_iter().find(separates);
        let columns = sample.iter().take(MAX_HEADINGS).find_map(|&line| {
            let words: Vec<String> = fields(line, separator).map(|field| field.text.to_lowercase()).collect();
            let [from, to, cost] = HEADINGS.map(|own| words.iter().position(|word| own.contains(&word.as_str())));
            Some(([from?, to?, cost?], words.len()))
        });
        Self { separator, has_actions, columns: columns.filter(|&columns| !has_actions && columns != ([0, 1, 2], 3)) }
    }

    fn edge<'a>(&self, line: Snippet<'a>) -> Result<Line<'a>, ParseError> {
        if let Some((places, count)) = self.columns {
            let all: Vec<_> = fields(line, self.separator).take(count + 1).collect();
            if all.len() != count {
                return Err(ParseError::new(
                    line.span(),
                    format!("this row must fill the {count} columns that have headings"),
                ));
            }
            let [from, to, cost] = places.map(|place| all[place]);
            let cost = Some(whole_number(cost.text, cost.span(), "a cost")?);
            return Ok(Line { ends: [from.text, to.text], action: None, cost, is_two_way: true });
        }
        // In UTF-8, the one arrow that is no ASCII starts with the second of these bytes.
        let could_have_arrow = !self.has_actions && line.text.bytes().any(|byte| matches!(byte, b'-' | 0xe2));
        let mut arrows = ARROWS.iter().filter(|_| could_have_arrow);
        let arrow = arrows.find_map(|&(arrow, is_two_way)| Some((line.text.find(arrow)?, arrow.len(), is_two_way)));
        let (at, width, is_two_way) = arrow.unwrap_or((line.text.len(), 0, !self.has_actions));
        let mut fields = fields(line.before(at), self.separator).chain(fields(line.after(at + width), self.separator));
        let (from, action) = (fields.next(), self.has_actions.then(|| fields.next()).flatten());
        let (Some(from), Some(to), cost, None) = (from, fields.next(), fields.next(), fields.next()) else {
            let form = if self.has_actions { "`FROM ACTION TO COST`" } else { "`FROM TO COST`, or `FROM -> TO COST`" };
            return Err(ParseError::new(line.span(), format!("an edge is {form}; put a name with spaces in quotes")));
        };
        let is_number = |field: Snippet<'_>| field.text.parse::<i64>().is_ok();
        if cost.is_none() && arrow.is_none() && is_number(to) && !is_number(from) {
            let message = "this is a name and a number: put it under `estimates:`, or if it is an edge, give its cost";
            return Err(ParseError::new(line.span(), message));
        }
        let cost = cost.map(|cost| whole_number(cost.text, cost.span(), "a cost")).transpose()?;
        Ok(Line { ends: [from.text, to.text], action: action.map(|action| action.text), cost, is_two_way })
    }

    /// A title or a row of headings is no edge with a cost, and names nothing that the rest of the file does.
    fn is_heading(&self, line: Snippet<'_>, file: Snippet<'_>, builder: &Builder) -> bool {
        let words: Vec<&str> = fields(line, self.separator).map(|field| field.text).take(20).collect();
        let mentions = |other: Snippet<'_>| {
            let other = keyed(other).map_or(other, |(_, value)| value);
            let is_whole = |at: usize, word: &str| {
                !other.text[..at].ends_with(char::is_alphanumeric)
                    && !other.text[at + word.len()..].starts_with(char::is_alphanumeric)
            };
            words.iter().take(2).any(|word| other.text.match_indices(word).any(|(at, _)| is_whole(at, word)))
        };
        !self.edge(line).is_ok_and(|edge| edge.cost.is_some() || !edge.is_two_way)
            && words.iter().all(|word| !builder.is_an_end(word) && !word.contains("->"))
            && !lines(file).filter(|other| other.start != line.start).any(mentions)
    }
}

pub(super) fn read(file: Snippet<'_>, builder: &mut Builder) -> Result<(), ParseError> {
    let (format, mut section) = (Format::of(file), Key::Edges);
    // `bare` is the first edge with no cost, and whether it could be the numbers of states and edges.
    let (mut headings, mut edges, mut costs, mut bare) = (0, 0, 0, None);
    for line in lines(file) {
        match (keyed(line), section) {
            (Some((Key::Start | Key::StartState, name)), _) => builder.set_start(name.text, name.span())?,
            (Some((Key::Goal, names)), _) => builder.add_goals(names.text, names.span()),
            (Some((Key::Title, _)), _) => {}
            (Some((key, rest)), _) if rest.is_blank() => section = key,
            (Some((_, rest)), _) => {
                return Err(ParseError::new(rest.span(), "put these on the lines below, one a line"));
            }
            (None, Key::End) => return Err(ParseError::new(line.span(), "this comes after `END OF INPUT`")),
            (None, Key::Estimates) => {
                let [name, number] = fields(line, format.separator).collect::<Vec<_>>()[..] else {
                    return Err(ParseError::new(line.span(), "an estimate is `STATE NUMBER`"));
                };
                builder.add_estimate(name.text, name.span(), whole_number(number.text, number.span(), "an estimate")?);
            }
            (None, _) if edges == 0 && headings < MAX_HEADINGS && format.is_heading(line, file, builder) => {
                headings += 1
            }
            (None, _) => {
                let Line { ends, action, cost, is_two_way } = format.edge(line)?;
                builder.add_edge(ends, cost.unwrap_or(1), action, is_two_way);
                let is_numbers = || ends.iter().all(|end| end.parse::<u32>().is_ok());
                bare = bare.or_else(|| cost.is_none().then(|| (line, edges == 0 && is_two_way && is_numbers())));
                (edges, costs) = (edges + 1, costs + usize::from(cost.is_some()));
            }
        }
    }
    match bare.filter(|_| costs > 0) {
        Some((line, true)) if costs + 1 == edges => {
            let message =
                "only this line has no cost: if it counts the states and edges, put `#` before it, and else add a cost";
            Err(ParseError::new(line.span(), message))
        }
        Some((line, _)) if format.separator.is_some() => {
            builder.warn(line.span(), "this row has no cost, so it costs 1");
            Ok(())
        }
        _ => Ok(()),
    }
}
