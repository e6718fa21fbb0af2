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
        keys::ALL.iter().filter_map(|key| {
            self.0.iter().find(|(known, _)| known.name == key.name).map(|(_, value)| (*key, value))
        })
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

impl Resolver<'_> {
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

    pub fn note(&mut self, key: &'static Key, value: Value) {
        self.settings.0.push((key, value));
    }

    fn missing(&self, key: &Key) -> ConfigError {
        let (table, leaf) = key.parts();
        let mut hint = format!("add `{leaf} = {}` under [{table}]", key.example);
        let cause = if self.config.settings.is_empty() {
            hint += ", or let `flitwise init` write a config";
            format!("the config is empty, but `{}` is required", key.name)
        } else {
            format!("`{}` is missing", key.name)
        };
        self.config.error(keys::KIND, &cause, Some(&hint))
    }
}
