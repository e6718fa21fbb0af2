//! A BookSim config: `key = value;` with `//` comments.

use std::{
    fmt::Display,
    ops::{Range, RangeBounds},
    str::FromStr,
};

use flitwise_network::{ConfigError, config::Source};
use flitwise_report::Unmatched;

/// More than BookSim has.
const MOST_SETTINGS: usize = 1000;

struct Setting<'t> {
    key: &'t str,
    value: &'t str,
    span: Range<usize>,
    is_taken: bool,
}

/// The settings of a file, and what could not be made of them so far.
pub struct Settings<'t> {
    source: &'t Source,
    all: Vec<Setting<'t>>,
    unmatched: Vec<Unmatched>,
}

impl<'t> Settings<'t> {
    pub fn read(source: &'t Source) -> Result<Self, ConfigError> {
        let text = &*source.text;
        // With its comments blanked, so that places stay as they are.
        let blank = |line: &str| {
            let code = line.split("//").next().unwrap_or_default();
            code.to_owned() + &" ".repeat(line.len() - code.len())
        };
        let code: String = text.split_inclusive(['\n', '\r']).map(blank).collect();
        let trimmed = |span: Range<usize>| {
            let start = span.end - code[span.clone()].trim_start().len();
            start..start + code[span].trim().len()
        };
        let (mut all, mut start) = (Vec::<Setting>::new(), 0);
        for statement in code.split(';') {
            let whole = trimmed(start..start + statement.len());
            start += statement.len() + 1;
            if whole.is_empty() {
                continue;
            }
            let middle = code[whole.clone()].find('=').map_or(whole.end, |at| whole.start + at);
            let [key, value] =
                [whole.start..middle, whole.end.min(middle + 1)..whole.end].map(trimmed);
            let is_word = |span: &Range<usize>, also: &str| {
                let fits = |c: char| c.is_ascii_alphanumeric() || also.contains(c);
                !span.is_empty() && code[span.clone()].chars().all(fits)
            };
            if !is_word(&key, "_") || !is_word(&value, "_-+./(){},") || all.len() == MOST_SETTINGS {
                let line =
                    text[whole.clone()].find(['\n', '\r']).map_or(whole.end, |at| whole.start + at);
                let hint = "each setting ends with `;`, a value has no spaces, and a comment starts with `//`";
                return Err(source.error(
                    Some(whole.start..line),
                    "expected `key = value;`",
                    Some(hint),
                ));
            }
            // As in BookSim, the last of several counts.
            all.retain(|given| !given.key.eq_ignore_ascii_case(&text[key.clone()]));
            all.push(Setting {
                key: &text[key],
                value: &text[value.clone()],
                span: value,
                is_taken: false,
            });
        }
        if all.is_empty() {
            return Err(source.error(None, "there is no `key = value;` in it", None));
        }
        Ok(Settings { source, all, unmatched: Vec::new() })
    }

    /// A setting's value.
    pub fn peek(&self, key: &str) -> Option<&'t str> {
        Some(self.all.iter().find(|given| given.key.eq_ignore_ascii_case(key))?.value)
    }

    /// The same, which then counts as dealt with.
    pub fn take(&mut self, key: &str) -> Option<&'t str> {
        let setting = self.all.iter_mut().find(|given| given.key.eq_ignore_ascii_case(key))?;
        setting.is_taken = true;
        Some(setting.value)
    }

    /// The same for a number, or BookSim's default. Of a list, it is the first.
    pub fn number<T: FromStr + PartialOrd>(
        &mut self,
        key: &str,
        default: T,
        (allowed, kind): (impl RangeBounds<T>, &str),
    ) -> Result<T, ConfigError> {
        let Some(value) = self.take(key) else { return Ok(default) };
        let list = value.starts_with('{').then(|| value.trim_start_matches('{'));
        let first = list.and_then(|list| list.split([',', '}']).next()).unwrap_or(value);
        if list.is_some_and(|list| list.contains(',')) {
            self.differs(key, value, format!("of a list, only the first is taken: {first}"));
        }
        let number = first.parse().ok().filter(|number| allowed.contains(number));
        number.ok_or_else(|| self.error(key, &format!("`{key}` must be {kind}"), None))
    }

    /// The same for a whole number above 0.
    pub fn count(&mut self, key: &str, default: u32) -> Result<u32, ConfigError> {
        self.number(key, default, (1.., "a whole number above 0"))
    }

    /// Notes a setting that flitwise cannot follow.
    pub fn differs(&mut self, key: &str, value: impl Display, reason: impl Display) {
        let (setting, value, reason) = (key.into(), value.to_string(), reason.to_string());
        let unmatched = Unmatched { setting, value, reason };
        if !self.unmatched.contains(&unmatched) {
            self.unmatched.push(unmatched);
        }
    }

    /// An error at a setting's value, or at the file when it has none.
    pub fn error(&self, key: &str, cause: &str, hint: Option<&str>) -> ConfigError {
        let span = self
            .all
            .iter()
            .find(|given| given.key.eq_ignore_ascii_case(key))
            .map(|given| given.span.clone());
        self.source.error(span, cause, hint)
    }

    /// All that were noted, and those that were not taken and that `reason` has a reason for.
    pub fn unmatched(
        mut self,
        reason: impl Fn(&str, &str) -> Option<&'static str>,
    ) -> Vec<Unmatched> {
        for Setting { key, value, .. } in
            std::mem::take(&mut self.all).into_iter().filter(|given| !given.is_taken)
        {
            if let Some(reason) = reason(key, value) {
                self.differs(key, value, reason);
            }
        }
        self.unmatched
    }
}
