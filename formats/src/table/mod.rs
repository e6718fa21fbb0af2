//! Reads a table as spreadsheets and other tools save it, a line at a time.

mod columns;
mod numbers;
mod row;

use std::{collections::VecDeque, io::BufRead};

pub use self::{
    columns::{CLASS, Column, DESTINATION, SOURCE},
    numbers::{number, whole_number},
    row::Row,
};
use self::{
    numbers::Marks,
    row::{SPACES, comment},
};
use crate::{Notes, TableError, error::quoted};

/// The header is looked for this far down, since spreadsheets often have a title above it.
const TOP_ROWS: usize = 20;
const MAX_LINE_BYTES: usize = 1 << 20;
/// The comma is late, since it may be a decimal comma between the others.
const DELIMITERS: [u8; 4] = [b'\t', b';', b',', SPACES];

/// Where a header has its required columns, and its optional ones.
type Places<const N: usize, const M: usize> = ([usize; N], [Option<usize>; M]);

/// A file that is being read.
pub struct Table<'n, R> {
    name: String,
    file: R,
    notes: Notes<'n>,
    /// The first lines, while they are searched for the start and until they have been given.
    top: VecDeque<Vec<u8>>,
    line: Vec<u8>,
    /// The last line ended with a carriage return, so a line feed may still belong to it.
    has_returned: bool,
    /// The line of the row, from 1.
    number: u64,
    /// The most fields of a row.
    width: usize,
    has_header: bool,
    /// Whether the first column is not read, and so may hold any text, such as `#1`.
    starts_with_label: bool,
    /// The columns without a heading that have been empty so far.
    unnamed: Vec<usize>,
    marks: Marks,
    /// The row that it has come to.
    pub row: Row,
}

/// Whether a line has more than delimiters, and is no comment.
fn has_content(line: &[u8]) -> bool {
    line.iter().any(|byte| !b" \t,;\"\n".contains(byte)) && comment(line).is_none()
}

impl<'n, R: BufRead> Table<'n, R> {
    /// `name` is what messages call it.
    pub fn open(name: &str, file: R, notes: Notes<'n>) -> Result<Self, TableError> {
        let mut table = Table {
            name: name.into(),
            file,
            notes,
            top: VecDeque::new(),
            line: Vec::new(),
            has_returned: false,
            number: 1,
            width: usize::MAX,
            has_header: false,
            starts_with_label: false,
            unnamed: Vec::new(),
            marks: Marks::default(),
            row: Row::new(DELIMITERS[0]),
        };
        let (mut rows, mut bytes) = (0, 0);
        while rows < TOP_ROWS && bytes < MAX_LINE_BYTES && table.read_line()? {
            rows += usize::from(has_content(&table.line));
            bytes += table.line.len();
            table.top.push_back(table.line.clone());
            table.number += 1;
        }
        table.number = 0;
        Ok(table)
    }

    /// The first rows that are still to come, cut as the last that was found.
    pub fn peek(&self) -> impl Iterator<Item = Row> {
        self.top.iter().filter(|line| has_content(line)).map(|line| {
            let mut row = Row::new(self.row.delimiter);
            row.cut(line);
            row
        })
    }

    /// Whether a comment at the top starts with `mark`.
    pub fn has_comment(&self, mark: u8) -> bool {
        self.top.iter().any(|line| line.trim_ascii_start().first() == Some(&mark))
    }

    /// Whether the next row `suits` with some delimiter, which then holds. It is still to come.
    pub fn starts_with(&mut self, suits: impl Fn(&Row) -> bool) -> bool {
        DELIMITERS.into_iter().any(|delimiter| {
            self.row = Row::new(delimiter);
            self.peek().next().is_some_and(|row| suits(&row))
        })
    }

