//! The weights of a board's boxes, from the `weights` setting or the line above the board.

use crate::base::{ParseError, Snippet, Span, counted};
use crate::games::level_text::{Margin, Outline};
use crate::games::puzzle::Settings;
use crate::games::sokoban::board::Board;
use crate::games::sokoban::settings::{Metric, Weights};

/// The weights in reading order, or `None` for a level without any. The line that gives them is claimed.
pub(super) fn choose(
    board: &Board,
    place: Span,
    margin: &mut Margin<'_>,
    outline: &Outline<'_>,
    settings: &Settings,
    warnings: &mut Vec<ParseError>,
) -> Result<Option<Vec<u16>>, ParseError> {
    let boxes = board.boxes().len();
    let lines = margin.numbers_above(&["weights", "weight", "costs"]);
    let is_field = |line: Snippet<'_>| line.text.contains([':', '=']);
    // Two lone numbers may be the size between them.
    let is_split_size = matches!(&lines[..], [(_, a), (_, b), ..] if outline.is_stated_by(&[&b[..], a].concat()));
    let fitting = || lines.iter().filter(|(_, numbers)| numbers.len() == boxes);
    let unexplained = fitting()
        .skip(if is_split_size && boxes == 1 { 2 } else { 0 })
        .find(|(line, numbers)| is_field(*line) || !outline.is_stated_by(numbers));
    // One number is as likely a title as a weight.
    let list = unexplained.filter(|_| boxes > 1);
    let (weights, claimed) = match (settings.get(), unexplained) {
        (Some(Weights::Header), _) => {
            let Some(found @ (line, numbers)) = unexplained.or(fitting().next_back()) else {
                let misfit = lines.iter().find(|(_, numbers)| numbers.len() > 1 && !outline.is_stated_by(numbers));
                let message =
                    "no line of weights stands above this board; if it has none, give its entry `weights: none`";
                let (line, numbers) = misfit.ok_or_else(|| ParseError::new(place, message))?;
                let (given, needed) = (counted(numbers.len(), "weight"), counted(boxes, "box"));
                return Err(ParseError::new(line.span(), format!("this line has {given}, but the board has {needed}")));
            };
            let message = "a weight is a whole number from 0 to 65535";
            (Some(whole(numbers).ok_or_else(|| ParseError::new(line.span(), message))?), Some(found))
        }
        (Some(Weights::Boxes(weights)), _) => {
            if let Some((line, _)) = list.filter(|(_, numbers)| whole(numbers).as_ref() != Some(&weights)) {
                warnings.push(ParseError::new(line.span(), "the spec's `weights` replace these numbers"));
            }
            (Some(weights), list)
        }
        (Some(Weights::None), _) => (None, list),
        (_, Some((line, _))) if boxes > 1 || is_field(*line) => {
            let message = "these numbers could be the boxes' weights: set `weights: header` in the spec to use them, \
                           or `weights: none` to ignore them";
            return Err(ParseError::new(line.span(), message));
        }
        _ => (None, None),
    };
    claimed.into_iter().for_each(|&(line, _)| margin.claim(line));
    if weights.is_some() && settings.get() == Some(Metric::Pushes) {
        return Err(ParseError::new(place, "`weights` do not go with `metric: pushes`: a weighted level counts moves"));
    }
    Ok(weights)
}

fn whole(numbers: &[f64]) -> Option<Vec<u16>> {
    numbers.iter().map(|&number| Some(number as u16).filter(|&whole| f64::from(whole) == number)).collect()
}
