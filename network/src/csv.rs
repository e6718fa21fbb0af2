//! Reads CSV as spreadsheets save it, a line at a time.

use std::{collections::VecDeque, io::BufRead};

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

/// The header is looked for this far down, since spreadsheets often have a title above it.
const HEADER_LINES: usize = 20;
const MAX_LINE_BYTES: usize = 1 << 20;
/// The comma is last, since it may be a decimal comma between the others.
const DELIMITERS: [u8; 3] = [b'\t', b';', b','];

/// A mistake in a CSV file.
#[derive(Debug, thiserror::Error)]
#[error("{name}:{line}: {cause}")]
pub struct TableError {
    name: String,
    line: u64,
    cause: String,
}

/// One line, cut into fields.
pub struct Row {
    reader: Reader,
    text: Vec<u8>,
    ends: Vec<usize>,
    len: usize,
}

impl Row {
    fn new(delimiter: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(delimiter).build();
        Row { reader, text: Vec::new(), ends: Vec::new(), len: 0 }
    }

    /// Takes a line that ends with a line feed, and says whether its quotes are closed.
    fn cut(&mut self, line: &[u8]) -> bool {
        self.text.resize(self.text.len().max(line.len() + 1), 0);
        self.ends.resize(self.text.len(), 0);
        self.reader.reset();
        let (result, _, _, fields) = self.reader.read_record(line, &mut self.text, &mut self.ends);
        let is_whole = result == ReadRecordResult::Record;
        self.len = if is_whole { fields } else { 0 };
        is_whole || line == b"\n"
    }

    /// A field without the spaces round it; empty past the row's end.
    #[inline]
    pub fn field(&self, column: usize) -> &str {
        let Some(&end) = self.ends[..self.len].get(column) else { return "" };
        let start = column.checked_sub(1).map_or(0, |before| self.ends[before]);
        str::from_utf8(&self.text[start..end]).unwrap_or("\u{fffd}").trim()
    }

    /// All of them.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        (0..self.len).map(|column| self.field(column))
    }

    /// Its fields up to the last that is not empty.
    pub fn width(&self) -> usize {
        self.fields().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1)
    }

    /// Where a header has each of `names`, if it has each exactly once.
    pub fn columns(&self, names: &[&str]) -> Option<Vec<usize>> {
        let find = |name: &&str| {
            let mut places = (0..self.len).filter(|&at| self.field(at).eq_ignore_ascii_case(name));
            places.next().filter(|_| places.next().is_none())
        };
        names.iter().map(find).collect()
    }
}

/// A file that is being read.
pub struct Table<R> {
    name: String,
    file: R,
    /// The lines that were searched for the header, and are still to be given.
    searched: VecDeque<Vec<u8>>,
    line: Vec<u8>,
    /// The last line ended with a carriage return, so a line feed may still belong to it.
    has_returned: bool,
    /// The line of the row, from 1.
    number: u64,
    /// The row that it has come to.
    pub row: Row,
}

impl<R: BufRead> Table<R> {
    /// `name` is what error messages call it.
    pub fn open(name: &str, file: R) -> Result<Self, TableError> {
        let (name, searched, line) = (name.into(), VecDeque::new(), Vec::new());
        let row = Row::new(DELIMITERS[0]);
        let mut table = Table { name, file, searched, line, has_returned: false, number: 1, row };
        let mut filled = 0;
        while filled < HEADER_LINES && table.read_line()? {
            filled += usize::from(table.line.len() > 1 || table.searched.len() > MAX_LINE_BYTES);
            table.searched.push_back(table.line.clone());
            table.number += 1;
        }
        table.number = 1;
        Ok(table)
    }

