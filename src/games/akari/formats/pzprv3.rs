//! `pzprv3`: two header lines, rows, columns, then cells, where `-` is a wall and `#` a bulb.

use super::{ParsedGrid, SavedBoard};
use crate::base::{ParseError, Size, Snippet, quoted};
use crate::games::akari::board::{Square, check_size};
use crate::games::level_text::characters;

/// The level and its bulbs, or `None` if the file is in another format.
pub(super) fn read(file: Snippet<'_>) -> Option<Result<SavedBoard, ParseError>> {
    let mut lines = file.lines().map(Snippet::trim).filter(|line| !line.is_blank());
    let is_signature =
        |line: &Snippet<'_>| line.text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("pzprv3"));
    let first = lines.by_ref().take(100).find(is_signature)?;
    Some(level(file, first, lines))
}

fn level<'a>(
    file: Snippet<'_>,
    first: Snippet<'_>,
    mut lines: impl Iterator<Item = Snippet<'a>>,
) -> Result<SavedBoard, ParseError> {
    let mut next =
        |what: &str| lines.next().ok_or_else(|| ParseError::new(first.span(), format!("the file ends before {what}")));
    let genre = next("the kind of puzzle")?;
    if !["lightup", "akari"].iter().any(|name| genre.text.eq_ignore_ascii_case(name)) {
        return Err(ParseError::new(genre.span(), format!("this is a {} puzzle, not `lightup`", quoted(genre.text))));
    }
    let mut number = |what: &str| {
        let line = next(what)?;
        line.text.parse().map_err(|_| ParseError::new(line.span(), format!("expected {what}")))
    };
    let size = Size { rows: number("the number of rows")?, cols: number("the number of columns")? };
    check_size(size).map_err(|message| ParseError::new(first.span(), message))?;
    let (mut squares, mut bulbs) = (Vec::new(), Vec::new());
    let mut text = format!("pzprv3\nlightup\n{}\n{}\n", size.rows, size.cols);
    for row in 1..=size.rows {
        let line = next("the last row")?;
        for symbol in characters(line).filter(|symbol| !symbol.is_blank()) {
            bulbs.extend((symbol.text == "#").then_some((squares.len(), symbol.span())));
            squares.push(match *symbol.text.as_bytes() {
                [b'.' | b'+' | b'#'] => Square::White,
                [b'-'] => Square::Wall,
                [digit @ b'0'..=b'4'] => Square::Clue(digit - b'0'),
                _ => {
                    return Err(ParseError::new(
                        symbol.span(),
                        format!("{} is not a pzprv3 cell", quoted(symbol.text)),
                    ));
                }
            });
        }
        if squares.len() != row * size.cols {
            return Err(ParseError::new(line.span(), format!("this row does not have {} cells", size.cols)));
        }
        text += &format!("{}\n", line.text.replace(['#', '+'], "."));
    }
    let is_row = |line: &Snippet<'_>| {
        line.text.split_whitespace().count() == size.cols && line.text.chars().all(|c| " .+#-01234".contains(c))
    };
    // A second grid marks the clues that the player has ticked off.
    let more: Vec<_> = lines.take(size.rows + 1).take_while(is_row).collect();
    let has_ticks = more.len() == size.rows && more.iter().all(|line| line.text.chars().all(|c| " .-".contains(c)));
    if let Some(extra) = more.first().filter(|_| !has_ticks) {
        let message = format!("this row is past the {} that the header states", size.rows);
        return Err(ParseError::new(extra.span(), message));
    }
    Ok(SavedBoard { level: ParsedGrid::new(size, squares, text, first.span())?, span: file.span(), bulbs })
}
