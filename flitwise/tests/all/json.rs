//! A report as JSON. Unlike `serde_json::Value`, it fails a test that asks for a key which is not
//! there, so that two missing keys are never found equal.

use std::{collections::BTreeMap, fmt, ops::Index};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Json {
    Array(Vec<Json>),
    Object(BTreeMap<String, Json>),
    Plain(Value),
}

impl Json {
    fn plain(&self) -> Option<&Value> {
        if let Json::Plain(value) = self { Some(value) } else { None }
    }

    pub fn as_array(&self) -> Option<&Vec<Json>> {
        if let Json::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&BTreeMap<String, Json>> {
        if let Json::Object(fields) = self { Some(fields) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.plain()?.as_str()
    }

    pub fn as_f64(&self) -> Option<f64> {
        self.plain()?.as_f64()
    }

    pub fn as_u64(&self) -> Option<u64> {
        self.plain()?.as_u64()
    }

    pub fn is_string(&self) -> bool {
        self.as_str().is_some()
    }

    pub fn is_null(&self) -> bool {
        self.plain().is_some_and(Value::is_null)
    }

    /// The value of a key that may be missing.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.as_object()?.get(key)
    }

    /// Whether some text within it has `words`.
    pub fn mentions(&self, words: &str) -> bool {
        match self {
            Json::Array(items) => items.iter().any(|item| item.mentions(words)),
            _ => self.as_str().is_some_and(|text| text.contains(words)),
        }
    }

    fn equals(&self, other: &Value) -> bool {
        match self.as_f64() {
            Some(number) => other.as_f64() == Some(number),
            None => json!(self) == *other,
        }
    }
}

impl Index<&str> for Json {
    type Output = Json;

    #[track_caller]
    fn index(&self, key: &str) -> &Json {
        self.get(key).unwrap_or_else(|| panic!("there is no `{key}` in {self:#}"))
    }
}

impl Index<usize> for Json {
    type Output = Json;

    #[track_caller]
    fn index(&self, place: usize) -> &Json {
        &self.as_array().unwrap_or_else(|| panic!("{self} is no list"))[place]
    }
}

impl<T: Serialize + ?Sized> PartialEq<T> for Json {
    fn eq(&self, other: &T) -> bool {
        self.equals(&json!(other))
    }
}

/// So that several values can be compared at once, in an array.
macro_rules! compare_by_reference {
    ($($plain:ty),*) => {$(
        impl PartialEq<$plain> for &Json {
            fn eq(&self, other: &$plain) -> bool {
                self.equals(&json!(other))
            }
        }
    )*};
}
compare_by_reference!(i32, bool);

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        json!(self).fmt(f)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[test]
#[should_panic(expected = "there is no `sent`")]
fn a_missing_key_fails() {
    let report: Json = serde_json::from_str("{}").unwrap();
    assert_eq!(report["sent"], report["delivered"]);
}
