//! What sort of file an upload is, as far as its name and first bytes tell.

use std::io::ErrorKind;

use crate::assignment::answer_stem;
use crate::base::{ByteLimit, Source};
use crate::games;
use crate::intake::{Body, Entry, is_archive};

/// In the first lines of the README and the pages that `grade` writes.
pub(crate) const WRITTEN_BY_GRADE: &str = "<!-- Written by grade. -->";

/// The folder of a kit that holds its checker.
pub(crate) const KIT_FOLDER: &str = "grade_kit";

const SOURCE_CODE: &str = "py pyc pyi pyw c h cc cpp cxx hpp cs java class jar kt scala go rs js mjs ts rb pl pro lisp \
    lsp cl scm rkt clj hs ml m r jl lua swift php sh bat ps1 o obj so dll exe pdb toml lock yaml yml cfg ini iml sln \
    csproj vcxproj gradle cmake mk css";
const PROJECT_FILES: [&str; 7] =
    ["makefile", "dockerfile", "license", "licence", "requirements", "cmakelists", "gradlew"];

/// How a text file's extension ranks it, the best last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extension {
    /// Such as `.md` or `.dat`. The file is an answer only if it solves a level.
    Other,
    /// A game's own. The file is an answer only if it has a plan in it.
    Level,
    /// `.txt`, `.out`, `.lurd` or none.
    Text,
    Sol,
}

pub(super) struct Text {
    pub(super) source: Source,
    pub(super) extension: Extension,
    /// Why it was left unread, if it is an answer by its name but past the limit for one.
    pub(super) refusal: Option<String>,
}

/// Why a file, or some of it, is no candidate.
pub(super) enum Leftover {
    Ignored(&'static str),
    SourceCode,
    /// A person could read answers from it, though we cannot.
    Document,
    Unreadable(String),
    /// A plan or a claim that fits no level, or no part.
    Plan(&'static str),
    /// Our reader finds no plan in it, but a person might.
    Text,
}

/// PDF, rich text, Office files and images, under whatever name.
pub(super) fn starts_as_document(bytes: &[u8]) -> bool {
    let marks: [&[u8]; 6] = [b"%PDF", b"{\\rtf", b"PK\x03\x04", b"\x89PNG", b"\xff\xd8\xff", b"\xd0\xcf\x11"];
    marks.iter().any(|mark| bytes.starts_with(mark))
}

pub(super) fn read(entry: &Entry) -> Result<Text, Leftover> {
    let own = entry.extension().unwrap_or_default();
    let stem = entry.file_name().split('.').next().unwrap_or_default().to_lowercase();
    let extension = match answer_stem(entry.file_name()) {
        Some((_, true)) => Extension::Sol,
        Some(_) => Extension::Text,
        None if games::with_extension(&own).is_some() => Extension::Level,
        None => Extension::Other,
    };
    match &entry.body {
        Body::Skipped(why) => return Err(Leftover::Ignored(why)),
        _ if entry.is_clutter() => return Err(Leftover::Ignored("a hidden or system file")),
        _ if entry.name.split('/').any(|folder| folder == KIT_FOLDER) => {
            return Err(Leftover::Ignored("a file of the kit"));
        }
        _ if (extension == Extension::Other && SOURCE_CODE.split(' ').any(|known| known == own))
            || PROJECT_FILES.contains(&stem.as_str()) =>
        {
            return Err(Leftover::SourceCode);
        }
        Body::Refused(why) => return Err(Leftover::Unreadable(why.clone())),
        _ if is_archive(entry) => return Err(Leftover::Unreadable("only zip archives can be opened".to_owned())),
        _ => {}
    }
    let is_document = entry.is_document() && !matches!(entry.body, Body::Typed(_));
    let bytes = match entry.bytes(ByteLimit::PLAN) {
        Ok(bytes) => bytes,
        Err(_) if is_document => return Err(Leftover::Document),
        Err(error) if error.kind() == ErrorKind::FileTooLarge && extension >= Extension::Text => {
            let source = Source::new(&entry.path, "");
            return Ok(Text { source, extension: Extension::Text, refusal: Some(error.to_string()) });
        }
        Err(error) => return Err(Leftover::Unreadable(error.to_string())),
    };
    let starts_with = |marks: &[&[u8]]| marks.iter().any(|mark| bytes.starts_with(mark));
    let start = || String::from_utf8_lossy(&bytes[..bytes.len().min(300)]);
    if bytes.is_empty() && extension < Extension::Text {
        Err(Leftover::Ignored("an empty file"))
    } else if (is_document || extension == Extension::Other) && start().contains(WRITTEN_BY_GRADE) {
        Err(Leftover::Ignored("a page that grade wrote"))
    } else if is_document || starts_as_document(&bytes) {
        Err(Leftover::Document)
    } else if starts_with(&[b"\x7fELF", b"\xcf\xfa\xed\xfe", b"#!/"]) {
        Err(Leftover::SourceCode)
    } else if extension == Extension::Other && start().contains('\0') && !starts_with(&[b"\xff\xfe", b"\xfe\xff"]) {
        Err(Leftover::Document)
    } else {
        Ok(Text { source: Source::decode(&entry.path, &bytes), extension, refusal: None })
    }
}

/// Whether text that is inert to our reader could still give a plan to a person: its name promises one, or it is
/// not in sentences that we can tell from plans.
pub(super) fn could_hold_answer(name: &str, text: &str) -> bool {
    const TELLING_NAMES: [&str; 9] = ["sol", "answ", "ans.", "plan", "path", "move", "out", "result", "submi"];
    let (name, count) = (name.to_lowercase(), |is_wanted: fn(&char) -> bool| text.chars().filter(is_wanted).count());
    !text.trim().is_empty()
        && (TELLING_NAMES.iter().any(|word| name.contains(word))
            || count(char::is_ascii_alphabetic) * 2 < count(|c| !c.is_whitespace()))
}
