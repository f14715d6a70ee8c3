//! What `grade inspect` knows of a level.

use serde::{Serialize, Serializer};

use super::Solved;
use crate::games::puzzle::{Measure, Scene};

/// By the states that plain breadth-first search expands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Difficulty {
    Trivial,
    Easy,
    Medium,
    Hard,
    /// The search used up its nodes.
    OutOfReach,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Inspection {
    #[serde(flatten)]
    pub(crate) solved: Solved,
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    pub(crate) solvable: Option<bool>,
    pub(crate) reason: String,
    pub(crate) optimum: Option<u64>,
    pub(crate) max_length: Option<u64>,
    pub(crate) difficulty: Option<Difficulty>,
    /// By plain breadth-first search.
    pub(crate) expanded: Option<u64>,
    /// The count of optimal plans, then the game's own measures.
    #[serde(flatten, serialize_with = "by_key")]
    pub(crate) measures: Vec<Measure>,
    #[serde(rename = "board", serialize_with = "drawn")]
    pub(crate) scene: Scene,
    #[serde(skip)]
    pub(crate) goal: Option<Scene>,
    #[serde(skip)]
    pub(crate) other_scenes: Vec<(String, Scene)>,
}

fn by_key<S: Serializer>(measures: &[Measure], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(measures.iter().map(|measure| (measure.key, &measure.value)))
}

fn drawn<S: Serializer>(scene: &Scene, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(scene.rows())
}
