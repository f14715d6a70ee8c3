//! Sokoban level files. `+` means different things in them, so the format is settled first.

mod alphabet;
mod brd;
mod coordinates;
mod drawings;
mod grid;
mod matrices;
mod sketch;
mod slc;
mod weights;
mod xsb;

use super::board::{Board, SetupError, SetupFault, Terrain};
use super::settings::SpareGoals;
use crate::base::{ParseError, Snippet, Span};
use crate::games::level_text::{self, Margin, Outline, RowStyle, find_boards, gather};
use crate::games::puzzle::{OWN_RULES, Settings, Symbol};
use alphabet::Alphabet;
use sketch::Sketch;

pub(super) use drawings::{Drawing, read_drawings};

pub(super) struct ParsedBoard {
    pub(super) board: Board,
    pub(super) text: String,
    pub(super) warnings: Vec<ParseError>,
}

/// A board as one format finds it, before the lines around it and the settings are taken into account.
struct Draft {
    /// All that the format has read. Faults of the board as a whole are reported at its start.
    span: Span,
    sketch: Result<Sketch, ParseError>,
    text: String,
    warnings: Vec<ParseError>,
    /// Whether only the lack of more rows ends the board, as opposed to a bracket or a stated size.
    is_unbounded: bool,
}

impl Draft {
    fn bounded(span: Span, sketch: Result<Sketch, ParseError>, text: String) -> Self {
        Self { span, sketch, text, warnings: Vec::new(), is_unbounded: false }
    }
}

pub(super) fn read(file: Snippet<'_>, settings: &Settings) -> Vec<Result<ParsedBoard, ParseError>> {
    let faults = |levels: &[Result<ParsedBoard, ParseError>]| {
        if levels.is_empty() { usize::MAX } else { levels.iter().filter(|level| level.is_err()).count() }
    };
    let levels = read_in(Alphabet::xsb(&settings.symbols), file, settings);
    // Courses use those letters in other ways, such as `B` for any box. So they count only if they leave a box to push.
    let has_work =
        |level: &ParsedBoard| level.board.boxes().iter().any(|&cell| level.board.terrain()[cell] != Terrain::Goal);
    let in_letters = (faults(&levels) > 0 && file.text.contains('b'))
        .then(|| read_in(Alphabet::sok(&settings.symbols), file, settings));
    let is_better =
        |others: &Vec<_>| faults(others) < faults(&levels).min(others.len()) && others.iter().flatten().all(has_work);
    in_letters.filter(is_better).unwrap_or(levels)
}

fn read_in(alphabet: Alphabet<'_>, file: Snippet<'_>, settings: &Settings) -> Vec<Result<ParsedBoard, ParseError>> {
    let (drafts, text_around) = match slc::read(file, alphabet) {
        // XML has no free text.
        Some(drafts) => (drafts, file.before(0)),
        None => (drafts(alphabet, file, settings), file),
    };
    let drafts = match drafts {
        Ok(drafts) => drafts,
        Err(error) => return vec![Err(error)],
    };
    let spans: Vec<Span> = drafts.iter().map(|draft| draft.span).collect();
    let margins = Margin::around(text_around, &spans);
    drafts.into_iter().zip(margins).map(|(draft, margin)| level(draft, margin, settings)).collect()
}

pub(super) fn resemblance(file: Snippet<'_>, settings: &Settings) -> usize {
    if file.text.contains("<SokobanLevels") || coordinates::read(file).is_some() {
        return level_text::CERTAIN;
    }
    let of = |alphabet: Alphabet<'_>| {
        level_text::resemblance(file, |c| match alphabet.symbol(c) {
            Some(Symbol::Wall | Symbol::Floor | Symbol::Goal) => 2,
            Some(_) => 3,
            None => 0,
        })
    };
    of(Alphabet::xsb(&settings.symbols)).max(of(Alphabet::brd(&settings.symbols)))
}

/// The boards in the first text format that finds any.
fn drafts(alphabet: Alphabet<'_>, file: Snippet<'_>, settings: &Settings) -> Result<Vec<Draft>, ParseError> {
    let drafts = gathered(file, brd::read(file, Alphabet::brd(&settings.symbols)))?;
    if !drafts.is_empty() {
        return Ok(drafts);
    }
    let boards = find_boards(file, |matrix| matrices::read(matrix, alphabet), |lines| xsb::read(lines, alphabet));
    let drafts = gathered(file, boards)?;
    Ok(if drafts.is_empty() { coordinates::read(file).into_iter().collect() } else { drafts })
}

fn gathered(file: Snippet<'_>, drafts: impl Iterator<Item = Draft>) -> Result<Vec<Draft>, ParseError> {
    gather(file, drafts, |draft| draft.sketch.as_ref().map_or(0, |sketch| sketch.size.area()))
}

fn level(draft: Draft, mut margin: Margin<'_>, settings: &Settings) -> Result<ParsedBoard, ParseError> {
    let Draft { span, sketch, text, mut warnings, is_unbounded } = draft;
    let sketch = sketch?;
    let setup = sketch.setup(matches!(settings.get(), Some(SpareGoals(true))));
    let goals = setup.terrain.iter().filter(|&&ground| ground == Terrain::Goal).count();
    let outline = Outline {
        size: setup.size,
        counts: vec![setup.boxes.len(), goals],
        is_cell: &|c| Alphabet::xsb(&settings.symbols).symbol(c).is_some(),
        style: RowStyle::Ragged,
        is_open: if is_unbounded { sketch.open_ends() } else { [false; 2] },
    };
    // A lost row explains more than the boxes that it takes with it.
    margin.check_edges(&outline)?;
    let refusal = |error: SetupError| ParseError::new(span, explained(&error));
    let board = setup.validate().map_err(refusal)?;
    let weights = weights::choose(&board, span, &mut margin, &outline, settings, &mut warnings)?;
    let board = if weights.is_some() { board.with_weights(weights).map_err(refusal)? } else { board };
    let around = margin.check_lines_around(&outline)?;
    warnings.extend(around.warnings);
    Ok(ParsedBoard { board, text: around.header + &text, warnings })
}

fn explained(error: &SetupError) -> String {
    let advice = match error.0[..] {
        [SetupFault::SpareGoals { .. }] => "; if goals may stay empty, set `spare_goals: true` in the spec",
        [SetupFault::SeveralPlayers(_)] => &format!("; grade has no rule for several players{OWN_RULES}"),
        [SetupFault::TooFewGoals { goals: 1.., .. }] => &format!("; grade has no rule for spare boxes{OWN_RULES}"),
        _ => "",
    };
    format!("{error}{advice}")
}
