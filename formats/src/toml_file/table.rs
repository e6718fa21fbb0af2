//! A table of a TOML file that is held as a tree.

use std::ops::{Range, RangeInclusive};

use flitwise_network::{
    ConfigError,
    config::{Source, choice_hint},
};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::numbers::{check_format, whole_number};

/// A table of a file, whose keys are all known.
#[derive(Clone)]
pub struct Table<'t> {
    /// The file.
    pub source: &'t Source,
    /// The keys and values.
    pub entries: &'t DeTable<'t>,
    /// Where it begins; the file's own table has no place.
    pub span: Option<Range<usize>>,
}

impl<'t> Table<'t> {
    /// The top table of a file of a format whose `newest` version is given.
    pub fn of_file(
        source: &'t Source,
        entries: &'t DeTable<'t>,
        newest: u64,
    ) -> Result<Self, ConfigError> {
        let table = Table { source, entries, span: None };
        table.get("format").map_or(Ok(()), |format| check_format(source, format, newest))?;
        Ok(table)
    }

    /// Refuses any key but these.
    pub fn only(self, keys: &[&str]) -> Result<Self, ConfigError> {
        match self.entries.keys().find(|key| !keys.contains(&key.get_ref().as_ref())) {
            Some(key) => {
                let hint = choice_hint(key.get_ref(), keys);
                Err(self.error(key, &format!("unknown key `{key}`"), Some(&hint)))
            }
            None => Ok(self),
        }
    }

    /// An error at a key or a value.
    pub fn error<T>(&self, at: &Spanned<T>, cause: &str, hint: Option<&str>) -> ConfigError {
        self.source.error(Some(at.span()), cause, hint)
    }

    /// A key's value.
    pub fn get(&self, key: &str) -> Option<&'t Spanned<DeValue<'t>>> {
        self.entries.get(key)
    }

    /// The value of a key that must be there.
    pub fn required(&self, key: &str) -> Result<&'t Spanned<DeValue<'t>>, ConfigError> {
        let missing = || self.source.error(self.span.clone(), &format!("`{key}` is missing"), None);
        self.get(key).ok_or_else(missing)
    }

    /// The items of a key's list. One value is a list of one, and no key is an empty list.
    pub fn list(&self, key: &str) -> &'t [Spanned<DeValue<'t>>] {
        match self.get(key) {
            Some(value) => {
                value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items)
            }
            None => &[],
        }
    }

    /// The same for a list of tables.
    pub fn tables(&self, key: &str) -> Result<Vec<Table<'t>>, ConfigError> {
        let table = |item: &'t Spanned<DeValue<'t>>| match item.get_ref().as_table() {
            Some(entries) => Ok(Table { source: self.source, entries, span: Some(item.span()) }),
            None => Err(self.error(item, &format!("`{key}` takes only tables"), None)),
        };
        self.list(key).iter().map(table).collect()
    }

    /// A value of `key` that must be a whole number.
    pub fn number(
        &self,
        key: &str,
        value: &Spanned<DeValue>,
        range: RangeInclusive<u64>,
    ) -> Result<u64, ConfigError> {
        whole_number(self.source, key, value, range)
    }

    /// A value of `key` that must be text.
    pub fn text(&self, key: &str, value: &'t Spanned<DeValue>) -> Result<&'t str, ConfigError> {
        let wrong = || self.error(value, &format!("`{key}` takes text in quotes"), None);
        value.get_ref().as_str().ok_or_else(wrong)
    }
}
