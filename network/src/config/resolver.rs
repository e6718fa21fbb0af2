//! A config's values as they are taken, defaults included.

use serde::{Serialize, Serializer};

use super::{
    Config, ConfigError, Value,
    keys::{self, Key},
};

/// Settings as resolved, defaults included. They serialise as a map from dotted keys.
#[derive(Clone, Debug, Default)]
pub struct Settings(Vec<(&'static Key, Value)>);

impl Settings {
    /// Each key with its value, in the order of a config file.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Key, &Value)> {
        keys::ALL.iter().filter_map(|&key| Some((key, self.get(key)?)))
    }

    /// The value of one.
    pub fn get(&self, key: &Key) -> Option<&Value> {
        self.0.iter().find(|(known, _)| *known == key).map(|(_, value)| value)
    }

    /// As the text of a config.
    pub fn text(&self) -> String {
        self.iter().map(|(key, value)| format!("{} = {}\n", key.name, value.literal())).collect()
    }
}

impl FromIterator<(&'static Key, Value)> for Settings {
    fn from_iter<I: IntoIterator<Item = (&'static Key, Value)>>(settings: I) -> Self {
        Settings(settings.into_iter().collect())
    }
}

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, value)| (key.name, value)))
    }
}

/// Takes values from a config, and notes each as resolved.
pub(crate) struct Resolver<'a> {
    pub config: &'a Config,
    pub settings: Settings,
    /// Examples that suit this config better than the keys' own do.
    pub examples: &'static [(&'static Key, &'static str)],
}

macro_rules! getter {
    ($name:ident, $variant:ident, $type:ty) => {
        /// The key's value, or `default`; an error when there is neither.
        pub fn $name(
            &mut self,
            key: &'static Key,
            default: Option<$type>,
        ) -> Result<$type, ConfigError> {
            let value = match self.config.get(key) {
                Some(Value::$variant(value)) => value.to_owned(),
                _ => default.ok_or_else(|| self.missing(key))?,
            };
            self.note(key, Value::$variant(value.to_owned()));
            Ok(value)
        }
    };
}

impl<'a> Resolver<'a> {
    pub fn new(config: &'a Config) -> Self {
        Resolver { config, settings: Settings::default(), examples: &[] }
    }

    getter!(flag, Flag, bool);
    getter!(number, Number, u32);
    getter!(numbers, Numbers, Vec<u32>);
    getter!(text, Text, String);

    /// The value of an option, which counts as a setting only where it is not `off`.
    pub fn option(&mut self, key: &'static Key, off: Value) -> Value {
        let value = self.config.get(key).unwrap_or(&off).clone();
        if value != off {
            self.note(key, value.clone());
        }
        value
    }

    /// The same for a number.
    pub fn count(&mut self, key: &'static Key, off: u32) -> u32 {
        match self.option(key, Value::Number(off)) {
            Value::Number(number) => number,
            _ => off,
        }
    }

    /// The same for a list of routers, which is off while it is empty.
    pub fn set(&mut self, key: &'static Key) -> Vec<u32> {
        match self.option(key, Value::Numbers(Vec::new())) {
            Value::Numbers(numbers) => numbers,
            _ => Vec::new(),
        }
    }

    /// The same for a list of lists.
    pub fn rows(&mut self, key: &'static Key) -> &'a [Vec<u32>] {
        match self.config.get(key) {
            Some(value @ Value::Rows(rows)) if !rows.is_empty() => {
                self.note(key, value.clone());
                rows
            }
            _ => &[],
        }
    }

    /// Refuses a key's value unless it is what it `must` be.
    pub fn require(&self, key: &Key, holds: bool, must: &str) -> Result<(), ConfigError> {
        let error = || self.config.error(key, &format!("`{}` must be {must}", key.name), None);
        holds.then_some(()).ok_or_else(error)
    }

    /// A number of `things` that follows from a key, unless it has overflowed or is past its limit.
    pub fn within(
        &self,
        key: &Key,
        count: Option<u32>,
        limit: u32,
        things: &str,
    ) -> Result<u32, ConfigError> {
        let cause =
            || format!("`{}` takes the network past the limit of {limit} {things}", key.name);
        count.filter(|&count| count <= limit).ok_or_else(|| self.config.error(key, &cause(), None))
    }

    pub fn note(&mut self, key: &'static Key, value: Value) {
        self.settings.0.push((key, value));
    }

    pub fn missing(&self, key: &Key) -> ConfigError {
        let (table, leaf) = key.parts();
        let size = self.examples.iter().find(|example| example.0 == key);
        let mut hint =
            format!("add `{leaf} = {}` under [{table}]", size.map_or(key.example, |size| size.1));
        let cause = if self.config.settings.is_empty() {
            hint += ", or let `flitwise init` write a config";
            format!("the config is empty, but `{}` is required", key.name)
        } else {
            format!("`{}` is missing", key.name)
        };
        self.config.error(keys::KIND, &cause, Some(&hint))
    }
}
