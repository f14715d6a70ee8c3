//! What a part that is marked by hand must know of a student's file, which a folder of runs keeps in its place.

use serde::{Deserialize, Serialize};

use super::{Body, Upload, When};
use crate::base::ByteLimit;

const MARKED: ByteLimit = ByteLimit { bytes: 256 << 20, what: "a file that is marked by hand" };

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FileSummary {
    pub(crate) path: String,
    /// See [`Upload::names`].
    pub(crate) names: Vec<String>,
    pub(crate) when: When,
    /// Whether a report could be in it: a document, text, or something that cannot be opened.
    pub(crate) is_prose: bool,
    /// Of its bytes. It is empty if they cannot be read, or were not asked for.
    pub(crate) digest: String,
}

impl FileSummary {
    /// Only the files that `is_wanted` are read.
    pub(crate) fn all(uploads: &[Upload], is_wanted: impl Fn(&Self) -> bool) -> Vec<Self> {
        const TEXT: [&str; 6] = ["md", "markdown", "txt", "tex", "rst", "org"];
        let summary = |upload: &Upload| {
            let entry = &upload.entry;
            let is_text = entry.extension().is_none_or(|own| TEXT.contains(&own.as_str()));
            let is_prose = is_text || entry.is_document() || matches!(entry.body, Body::Refused(_));
            let (path, names) = (entry.path.clone(), upload.names().collect());
            let file = Self { path, names, when: upload.when, is_prose, digest: String::new() };
            let bytes = is_wanted(&file).then(|| entry.bytes(MARKED).ok()).flatten();
            Self {
                digest: bytes.map(|bytes| blake3::hash(&bytes).to_hex()[..12].to_owned()).unwrap_or_default(),
                ..file
            }
        };
        let is_file =
            |it: &&Upload| !it.entry.is_clutter() && !matches!(it.entry.body, Body::Folder | Body::Skipped(_));
        uploads.iter().filter(is_file).map(summary).collect()
    }
}
