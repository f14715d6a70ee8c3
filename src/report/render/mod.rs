//! Finished results as text, one file per output. Nothing here computes a result or writes a file.

mod badge;
pub(crate) mod board;
pub(crate) mod check;
pub(crate) mod diff;
pub(super) mod encoded_trace;
pub(crate) mod finding;
pub(crate) mod frame;
pub(crate) mod generate;
pub(crate) mod html;
pub(crate) mod init;
pub(crate) mod json;
pub(crate) mod level_view;
mod paint;
#[cfg(unix)]
pub(crate) mod runs;
pub(crate) mod solve;
pub(crate) mod student;
pub(crate) mod svg;
pub(crate) mod table;

pub(crate) use paint::{Ink, Paint};

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        pub(crate) mod algorithms;
        pub(crate) mod changes;
        pub(crate) mod class_table;
        pub(crate) mod csv;
        pub(crate) mod inspect;
        pub(crate) mod junit;
        pub(crate) mod leaderboard;
        pub(crate) mod readme;
    }
}
