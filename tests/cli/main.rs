//! The real binary, run as a user would run it.

#![allow(clippy::expect_used, clippy::unwrap_used, reason = "a test fails by panicking")]

mod architecture;
mod check;
mod class;
mod export;
mod faults;
mod formats;
mod limits;
mod pack;
mod pages;
mod platforms;
mod policy;
mod releases;
mod run;
mod run_records;
mod sample;
mod setting;
mod spec;
mod support;
#[cfg(unix)]
mod terminal;
mod terminal_piped;
#[cfg(unix)]
mod terminal_pty;
