//! One line of a table, cut into fields.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

/// Stands for any run of spaces and tabs.
pub(super) const SPACES: u8 = b' ';

/// One line, cut into fields.
pub struct Row {
    pub(super) delimiter: u8,
    reader: Reader,
    text: Vec<u8>,
    ends: Vec<usize>,
    len: usize,
}

/// What follows the mark of a line that is a comment. A spreadsheet's `#VALUE!` or `###` is none.
pub(super) fn comment(line: &[u8]) -> Option<&[u8]> {
    match line.trim_ascii_start() {
        [b'#', rest @ ..] | [b'"', b'#', rest @ ..] => {
            let end = rest.iter().position(|byte| b",;\t\"\n".contains(byte)).unwrap_or(rest.len());
            let (cell, others) = rest.split_at(end);
            let is_shouted = cell.iter().any(u8::is_ascii_uppercase)
                && !cell.iter().any(|byte| byte.is_ascii_lowercase() || *byte == b' ');
            let is_too_narrow = cell.len() > 1 && cell.iter().all(|&byte| byte == b'#');
            let is_cell =
                (is_shouted || is_too_narrow) && others.iter().any(u8::is_ascii_alphanumeric);
            (!is_cell).then_some(rest)
        }
        [b'%', rest @ ..] | [b'/', b'/', rest @ ..] => Some(rest),
        _ => None,
    }
}

impl Row {
    pub(super) fn new(delimiter: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(delimiter).build();
        Row { delimiter, reader, text: Vec::new(), ends: Vec::new(), len: 0 }
    }

    /// Takes a line that ends with a line feed, and says whether its quotes are closed.
    pub(super) fn cut(&mut self, line: &[u8]) -> bool {
        if self.delimiter == SPACES {
            self.cut_at_spaces(line);
            return true;
        }
        self.text.resize(self.text.len().max(line.len() + 1), 0);
        self.ends.resize(self.text.len(), 0);
        self.reader.reset();
        let (result, _, _, fields) = self.reader.read_record(line, &mut self.text, &mut self.ends);
        let is_whole = result == ReadRecordResult::Record;
        self.len = if is_whole { fields } else { 0 };
        is_whole || line == b"\n"
    }

    fn cut_at_spaces(&mut self, line: &[u8]) {
        self.text.clear();
        self.ends.clear();
        let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let mut is_in_brackets = false;
        for word in words.take_while(|word| *word != b"#") {
            // A unit belongs to its heading, as in `time (cycles)`.
            is_in_brackets |= b"([".contains(&word[0]);
            if is_in_brackets && self.ends.pop().is_some() {
                self.text.push(b' ');
            }
            is_in_brackets &= !word.iter().any(|byte| b")]".contains(byte));
            self.text.extend_from_slice(word);
            self.ends.push(self.text.len());
        }
        self.len = self.ends.len();
    }

    /// Whether spaces or tabs separate its fields, as in the files of other tools.
    pub fn is_spaced(&self) -> bool {
        self.delimiter.is_ascii_whitespace()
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
}
