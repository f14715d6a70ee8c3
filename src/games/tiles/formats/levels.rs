//! Tile level files: grids with an optional size, goal and length limit, or one board a line.

use super::grids::{
    Grid, diagnose, diagnose_first, first_grids, grid_of_size, is_list, other_puzzle, paragraph, sized_grid,
};
use super::numbers::Blanks;
use super::rows::{Line, classify, without_comment};
use super::sections::{Numbers, introduces_goal, sections};
use super::{ParsedTiles, tatham};
use crate::base::{ParseError, Snippet, Span};
use crate::games::level_text::{self, Margin, Outline, RowStyle, matrices, words};
use crate::games::tiles::goals;
use crate::games::tiles::settings::Goal;

/// A level or its fault, where it lies, and whether it is a grid that a lost row would have changed.
type Draft = (Result<ParsedTiles, ParseError>, Span, bool);

pub(in crate::games::tiles) fn read_levels(file: Snippet<'_>, blanks: &Blanks) -> Vec<Result<ParsedTiles, ParseError>> {
    if let Some(level) = tatham::read_level(file) {
        return vec![level];
    }
    let mut drafts = drafts(file, blanks);
    if let [(Ok(first), ..), (Ok(second), ..)] = &mut drafts[..] {
        second.warnings.extend(could_be_goal(first, second));
    }
    let spans: Vec<Span> = drafts.iter().map(|&(_, span, _)| span).collect();
    let level = |((level, _, is_open), margin): (Draft, Margin<'_>)| {
        let mut level = level?;
        let outline = Outline {
            size: level.size,
            counts: vec![level.size.area() - 1],
            is_cell: &|c| c.is_ascii_digit() || blanks.contains(c.encode_utf8(&mut [0; 4])),
            style: RowStyle::Numbers,
            is_open: [is_open; 2],
        };
        let around = margin.check_lines_around(&outline)?;
        level.warnings.extend(around.warnings);
        level.text = own_text(&level, &around.header, file, blanks);
        Ok(level)
    };
    drafts.into_iter().zip(Margin::around(file, &spans)).map(level).collect()
}

pub(in crate::games::tiles) fn resemblance(file: Snippet<'_>, blanks: &Blanks) -> usize {
    if tatham::read_level(file).is_some() {
        return level_text::CERTAIN;
    }
    let is_minor = |c: char| c.is_ascii_hexdigit() || blanks.contains(c.encode_utf8(&mut [0; 4]));
    level_text::resemblance(file, |c| if c.is_ascii_digit() { 2 } else { usize::from(is_minor(c)) })
}

fn drafts(file: Snippet<'_>, blanks: &Blanks) -> Vec<Draft> {
    let (mut drafts, mut spoiled) = (Vec::<Draft>::new(), None);
    for section in sections(file, blanks) {
        let mut rest = &section.lines[..];
        // A number or a year alone under a title is part of the title.
        if rest.iter().all(|line| line.values.len() < 2) {
            spoiled = spoiled.or(section.spoiled);
            continue;
        }
        while !rest.is_empty() {
            let mut readings = first_grids(rest).into_iter().map(|start| level(rest, start));
            let first = readings.next().unwrap_or_else(|| Err(diagnose_first(rest)));
            let reading = first.or_else(|error| readings.find_map(Result::ok).ok_or(error));
            let reading = reading.map_err(|error| other_puzzle(rest).unwrap_or(error));
            let used =
                reading.as_ref().map_or(if is_list(rest) { 1 } else { paragraph(rest).len() }, |&(_, used)| used);
            let span = Span { start: rest[0].span.start, end: rest[used - 1].span.end };
            let level = reading.map(|(level, _)| ParsedTiles { span, ..level });
            drafts.push((level.map_err(|error| section.spoiled.clone().unwrap_or(error)), span, used > 1));
            rest = &rest[used..];
        }
    }
    // A board on one line with an unknown blank leaves no line of numbers at all.
    let spoiled = spoiled.filter(|_| drafts.is_empty());
    drafts.extend(spoiled.map(|error: ParseError| (Err(error.clone()), error.span, false)));
    drafts
}

