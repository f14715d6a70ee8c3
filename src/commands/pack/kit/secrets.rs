//! Finds hidden boards and solutions in what a kit's folder will hold, by content and inside archives.
//!
//! This catches accidents, such as a folder of levels under `run.files`. It does not read pictures or PDFs.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Files;
use crate::assignment::{Assignment, Level, Spec, SupportFile, Task};
use crate::base::{ByteLimit, Diagnostic, Snippet, Source, catch_panic, file_name};
use crate::games::puzzle::{Piece, Settings};
use crate::grading::matching::{KIT_FOLDER, WRITTEN_BY_GRADE};
use crate::intake::{self, Body, Entry, Submission, Upload, When};

const FILE: ByteLimit = ByteLimit { bytes: 256 << 20, what: "a file of a kit" };
/// A longer file is read as one plan, but not line by line.
const MAX_SPLIT_BYTES: usize = 1 << 20;
/// A start and a goal that are one move apart already read as that plan.
const MIN_STEPS: usize = 2;
/// In one line, or in a file of more than [`SHORT_BYTES`], fewer steps are more likely a program's list of directions.
const MIN_STEPS_IN_CODE: usize = 5;
const SHORT_BYTES: usize = 1000;

pub(super) struct Secrets<'a> {
    /// The boards of each entry of the spec, which share a notation.
    boards: Vec<Vec<&'a Level>>,
    hidden: Vec<(Settings, Vec<HiddenBoard<'a>>)>,
    /// The files of the parts that are in the kit.
    pub(super) open_files: Vec<SupportFile>,
    /// Those that only hidden parts have, each with its part.
    hidden_files: Vec<(&'a str, SupportFile)>,
    /// What was found in each text. Every student's kit has the same skeleton.
    searched: RefCell<HashMap<(blake3::Hash, bool), Option<String>>>,
}

impl<'a> Secrets<'a> {
    pub(super) fn of(assignment: &'a Assignment, spec: &Spec) -> Result<Self, Diagnostic> {
        let open: HashSet<&str> = assignment.open_levels();
        let (mut boards, mut hidden) = (vec![Vec::new(); spec.levels.len()], Vec::<(Settings, Vec<_>)>::new());
        for task in assignment.level_tasks() {
            let levels = || task.versions().flat_map(Task::levels).map(|level| &**level);
            boards[task.entry].extend(levels());
            if !open.contains(&*task.level_id) {
                let settings = spec.levels[task.entry].settings().over(&spec.settings());
                match hidden.last_mut().filter(|(last, _)| *last == settings) {
                    Some((_, boards)) => boards.extend(levels().map(HiddenBoard::of)),
                    None => hidden.push((settings, levels().map(HiddenBoard::of).collect())),
                }
            }
        }
        let (mut open_files, mut hidden_files) = (Vec::new(), Vec::new());
        for part in assignment.parts() {
            let files = assignment.part_files(part)?;
            match assignment.tasks.iter().any(|task| !task.hidden && task.part_id() == Some(&part.id)) {
                true => open_files.extend(files),
                false => hidden_files.extend(files.into_iter().map(|file| (&*part.id, file))),
            }
        }
        hidden_files.retain(|(_, it)| {
            !it.bytes.trim_ascii().is_empty() && open_files.iter().all(|open| open.bytes != it.bytes)
        });
        Ok(Self { boards, hidden, open_files, hidden_files, searched: RefCell::default() })
    }

    /// What is given away by a file that the spec lists, which lies at `path`.
    pub(super) fn in_file(&self, path: &str, bytes: &[u8]) -> Vec<Diagnostic> {
        let name = file_name(path).trim_start_matches('.').to_owned();
        let found = self.in_entry(Entry { path: path.to_owned(), name, body: Body::Memory(bytes.into()) }, true);
        found.into_iter().map(|leak| leak.help("take it out, or leave the file out of what students get")).collect()
    }

    /// What is given away by the files in `out` that the kit will not rewrite as they are. One that makes way for a
    /// file of the kit stays too, under another name.
    pub(super) fn in_folder(&self, out: &Path, kit: &[&Files]) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for entry in intake::list(out, None).unwrap_or_default() {
            let is_checker = entry.name.starts_with(&format!("{KIT_FOLDER}/checker."));
            let Some(bytes) = entry.bytes(FILE).ok().filter(|_| !is_checker) else { continue };
            if kit.iter().any(|files| files.get(&entry.name) == Some(&bytes)) {
                continue;
            }
            // The rules that we write show example plans, which may happen to solve a small board.
            let is_ours = String::from_utf8_lossy(&bytes[..bytes.len().min(400)]).contains(WRITTEN_BY_GRADE)
                || [KIT_FOLDER, "check.py"].iter().any(|start| entry.name.starts_with(start));
            found.extend(self.in_entry(entry, !is_ours));
        }
        let help = "remove it, or name a new folder with --out; a repository's history keeps what was committed";
        found.into_iter().map(|leak| leak.help(help)).collect()
    }

    fn in_entry(&self, mut entry: Entry, may_hold_plans: bool) -> Vec<Diagnostic> {
        // A .jar, a .docx or a .zip.orig is a zip too.
        if entry.bytes(FILE).is_ok_and(|bytes| bytes.starts_with(b"PK\x03\x04")) {
            entry.name = "archive.zip".to_owned();
        }
        let files = Submission { uploads: vec![Upload::new(entry, When::Unknown)], ..Submission::default() }.unpacked();
        let leak = |Upload { entry, .. }: Upload| {
            let message = match (&entry.body, entry.bytes(FILE)) {
                (Body::Skipped(_), _) => return None,
                (_, Ok(bytes)) => format!("students would get {}", self.in_bytes(&bytes, may_hold_plans)?),
                (_, Err(_)) if self.hidden.is_empty() => return None,
                (_, Err(error)) => format!("this cannot be searched for hidden levels: {error}"),
            };
            Some(Diagnostic::about(&entry.path, message))
        };
        files.into_iter().filter_map(leak).collect()
    }

    fn in_bytes(&self, bytes: &[u8], may_hold_plans: bool) -> Option<String> {
        if let Some((part, file)) = self.hidden_files.iter().find(|(_, file)| file.bytes == bytes) {
            return Some(format!("{} of the hidden part `{part}` in this file", file.name));
        }
        let search = || {
            let source = Source::decode("", bytes);
            let is_text = !source.text().contains('\0') && bytes.len() as u64 <= ByteLimit::LEVEL.bytes;
            if let Some(level) = self.hidden_board_in(source.whole(), is_text) {
                return Some(format!("the hidden level {} in this file", level.id));
            }
            let mut entries = self.boards.iter().filter(|_| is_text && may_hold_plans);
            let solved = entries.find_map(|levels| solved_in(source.whole(), levels))?;
            Some(format!("a solution to {} in this file", solved.id))
        };
        self.searched.borrow_mut().entry((blake3::hash(bytes), may_hold_plans)).or_insert_with(search).clone()
    }

    fn hidden_board_in(&self, text: Snippet<'_>, is_text: bool) -> Option<&'a Level> {
        let cells = std::cell::LazyCell::new(|| tile_cells(text.text));
        self.hidden.iter().find_map(|(settings, boards)| {
            let mut read = Vec::new();
            let is_hidden = |game: &str| boards.iter().any(|board| board.level.game.name() == game);
            for game in crate::games::GAMES.iter().filter(|game| is_text && is_hidden(game.name())) {
                let levels = catch_panic(|| game.read_levels(text, settings)).unwrap_or_default();
                read.extend(levels.into_iter().flatten().map(|level| level.puzzle));
            }
            let is_shown = |board: &&HiddenBoard<'a>| {
                read.iter().any(|other| other.identity() == board.level.puzzle.identity())
                    || board.drawings.iter().any(|rows| holds_rows(text.text, rows))
                    || (!board.tiles.is_empty() && cells.windows(board.tiles.len()).any(|run| run == board.tiles))
            };
            boards.iter().find(is_shown).map(|board| board.level)
        })
    }
}

