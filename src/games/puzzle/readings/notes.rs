//! What was made of the text that is no part of a plan, and whether it could have been.

use crate::base::{ParseError, Snippet, Span, quoted};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seen {
    Comment,
    /// A name, a heading, a setting or a statistic.
    Information,
    Board,
    /// A line of dashes or the like.
    Rule,
    /// A number alone.
    Number,
    /// Two or three numbers or symbols.
    Row,
    /// An unknown word alone, which matters where a step would stand.
    Word,
    Text,
    Claim,
    /// A timeout or an error.
    Failure,
    /// A limit on the search, perhaps in a claim such as `No solution within 20 moves`.
    Limit {
        value: Option<u64>,
        is_claim: bool,
    },
    /// A plan that was not graded, and has the steps of the one that was.
    Repeat,
    // The rest could be part of an answer.
    /// Unknown words beside steps, or after an answer label.
    Unknown,
    /// A board's worth of numbers or symbols, which are no board of this level.
    Symbols,
    /// Text that has steps in it, or repeats itself as a plan does.
    Steps,
    /// Text that calls itself a step.
    Step,
    OtherPlan,
}

impl Seen {
    /// Whether it could be part of an answer, wherever it stands.
    pub(crate) fn could_matter(self) -> bool {
        matches!(self, Self::Unknown | Self::Symbols | Self::Steps | Self::Step | Self::OtherPlan)
    }

    /// Whether we know nothing about it. That matters where we are not sure to have found the plan.
    pub(crate) fn is_unexplained(self) -> bool {
        self.could_matter() || matches!(self, Self::Rule | Self::Number | Self::Row | Self::Word | Self::Text)
    }

    pub(crate) fn is_claim(self) -> bool {
        matches!(self, Self::Claim | Self::Limit { is_claim: true, .. })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Note {
    pub(crate) span: Span,
    pub(crate) seen: Seen,
}

impl Note {
    pub(crate) fn text(self, file: Snippet<'_>) -> Snippet<'_> {
        file.slice(self.span.start.saturating_sub(file.start), self.span.end.saturating_sub(file.start))
    }

    pub(crate) fn is_comment(self, file: Snippet<'_>) -> bool {
        self.text(file).text.starts_with(['#', ';', '/']) && self.text(file).text.contains(char::is_alphabetic)
    }

    pub(crate) fn doubt(self, file: Snippet<'_>) -> ParseError {
        let line = self.text(file).lines().next().unwrap_or(file);
        ParseError::new(line.span(), format!("{} was passed over, but could be part of the answer", quoted(line.text)))
    }
}