    /// Goes to the first of the top rows that `read` makes something of, with any delimiter.
    pub fn find<T>(&mut self, read: impl Fn(&Row) -> Option<T>) -> Option<T> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            self.row = Row::new(delimiter);
            let mut lines = self.searched.iter().enumerate();
            let (place, found) = lines.find_map(|(place, line)| {
                self.row.cut(line);
                Some((place, read(&self.row)?))
            })?;
            self.searched.drain(..=place);
            self.number = place as u64 + 1;
            Some(found)
        })
    }

    /// Goes to the header that has each of `names`, and gives their columns and its width.
    pub fn header(&mut self, names: &[&str]) -> Result<(Vec<usize>, usize), TableError> {
        self.header_with(names, |_| names)
    }

    /// The same where a row can ask for more than `names`, which it must have in any case.
    pub fn header_with<'n>(
        &mut self,
        names: &[&str],
        wanted: impl Fn(&Row) -> &'n [&'n str],
    ) -> Result<(Vec<usize>, usize), TableError> {
        let found = self.find(|row| Some((row.columns(wanted(row))?, row.fields().len())));
        found.ok_or_else(|| {
            self.error(format!("no header that names each of `{}` once", names.join(",")))
        })
    }

    /// The same file from its first row on, with the delimiter that was found in another.
    pub fn like(self, other: Self) -> Self {
        Table { row: other.row, number: 0, ..self }
    }

    /// Goes to the next row that is neither empty nor a comment, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, TableError> {
        loop {
            self.number += 1;
            match self.searched.pop_front() {
                Some(line) => self.line = line,
                None if self.read_line()? => {}
                None => return Ok(false),
            }
            if !self.row.cut(&self.line) {
                return Err(self.error("a quote is not closed on its line"));
            }
            // A spreadsheet's `#VALUE!` is no comment.
            let first = self.row.field(0);
            let is_comment = first == "#" || first.starts_with("# ");
            if !is_comment && (!first.is_empty() || self.row.width() > 0) {
                return Ok(true);
            }
        }
    }

    /// Refuses a row that goes on past `columns`, as one with a comma inside a number does.
    #[inline]
    pub fn check_width(&self, columns: usize) -> Result<(), TableError> {
        match self.row.len > columns && self.row.width() > columns {
            true => Err(self.error("the row has more fields than the header")),
            false => Ok(()),
        }
    }

    /// A field of the row, given its name and its column, which must lie between two bounds.
    #[inline]
    pub fn whole_number(
        &self,
        (name, column): (&str, usize),
        (min, max): (u64, u64),
    ) -> Result<u64, TableError> {
        let text = self.row.field(column);
        whole_number(text).filter(|number| (min..=max).contains(number)).ok_or_else(|| {
            self.error(format!("`{name}` must be a whole number from {min} to {max}, not `{text}`"))
        })
    }

    /// An error at the row.
    #[cold]
    pub fn error(&self, cause: impl ToString) -> TableError {
        TableError { name: self.name.clone(), line: self.number, cause: cause.to_string() }
    }

    /// Reads a line, with a line feed in place of its own end.
    fn read_line(&mut self) -> Result<bool, TableError> {
        self.line.clear();
        loop {
            let ahead = match self.file.fill_buf() {
                Ok([]) if self.line.is_empty() => return Ok(false),
                Ok([]) => break,
                Ok(ahead) => ahead,
                Err(error) => return Err(self.error(error)),
            };
            let start = usize::from(std::mem::take(&mut self.has_returned) && ahead[0] == b'\n');
            let end = ahead[start..].iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            let stop = end.map_or(ahead.len(), |length| start + length);
            self.line.extend_from_slice(&ahead[start..stop]);
            self.has_returned = ahead.get(stop) == Some(&b'\r');
            self.file.consume(stop + usize::from(end.is_some()));
            if self.line.len() > MAX_LINE_BYTES {
                return Err(self.error("the line is past the limit of 1 MiB"));
            } else if end.is_some() {
                break;
            }
        }
        self.line.push(b'\n');
        Ok(true)
    }
}

/// A number with a decimal point or a decimal comma.
pub fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// `12`, or a spreadsheet's `12.0`, `12,00` or `1.2E+01`. `1.000` could be a thousand, and is not taken.
#[inline]
pub fn whole_number(text: &str) -> Option<u64> {
    text.parse().ok().or_else(|| {
        let decimals = text.split_once(['.', ',']).map_or("", |(_, decimals)| decimals);
        let number = number(text)?;
        (decimals != "000" && number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
    })
}
