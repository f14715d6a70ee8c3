//! The save files of Simon Tatham's puzzles: one `KEY:LENGTH:VALUE` record on each line.

use crate::base::{ParseError, Size, Snippet};

const SIGNATURE: &str = "SAVEFILE:41:Simon Tatham's Portable Puzzle Collection";

pub(in crate::games) struct SavedGame<'a> {
    name: &'static str,
    parameters: Snippet<'a>,
    pub(in crate::games) size: Size,
    /// The board, in the game's own code.
    pub(in crate::games) description: Snippet<'a>,
    /// The moves since the last restart that were not undone.
    pub(in crate::games) moves: Vec<Snippet<'a>>,
}

impl<'a> SavedGame<'a> {
    /// `None` unless `file` is a save of the game that the collection calls `name`.
    pub(in crate::games) fn read(file: Snippet<'a>, name: &'static str) -> Option<Result<Self, ParseError>> {
        let start = file.lines().take(100).map(Snippet::trim).find(|line| line.text.starts_with(SIGNATURE))?;
        let records = file.after(start.start - file.start).lines().map(Snippet::trim).filter_map(|line| {
            let (key, rest) = line.text.split_once(':')?;
            let (length, value) = rest.split_once(':')?;
            Some((key.trim(), length.parse::<usize>().ok()?, line.after(line.text.len() - value.len())))
        });
        let is_ours = records.clone().any(|(key, _, value)| key == "GAME" && value.text == name);
        is_ours.then(|| Self::from_records(name, start, records))
    }

    fn from_records(
        name: &'static str,
        start: Snippet<'a>,
        records: impl Iterator<Item = (&'a str, usize, Snippet<'a>)> + Clone,
    ) -> Result<Self, ParseError> {
        let value = |wanted: &str| records.clone().find(|&(key, ..)| key == wanted).map(|(.., value)| value);
        let lacks = |key: &str| ParseError::new(start.span(), format!("this saved game has no `{key}` line"));
        let parameters = value("CPARAMS").or(value("PARAMS")).ok_or_else(|| lacks("PARAMS"))?;
        let description = value("DESC").ok_or_else(|| lacks("DESC"))?;
        let mut sides =
            parameters.text.splitn(2, 'x').map(|side| side.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok());
        let cols =
            sides.next().flatten().ok_or_else(|| ParseError::new(parameters.span(), "expected a size, as in `7x7`"))?;
        let size = Size { rows: sides.next().flatten().unwrap_or(cols), cols };
        // The start is state 1.
        let played =
            value("STATEPOS").and_then(|state| state.text.parse::<usize>().ok()).map(|state| state.saturating_sub(1));
        let history = records.clone().filter(|(key, ..)| ["MOVE", "SOLVE", "RESTART"].contains(key));
        let (mut moves, mut count) = (Vec::new(), 0);
        for (key, length, value) in history.take(played.unwrap_or(usize::MAX)) {
            if value.text.len() < length {
                return Err(ParseError::new(value.span(), "this saved move is cut short"));
            }
            match key {
                "RESTART" => moves.clear(),
                _ => moves.push(value),
            }
            count += 1;
        }
        match played {
            Some(played) if count < played => {
                Err(ParseError::new(start.span(), format!("this saved game has {count} of its {played} moves")))
            }
            _ => Ok(Self { name, parameters, size, description, moves }),
        }
    }

    /// The row and column of the cell that a move writes as `x,y`, if it is on the board.
    pub(in crate::games) fn row_col(&self, place: &str) -> Option<(usize, usize)> {
        let (x, y) = place.split_once(',')?;
        Some((y.parse().ok()?, x.parse().ok()?)).filter(|&(row, col)| row < self.size.rows && col < self.size.cols)
    }

    /// A save of the board before the first move. It leaves out `AUXINFO`, which holds the solution.
    pub(in crate::games) fn unplayed(&self) -> String {
        let parameters = self.parameters.text;
        let records = [
            ("VERSION", "1"),
            ("GAME", self.name),
            ("PARAMS", parameters),
            ("CPARAMS", parameters),
            ("DESC", self.description.text),
            ("NSTATES", "1"),
            ("STATEPOS", "1"),
        ];
        let lines = records.map(|(key, value)| format!("{key:8}:{}:{value}\n", value.len()));
        format!("{SIGNATURE}\n{}", lines.concat())
    }
}
