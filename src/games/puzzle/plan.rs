//! The steps of a plan, and where each was written.

use super::Step;
use crate::base::{Direction, ParseError, Snippet, Span};

/// Steps, and where each was written.
///
/// Positions are packed into five bytes, since a plan may have millions of steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    steps: Vec<Step>,
    starts: Vec<u32>,
    widths: Vec<u8>,
}

impl Plan {
    pub(crate) const MAX_STEPS: usize = 20_000_000;

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Where the step at `index` was written.
    pub(crate) fn span(&self, index: usize) -> Option<Span> {
        Some(unpack(*self.starts.get(index)?, self.widths[index]))
    }

    pub(crate) fn into_steps(self) -> Vec<Step> {
        self.steps
    }

    /// Makes room for `more` steps.
    pub(crate) fn reserve(&mut self, more: usize) {
        self.steps.reserve(more);
        self.starts.reserve(more);
        self.widths.reserve(more);
    }

    #[inline]
    pub(crate) fn push(&mut self, step: Step, span: Span) -> Result<(), ParseError> {
        if self.len() == Self::MAX_STEPS {
            return Err(Self::too_long(span));
        }
        let (start, width) = pack(span);
        self.steps.push(step);
        self.starts.push(start);
        self.widths.push(width);
        Ok(())
    }

    /// Adds a move for each of `letters`, which are all `u`, `d`, `l` or `r`. This is several times quicker than one by one.
    pub(crate) fn push_letters(&mut self, letters: Snippet<'_>) -> Result<(), ParseError> {
        let (room, count) = (Self::MAX_STEPS - self.len(), letters.text.len());
        if count > room {
            return Err(Self::too_long(letters.slice(room, room + 1).span()));
        }
        self.steps
            .extend(letters.text.bytes().map(|letter| Direction::from_letter(letter).map_or(Step::JUMP, Step::going)));
        self.starts.extend((letters.start..letters.start + count).map(|start| pack(Span { start, end: start }).0));
        self.widths.resize(self.steps.len(), 1);
        Ok(())
    }

    /// Makes the steps from `from` on occur `times` times. `count` is where that number stands.
    pub(crate) fn repeat(&mut self, from: usize, times: u64, count: Span) -> Result<(), ParseError> {
        let added = ((self.len() - from) as u64).saturating_mul(times.saturating_sub(1));
        if added > (Self::MAX_STEPS - self.len()) as u64 {
            return Err(Self::too_long(count));
        }
        let end = self.len() + added as usize;
        while self.len() < end {
            let copied = from..from + (self.len() - from).min(end - self.len());
            self.steps.extend_from_within(copied.clone());
            self.starts.extend_from_within(copied.clone());
            self.widths.extend_from_within(copied);
        }
        Ok(())
    }

    /// Rewrites every step, to undo a course's convention.
    pub(crate) fn convert(&mut self, convert: impl Fn(Step) -> Step) {
        for step in &mut self.steps {
            *step = convert(*step);
        }
    }

    /// Moves every position, for a plan that was read from a cleaned copy of its file.
    pub(crate) fn relocate(&mut self, locate: impl Fn(Span) -> Span) {
        for (start, width) in self.starts.iter_mut().zip(&mut self.widths) {
            (*start, *width) = pack(locate(unpack(*start, *width)));
        }
    }

    fn too_long(span: Span) -> ParseError {
        ParseError::new(span, "the plan is past the limit of 20 million moves")
    }
}

#[inline]
fn pack(span: Span) -> (u32, u8) {
    (u32::try_from(span.start).unwrap_or(u32::MAX), u8::try_from(span.end - span.start).unwrap_or(u8::MAX))
}

fn unpack(start: u32, width: u8) -> Span {
    Span { start: start as usize, end: start as usize + usize::from(width) }
}