/// The ways in which a file may show a board.
struct HiddenBoard<'a> {
    level: &'a Level,
    /// Its own text, its given file and its picture, each as rows.
    drawings: Vec<Vec<String>>,
    /// A board of numbers in reading order, with 0 for the blank.
    tiles: Vec<u16>,
}

impl<'a> HiddenBoard<'a> {
    /// Fewer characters, or only one kind, would be found in any program.
    const MIN_CHARACTERS: usize = 9;

    fn of(level: &'a Level) -> Self {
        let scene = level.puzzle.start().scene();
        let tile = |piece| if let Some(Piece::Tile(number)) = piece { number } else { 0 };
        let mut tiles: Vec<u16> = scene.cells.iter().map(|cell| tile(cell.piece)).collect();
        let has_tiles = tiles.iter().filter(|&&tile| tile > 0).count() > 3;
        tiles.retain(|_| has_tiles);
        let picture = match has_tiles {
            true => tiles.iter().map(u16::to_string).collect(),
            false if scene.cells.is_empty() => String::new(),
            false => scene.rows().join("\n"),
        };
        let given = level.given().map(|file| Source::decode("", &file.bytes).text().to_owned());
        let is_telling = |text: &String| {
            let visible: Vec<char> = text.chars().filter(|c| !c.is_whitespace()).collect();
            visible.len() >= Self::MIN_CHARACTERS && visible.iter().any(|&c| c != visible[0])
        };
        let rows =
            |text: String| text.lines().map(str::trim).filter(|row| !row.is_empty()).map(str::to_owned).collect();
        let drawings = [level.text.clone(), picture].into_iter().chain(given).filter(is_telling).map(rows).collect();
        Self { level, drawings, tiles }
    }
}

