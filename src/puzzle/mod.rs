//! What a game must answer. Shared code drives games through these types alone.

mod guide;
mod settings;
mod step;

pub(crate) use guide::{Effort, Guide};
pub(crate) use settings::Metric;
pub(crate) use step::Step;