/// The level that `lines` start with, and how many lines it takes.
fn level(lines: &[Numbers], start: Grid) -> Result<(ParsedTiles, usize), ParseError> {
    let mut used = start.header + start.lines;
    let mut level = ParsedTiles::new(start.size, start.tiles, lines[0].span);
    let is_size_line = |lines: &[Numbers]| sized_grid(lines).is_some_and(|grid| !grid.is_torn);
    let rest = &lines[used..];
    let is_announced = rest.first().is_some_and(|next| next.is_goal);
    // Some files draw the goal first.
    if lines[0].is_goal
        && !is_announced
        && let Some(grid) = grid_of_size(rest, start.size)
    {
        level.goal = Some(std::mem::replace(&mut level.start, grid.tiles));
        return Ok((level, used + grid.lines));
    }
    // Boards of one line each are a list of levels, unless a size line or a heading makes them one level's parts.
    if used == 1 && !is_announced {
        return Ok((level, used));
    }
    if is_announced || (rest.first().is_some_and(|next| next.values.len() > 1) && !is_size_line(rest)) {
        let under_size = || sized_grid(rest).filter(|grid| is_announced && grid.size == start.size);
        let drawn = grid_of_size(rest, start.size)
            .or_else(under_size)
            .ok_or_else(|| diagnose(rest, Some(start.size), "the goal"))?;
        used += drawn.header + drawn.lines;
        level.goal = Some(drawn.tiles);
    }
    match &lines[used..] {
        [next, rest @ ..]
            if next.values.len() == 1 && (level.goal.is_some() || rest.is_empty()) && !is_size_line(&lines[used..]) =>
        {
            level.max_length = Some(next.values[0]);
            used += 1;
        }
        rest @ [next, ..] if level.goal.is_some() && grid_of_size(rest, start.size).is_some() => {
            let message = "a third grid follows a board and its goal: put a title or a size line before each level";
            return Err(ParseError::new(next.span, message));
        }
        _ => {}
    }
    Ok((level, used))
}

/// In a file of two levels, a second that is a standard arrangement was probably meant as the first's goal.
fn could_be_goal(first: &ParsedTiles, second: &ParsedTiles) -> Option<ParseError> {
    let is_standard = [Goal::BlankLast, Goal::BlankFirst, Goal::Snail]
        .into_iter()
        .any(|goal| goals::arrange(goal, second.size) == second.start);
    let message = "read this board as a second level; if it is the first one's goal, take only `FILE:1` and set `goal`";
    (is_standard && first.size == second.size && first.goal.is_none() && second.goal.is_none())
        .then(|| ParseError::new(second.span, message))
}

/// The level's own lines without comments, which may give a solution. Where those would read back
/// as something else, plain grids under their size.
fn own_text(level: &ParsedTiles, header: &str, file: Snippet<'_>, blanks: &Blanks) -> String {
    let before = &file.text[..level.span.start - file.start];
    let indent = before.len() - before.trim_end_matches([' ', '\t']).len();
    let indent = if before.len() == indent || before[..before.len() - indent].ends_with('\n') { indent } else { 0 };
    let end = level.span.end - file.start;
    let spaces = file.text[end..].bytes().take_while(|&byte| byte == b' ').count();
    let source = file.slice(before.len() - indent, end + spaces);
    let is_goal_word = |word: &str| introduces_goal(word) || word.eq_ignore_ascii_case("state");
    let kept = |line: Snippet<'_>| match classify(line, blanks) {
        Line::Ornament if without_comment(line, blanks).is_blank() => String::new(),
        Line::Text(text) if matrices(text).next().is_some() => String::new(),
        Line::Text(text) if words(text.text).all(is_goal_word) => format!("{}\n", text.text),
        Line::Text(text) if introduces_goal(text.text) => "Goal:\n".to_owned(),
        Line::Text(_) => String::new(),
        _ => format!("{}\n", without_comment(line, blanks).text),
    };
    let is_plain = header.is_empty()
        && source.text.bytes().all(|byte| byte.is_ascii_digit() || b" \n".contains(&byte))
        && level.goal.is_none();
    let text: String = [header.to_owned()].into_iter().chain(source.lines().map(kept)).collect();
    let is_same = |copy: &ParsedTiles| {
        (copy.size, &copy.start, &copy.goal, copy.max_length)
            == (level.size, &level.start, &level.goal, level.max_length)
    };
    if is_plain || matches!(&drafts(Snippet { text: &text, start: 0 }, blanks)[..], [(Ok(copy), ..)] if is_same(copy)) {
        return text;
    }
    let row = |row: &[u16]| row.iter().map(u16::to_string).collect::<Vec<_>>().join(" ") + "\n";
    let grid = |tiles: &[u16]| tiles.chunks(level.size.cols).map(row).collect::<String>();
    let mut text = format!("{} {}\n{}", level.size.rows, level.size.cols, grid(&level.start));
    text.extend(level.goal.as_ref().map(|goal| format!("Goal:\n{}", grid(goal))));
    text.extend(level.max_length.map(|limit| format!("\n{limit}\n")));
    text
}