    /// Passes over any title to the first row that `suits` with some delimiter, and says whether
    /// there is one. It is still to come.
    pub fn find(&mut self, suits: impl Fn(&Row) -> bool) -> Result<bool, TableError> {
        let found = DELIMITERS.into_iter().find_map(|delimiter| {
            self.row = Row::new(delimiter);
            self.peek().enumerate().find(|(_, row)| suits(row))
        });
        let Some((above, found)) = found else { return Ok(false) };
        for _ in 0..above {
            // A title may have an open quote.
            let _ = self.advance();
            let numbers = self.row.fields().filter_map(number).count();
            if numbers > 1 && [numbers, found.width()].contains(&self.row.width()) {
                return Err(self.error("this row is no title, but the table starts below it"));
            }
        }
        Ok(true)
    }

    /// Takes a comment for the header, as NumPy writes it, if it `suits` and is as wide as a row.
    fn uncomment(&mut self, suits: impl Fn(&Row) -> bool) -> bool {
        let comments = self.top.iter().take_while(|line| !has_content(line)).enumerate();
        let comments =
            Vec::from_iter(comments.filter_map(|(at, line)| Some((at, comment(line)?.to_vec()))));
        let mut misfit = None;
        for (place, text) in comments {
            for delimiter in DELIMITERS {
                self.row = Row::new(delimiter);
                self.row.cut(&text);
                let width = self.peek().next().map(|row| row.width());
                if suits(&self.row) && width == Some(self.row.width()) {
                    self.top[place] = text;
                    return true;
                }
                misfit = misfit.or(suits(&self.row).then_some(place + 1));
            }
        }
        if let Some(line) = misfit {
            self.note(format!(
                "the comment on line {line} is no header, since it is not as wide as the first row"
            ));
        }
        false
    }

    /// Goes to the header that has the `required` columns, if there is one, and gives their places
    /// and those of the `optional` ones. A note names the other columns.
    pub fn find_header<const N: usize, const M: usize>(
        &mut self,
        required: [&Column; N],
        optional: [Option<&Column>; M],
    ) -> Result<Option<Places<N, M>>, TableError> {
        let suits = |row: &Row| required.iter().all(|column| column.place(row.fields()).is_some());
        if !(self.find(suits)? || self.uncomment(suits)) {
            return Ok(None);
        }
        self.advance()?;
        let place = |column: &Column| column.place(self.row.fields());
        let places = required.map(|column| place(column).unwrap_or_default());
        let optional_places = optional.map(|column| place(column?));

        let columns = required.into_iter().chain(optional.into_iter().flatten());
        let read = Vec::from_iter(columns.filter_map(|column| Some((place(column)?, column))));
        for &(place, column) in read.iter().filter(|(_, column)| !column.takes_units) {
            let heading = self.row.field(place);
            if column.is_loose(heading) {
                self.note(format!("the column `{heading}` is read as `{}`", column.name()));
            }
        }
        let others =
            (0..self.row.fields().len()).filter(|at| read.iter().all(|(place, _)| place != at));
        let (unnamed, named): (Vec<_>, Vec<_>) =
            others.partition(|&at| self.row.field(at).is_empty());
        if !named.is_empty() {
            let headings = quoted(named.iter().map(|&at| self.row.field(at)));
            self.note(format!("these columns are not read: {headings}"));
        }
        (self.has_header, self.starts_with_label) =
            (true, read.iter().all(|&(place, _)| place > 0));
        (self.width, self.unnamed) = (self.row.fields().len(), unnamed);
        Ok(Some((places, optional_places)))
    }

    /// The same for a file that must have one.
    pub fn header<const N: usize, const M: usize>(
        &mut self,
        required: [&Column; N],
        optional: [Option<&Column>; M],
    ) -> Result<Places<N, M>, TableError> {
        self.find_header(required, optional)?.ok_or_else(|| self.error(Self::no_header(&required)))
    }

    /// The words for a header that is missing.
    pub fn no_header(required: &[&Column]) -> String {
        let names = Vec::from_iter(required.iter().map(|column| column.name()));
        format!("no header that names each of `{}` once", names.join(","))
    }

    /// Has later rows refused if they have more than so many fields.
    pub fn limit_width(&mut self, fields: usize) {
        self.width = fields;
    }

