//! The `extract_level` setting: a pattern's groups are the level, and the rest of the file is not read.

use regex::Regex;

use super::lines::{LineKind, words};
use super::rows::without_trailing_comment;
use crate::base::{ParseError, Snippet, Span, quoted};
use crate::games::puzzle::{Game, ParsedLevel, Settings};

type Levels = Vec<Result<ParsedLevel, ParseError>>;

/// The groups of one match, each on lines of its own.
struct Extract {
    text: String,
    /// Where each group starts in `text`, and where it lies in the file.
    groups: Vec<(usize, Span)>,
    /// The end of the match in the file.
    end: usize,
}

/// Reads each match as a file of its own. Nothing comes back if none holds a level of this game.
pub(in crate::games) fn read_extracted(
    game: &dyn Game,
    file: Snippet<'_>,
    pattern: &Regex,
    settings: &Settings,
) -> Levels {
    let extracts: Vec<Extract> = extracts(file, pattern).take(MAX_MATCHES + 1).collect();
    if extracts.len() > MAX_MATCHES {
        let message = format!("`extract_level` matches past the limit of {MAX_MATCHES} times");
        return vec![Err(ParseError::new(file.before(0).span(), message))];
    }
    let (mut levels, mut has_level, mut from) = (Levels::new(), false, 0);
    for (place, extract) in extracts.iter().enumerate() {
        let found = extract.read(game, settings);
        has_level |= !found.is_empty();
        if found.is_empty() {
            let message = format!("`extract_level` picks {}, which is no {} level", quoted(&extract.text), game.name());
            levels.push(Err(ParseError::new(extract.in_file(Span::default()), message)));
        }
        // Students' programs expect what the pattern leaves out, so a level keeps its share of the file.
        let is_last = place + 1 == extracts.len();
        let end = extract.end - file.start;
        let shares = [file.slice(from, end), file.slice(from, if is_last { file.text.len() } else { end })];
        let share = Some(shares).filter(|_| found.len() == 1);
        from = end;
        levels.extend(found.into_iter().map(|level| {
            let level = level.map_err(|error| extract.error_in_file(error))?;
            let text = own_file(&level, extract, share, |text| read_back(game, text, pattern, settings));
            let message =
                "students could not be given this level alone: make `extract_level` match once for each level";
            let text = text.ok_or_else(|| ParseError::new(extract.in_file(Span::default()), message))?;
            let warnings = level.warnings.into_iter().map(|warning| extract.error_in_file(warning)).collect();
            Ok(ParsedLevel { text, warnings, ..level })
        }));
    }
    if has_level { levels } else { Vec::new() }
}

/// Each match may expand to the largest board, so their number is limited.
const MAX_MATCHES: usize = 2000;

fn extracts<'a>(file: Snippet<'a>, pattern: &'a Regex) -> impl Iterator<Item = Extract> + 'a {
    pattern.captures_iter(file.text).filter_map(move |found| {
        let whole = found.get(0)?;
        let mut extract = Extract { text: String::new(), groups: Vec::new(), end: file.start + whole.end() };
        let mut done = 0;
        // A group inside another adds nothing, and with no group the match is the level.
        for group in found.iter().skip(usize::from(found.len() > 1)).flatten() {
            if group.start() >= done && !group.is_empty() {
                done = group.end();
                extract.groups.push((extract.text.len(), file.slice(group.start(), group.end()).span()));
                extract.text += group.as_str();
                extract.text.extend((!extract.text.ends_with('\n')).then_some('\n'));
            }
        }
        (!extract.text.trim().is_empty()).then_some(extract)
    })
}

impl Extract {
    fn read(&self, game: &dyn Game, settings: &Settings) -> Levels {
        game.read_levels(Snippet { text: &self.text, start: 0 }, settings)
    }

    fn in_file(&self, span: Span) -> Span {
        let (from, group) = self.groups.iter().rfind(|(from, _)| *from <= span.start).copied().unwrap_or_default();
        let place = |at: usize| (group.start + at.saturating_sub(from)).min(group.end);
        Span { start: place(span.start), end: place(span.end) }
    }

    fn error_in_file(&self, error: ParseError) -> ParseError {
        ParseError { span: self.in_file(error.span), ..error }
    }
}

/// The identity and the length limit of the one level that `text` holds under the pattern.
fn read_back(game: &dyn Game, text: &str, pattern: &Regex, settings: &Settings) -> Option<(String, Option<u64>)> {
    let mut levels = extracts(Snippet { text, start: 0 }, pattern).flat_map(|extract| extract.read(game, settings));
    let level = levels.next()?.ok().filter(|_| levels.next().is_none())?;
    Some((level.puzzle.identity(), level.max_length))
}

/// The text that students get: the first of a few candidates that reads back as the level.
///
/// The game's own text, which holds no solution, replaces the groups. What follows the match is
/// kept only if the pattern needs it.
fn own_file(
    level: &ParsedLevel,
    extract: &Extract,
    shares: Option<[Snippet<'_>; 2]>,
    read_back: impl Fn(&str) -> Option<(String, Option<u64>)>,
) -> Option<String> {
    let (first, last) = (extract.groups.first()?.1, extract.groups.last()?.1);
    let around = |share: Snippet<'_>| {
        let board = if extract.groups.len() == 1 {
            let had_line_end = share.text[..last.end - share.start].ends_with('\n');
            if had_line_end { &level.text } else { level.text.trim_end_matches('\n') }.to_owned()
        } else {
            without_remarks(share.slice(first.start - share.start, last.end - share.start))
        };
        let (before, after) = (share.before(first.start - share.start), share.after(last.end - share.start));
        let text = [without_remarks(before), board, without_remarks(after)].concat();
        if text.ends_with('\n') { text } else { text + "\n" }
    };
    let shares = shares.into_iter().flatten();
    let mut candidates =
        shares.clone().map(around).chain([level.text.clone()]).chain(shares.map(|share| share.text.to_owned()));
    let wanted = Some((level.puzzle.identity(), level.max_length));
    candidates.find(|text| read_back(text) == wanted)
}

/// Empties the comments and the values of solution fields, and keeps the lines, which a pattern may count.
fn without_remarks(text: Snippet<'_>) -> String {
    let gives_solution =
        |key: &str| words(key).any(|word| ["solution", "answer", "plan", "path", "moves"].contains(&word));
    let kept = |text: &str| {
        let line = without_trailing_comment(Snippet { text, start: 0 }).text;
        let is_moves = line.trim().len() >= 4 && line.trim().chars().all(|c| "udlrUDLR".contains(c));
        match LineKind::of(text) {
            LineKind::Comment => text.trim_start().chars().take_while(|c| "#;/%*".contains(*c)).collect(),
            LineKind::Field { key, .. } if gives_solution(&key) => line.split_inclusive([':', '=']).take(1).collect(),
            _ if is_moves => String::new(),
            _ => line.to_owned(),
        }
    };
    text.text.split('\n').map(kept).collect::<Vec<_>>().join("\n")
}
