//! XSB and SOK: boards in `# @ + $ * .` among titles, notes and saved solutions.

use super::Draft;
use super::alphabet::{Alphabet, is_player};
use super::grid::{self, is_numbered_title, is_row};
use crate::base::{ParseError, Snippet, Span};
use crate::games::level_text::{LineKind, numbers, row_text, words};
use crate::games::puzzle::Symbol;

/// Consecutive lines of board rows.
#[derive(Default)]
pub(super) struct Block<'a> {
    pub(super) lines: Vec<Snippet<'a>>,
    /// Whether only empty lines and comments lie between this block and the one before.
    follows_block: bool,
    has_player: bool,
    has_box: bool,
    has_wall: bool,
    has_pieces: bool,
}

pub(super) fn read<'a>(file: Snippet<'a>, alphabet: Alphabet<'a>) -> impl Iterator<Item = Draft> {
    let mut blocks = blocks(file, alphabet).into_iter().peekable();
    // Each turn takes a block with a player, and those around it that may be parts of its board. A block
    // without a player is otherwise a broken level or an ornament.
    let turns = std::iter::from_fn(move || {
        let (mut above, mut block) = (Vec::new(), blocks.next()?);
        while !block.has_player
            && let Some(next) = blocks.next_if(|next| next.follows_block)
        {
            above.push(std::mem::replace(&mut block, next));
        }
        let (own, mut below) = (block.draft(alphabet), Vec::new());
        if own.as_ref().is_some_and(is_open_ended) {
            below.extend(std::iter::from_fn(|| blocks.next_if(|next| next.follows_block && !next.has_player)));
            let pieces = above.iter().chain([&block]).chain(&below);
            let whole = Block { lines: pieces.flat_map(|piece| piece.lines.iter().copied()).collect(), ..block };
            if let Some(draft) = whole.rejoined(file, alphabet) {
                return Some(vec![draft]);
            }
        }
        let drafts = |blocks: Vec<Block<'a>>| blocks.into_iter().filter_map(|block| block.draft(alphabet));
        Some(drafts(above).chain(own).chain(drafts(below)).collect())
    });
    turns.flatten()
}

fn is_open_ended(draft: &Draft) -> bool {
    draft.sketch.as_ref().is_ok_and(|sketch| sketch.open_ends().contains(&true))
}

pub(super) fn blocks<'a>(file: Snippet<'a>, alphabet: Alphabet<'_>) -> Vec<Block<'a>> {
    let mut blocks: Vec<Block<'a>> = Vec::new();
    let (mut in_block, mut follows_block) = (false, false);
    let mut lines = file.lines();
    while let Some(line) = lines.next() {
        let next_is_row = || lines.clone().next().is_some_and(|next| is_row(next, alphabet));
        let is_drawn = is_row(line, alphabet) || is_spoiled_row(line, alphabet, in_block, next_is_row);
        if !is_drawn || (!in_block && is_header(line, lines.clone())) {
            in_block = false;
            follows_block &= matches!(LineKind::of(line.text), LineKind::Blank | LineKind::Comment);
            continue;
        }
        if !in_block {
            blocks.push(Block { follows_block, ..Block::default() });
        }
        (in_block, follows_block) = (true, true);
        if let Some(block) = blocks.last_mut() {
            block.lines.push(line);
            for symbol in grid::symbols(line, alphabet) {
                block.has_player |= is_player(symbol);
                block.has_box |= symbol == Symbol::Box;
                block.has_wall |= symbol == Symbol::Wall;
                block.has_pieces |= !matches!(symbol, Symbol::Wall | Symbol::Floor | Symbol::Fragile);
            }
        }
    }
    blocks
}

/// Where digits are cells, a size or a count above the board is spelled like a row, but is shorter.
fn is_header<'a>(line: Snippet<'_>, below: impl Iterator<Item = Snippet<'a>>) -> bool {
    let digits =
        |line: Snippet<'_>| numbers(line.text).map(|_| line.text.matches(|c: char| c.is_ascii_digit()).count());
    digits(line).is_some_and(|own| own <= 4 && below.take(3).filter_map(digits).any(|width| width > own + 1))
}

/// A line that was surely meant as a row, so that its odd character is an error and not a title.
fn is_spoiled_row(line: Snippet<'_>, alphabet: Alphabet<'_>, after_row: bool, before_row: impl Fn() -> bool) -> bool {
    let text = row_text(line).text.trim();
    let is_wall = |c| alphabet.symbol(c) == Some(Symbol::Wall);
    if !text.starts_with(is_wall) {
        return false;
    }
    let has_word =
        words(text).any(|word| word.len() >= 3 && word.chars().filter(|&c| alphabet.symbol(c).is_none()).count() >= 2);
    let known = text.chars().filter(|&c| alphabet.symbol(c).is_some()).count();
    let looks_like_row =
        text.ends_with(is_wall) && !has_word && !is_numbered_title(text, alphabet) && known * 2 > text.len();
    if looks_like_row { after_row || before_row() } else { after_row && text.ends_with(is_wall) && before_row() }
}

impl Block<'_> {
    /// `None` for an ornament: a rule of dashes or stars, or a line or two of walls.
    fn draft(&self, alphabet: Alphabet<'_>) -> Option<Draft> {
        let is_level =
            if self.has_wall { self.has_pieces || self.lines.len() > 2 } else { self.has_player && self.has_box };
        let span = Span { start: self.lines.first()?.start, end: self.lines.last()?.span().end };
        is_level.then(|| {
            let (sketch, text) = match grid::read(&self.lines, alphabet) {
                Ok((sketch, text)) => (Ok(sketch), text),
                Err(error) => (Err(error), String::new()),
            };
            Draft { span, sketch, text, warnings: Vec::new(), is_unbounded: true }
        })
    }

    /// A board that empty lines or comments cut into pieces, if together they make a closed and valid level.
    fn rejoined(&self, file: Snippet<'_>, alphabet: Alphabet<'_>) -> Option<Draft> {
        let mut draft = self.draft(alphabet).filter(|draft| !is_open_ended(draft))?;
        draft.sketch.as_ref().ok()?.setup(true).validate().ok()?;
        let mut lines = file.slice(draft.span.start - file.start, draft.span.end - file.start).lines();
        if lines.any(Snippet::is_blank) {
            draft.warnings.push(ParseError::new(self.lines[0].span(), "ignored the empty lines inside this board"));
        }
        Some(draft)
    }
}
