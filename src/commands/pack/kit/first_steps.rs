//! How a handout for a program begins: the commands to type, the skeleton, and a sample call.

use std::path::Path;

use super::wording::{all_as_code, code};
use crate::assignment::{Assignment, Level, Program, SupportFile, Task, answer_name};
use crate::report::handout::{Block, RuleSection};

const INSTALL: &str = "python -m pip install wasmtime";
/// A skeleton with more or longer files is only named.
const MAX_SHOWN_FILES: usize = 4;
const MAX_SHOWN_BYTES: usize = 16_000;

/// `None` if students hand in no program.
pub(super) fn section(public: &Assignment, skeleton: &[SupportFile]) -> Option<RuleSection> {
    let program = public.program()?;
    let on_boards = || public.tasks.iter().filter_map(|task| Some((task, task.board()?)));
    let mut blocks = match &program.python {
        Some(module) => {
            let intro = format!(
                "Write your code in {}. These commands, in the kit's folder, call it as the staff will. They need Python 3.9 or later, and the last writes a page on which you can step through what went wrong.",
                code(module)
            );
            vec![
                Block::Paragraph(intro),
                Block::Code(format!("{INSTALL}\npython check.py\npython check.py --report report.html")),
            ]
        }
        None => {
            let intro = "These commands, in the kit's folder, run your program on one level and check its plan. `check.py` needs Python 3.9 or later.";
            let commands = on_boards().find_map(|(task, level)| commands(program, task, level));
            commands.into_iter().flat_map(|it| [Block::Paragraph(intro.to_owned()), Block::Code(it)]).collect()
        }
    };
    if program.python.is_none() && public.parts().iter().any(|part| part.tests.is_some()) {
        let intro = "These commands, in the kit's folder, run the staff's tests on your code there.";
        blocks.extend([Block::Paragraph(intro.to_owned()), Block::Code(format!("{INSTALL}\npython check.py"))]);
    }
    if !skeleton.is_empty() {
        let names = all_as_code(skeleton.iter().take(12).map(|file| &file.name));
        blocks.push(Block::Paragraph(format!("The kit has a skeleton to start from: {names}.")));
    }
    let short = skeleton.iter().filter(|file| file.bytes.len() <= MAX_SHOWN_BYTES && !file.name.ends_with(".ipynb"));
    let shown = |file: &SupportFile| {
        Some(Block::File { name: file.name.clone(), text: String::from_utf8(file.bytes.clone()).ok()? })
    };
    blocks.extend(short.filter_map(shown).take(MAX_SHOWN_FILES));
    if let Some(call) = on_boards().find_map(|(task, _)| sample_call(program.python.as_ref()?, task)) {
        let intro = "To call a function yourself, put this in a file in the kit's folder. `load` takes a level's name, or a `.graph` file from a report.";
        blocks.extend([Block::Paragraph(intro.to_owned()), Block::Code(call)]);
    }
    (!blocks.is_empty()).then(|| RuleSection { heading: "Getting started".to_owned(), blocks })
}

fn sample_call(module: &str, task: &Task) -> Option<String> {
    let (part, module) = (task.part.as_ref()?, Path::new(module).with_extension(""));
    let module = module.to_string_lossy().replace('/', ".");
    let names =
        [&part.call, &part.heuristic].map(|name| name.as_ref().map(|it| it.rsplit_once('.').unwrap_or((&module, it))));
    let call = match names {
        [Some((_, search)), Some((_, h))] => format!("{search}(problem, {h})"),
        [Some((_, search)), None] => format!("{search}(problem)"),
        [None, Some((_, h))] => format!("{h}(problem.start, problem)"),
        [None, None] => return None,
    };
    let imports: String =
        names.iter().flatten().map(|(module, name)| format!("from {module} import {name}\n")).collect();
    let level = serde_json::json!(task.level_id);
    Some(format!("from grade_kit import load\n{imports}\nproblem = load({level})\nprint({call})"))
}

/// For a shell: build, run on `level`, and check. `None` if the task is no command that writes a plan.
fn commands(program: &Program, task: &Task, level: &Level) -> Option<String> {
    let own = task.part.as_ref().filter(|part| !part.command.is_empty());
    let java = program.java.as_ref().map(|class| {
        let source = format!("{}.java", class.replace('.', "/"));
        (vec!["javac".to_owned(), source], vec!["java".to_owned(), class.clone(), Program::LEVEL.to_owned()])
    });
    let (build, command) = java.unwrap_or_else(|| (program.build.clone(), program.command.clone()));
    let mut command = own.map_or(command, |part| part.command.clone());
    if command.is_empty() || own.is_some_and(|part| part.is_heuristic()) {
        return None;
    }
    for (slot, redirection) in [(Program::LEVEL, "<"), (Program::PLAN, ">")] {
        if !command.iter().any(|word| word.contains(slot)) {
            command.extend([redirection.to_owned(), slot.to_owned()]);
        }
    }
    let (path, plan) = (level.given().map_or(&level.file, |given| &given.path), answer_name(&task.id));
    let slots = [
        (Program::LEVEL, &**path),
        (Program::PLAN, &plan),
        (Program::PART, task.part_id().unwrap_or_default()),
        (Program::FOLDER, "."),
    ];
    let word = |word: &String| {
        let word = slots.iter().fold(word.clone(), |word, (slot, value)| word.replace(slot, value));
        let is_plain = word.len() == 1 || word.chars().all(|c| c.is_alphanumeric() || "+-_./*=:,".contains(c));
        if is_plain { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    let check = ["python", "check.py", Program::PLAN].map(str::to_owned).to_vec();
    let lines = [build, command, check].into_iter().filter(|words| !words.is_empty());
    let lines = lines.map(|words| words.iter().map(word).collect::<Vec<_>>().join(" "));
    Some(lines.fold(INSTALL.to_owned(), |text, line| text + "\n" + &line))
}
