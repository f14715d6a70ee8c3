//! Cuts a line of an answer into words, numbers and signs. Every reader of answers starts from these.

use unicode_normalization::char::is_combining_mark;

use crate::base::Snippet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::games) enum Kind {
    /// A run of letters.
    Word,
    /// A run of digits.
    Number,
    /// The digits of `1.`, `2)`, `(3)`, `4:` or `#5`.
    Numbering,
    /// Some digits of a decimal, a time or a date.
    Figure,
    Open,
    Close,
    /// What ends a label: `:`, `=` or `?`.
    Colon,
    /// Any other character but a space.
    Sign,
    /// This many steps. Only a game gives this kind and the next two.
    Steps(usize),
    /// A mistyped step.
    NearMiss,
    /// A word such as `move` or `the`, which may stand among steps.
    Filler,
}

pub(in crate::games) type Token<'a> = (Kind, Snippet<'a>);

#[derive(Clone)]
pub(in crate::games) struct Tokens<'a> {
    line: Snippet<'a>,
    at: usize,
    depth: usize,
    /// The end of an open `np.int64(` or `<Action.UP`, which is left out like its start.
    wrapper_end: Option<char>,
}

impl<'a> Tokens<'a> {
    pub(in crate::games) fn new(line: Snippet<'a>) -> Self {
        Self { line, at: 0, depth: 0, wrapper_end: None }
    }

    /// The text of the line before `token`, and after it.
    pub(in crate::games) fn around(&self, token: Snippet<'_>) -> (&'a str, &'a str) {
        (&self.line.text[..token.start - self.line.start], &self.line.text[token.span().end - self.line.start..])
    }

    /// Makes the token that was just read `width` bytes long.
    pub(in crate::games) fn resize(&mut self, token: Snippet<'_>, width: usize) -> Snippet<'a> {
        self.at = token.start - self.line.start + width;
        self.line.slice(self.at - width, self.at)
    }

    /// The token that was just read, with the letters and digits that touch it, as in `level1` or `hw2d`.
    pub(in crate::games) fn whole_word(&mut self, token: Snippet<'_>) -> Token<'a> {
        let more = width_while(self.around(token).1, |c| is_letter(c) || c.is_ascii_digit());
        (Kind::Word, self.resize(token, token.text.len() + more))
    }

    fn number(&self, before: &str, after: &str) -> Kind {
        let is_digit = |c: char| c.is_ascii_digit();
        let is_alone = !before.ends_with(char::is_alphabetic);
        let joins = ['.', ':', '-', '/'];
        let is_figure = after.strip_prefix(joins).is_some_and(|rest| rest.starts_with(is_digit) && is_alone)
            || before.strip_suffix(joins).is_some_and(|rest| {
                rest.ends_with(is_digit) && !rest.trim_end_matches(is_digit).ends_with(char::is_alphabetic)
            });
        match after.bytes().next() {
            _ if is_figure => Kind::Figure,
            Some(b'.') if after.len() > 1 && is_alone => Kind::Numbering,
            Some(b':') => Kind::Numbering,
            Some(b')' | b']') if self.wrapper_end == Some(')') => Kind::Number,
            Some(b')' | b']') if before.ends_with(['(', '[']) || self.depth == 0 && is_alone => Kind::Numbering,
            // The value in `<Action.UP: 1>`.
            Some(b'>') if self.wrapper_end.is_some() => Kind::Numbering,
            _ if before.ends_with('#') => Kind::Numbering,
            _ => Kind::Number,
        }
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let (before, rest) = self.line.text.split_at(self.at);
            let first = rest.chars().next()?;
            let (mut width, after) = (first.len_utf8(), &rest[first.len_utf8()..]);
            let kind = match first {
                _ if first.is_whitespace() || self.wrapper_end.take_if(|end| *end == first).is_some() => None,
                'n' | '<' if let Some((start, end)) = wrapper(before, rest) => {
                    (width, self.wrapper_end) = (start, Some(end));
                    None
                }
                '0'..='9' => {
                    width = width_while(rest, |c| c.is_ascii_digit());
                    Some(self.number(before, &rest[width..]))
                }
                _ if is_letter(first) => {
                    width = width_while(rest, is_letter);
                    Some(Kind::Word)
                }
                // `->`, `=>` and `::` only join what stands around them.
                '-' | '=' | ':' if after.starts_with(if first == ':' { ':' } else { '>' }) => {
                    width = 2;
                    None
                }
                '(' | '[' | '{' => Some(Kind::Open),
                ')' | ']' | '}' => Some(Kind::Close),
                ':' | '=' | '?' => Some(Kind::Colon),
                _ => Some(Kind::Sign),
            };
            self.at += width;
            let Some(kind) = kind else { continue };
            self.depth =
                (self.depth + usize::from(kind == Kind::Open)).saturating_sub(usize::from(kind == Kind::Close));
            return Some((kind, self.line.slice(self.at - width, self.at)));
        }
    }
}

/// What Python prints around a value: the width of its start, and its end.
fn wrapper(before: &str, rest: &str) -> Option<(usize, char)> {
    let rest = &rest[..rest.floor_char_boundary(80)];
    if let Some(name) = rest.strip_prefix("np.") {
        let width = "np.".len() + width_while(name, |c| c.is_ascii_alphanumeric() || c == '_');
        return rest[width..].starts_with('(').then_some((width + 1, ')'));
    }
    let inside = rest.strip_prefix('<')?.split_once('>')?.0;
    let is_value =
        inside.starts_with(char::is_alphabetic) && !inside.contains(['<', '^']) && inside.contains(|c| c != 'v');
    (is_value && !before.ends_with(char::is_alphanumeric)).then_some((1, '>'))
}

/// U+FFFD stands for a character in another encoding, which could be any letter.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() || !c.is_ascii() && (c == '\u{fffd}' || is_combining_mark(c) && c != '\u{fe0f}')
}

fn width_while(text: &str, is_part: impl Fn(char) -> bool) -> usize {
    text.find(|c| !is_part(c)).unwrap_or(text.len())
}
