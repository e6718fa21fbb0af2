//! One table of a list, such as an `[[endpoint]]`.

use std::{fmt, ops::Range};

use serde::{Serialize, Serializer};
use toml::{Spanned, de::DeValue};

use super::{
    Config, ConfigError, Setting, Source, Value, choice_hint,
    keys::{Accepts, Key},
    value::Reader,
};

#[derive(Clone, Debug)]
struct Place {
    source: Source,
    /// None where it was not read from the source's text.
    span: Option<Range<usize>>,
}

/// The keys that a user wrote in a table, each with the place where it was written.
#[derive(Clone, Debug)]
pub struct Record {
    keys: &'static [&'static Key],
    fields: Vec<(&'static Key, Value, Place)>,
    place: Place,
}

/// The one of `keys` that `source` names at `span`.
pub(super) fn key(
    keys: &[&'static Key],
    source: &Source,
    name: &str,
    span: Range<usize>,
) -> Result<&'static Key, ConfigError> {
    let is_named = |key: &&&'static Key| key.parts().1 == name;
    keys.iter().find(is_named).copied().ok_or_else(|| {
        let hint = match super::keys::ALL.iter().find(is_named).map(|key| key.parts().0) {
            Some("topology") if keys[0].name == super::keys::KIND.name => {
                "a factor is a direct network, with just the keys of its kind".into()
            }
            Some("") => "it belongs above the first table".into(),
            Some(table) => format!("it belongs under [{table}]"),
            None => choice_hint(name, &Vec::from_iter(keys.iter().map(|key| key.parts().1))),
        };
        let cause = format!("unknown key `{}.{name}`", keys[0].parts().0);
        source.error(Some(span), &cause, Some(&hint))
    })
}

impl Record {
    /// A table of the list `list`, such as [`keys::LINKS`](super::keys::LINKS). Errors name `origin`.
    pub fn new(
        list: &Key,
        origin: &Source,
        fields: impl IntoIterator<Item = (&'static Key, Value)>,
    ) -> Result<Self, ConfigError> {
        let keys = if let Accepts::Tables(keys) = list.accepts { keys } else { &[] };
        let place = Place { source: origin.clone(), span: None };
        let mut record = Record { keys, fields: Vec::new(), place };
        for (key, value) in fields {
            if !keys.contains(&key) {
                return Err(origin.error(
                    None,
                    &format!("`{}` is no key of `{}`", key.name, list.name),
                    None,
                ));
            }
            value.check(key, origin)?;
            record.insert(key, value, record.place.clone());
        }
        Ok(record)
    }

    /// Reads an item of the list that `list` reads.
    pub(super) fn read(
        list: &Reader,
        keys: &'static [&'static Key],
        item: &Spanned<DeValue>,
    ) -> Result<Self, ConfigError> {
        let place = Place { source: list.source.clone(), span: Some(list.span(item)) };
        let mut record = Record { keys, fields: Vec::new(), place };
        for (name, value) in item.get_ref().as_table().ok_or_else(|| list.no_tables(item))? {
            let key = key(keys, list.source, name.get_ref(), list.span(name))?;
            record.store(&Reader { key, ..*list }, key, value)?;
        }
        Ok(record)
    }

    pub(super) fn store(
        &mut self,
        reader: &Reader,
        key: &'static Key,
        value: &Spanned<DeValue>,
    ) -> Result<(), ConfigError> {
        let place = Place { source: reader.source.clone(), span: Some(reader.span(value)) };
        self.insert(key, reader.read(value)?, place);
        Ok(())
    }

    fn insert(&mut self, key: &'static Key, value: Value, place: Place) {
        self.fields.retain(|field| field.0 != key);
        self.fields.push((key, value, place));
        self.fields.sort_by_key(|field| self.keys.iter().position(|&key| key == field.0));
    }

    /// The same table with a default written out.
    pub(crate) fn with(&self, key: &'static Key, value: Value) -> Self {
        let mut record = self.clone();
        record.insert(key, value, self.place.clone());
        record
    }

    pub(super) fn is_of(&self, keys: &[&Key]) -> bool {
        self.keys == keys
    }

    fn field(&self, key: &Key) -> Option<&(&'static Key, Value, Place)> {
        self.fields.iter().find(|field| field.0.name == key.name)
    }

    pub(crate) fn get(&self, key: &Key) -> Option<&Value> {
        self.field(key).map(|field| &field.1)
    }

    pub(crate) fn number(&self, key: &Key) -> Option<u32> {
        match self.get(key)? {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub(crate) fn text(&self, key: &Key) -> Option<&str> {
        match self.get(key)? {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// An error at the value of `key`, or at the table when the key is not set.
    pub(crate) fn error(&self, key: &Key, cause: &str, hint: Option<&str>) -> ConfigError {
        let place = self.field(key).map_or(&self.place, |field| &field.2);
        place.source.error(place.span.clone(), cause, hint)
    }

    pub(crate) fn missing(&self, key: &Key) -> ConfigError {
        let hint = format!("add `{} = {}` to this table", key.parts().1, key.example);
        self.error(key, &format!("`{}` is missing", key.name), Some(&hint))
    }

    /// A config with its keys, which must be a config's.
    pub(crate) fn config(&self) -> Config {
        let setting = |(key, value, place): &(&'static Key, Value, Place)| {
            (key.name, Setting { value: value.clone(), source: 0, span: place.span.clone() })
        };
        Config {
            settings: self.fields.iter().map(setting).collect(),
            ..Config::empty(self.place.source.clone())
        }
    }

    /// The keys that are set.
    pub fn fields(&self) -> impl Iterator<Item = (&'static Key, &Value)> {
        self.fields.iter().map(|(key, value, _)| (*key, value))
    }

    fn entries(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.fields().map(|(key, value)| (key.parts().1, value))
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.entries().eq(other.entries())
    }
}

impl Eq for Record {}

impl Serialize for Record {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.entries())
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let entries = self.entries().map(|(name, value)| format!("{name} = {}", value.literal()));
        write!(f, "{{ {} }}", Vec::from_iter(entries).join(", "))
    }
}
