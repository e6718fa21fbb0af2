//! Numbers as spreadsheets write them, in any country.

/// What can stand between thousands, and never before decimals.
const GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// A number, with what its spelling tells of the file's decimal mark.
pub(super) struct Reading {
    pub value: f64,
    /// The mark that was taken as the decimal one.
    pub mark: Option<char>,
    /// Whether that mark could also be one between thousands, as in `1,200`.
    pub is_ambiguous: bool,
}

/// Whether marks cut digits into thousands, as in `12,345,678`.
fn is_grouped(text: &str, is_mark: impl Fn(char) -> bool) -> bool {
    let groups = Vec::from_iter(text.split(is_mark));
    let is_digits = |group: &&str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.len() > 1
        && groups.iter().all(is_digits)
        && (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3)
}

pub(super) fn read(text: &str) -> Option<Reading> {
    let is_mark = |c: char| c == '.' || c == ',';
    // The last mark is the decimal one, unless it comes twice.
    let mark = text.chars().rfind(|&c| is_mark(c)).filter(|&mark| text.matches(mark).count() == 1);
    let (whole, decimals) = mark.and_then(|mark| text.split_once(mark)).unwrap_or((text, ""));
    let separator = whole.chars().find(|&c| is_mark(c) || GROUP_MARKS.contains(&c));
    let whole = match separator {
        Some(separator) if is_grouped(whole, |c| c == separator) => whole.replace(separator, ""),
        _ => whole.into(),
    };
    let spelt = if mark.is_some() { format!("{whole}.{decimals}") } else { whole };
    let value = spelt.parse().ok().filter(|value: &f64| value.is_finite())?;
    let is_ambiguous = mark.is_some_and(|mark| is_grouped(text, |c| c == mark));
    Some(Reading { value, mark, is_ambiguous })
}

/// A number with a decimal point or a decimal comma. `1,200` is 1.2.
pub fn number(text: &str) -> Option<f64> {
    read(text).map(|reading| reading.value)
}

/// `12`, or a spreadsheet's `12.0`, `12,00` or `1.2E+01`. `1.000` could be a thousand, and is not taken.
#[inline]
pub fn whole_number(text: &str) -> Option<u64> {
    text.parse().ok().or_else(|| {
        let Reading { value, is_ambiguous, .. } = read(text)?;
        (!is_ambiguous && value >= 0.0 && value.fract() == 0.0).then_some(value as u64)
    })
}

/// What the numbers of one file have shown of the point and the comma.
#[derive(Default)]
pub(super) struct Marks {
    is_decimal: [bool; 2],
    /// The line and the text of the first number in which each could be read in two ways.
    doubts: [Option<(u64, String)>; 2],
}

impl Marks {
    pub fn add(&mut self, reading: &Reading, line: u64, text: &str) {
        let Some(mark) = reading.mark.map(|mark| usize::from(mark == ',')) else { return };
        match reading.is_ambiguous {
            true => _ = self.doubts[mark].get_or_insert_with(|| (line, text.into())),
            false => self.is_decimal[mark] = true,
        }
    }

    /// A number that neither the others nor the `usual` mark of such a file settle.
    pub fn doubt(&self, usual: Option<char>) -> Option<&(u64, String)> {
        let is_settled = |mark: usize| {
            let is_usual = usual == Some(['.', ','][mark]);
            (self.is_decimal[mark] || is_usual) && !self.is_decimal[1 - mark]
        };
        (0..2).filter(|&mark| !is_settled(mark)).find_map(|mark| self.doubts[mark].as_ref())
    }
}
