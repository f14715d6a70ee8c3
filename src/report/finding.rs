//! What is said about an answer: findings, and a comparison with another plan.

use crate::base::Diagnostic;
use crate::games::puzzle::Scene;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    /// The verdict, or one more reason for it.
    Verdict,
    /// A case of the staff's tests that failed.
    Case,
    Warning,
    /// The step that gave up the optimum.
    Waste,
    /// The step that lost the level.
    Fatal,
    Note,
    Hint,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub(crate) tone: Tone,
    pub(crate) diagnostic: Diagnostic,
    /// Further sentences, each to be shown on a line of its own.
    pub(crate) details: Vec<String>,
    /// Lines that a program wrote, to be shown as they are.
    pub(crate) output: Vec<String>,
    pub(crate) scene: Option<Scene>,
    /// The step that it is about, from 1.
    pub(crate) step: Option<usize>,
}

impl Finding {
    pub(crate) fn new(tone: Tone, diagnostic: Diagnostic) -> Self {
        Self { tone, diagnostic, details: Vec::new(), output: Vec::new(), scene: None, step: None }
    }

    pub(crate) fn about_step(self, step: usize) -> Self {
        Self { step: Some(step), ..self }
    }

    pub(crate) fn with_details(self, details: Vec<String>) -> Self {
        Self { details, ..self }
    }

    pub(crate) fn showing(self, scene: Scene) -> Self {
        Self { scene: Some(scene), ..self }
    }
}

/// A plan beside another.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Comparison {
    /// What each side is, such as a file name and its cost.
    pub(crate) old: String,
    pub(crate) new: String,
    pub(crate) summary: String,
    /// Both boards where the plans part, each with its caption.
    #[serde(skip)]
    pub(crate) divergence: Option<[(String, Scene); 2]>,
    pub(crate) lines: Vec<DiffLine>,
    /// The second plan on one line, if there is one.
    pub(crate) new_plan: Option<String>,
}

/// A step that is in the first plan, in the second, or in both. Steps count from 1.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub(crate) enum DiffLine {
    Same {
        old: usize,
        new: usize,
        step: String,
    },
    Removed {
        old: usize,
        step: String,
    },
    Added {
        new: usize,
        step: String,
    },
    /// Steps left out, of the same kind as the line before.
    Omitted {
        count: usize,
    },
}