    /// Goes to the next row that is neither empty nor a comment, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, TableError> {
        loop {
            match self.top.pop_front() {
                Some(line) => self.line = line,
                None if self.read_line()? => {}
                None => return self.check_marks().map(|()| false),
            }
            self.number += 1;
            if !has_content(&self.line) && !self.is_labelled_row() {
                continue;
            } else if !self.row.cut(&self.line) {
                return Err(self.error("a quote is not closed on its line"));
            } else if self.row.fields().len() > self.width || !self.unnamed.is_empty() {
                self.check_spare_fields()?;
            } else if self.row.delimiter == SPACES
                && self.has_header
                && self.row.fields().len() < self.width
            {
                return Err(self.error(
                    "the row has fewer fields than the header has words\n\
                     help: where spaces separate the columns, a heading is one word, and no cell is empty",
                ));
            }
            return Ok(true);
        }
    }

    /// Whether a line that starts as a comment does is a row, with a label such as `#1`.
    fn is_labelled_row(&mut self) -> bool {
        let is_label = comment(&self.line).is_some_and(|rest| !rest.starts_with(b" "));
        self.starts_with_label && is_label && self.row.cut(&self.line) && self.row.width() > 1
    }

    /// A comma inside a number moves the row's last field past the last heading.
    fn check_spare_fields(&mut self) -> Result<(), TableError> {
        let filled = self.unnamed.iter().copied().filter(|&at| !self.row.field(at).is_empty());
        let filled = Vec::from_iter(filled);
        let is_stray_number = |&at: &usize| {
            (at..self.width).all(|later| self.unnamed.contains(&later))
                && number(self.row.field(at)).is_some()
        };
        if self.row.width() > self.width || filled.iter().any(is_stray_number) {
            return Err(self.error("the row has more fields than the first"));
        }
        for at in &filled {
            self.note(format!("column {} has no heading, and is not read", at + 1));
        }
        self.unnamed.retain(|at| !filled.contains(at));
        Ok(())
    }

    /// The number in `text`, a field of the row. The file's end is an error if its mark is in doubt.
    pub fn decimal(&mut self, text: &str) -> Option<f64> {
        let reading = numbers::read(text)?;
        self.marks.add(&reading, self.number, text);
        Some(reading.value)
    }

    fn check_marks(&self) -> Result<(), TableError> {
        let usual = match self.row.delimiter {
            b';' => Some(','),
            b'\t' => None,
            _ => Some('.'),
        };
        let Some((line, text)) = self.marks.doubt(usual) else { return Ok(()) };
        let (large, small) = (text.replace(['.', ','], ""), format!("{text}0"));
        let cause = format!("`{text}` may have a mark between thousands, or before decimals");
        let help = format!("write `{large}` for the one, or `{small}` for the other");
        Err(TableError { line: Some(*line), ..self.error(format!("{cause}\nhelp: {help}")) })
    }

    /// A field of the row, given its column and its place, which must lie between two bounds.
    #[inline]
    pub fn whole_number(
        &self,
        (column, place): (&Column, usize),
        (min, max): (u64, u64),
    ) -> Result<u64, TableError> {
        let (name, text) = (column.name(), self.row.field(place));
        whole_number(text).filter(|number| (min..=max).contains(number)).ok_or_else(|| {
            let is_ambiguous = numbers::read(text).is_some_and(|reading| reading.is_ambiguous);
            let help = if is_ambiguous {
                "\nhelp: its mark could mean thousands or decimals; write it without one"
            } else {
                ""
            };
            self.error(format!(
                "`{name}` must be a whole number from {min} to {max}, not `{text}`{help}"
            ))
        })
    }

    /// Says something of the file.
    pub fn note(&self, text: impl AsRef<str>) {
        (self.notes)(format!("{}: {}", self.name, text.as_ref()));
    }

    /// An error at the row.
    #[cold]
    pub fn error(&self, cause: impl ToString) -> TableError {
        TableError { line: Some(self.number.max(1)), ..TableError::in_file(&self.name, cause) }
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
