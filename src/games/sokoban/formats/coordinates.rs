//! A level as lists of coordinates: the size, then the walls, the boxes and the goals, each list after
//! its count, then the player. The size is columns and rows; a cell is its row and column, from 1.

use super::Draft;
use super::sketch::Sketch;
use crate::base::{ParseError, Size, Snippet, Span};
use crate::games::level_text::{LineKind, tokens};
use crate::games::puzzle::Symbol;

/// A number and where it stands.
type Number = (usize, Span);

/// `None` if the file is in another format.
pub(super) fn read(file: Snippet<'_>) -> Option<Draft> {
    let numbers = |line: Snippet<'_>| -> Option<Vec<Number>> {
        let tokens = tokens(line, |c| c.is_whitespace() || ",;".contains(c));
        tokens.map(|token| Some((token.text.parse().ok()?, token.span()))).collect()
    };
    let lines = file.lines().filter(|line| !matches!(LineKind::of(line.text), LineKind::Blank | LineKind::Comment));
    // A list may wrap over many lines, but the largest board has fewer numbers than this.
    let lines: Vec<Vec<Number>> =
        lines.map(numbers).skip_while(Option::is_none).map_while(|line| line).take(1 << 18).collect();
    let [size, lists @ .., player] = &lines[..] else { return None };
    if size.len() != 2 || player.len() != 2 || lists.len() < 3 || lists[0].len() == 2 {
        return None;
    }
    let span = Span { start: size[0].1.start, end: player[1].1.end };
    let line = |numbers: &Vec<Number>| {
        numbers.iter().map(|(number, _)| number.to_string()).collect::<Vec<_>>().join(" ") + "\n"
    };
    let sketch = match split_lists(lists) {
        Ok(lists) => sketch([size[0].0, size[1].0], &lists, player, span),
        // With a list on each line the format is plain, even though a count is wrong.
        Err(error) if lists.len() == 3 && lists[0].len() > lists[1].len() && lists[1].len() % 2 == 1 => Err(error),
        Err(_) => return None,
    };
    Some(Draft::bounded(span, sketch, lines.iter().map(line).collect()))
}

/// The walls, the boxes and the goals, without their counts. Each list starts a line.
fn split_lists(lines: &[Vec<Number>]) -> Result<[Vec<Number>; 3], ParseError> {
    let mut lists: [Vec<Number>; 3] = Default::default();
    let mut rest = lines;
    for (place, name) in ["walls", "boxes", "goals"].into_iter().enumerate() {
        let (count, span) = rest[0][0];
        let wanted = count.saturating_mul(2);
        let on_its_line = (rest[0].len() - 1) / 2;
        let list = &mut lists[place];
        list.extend(&rest[0][1..]);
        rest = &rest[1..];
        while list.len() < wanted && rest.len() > 2 - place {
            list.extend(&rest[0]);
            rest = &rest[1..];
        }
        if list.len() != wanted || (place == 2 && !rest.is_empty()) {
            return Err(ParseError::new(span, format!("this line announces {count} {name}, but lists {on_its_line}")));
        }
    }
    Ok(lists)
}

fn sketch(
    [first, second]: [usize; 2],
    lists: &[Vec<Number>; 3],
    player: &[Number],
    place: Span,
) -> Result<Sketch, ParseError> {
    let [walls, boxes, goals] = lists;
    let layers = [(&walls[..], Symbol::Wall), (goals, Symbol::Goal), (boxes, Symbol::Box), (player, Symbol::Player)];
    let cells = || layers.iter().flat_map(|&(list, symbol)| list.chunks_exact(2).map(move |pair| (pair, symbol)));
    let outside = |size: Size| {
        cells().find(|(pair, _)| !(1..=size.rows).contains(&pair[0].0) || !(1..=size.cols).contains(&pair[1].0))
    };
    let (usual, turned) = (Size { rows: second, cols: first }, Size { rows: first, cols: second });
    usual.within(Size::MAX_SIDE).map_err(|message| ParseError::new(place, message))?;
    let span = |pair: &[Number]| Span { start: pair[0].1.start, end: pair[1].1.end };
    let size = match (outside(usual), outside(turned)) {
        (None, _) => usual,
        (_, None) => turned,
        (Some((pair, _)), _) => {
            let message = format!("this cell is off the board, which has rows 1 to {second} and columns 1 to {first}");
            return Err(ParseError::new(span(pair), message));
        }
    };
    let mut rows = vec![vec![Symbol::Floor; size.cols]; size.rows];
    for (pair, symbol) in cells() {
        let cell = &mut rows[pair[0].0 - 1][pair[1].0 - 1];
        *cell = match (*cell, symbol) {
            (Symbol::Floor, _) | (Symbol::Wall, Symbol::Wall) => symbol,
            (Symbol::Goal, Symbol::Box) => Symbol::BoxOnGoal,
            (Symbol::Goal, Symbol::Player) => Symbol::PlayerOnGoal,
            _ => return Err(ParseError::new(span(pair), "something else is already listed on this cell")),
        };
    }
    Sketch::new(&rows, place)
}
