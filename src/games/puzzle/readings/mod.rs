//! The ways in which a student's file can be read. Nothing is parsed until it is tried.

mod notes;

pub(crate) use notes::{Note, Seen};

use super::{Plan, Step};
use crate::base::{ParseError, Snippet, Span};

/// How far a meaning can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Confidence {
    Sure,
    /// Sure only if it solves the level, and no earlier meaning gives a plan.
    Fallback,
    /// It could have repaired a wrong plan, or spoilt a right one.
    Guess,
}

/// One meaning of a plan's tokens: `8R` as eight moves, or as tile 8. It adds no step where it does not apply.
pub(crate) type Meaning<'a> = Box<dyn Fn(&mut Plan) -> Result<Confidence, ParseError> + 'a>;

/// Text that may be one plan.
pub(crate) struct Passage<'a> {
    pub(crate) first_line: Snippet<'a>,
    pub(crate) span: Span,
    /// The usual one first.
    pub(crate) meanings: Vec<Meaning<'a>>,
    /// Text that could be one of its steps.
    pub(crate) doubt: Option<ParseError>,
    /// Why it may be misread, which matters only if it does not solve the level.
    pub(crate) doubt_if_failed: Option<ParseError>,
}

impl<'a> Passage<'a> {
    /// A plan that is already read, such as a drawn one.
    pub(crate) fn of(text: Snippet<'a>, read: Result<Plan, ParseError>, confidence: Confidence) -> Self {
        let meaning: Meaning<'a> = Box::new(move |plan| read.clone().map(|read| *plan = read).map(|()| confidence));
        let first_line = text.trim().lines().next().unwrap_or(text);
        Self { first_line, span: text.span(), meanings: vec![meaning], doubt: None, doubt_if_failed: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// What follows the only answer label, or else all the unlabelled steps.
    Plain,
    /// Steps that stand among those of the plain plan or could continue them.
    Near,
    /// Another plan: under a label such as `BFS:`, or drawn.
    Other,
    /// It may only happen to spell steps, like `Tutorial: D`. It counts for nothing unless it solves the level.
    Incidental,
}

/// Steps that belong together.
pub(crate) struct WrittenPlan<'a> {
    pub(crate) role: Role,
    pub(crate) whole: Passage<'a>,
    /// The same steps as several plans, cut where the text has a break. The fewest cuts come first.
    pub(crate) splits: Vec<Vec<Passage<'a>>>,
    /// A number alone on the line above the steps.
    pub(crate) declared_length: Option<(u64, Span)>,
}

/// A plan that is drawn or saved: where it stands, its steps, and whether its symbols left no doubt.
pub(crate) type DrawnPlan = (Span, Result<Plan, ParseError>, Confidence);

pub(crate) struct Readings<'a> {
    pub(crate) file: Snippet<'a>,
    /// At most one is plain.
    pub(crate) plans: Vec<WrittenPlan<'a>>,
    /// The text that is in no plan, in order.
    pub(crate) notes: Vec<Note>,
    /// What to say if there is neither a plan nor a claim. Without it, the plan is empty.
    pub(crate) no_plan: Option<ParseError>,
    /// Where the first plan starts that was left out to keep within [`Self::MAX_PLANS`].
    pub(crate) overflow: Option<Span>,
}

impl<'a> Readings<'a> {
    /// The most plans of one kind that are tried, so that time stays linear in the file.
    pub(crate) const MAX_PLANS: usize = 256;

    pub(crate) fn new(file: Snippet<'a>) -> Self {
        Self { file, plans: Vec::new(), notes: Vec::new(), no_plan: None, overflow: None }
    }

    pub(crate) fn has_plan(&self) -> bool {
        self.plans.iter().any(|plan| plan.role != Role::Incidental)
    }

