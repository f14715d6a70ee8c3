//! One file among the submissions, not yet read.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::archive::ArchivedFile;
use crate::base::{ByteLimit, Source, file_name};
use crate::report::{FileRecord, FileStatus};

#[derive(Clone)]
pub(crate) struct Entry {
    /// For people: the path as given, going on through any archives.
    pub(crate) path: String,
    /// Its path within what is being listed, with `/` between the parts, in Unicode's composed form.
    pub(crate) name: String,
    pub(crate) body: Body,
}

#[derive(Clone)]
pub(crate) enum Body {
    Disk(PathBuf),
    Zipped(Arc<ArchivedFile>),
    /// A file that is already at hand.
    Memory(Arc<[u8]>),
    /// An answer typed into the platform's text box.
    Typed(Arc<str>),
    /// Listed so that a student whose folder is empty is still present.
    Folder,
    /// Known to be no student's work, and why.
    Skipped(&'static str),
    /// Could be work, but cannot be read, and why.
    Refused(String),
}

impl Entry {
    pub(crate) fn file_name(&self) -> &str {
        file_name(&self.name)
    }

    /// In lower case.
    pub(crate) fn extension(&self) -> Option<String> {
        self.file_name().rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase())
    }

    pub(crate) fn bytes(&self, limit: ByteLimit) -> io::Result<Vec<u8>> {
        match &self.body {
            Body::Disk(path) => limit.read_file(path),
            Body::Zipped(member) => member.read(limit),
            Body::Memory(bytes) => limit.read(&**bytes, bytes.len() as u64),
            Body::Typed(text) => Ok(text.as_bytes().to_vec()),
            Body::Folder => Err(io::ErrorKind::IsADirectory.into()),
            Body::Skipped(why) => Err(io::Error::other(*why)),
            Body::Refused(why) => Err(io::Error::other(why.clone())),
        }
    }

    pub(crate) fn source(&self, limit: ByteLimit) -> io::Result<Source> {
        Ok(Source::decode(&self.path, &self.bytes(limit)?))
    }

    /// What operating systems and tools leave behind.
    pub(crate) fn is_clutter(&self) -> bool {
        const CLUTTER: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "Thumbs.db", "desktop.ini"];
        self.name.split('/').any(|part| (part.starts_with('.') && part != "..") || CLUTTER.contains(&part))
    }

    pub(crate) fn renamed(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    pub(crate) fn refused(self, why: impl Into<String>) -> Self {
        Self { body: Body::Refused(why.into()), ..self }
    }

    pub(crate) fn record(&self, status: FileStatus, reason: impl Into<String>) -> FileRecord {
        FileRecord { path: self.path.clone(), status, reason: reason.into(), student: None }
    }
}

/// Files that a person could read answers from, though we cannot.
const DOCUMENTS: [&str; 28] = [
    "gif", "bmp", "webp", "tif", "tiff", "svg", "htm", "ppt", "odp", "numbers", "mp4", "mov", "pdf", "doc", "docx",
    "odt", "rtf", "pages", "xls", "xlsx", "ods", "pptx", "png", "jpg", "jpeg", "heic", "html", "ipynb",
];

impl Entry {
    /// A name for a copy that a person will open. A system would run some kinds of file, and students choose the names,
    /// so any kind that a viewer does more than show becomes a `.txt`.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn name_for_viewer(&self) -> String {
        const VIEWED: [&str; 22] = [
            "pdf", "doc", "docx", "odt", "rtf", "pages", "xlsx", "ods", "pptx", "png", "jpg", "jpeg", "gif", "heic",
            "webp", "zip", "rar", "7z", "tar", "gz", "tgz", "txt",
        ];
        let extension = self.extension().filter(|own| VIEWED.contains(&own.as_str())).unwrap_or("txt".to_owned());
        let stem = self.file_name().rsplit_once('.').map_or(self.file_name(), |(stem, _)| stem);
        format!("{}.{extension}", crate::base::safe_name(stem))
    }

    pub(crate) fn is_document(&self) -> bool {
        matches!(self.body, Body::Typed(_)) || self.extension().is_some_and(|own| DOCUMENTS.contains(&own.as_str()))
    }
}
