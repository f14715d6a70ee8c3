//! A CSV file as a spreadsheet program saves it. Cells stay text, so leading zeros and decimal commas survive.

use unicode_normalization::UnicodeNormalization;

use crate::base::{Diagnostic, Points};
use crate::report::render;

pub(crate) struct Row {
    pub(crate) line: u64,
    pub(crate) cells: Vec<String>,
}

pub(crate) struct Table {
    pub(crate) file: String,
    pub(crate) header: Vec<String>,
    /// Each is as long as the header.
    pub(crate) rows: Vec<Row>,
    /// The header's cells as [`keyword`]s.
    keywords: Vec<String>,
    delimiter: u8,
    /// The encoding whose byte-order mark the file began with.
    marked_as: Option<&'static encoding_rs::Encoding>,
    has_crlf: bool,
}

/// Text without case, spaces or punctuation.
pub(crate) fn keyword(text: &str) -> String {
    text.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The last `.` or `,` is the decimal mark, however many digits follow: Moodle writes ten as `10.000`.
pub(crate) fn number(cell: &str) -> Option<Points> {
    let cell = cell.trim();
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, "0"));
    let whole = Some(whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "")).filter(|whole| !whole.is_empty())?;
    Points::try_from(format!("{whole}.{fraction}").parse::<f64>().ok()?).ok()
}

pub(super) fn decode(file: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(bytes);
    if is_garbled || text.contains('\0') {
        let line = text.split(['\u{fffd}', '\0']).next().unwrap_or_default().matches('\n').count() + 1;
        let message = format!("line {line} is not UTF-8 text, so names and ids could be misread");
        return Err(Diagnostic::about(file, message).help("save the file as \"CSV UTF-8\""));
    }
    Ok(text.into_owned())
}

/// The rows that have something in them.
pub(super) fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let rows = reader.records().flatten().map(|record| Row {
        line: record.position().map_or(0, csv::Position::line),
        cells: record.iter().map(str::to_owned).collect(),
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty())).collect()
}

impl Table {
    /// `bytes` is the file, from which `header` and `rows` were split at `delimiter`.
    pub(super) fn new(
        (file, bytes): (&str, &[u8]),
        delimiter: u8,
        header: Vec<String>,
        mut rows: Vec<Row>,
    ) -> Result<Self, Diagnostic> {
        rows.retain(|row| row.cells.iter().map(|cell| cell.trim()).ne(header.iter().map(|cell| cell.trim())));
        for Row { line, cells } in &mut rows {
            if cells.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
                let message = format!("line {line} has {} cells, but the header has {}", cells.len(), header.len());
                return Err(Diagnostic::about(file, message).help("a cell that holds the separator needs quotes"));
            }
            cells.resize(header.len(), String::new());
        }
        Ok(Self {
            file: file.to_owned(),
            keywords: header.iter().map(|cell| keyword(cell)).collect(),
            header,
            rows,
            delimiter,
            marked_as: encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
            has_crlf: encoding_rs::UTF_8.decode(bytes).0.contains("\r\n"),
        })
    }

    /// The column whose header is the first of these keywords that any has.
    pub(crate) fn column(&self, keywords: &[&str]) -> Option<usize> {
        keywords.iter().find_map(|wanted| self.keywords.iter().position(|own| own == wanted))
    }

    pub(crate) fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row.cells[column].trim())
    }

    /// Whether the file's own numbers have decimal commas.
    pub(crate) fn has_decimal_commas(&self) -> bool {
        let shows = |mark: char| {
            let is_fraction = |digits: &str| (1..=5).contains(&digits.len()) && !digits.contains(['.', ',']);
            let is_decimal = |cell: &String| {
                cell.trim().rsplit_once(mark).is_some_and(|(_, fraction)| is_fraction(fraction))
                    && number(cell).is_some()
            };
            self.rows.iter().flat_map(|row| &row.cells).any(is_decimal)
        };
        shows(',') && !shows('.')
    }

    /// Other rows, in this file's dialect and encoding.
    pub(crate) fn encode(&self, rows: impl Iterator<Item = Vec<String>>, quotes_all: bool) -> Vec<u8> {
        let mut dialect = csv::WriterBuilder::new();
        dialect.delimiter(self.delimiter);
        dialect.terminator(if self.has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') });
        if quotes_all {
            dialect.quote_style(csv::QuoteStyle::Always);
        }
        let text = render::csv::rows_as(&mut dialect, rows);
        let marked = format!("\u{feff}{text}");
        match self.marked_as {
            Some(encoding) if encoding == encoding_rs::UTF_16LE => {
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some(encoding) if encoding == encoding_rs::UTF_16BE => {
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            Some(_) => marked.into_bytes(),
            None => text.into_bytes(),
        }
    }
}
