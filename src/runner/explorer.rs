//! Runs a course's own rules, confined as a student's program is, to list a level's states.

use std::sync::{LazyLock, OnceLock};

use super::request::Stdout;
use super::workspace::Invocation;
use super::{Isolation, Launcher, Project, Workspace};
use crate::assignment::{Program, RunSetup};
use crate::base::shortened;
use crate::games::puzzle::Explorer;

const CPU_SECONDS: f64 = 900.0;

static PROGRAM: LazyLock<Option<Program>> = LazyLock::new(|| {
    serde_json::from_value(serde_json::json!({"python": "", "memory_limit": "6144", "env": {"PYTHONHASHSEED": "0"}}))
        .ok()
});
static SETUP: LazyLock<Option<RunSetup<'static>>> = LazyLock::new(|| {
    Some(RunSetup {
        program: PROGRAM.as_ref()?,
        commands: Vec::new(),
        support: Vec::new(),
        skeleton: Vec::new(),
        parts: Vec::new(),
    })
});

pub(crate) struct PythonExplorer {
    isolation: Isolation,
    repeats: bool,
    /// Most specs have no rules to run.
    launcher: OnceLock<Result<Launcher<'static>, String>>,
}

impl PythonExplorer {
    pub(crate) fn new(isolation: Isolation, repeats: bool) -> Self {
        Self { isolation, repeats, launcher: OnceLock::new() }
    }
}

impl Explorer for PythonExplorer {
    fn explore(&self, name: &str, rules: &str, level: &str) -> Result<Vec<u8>, String> {
        let launcher = self.launcher.get_or_init(|| {
            let setup = SETUP.as_ref().ok_or("cannot set up Python")?;
            Launcher::new(setup, &self.isolation).map_err(|errors| {
                let reasons = errors.0.into_iter().flat_map(|reason| [reason.message].into_iter().chain(reason.help));
                format!("cannot run the rules: {}", reasons.collect::<Vec<_>>().join("; "))
            })
        });
        let launcher = launcher.as_ref().map_err(String::clone)?;
        let rules_path = format!("rules/{name}");
        let files = [("explore.py", include_str!("explore.py")), (&rules_path, rules), ("level", level)];
        let output = Workspace::build(launcher, Project::default()).map_err(|run| run.message)?.execute(&Invocation {
            words: [&launcher.python.interpreter, "explore.py", &rules_path, "level", "states"]
                .map(str::to_owned)
                .into(),
            files: files.map(|(name, text)| (name.to_owned(), text.as_bytes())).into(),
            stdin: None,
            stdout: Stdout::Dropped,
            answer_file: "states".to_owned(),
            cpu_seconds: CPU_SECONDS,
        });
        // The explorer's last line is the fault that it found.
        let fault = output.run.stderr.lines().rfind(|line| line.starts_with(&format!("{name}:")));
        let ending = || format!("cannot list the states under {name}: {}", output.run.message);
        output.answer.ok_or_else(|| fault.map_or_else(ending, |fault| shortened(fault, 600).into_owned()))
    }

    fn repeats(&self) -> bool {
        self.repeats
    }
}
