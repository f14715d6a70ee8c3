//! Grades search homework: students' programs and plans, on puzzles whose optima it proves.
//!
//! This is the library behind the `grade` command. It loads levels, solves them, checks plans and
//! grades a class; the command does much more.
//!
//! ```
//! use puzzle_grade::{Level, Options};
//!
//! let options = Options::default();
//! let level = Level::parse("hall.xsb", "######\n#@ $.#\n######", &options)?.remove(0);
//!
//! let solution = level.solve(&options);
//! assert!(solution.proved);
//! assert_eq!(solution.plan.as_deref(), Some("rR"));
//!
//! let detour = level.check("Right Left Right Right", &options)?;
//! assert_eq!((detour.verdict, detour.score), ("suboptimal", Some(5.0)));
//! assert_eq!(level.check("Up", &options)?.message, "move 1 (Up) walks into a wall");
//! # Ok::<(), puzzle_grade::Error>(())
//! ```
//!
//! A class, here the sample course:
//!
//! ```
//! let grades = puzzle_grade::grade_class("submissions/tiles", None, &Default::default())?;
//! assert_eq!(grades[0].score, Some(grades[0].max_score));
//! # Ok::<(), puzzle_grade::Error>(())
//! ```

// The students' checker leaves out the solvers, and other systems than Unix leave out `grade run`.
#![cfg_attr(not(unix), allow(dead_code, unused_imports))]

mod assignment;
mod base;
mod checker;
#[cfg(test)]
mod conformance;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod games;
mod grading;
mod intake;
mod report;

cfg_if::cfg_if! {
    if #[cfg(not(target_family = "wasm"))] {
        mod cli;
        mod commands;
        mod library;
        mod platforms;
        mod runner;
        mod solving;

        #[doc(hidden)]
        pub use cli::main;
        pub use library::{AttentionItem, Class, Error, Grade, Grader, Judgement, Level, Options, Solution, grade_class};
    }
}
