//! Checks one TOML value against what its key accepts.

use std::{collections::HashSet, fmt, ops::Range};

use serde::{Deserialize, Serialize};
use toml::{Spanned, de::DeValue};

use super::{
    ConfigError,
    error::{Source, choice_hint, plain_word},
    identifier,
    keys::{Accepts, Key, MAX_ROUTERS},
    links::Links,
    record::Record,
};

/// The checked value of a key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    /// `true` or `false`.
    Flag(bool),
    /// A whole number.
    Number(u32),
    /// A list of whole numbers.
    Numbers(Vec<u32>),
    /// A list of lists of them.
    Rows(Vec<Vec<u32>>),
    /// A name, or a word in its plain spelling.
    Text(String),
    /// A list of names.
    Names(Vec<String>),
    /// A list of tables.
    #[serde(skip_deserializing)]
    Tables(Vec<Record>),
}

impl Value {
    /// As one word.
    pub fn spelling(&self) -> String {
        self.to_string().replace([' ', '"'], "")
    }

    /// As TOML has it.
    pub fn literal(&self) -> String {
        match self {
            Value::Text(text) => format!("\"{text}\""),
            other => other.to_string(),
        }
    }

    /// Refuses a value that a key does not take. One from a file is checked as it is read.
    pub(super) fn check(&self, key: &Key, origin: &Source) -> Result<(), ConfigError> {
        if self.suits(key.accepts) {
            return Ok(());
        }
        let hint = format!("for example `{} = {}`", key.parts().1, key.example);
        Err(origin.error(
            None,
            &format!("`{}` cannot be {}", key.name, self.literal()),
            Some(&hint),
        ))
    }

    fn suits(&self, accepts: Accepts) -> bool {
        let are_routers = |routers: &Vec<u32>| routers.iter().all(|&router| router < MAX_ROUTERS);
        let is_name = |name: &String| identifier::spelling_fault(name).is_none();
        match (accepts, self) {
            (Accepts::Flag, Value::Flag(_)) | (Accepts::File | Accepts::Kind, Value::Text(_)) => {
                true
            }
            (Accepts::Number(min, max), Value::Number(number)) => (min..=max).contains(number),
            (Accepts::Numbers(min, max), Value::Numbers(numbers)) => {
                !numbers.is_empty() && numbers.iter().all(|number| (min..=max).contains(number))
            }
            (Accepts::Routers, Value::Numbers(routers)) => are_routers(routers),
            (Accepts::Rows, Value::Rows(rows)) => rows.iter().all(are_routers),
            (Accepts::Links { one_way }, Value::Rows(pairs)) => {
                let mut links = Links::default();
                let is_new = |pair: &Vec<u32>| matches!(pair[..], [from, to] if links.add([from, to], one_way).is_ok());
                pairs.iter().all(are_routers) && pairs.iter().all(is_new)
            }
            (Accepts::Identifier, Value::Text(name)) => identifier::fault(name).is_none(),
            (Accepts::Name, Value::Text(name)) => is_name(name),
            (Accepts::Names, Value::Names(names)) => {
                let mut seen = HashSet::new();
                names.iter().all(|name| is_name(name) && seen.insert(name.to_uppercase()))
            }
            (Accepts::Endpoints, Value::Names(words)) => !words.is_empty(),
            (Accepts::Word(words), Value::Text(word)) => words.contains(&word.as_str()),
            (Accepts::Tables(keys), Value::Tables(records)) => {
                !records.is_empty() && records.iter().all(|record| record.is_of(keys))
            }
            _ => false,
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Value::Flag(flag)
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Value::Number(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Text(text.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Flag(flag) => flag.fmt(f),
            Value::Number(number) => number.fmt(f),
            Value::Numbers(numbers) => write!(f, "{numbers:?}"),
            Value::Rows(rows) => write!(f, "{rows:?}"),
            Value::Text(text) => text.fmt(f),
            Value::Names(names) => write!(f, "{names:?}"),
            Value::Tables(records) => {
                write!(f, "[{}]", Vec::from_iter(records.iter().map(Record::to_string)).join(", "))
            }
        }
    }
}

/// Reads values for one key from one source.
pub(super) struct Reader<'a> {
    pub key: &'a Key,
    pub source: &'a Source,
    /// Where in the source the text that was parsed begins.
    pub offset: usize,
}

impl Reader<'_> {
    pub fn span<T>(&self, value: &Spanned<T>) -> Range<usize> {
        value.span().start + self.offset..value.span().end + self.offset
    }

