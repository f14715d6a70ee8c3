//! Boards on one line: Simon Tatham's game ids, and puzz.link or pzv addresses.

use super::ParsedGrid;
use crate::base::{ParseError, Size, Snippet, quoted};
use crate::games::akari::board::{Square, check_size};

/// What one character of a body stands for: perhaps a wall, then some white cells.
type Run = (Option<Square>, usize);

struct Link<'a> {
    size: Size,
    body: Snippet<'a>,
    decode: fn(u8) -> Option<Run>,
    may_be_short: bool,
}

pub(super) fn is_link(text: &str) -> bool {
    let line = Snippet { text, start: 0 };
    tatham(line).or_else(|| address(line)).is_some()
}

/// `None` if the line is neither form.
pub(super) fn read(line: Snippet<'_>) -> Option<Result<ParsedGrid, ParseError>> {
    Some(level(line, &tatham(line).or_else(|| address(line))?))
}

/// The board of a saved game, which is the part of a Tatham id after its colon.
pub(super) fn read_description(size: Size, body: Snippet<'_>) -> Result<ParsedGrid, ParseError> {
    level(body, &tatham_body(size, body))
}

fn level(line: Snippet<'_>, link: &Link<'_>) -> Result<ParsedGrid, ParseError> {
    let Link { size, body, .. } = *link;
    check_size(size).map_err(|message| ParseError::new(line.span(), message))?;
    let mut squares = Vec::with_capacity(size.area());
    for (at, c) in body.text.char_indices() {
        let symbol = body.slice(at, at + c.len_utf8());
        let Some((wall, whites)) = u8::try_from(c).ok().and_then(link.decode) else {
            let message = format!("{} has no meaning in this board", quoted(symbol.text));
            return Err(ParseError::new(symbol.span(), message));
        };
        // In an address the last clue may promise white cells that the board has no room for.
        let needed = if link.may_be_short { 1 } else { usize::from(wall.is_some()) + whites };
        if squares.len() + needed > size.area() {
            return Err(ParseError::new(symbol.span(), format!("this is past the last cell of a {size} board")));
        }
        squares.extend(wall.into_iter().chain(std::iter::repeat_n(Square::White, whites)));
    }
    let short = format!("the text gives only {} of the {} cells", squares.len(), size.area());
    let is_short = squares.len() < size.area();
    // An address often loses its last character when it is pasted. That stood for at most 20 white cells.
    if is_short && !(link.may_be_short && size.area() - squares.len() <= 20) {
        return Err(ParseError::new(line.span(), short));
    }
    squares.resize(size.area(), Square::White);
    let warning = is_short.then(|| ParseError::new(line.span(), format!("{short}; the rest are taken as white")));
    let level = ParsedGrid::new(size, squares, format!("{}\n", line.text), line.span())?;
    Ok(ParsedGrid { warnings: Vec::from_iter(warning), ..level })
}

/// `7x7:b2eBc1d`, perhaps with generator settings before the colon.
fn tatham(line: Snippet<'_>) -> Option<Link<'_>> {
    let (head, body) = line.text.split_once(':')?;
    let (cols, rest) = head.split_once('x')?;
    let rows = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    let size = Size { rows: rows.parse().ok()?, cols: cols.parse().ok()? };
    let is_title = body.is_empty() || line.text.contains(' ');
    (!is_title).then(|| tatham_body(size, line.after(head.len() + 1)))
}

fn tatham_body(size: Size, body: Snippet<'_>) -> Link<'_> {
    let decode = |byte| match byte {
        b'a'..=b'z' => Some((None, usize::from(byte - b'a') + 1)),
        b'B' => Some((Some(Square::Wall), 0)),
        b'0'..=b'4' => Some((Some(Square::Clue(byte - b'0')), 0)),
        _ => None,
    };
    Link { size, body, decode, may_be_short: false }
}

/// `https://puzz.link/p?akari/COLS/ROWS/body`.
fn address(line: Snippet<'_>) -> Option<Link<'_>> {
    let (_, query) = line.text.split_once('?')?;
    let (kind, rest) = query.trim_start_matches("type=editor&").split_once('/')?;
    ["akari", "lightup"].contains(&kind.trim_end_matches("_edit").trim_end_matches("_play")).then_some(())?;
    let mut parts = rest.strip_prefix("v:/").unwrap_or(rest).splitn(3, '/');
    let (cols, rows) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
    let body = line.after(line.text.len() - parts.next().unwrap_or_default().len());
    let decode = |byte| match byte {
        b'0'..=b'4' => Some((Some(Square::Clue(byte - b'0')), 0)),
        b'5'..=b'9' => Some((Some(Square::Clue(byte - b'5')), 1)),
        b'a'..=b'e' => Some((Some(Square::Clue(byte - b'a')), 2)),
        b'g'..=b'z' => Some((None, usize::from(byte - b'g') + 1)),
        b'.' => Some((Some(Square::Wall), 0)),
        _ => None,
    };
    let body = body.before(body.text.trim_end_matches('/').len());
    Some(Link { size: Size { rows, cols }, body, decode, may_be_short: true })
}
