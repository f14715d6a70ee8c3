//! From files to marks: which file answers which level, its verdict and score, and the feedback on it.

pub(crate) mod analysis;
mod attempt;
mod choice;
pub(crate) mod feedback;
pub(crate) mod matching;
pub(crate) mod parts;
mod verdict;

pub(crate) use attempt::*;
pub(crate) use choice::Judged;
pub(crate) use verdict::{Judge, Judgement};

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        mod changes;
        mod classmates;
        mod explanation;
        mod level_grader;
        mod misplaced;
        mod rubric;
        mod submission_grader;
        pub(crate) mod total;
        pub(crate) mod versions;

        pub(crate) use changes::changes;
        pub(crate) use level_grader::LevelGrader;
        pub(crate) use submission_grader::Marker;
        pub(crate) use total::{Totalling, running_deadline};
    }
}