    pub fn read(&self, value: &Spanned<DeValue>) -> Result<Value, ConfigError> {
        match (self.key.accepts, value.get_ref()) {
            (Accepts::Flag, DeValue::Boolean(flag)) => Ok(Value::Flag(*flag)),
            (Accepts::Flag, _) => Err(self.wrong_type(value, "must be true or false")),
            (Accepts::Number(min, max), _) => self.number(value, min, max).map(Value::Number),
            (Accepts::Numbers(min, max), DeValue::Array(items)) if !items.is_empty() => {
                let numbers = items.iter().map(|item| self.number(item, min, max));
                numbers.collect::<Result<_, _>>().map(Value::Numbers)
            }
            (Accepts::Numbers(..), _) => {
                Err(self.wrong_type(value, "must be a list of one or more whole numbers"))
            }
            (Accepts::Routers, _) => self.routers(value).map(Value::Numbers),
            (Accepts::Rows, DeValue::Array(rows)) => {
                rows.iter().map(|row| self.routers(row)).collect::<Result<_, _>>().map(Value::Rows)
            }
            (Accepts::Links { one_way }, DeValue::Array(pairs)) => self.links(pairs, one_way),
            (Accepts::Rows | Accepts::Links { .. }, _) => {
                Err(self.wrong_type(value, "must be a list of lists of routers"))
            }
            (Accepts::File, DeValue::String(path)) => Ok(Value::Text(path.to_string())),
            (Accepts::Identifier, DeValue::String(name)) => match identifier::fault(name) {
                None => Ok(Value::Text(name.to_string())),
                Some(fault) => Err(self.error(value, &fault, None)),
            },
            (Accepts::Name, DeValue::String(name)) => match identifier::spelling_fault(name) {
                None => Ok(Value::Text(name.to_string())),
                Some(fault) => Err(self.error(value, &fault, None)),
            },
            (Accepts::Tables(keys), DeValue::Array(items)) if !items.is_empty() => {
                let records = items.iter().map(|item| Record::read(self, keys, item));
                records.collect::<Result<_, _>>().map(Value::Tables)
            }
            (Accepts::Tables(_), _) => Err(self.no_tables(value)),
            (Accepts::Names, DeValue::Array(items)) => self.names(items).map(Value::Names),
            (Accepts::Names, _) => Err(self.wrong_type(value, "must be a list of names in quotes")),
            (Accepts::Endpoints, DeValue::Array(items)) if !items.is_empty() => {
                let word = |item: &Spanned<DeValue>| match item.get_ref().as_str() {
                    Some(name) => Ok(name.into()),
                    None => self.number(item, 0, u16::MAX.into()).map(|number| number.to_string()),
                };
                items.iter().map(word).collect::<Result<_, _>>().map(Value::Names)
            }
            (Accepts::Endpoints, _) => {
                Err(self.wrong_type(value, "must be a list of one or more endpoints"))
            }
            (Accepts::Word(words), DeValue::String(word)) => self.word(value, word, words),
            (Accepts::Kind, DeValue::String(word)) => Ok(Value::Text(plain_word(word))),
            _ => Err(self.wrong_type(value, "must be text in quotes")),
        }
    }

    fn number(&self, value: &Spanned<DeValue>, min: u32, max: u32) -> Result<u32, ConfigError> {
        let Some(integer) = value.get_ref().as_integer() else {
            return Err(self.wrong_type(value, "takes only whole numbers"));
        };
        let cause = match i128::from_str_radix(integer.as_str(), integer.radix()) {
            Ok(number) if (min.into()..=max.into()).contains(&number) => return Ok(number as u32),
            Ok(number) if number < min.into() => format!("must be at least {min}"),
            _ => format!("is past its limit of {max}"),
        };
        Err(self.error(value, &cause, None))
    }

    fn routers(&self, value: &Spanned<DeValue>) -> Result<Vec<u32>, ConfigError> {
        let items = value
            .get_ref()
            .as_array()
            .ok_or_else(|| self.wrong_type(value, "takes lists of routers"))?;
        items.iter().map(|item| self.number(item, 0, MAX_ROUTERS - 1)).collect()
    }

    fn links(&self, pairs: &[Spanned<DeValue>], one_way: bool) -> Result<Value, ConfigError> {
        let mut links = Links::default();
        for pair in pairs {
            let [from, to] = self.routers(pair)?[..] else {
                return Err(self.error(
                    pair,
                    "takes only pairs of routers",
                    Some("for example `[[0, 1], [1, 2]]`"),
                ));
            };
            links
                .add([from, to], one_way)
                .map_err(|cause| self.source.error(Some(self.span(pair)), &cause, None))?;
        }
        Ok(Value::Rows(if one_way { links.one_way } else { links.two_way }))
    }

    fn names(&self, items: &[Spanned<DeValue>]) -> Result<Vec<String>, ConfigError> {
        // The header has them in capitals, so two may not differ in letter case alone.
        let mut seen = HashSet::new();
        let name = |item: &Spanned<DeValue>| match item.get_ref().as_str() {
            None => Err(self.wrong_type(item, "takes only names in quotes")),
            Some(name) => match identifier::spelling_fault(name) {
                Some(fault) => Err(self.error(item, &format!("has a name that {fault}"), None)),
                None if seen.insert(name.to_uppercase()) => Ok(name.into()),
                None => Err(self.error(item, "has this name twice, letter case aside", None)),
            },
        };
        items.iter().map(name).collect()
    }

    fn word(
        &self,
        value: &Spanned<DeValue>,
        word: &str,
        words: &[&str],
    ) -> Result<Value, ConfigError> {
        let word = plain_word(word);
        if words.contains(&word.as_str()) {
            return Ok(Value::Text(word));
        }
        Err(self.error(value, "has an unknown value", Some(&choice_hint(&word, words))))
    }

    pub fn no_tables(&self, value: &Spanned<DeValue>) -> ConfigError {
        let hint = format!("write `[[{}]]`, with two pairs of brackets, above each", self.key.name);
        self.error(value, "must be a list of one or more tables", Some(&hint))
    }

    fn wrong_type(&self, value: &Spanned<DeValue>, cause: &str) -> ConfigError {
        let example = match (self.key.accepts, self.key.example) {
            (Accepts::Routers, "[]") => "[5]",
            (_, "[]") => "[[0, 1]]",
            (_, example) => example,
        };
        let hint = format!("for example `{} = {example}`", self.key.parts().1);
        self.error(value, cause, Some(&hint))
    }

    fn error(&self, value: &Spanned<DeValue>, cause: &str, hint: Option<&str>) -> ConfigError {
        self.source.error(Some(self.span(value)), &format!("`{}` {cause}", self.key.name), hint)
    }
}
