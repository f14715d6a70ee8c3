//! One student's uploads with their archives opened, within the limits.

use super::archive::{self, MAX_ENTRIES, TOO_MANY_ENTRIES};
use super::{Body, Entry, Naming, Submission, Upload};
use crate::base::{ByteLimit, Sorting};

const DEEPEST_NESTING: usize = 3;
const UNPACKED: ByteLimit = ByteLimit { bytes: 256 << 20, what: "one student's archives" };
const TOO_LARGE: &str = "it would unpack past the limit of 256 MiB for one student";

/// Archives that we cannot open.
const OTHER_ARCHIVES: [&str; 9] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "zst", "zipx"];

impl Submission {
    /// Every file, with each zip followed by its contents. Only archives are read for this.
    pub(crate) fn unpacked(&self) -> Vec<Upload> {
        let mut unpacker = Unpacker { bytes: UNPACKED.bytes, entries: MAX_ENTRIES, files: Vec::new() };
        let mut uploads = self.uploads.clone();
        // Smallest first, so that one huge file does not take the place of the answers.
        uploads.order_by_key(|upload| packed_size(&upload.entry));
        for mut upload in uploads {
            match unpacker.bytes.checked_sub(packed_size(&upload.entry)) {
                Some(left) => unpacker.bytes = left,
                None => upload.entry = upload.entry.refused(TOO_LARGE),
            }
            unpacker.add(upload);
        }
        unpacker.files.order_by(|a, b| a.entry.path.cmp(&b.entry.path));
        unpacker.files
    }
}

/// The kit's checker is none, though it is gzipped. Students often hand in the kit's whole folder.
pub(crate) fn is_archive(entry: &Entry) -> bool {
    entry.extension().is_some_and(|own| own == "zip" || OTHER_ARCHIVES.contains(&own.as_str()))
        && !entry.name.ends_with(".wasm.gz")
}

fn packed_size(entry: &Entry) -> u64 {
    if let Body::Zipped(member) = &entry.body { member.size() } else { 0 }
}

struct Unpacker {
    bytes: u64,
    entries: usize,
    files: Vec<Upload>,
}

impl Unpacker {
    fn add(&mut self, mut upload: Upload) {
        let is_readable = matches!(upload.entry.body, Body::Disk(_) | Body::Zipped(_) | Body::Memory(_));
        if is_readable && is_archive(&upload.entry) && !upload.entry.is_clutter() {
            match self.open(&upload.entry) {
                Ok(inside) => {
                    let revision = upload.revision.max(archive_revision(&upload));
                    for entry in inside {
                        let name = format!("{}/{}", upload.entry.name, entry.name);
                        self.add(Upload { revision, ..Upload::new(entry.renamed(&name), upload.when) });
                    }
                    upload.entry.body = Body::Skipped("an archive; its files are listed on their own");
                }
                Err(why) => upload.entry.body = Body::Refused(why),
            }
        }
        if !matches!(upload.entry.body, Body::Folder) {
            self.files.push(upload);
        }
    }

    fn open(&mut self, archive: &Entry) -> Result<Vec<Entry>, String> {
        let inside = match &archive.body {
            _ if archive.extension().is_some_and(|own| own != "zip") => {
                Err("only zip archives can be opened".to_owned())
            }
            Body::Disk(path) => archive::list_file(path),
            Body::Memory(bytes) => archive::list_bytes(bytes.to_vec(), &archive.path, 1),
            Body::Zipped(member) if member.depth < DEEPEST_NESTING => {
                let bytes = member.read(UNPACKED).map_err(|error| error.to_string())?;
                archive::list_bytes(bytes, &archive.path, member.depth + 1)
            }
            _ => Err(format!("it is past the limit of {DEEPEST_NESTING} archives inside each other")),
        }?;
        let size = inside.iter().map(packed_size).fold(0, u64::saturating_add);
        let (bytes, entries) = (self.bytes.checked_sub(size), self.entries.checked_sub(inside.len()));
        (self.bytes, self.entries) = (bytes.ok_or(TOO_LARGE)?, entries.ok_or(TOO_MANY_ENTRIES)?);
        Ok(inside)
    }
}

/// The 2 in Canvas's `homework-2.zip`.
fn archive_revision(upload: &Upload) -> u32 {
    let stem = upload.entry.file_name().rsplit_once('.').map_or("", |(stem, _)| stem);
    super::split_suffix(stem).filter(|_| upload.naming == Naming::MaybeSuffixed).map_or(0, |(_, count)| count)
}
