//! The `grade` command.

fn main() -> std::process::ExitCode {
    puzzle_grade::main()
}
