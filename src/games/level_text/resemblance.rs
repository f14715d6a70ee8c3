//! Measures how much a file looks like a game's boards, to choose whose error to show.

use crate::base::Snippet;

/// For a file that names its format. It leaves room for arithmetic.
pub(in crate::games) const CERTAIN: usize = usize::MAX / 4;

/// The sum of the characters' weights, over the lines in which most have one.
pub(in crate::games) fn resemblance(file: Snippet<'_>, weight: impl Fn(char) -> usize) -> usize {
    let of_line = |line: Snippet<'_>| {
        let weights = line.text.chars().filter(|&c| !c.is_whitespace() && !",;|[](){}\"'".contains(c)).map(&weight);
        let (all, known, sum) =
            weights.fold((0, 0, 0), |(all, known, sum), weight| (all + 1, known + weight.min(1), sum + weight));
        if known * 2 > all { sum } else { 0 }
    };
    file.lines().map(of_line).sum()
}

/// Whether three lines in a row use so few different characters or words that they could be a board.
pub(in crate::games) fn has_grid(file: Snippet<'_>) -> bool {
    const MAX_SYMBOLS: usize = 10;
    let is_few = |mut symbols: Vec<&str>, lines: usize| {
        let count = symbols.len();
        symbols.sort_unstable();
        symbols.dedup();
        count >= 3 * lines && symbols.len() <= MAX_SYMBOLS.min(count * 2 / 3)
    };
    let lines: Vec<&str> = file.text.lines().filter(|line| line.len() < 4096).take(1000).collect();
    lines.windows(3).filter(|lines| lines.iter().all(|line| !line.trim().is_empty())).any(|lines| {
        let words = || lines.iter().flat_map(|line| line.split([' ', ',', '\t'])).filter(|word| !word.is_empty());
        is_few(words().collect(), 3) || is_few(words().flat_map(|word| word.split_inclusive(|_| true)).collect(), 3)
    })
}

/// Whether some lines start and end with one symbol, which alone makes up the first and the last of them.
pub(in crate::games) fn is_walled_in(file: Snippet<'_>) -> bool {
    let lines: Vec<&str> = file.text.lines().map(str::trim).filter(|line| line.len() < 4096).take(1000).collect();
    let wall = |line: &str| {
        line.chars().next().filter(|&wall| line.len() > 2 && line.ends_with(wall) && !"-=_|+.".contains(wall))
    };
    let is_solid = |line: &&str| line.chars().all(|c| c == ' ' || line.starts_with(c));
    let mut blocks = lines.chunk_by(|line, next| wall(line).is_some() && wall(line) == wall(next));
    blocks.any(|rows| matches!(rows, [first, inner @ .., last] if is_solid(first) && is_solid(last) && !inner.iter().all(is_solid)))
}
