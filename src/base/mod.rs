//! What every other module builds on. Nothing here knows a game or a course.

mod diagnostic;
mod file_names;
mod grid;
mod points;
mod random;
mod sorting;
mod source;
mod text;
pub(crate) mod yaml;

pub(crate) use diagnostic::*;
pub(crate) use file_names::*;
pub(crate) use grid::*;
pub(crate) use points::*;
pub(crate) use random::*;
pub(crate) use sorting::*;
pub(crate) use source::*;
pub(crate) use text::*;

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        mod files;
        mod resources;

        pub(crate) use files::*;
        pub(crate) use resources::*;
    }
}
