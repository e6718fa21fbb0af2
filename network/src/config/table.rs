//! Reads the tables of the TOML files that are no configs, with errors like a config's.

use std::ops::{Range, RangeInclusive};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{ConfigError, Source, choice_hint};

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

impl Source {
    /// Its top table.
    pub fn table(&self) -> Result<DeTable<'_>, ConfigError> {
        DeTable::parse(&self.text).map(Spanned::into_inner).map_err(|error| {
            self.error(error.span(), &format!("not valid TOML: {}", error.message()), None)
        })
    }

    /// A value of `key` that must be a whole number.
    pub(super) fn whole_number(
        &self,
        key: &str,
        value: &Spanned<DeValue>,
        range: RangeInclusive<u64>,
    ) -> Result<u64, ConfigError> {
        let integer = value.get_ref().as_integer();
        let number = integer.and_then(|own| u64::from_str_radix(own.as_str(), own.radix()).ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let (min, max) = range.into_inner();
            self.error(
                Some(value.span()),
                &format!("`{key}` takes whole numbers from {min} to {max}"),
                None,
            )
        })
    }

    /// Refuses a `format` that is past the `newest`.
    pub(super) fn check_format(
        &self,
        format: &Spanned<DeValue>,
        newest: u64,
    ) -> Result<(), ConfigError> {
        if self.whole_number("format", format, 1..=u64::MAX)? <= newest {
            return Ok(());
        }
        let cause = format!("this flitwise reads up to format {newest}; a newer one is needed");
        Err(self.error(Some(format.span()), &cause, None))
    }
}

impl<'t> Table<'t> {
    /// The top table of a file of a format whose `newest` version is given.
    pub fn of_file(
        source: &'t Source,
        entries: &'t DeTable<'t>,
        newest: u64,
    ) -> Result<Self, ConfigError> {
        let table = Table { source, entries, span: None };
        table.get("format").map_or(Ok(()), |format| source.check_format(format, newest))?;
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
        self.source.whole_number(key, value, range)
    }

    /// A value of `key` that must be text.
    pub fn text(&self, key: &str, value: &'t Spanned<DeValue>) -> Result<&'t str, ConfigError> {
        let wrong = || self.error(value, &format!("`{key}` takes text in quotes"), None);
        value.get_ref().as_str().ok_or_else(wrong)
    }
}
