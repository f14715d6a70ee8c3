//! Levels of a course's own puzzles, listed by the real explorer.

use std::process::Command;
use std::sync::Arc;

use crate::assignment::Level;
use crate::base::Source;
use crate::games::puzzle::{CourseAccess, Explorer, Settings, SpecFiles};

/// Some actions are free, one has several costs, and a level may have dead ends or no solution.
const RULES: &str = "
class Puzzle:
    def __init__(self, text):
        self.start, self.goal, self.size = map(int, text.split())
    def is_goal(self, n):
        return n == self.goal
    def successors(self, n):
        steps = [('times 2', 2 * n, 1 + n % 3), ('plus 3', n + 3, 2), ('minus 7', n - 7, n % 2)]
        return [step for step in steps if 0 < step[1] < self.size and n % 11]
";

struct Unconfined;

impl Explorer for Unconfined {
    fn explore(&self, name: &str, rules: &str, level: &str) -> Result<Vec<u8>, String> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), rules).unwrap();
        std::fs::write(folder.path().join("level"), level).unwrap();
        let words = ["-c", include_str!("../runner/explore.py"), name, "level", "states"];
        assert!(Command::new("python3").args(words).current_dir(&folder).status().unwrap().success());
        Ok(std::fs::read(folder.path().join("states")).unwrap())
    }

    fn repeats(&self) -> bool {
        true
    }
}

pub(super) fn levels() -> Vec<Level> {
    let files = SpecFiles { spec_name: String::new(), read: Box::new(|_| Ok(RULES.to_owned())) };
    let course = CourseAccess { files: Some(Arc::new(files)), explorer: Some(Arc::new(Unconfined)) };
    let settings = Settings { course, ..Settings::of("rules", "puzzle.py") };
    let read = |text| super::read(Source::new("a.level", text), &settings).unwrap();
    ["1 29 40", "5 17 20", "3 59 60", "2 1 9", "9 22 30", "11 4 20"].map(read).into()
}
