//! Zip archives, read in place.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use unicode_normalization::UnicodeNormalization;
use zip::read::{Config, OwnedZipFileEntry, ZipFileEntry};
use zip::unstable::read::ZipIterable;

use super::{Body, Entry};
use crate::base::ByteLimit;

pub(super) const LINK: &str = "it is a symbolic link, which is never followed";
pub(super) const MAX_ENTRIES: usize = 1_000_000;
pub(super) const TOO_MANY_ENTRIES: &str = "it is past the limit of 1 million entries";

trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

type Reader = Mutex<Box<dyn Seekable>>;

/// A file inside an archive.
pub(crate) struct ArchivedFile {
    archive: Arc<Reader>,
    header: OwnedZipFileEntry,
    /// How many archives it is inside.
    pub(super) depth: usize,
}

impl ArchivedFile {
    /// As the archive states it. Reading fails rather than give more.
    pub(super) fn size(&self) -> u64 {
        self.header.as_ref().size()
    }

    pub(super) fn read(&self, limit: ByteLimit) -> io::Result<Vec<u8>> {
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let content = self.header.as_ref().with_reader(&mut *archive, zip::ZipReadOptions::new())?;
        let bytes = limit.read(content.take(self.size().saturating_add(1)), self.size())?;
        match bytes.len() as u64 == self.size() {
            true => Ok(bytes),
            false => Err(io::Error::other("its size is not what the archive says")),
        }
    }
}

pub(super) fn list_file(path: &Path) -> Result<Vec<Entry>, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    list(Box::new(BufReader::with_capacity(1024, file)), &path.to_string_lossy(), 1)
}

/// The files of an archive that was itself read from somewhere, `depth` archives down.
pub(super) fn list_bytes(bytes: Vec<u8>, shown: &str, depth: usize) -> Result<Vec<Entry>, String> {
    list(Box::new(Cursor::new(bytes)), shown, depth)
}

fn list(mut reader: Box<dyn Seekable>, shown: &str, depth: usize) -> Result<Vec<Entry>, String> {
    let broken = |_: zip::result::ZipError| "it is damaged, cut short, or not a zip archive".to_owned();
    // Unlike `ZipArchive`, this keeps entries that share a name.
    let mut directory = ZipIterable::try_new(&mut reader, Config::default()).map_err(broken)?;
    if directory.len() > MAX_ENTRIES {
        return Err(TOO_MANY_ENTRIES.to_owned());
    }
    let headers: Vec<_> = directory.files().and_then(|files| files.collect()).map_err(broken)?;
    let archive = Arc::new(Mutex::new(reader));
    let entries = headers.into_iter().filter_map(|header: ZipFileEntry<'static>| {
        // Many archivers write UTF-8 without setting the flag that says so.
        let raw = match std::str::from_utf8(header.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => {
                header.name().map_or_else(|_| String::from_utf8_lossy(header.name_raw()).into_owned(), Into::into)
            }
        };
        let parts: Vec<&str> = raw.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let body = if header.is_dir() {
            Body::Folder
        } else if parts.contains(&"..") {
            Body::Refused("its name leads outside the archive".to_owned())
        } else if header.is_symlink() {
            Body::Refused(LINK.to_owned())
        } else if header.encrypted() {
            Body::Refused("it is encrypted".to_owned())
        } else {
            Body::Zipped(Arc::new(ArchivedFile { archive: Arc::clone(&archive), header: header.into(), depth }))
        };
        let name: String = parts.join("/").nfc().collect();
        (!name.is_empty()).then(|| Entry { path: format!("{shown}/{raw}"), name, body })
    });
    Ok(entries.collect())
}