/// Whether the rows follow each other in `text`, with only quotes, indentation or a comment's sign between them.
fn holds_rows(text: &str, rows: &[String]) -> bool {
    const MAX_GAP: usize = 60;
    let Some((first, others)) = rows.split_first() else { return false };
    let is_cell = |c: &char| !c.is_whitespace() && !"\"',\\n".contains(*c) && rows.iter().any(|row| row.contains(*c));
    let after_row = |rest: &str, row: &String| {
        let gap = rest[..rest.floor_char_boundary(MAX_GAP + row.len())].find(row.as_str())?;
        (rest[..gap].chars().filter(is_cell).count() <= 1).then_some(gap + row.len())
    };
    text.match_indices(first.as_str()).any(|(at, _)| {
        others.iter().try_fold(at + first.len(), |at, row| Some(at + after_row(&text[at..], row)?)).is_some()
    })
}

/// The numbers in `text`, whatever stands between them, with 0 for each usual spelling of a blank.
fn tile_cells(text: &str) -> Vec<u16> {
    let cell = |word: &str| match word {
        "_" | "x" | "X" | "b" | "None" | "null" | "nil" => Some(0),
        _ => word.parse().ok(),
    };
    text.replace("\\n", " ").split(|c: char| !c.is_alphanumeric() && c != '_').filter_map(cell).collect()
}

/// The first of `levels` that the text solves: as a whole, in one line, or between quotes.
fn solved_in<'a>(text: Snippet<'_>, levels: &[&'a Level]) -> Option<&'a Level> {
    let first = levels.first()?;
    let mut pieces = Vec::new();
    for line in text.lines().filter(|_| text.text.len() <= MAX_SPLIT_BYTES) {
        let quoted = line.text.split(['"', '\'', '`']).skip(1).step_by(2).map(|text| Snippet { text, start: 0 });
        let assigned = line.text.split_once(['=', ':']).map(|(_, text)| Snippet { text, start: 0 });
        let is_plan =
            |piece: &Snippet<'_>| piece.text.len() >= MIN_STEPS_IN_CODE && read(*piece, first).0 >= MIN_STEPS_IN_CODE;
        pieces.extend([line].into_iter().chain(assigned).chain(quoted).filter(is_plan));
    }
    levels.iter().copied().find(|level| solves(text, level) || pieces.iter().any(|&piece| solves(piece, level)))
}

pub(super) fn solves(text: Snippet<'_>, level: &Level) -> bool {
    let (steps, is_solved) = read(text, level);
    is_solved && steps >= if text.text.len() > SHORT_BYTES { MIN_STEPS_IN_CODE } else { MIN_STEPS }
}

/// How many steps the text has, and whether they solve the level.
fn read(text: Snippet<'_>, level: &Level) -> (usize, bool) {
    let read = || {
        let (reading, replay) = level.puzzle.readings(text).choose(&*level.puzzle, level.on_illegal);
        (reading.steps().len(), replay.is_some_and(|replay| replay.solving_cost().is_some()))
    };
    catch_panic(read).unwrap_or_default()
}