    /// Adds plans that are already read. A single one is the plain plan of a file that has no other.
    pub(crate) fn with_drawn(mut self, mut drawn: Vec<DrawnPlan>) -> Self {
        let (has_written, is_alone) = (self.has_plan(), drawn.len() == 1);
        self.overflow = self.overflow.or(drawn.get(Self::MAX_PLANS).map(|&(span, ..)| span));
        drawn.truncate(Self::MAX_PLANS);
        let mut pictures = Vec::new();
        for (span, plan, confidence) in drawn {
            // Beside written steps, boards that do not follow each other are pictures or a log of the search.
            let role = match plan.as_ref().is_ok_and(|plan| !plan.steps().contains(&Step::JUMP)) {
                _ if is_alone && !has_written => Role::Plain,
                false if has_written => Role::Incidental,
                _ => Role::Other,
            };
            // Each board shows that it follows from the last, so of the text between them only a broken board matters.
            let among = &self.notes[self.notes.partition_point(|note| note.span.start < span.start)..];
            let is_board = |note: &&Note| {
                note.seen == Seen::Symbols || note.seen == Seen::Number && note.text(self.file).text.len() > 5
            };
            let doubt = among
                .iter()
                .take_while(|note| note.span.start < span.end)
                .find(is_board)
                .map(|note| note.doubt(self.file));
            let drawing = Note { span, seen: Seen::OtherPlan };
            let whole = Passage { doubt, ..Passage::of(drawing.text(self.file), plan, confidence) };
            pictures.extend((role == Role::Incidental).then_some(drawing));
            self.plans.push(WrittenPlan { role, whole, splits: Vec::new(), declared_length: None });
        }
        self.notes.append(&mut pictures);
        self
    }

    /// Adds the readings of a later stretch of the same file. No plan is then the plain one.
    pub(crate) fn merge(&mut self, mut other: Self) {
        self.notes.append(&mut other.notes);
        self.overflow = self.overflow.or(other.overflow);
        for plan in other.plans {
            if self.plans.len() < Self::MAX_PLANS {
                self.plans.push(plan);
            } else {
                self.overflow.get_or_insert(plan.whole.first_line.span());
            }
        }
        self.plans.iter_mut().for_each(|plan| plan.role = plan.role.max(Role::Other));
    }

    /// Lets a claim speak of the level's own limit on a plan's length.
    pub(crate) fn within(mut self, max_length: Option<u64>) -> Self {
        for note in self.notes.iter_mut().filter(|_| max_length.is_some()) {
            if let Seen::Limit { value, is_claim } = note.seen
                && (value.is_none() || value == max_length)
            {
                note.seen = if is_claim { Seen::Claim } else { Seen::Information };
            }
        }
        self
    }

    /// Passes the plan of every meaning through `convert`.
    pub(crate) fn converted(mut self, convert: impl Fn(&mut Plan) -> Result<(), ParseError> + Copy + 'a) -> Self {
        let wrap = |meaning: Meaning<'a>| -> Meaning<'a> {
            Box::new(move |plan| meaning(plan).and_then(|confidence| convert(plan).map(|()| confidence)))
        };
        for plan in &mut self.plans {
            for passage in plan.splits.iter_mut().flatten().chain([&mut plan.whole]) {
                passage.meanings = passage.meanings.drain(..).map(wrap).collect();
            }
        }
        self
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Answer {
    Plan(Plan),
    /// "There is no solution."
    Claim(Span),
    /// It tries to be a plan, but has a bad step.
    Unreadable(ParseError),
    /// There is only text.
    Absent(ParseError),
}

/// The reading that is graded.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) answer: Answer,
    /// There is at most one for a plan that solves the level.
    pub(crate) warnings: Vec<ParseError>,
    /// Why a person must decide what the file means.
    pub(crate) doubt: Option<ParseError>,
    /// What was made of the text that it passes over.
    pub(crate) notes: Vec<Note>,
    /// Whether the file has one plan with one meaning, and nothing that another board could make sense of.
    pub(crate) is_sole: bool,
}

impl Reading {
    /// The plan's steps, if there is a plan.
    pub(crate) fn steps(&self) -> &[Step] {
        if let Answer::Plan(plan) = &self.answer { plan.steps() } else { &[] }
    }

    pub(crate) fn into_steps(self) -> Vec<Step> {
        if let Answer::Plan(plan) = self.answer { plan.into_steps() } else { Vec::new() }
    }

    /// # Errors
    /// Why this is neither a plan nor a claim.
    pub(crate) fn readable(self) -> Result<Self, ParseError> {
        match self.answer {
            Answer::Unreadable(error) | Answer::Absent(error) => Err(error),
            Answer::Plan(_) | Answer::Claim(_) => Ok(self),
        }
    }
}
