//! Changes that might get a refused config accepted.

use std::fmt;

use super::{Config, ConfigError, Value, keys::Key};

/// A change to one key.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub key: &'static Key,
    /// None to leave the key out.
    pub value: Option<Value>,
}

impl Edit {
    pub fn set(key: &'static Key, value: impl Into<Value>) -> Self {
        Edit { key, value: Some(value.into()) }
    }

    pub fn leave_out(key: &'static Key) -> Self {
        Edit { key, value: None }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.value {
            Some(value) => write!(f, "set {} = {}", self.key.name, value.literal()),
            None => write!(f, "leave {} out", self.key.name),
        }
    }
}

/// A key that does not go with the rest of its config.
#[derive(Clone, Debug)]
pub(crate) struct Conflict {
    pub key: &'static Key,
    pub cause: String,
    /// What might help, the best first. None has been tried yet.
    pub edits: Vec<Edit>,
}

impl Config {
    /// An error at a key, which one of `edits` might fix, or else leaving the key out.
    pub(crate) fn conflict(&self, key: &'static Key, cause: &str, edits: &[Edit]) -> ConfigError {
        let edits = [edits, &[Edit::leave_out(key)]].concat();
        let conflict = Some(Box::new(Conflict { key, cause: cause.into(), edits }));
        ConfigError { conflict, ..self.error(key, cause, None) }
    }

    /// Such an error, if it `applies`.
    pub(crate) fn refuse_if(
        &self,
        applies: bool,
        key: &'static Key,
        cause: &str,
        edits: &[Edit],
    ) -> Result<(), ConfigError> {
        if applies { Err(self.conflict(key, cause, edits)) } else { Ok(()) }
    }

    /// The config after an edit, unless that changes nothing or is no value of its key.
    pub(crate) fn edited(&self, Edit { key, value }: &Edit) -> Option<Config> {
        let mut config = self.clone();
        match value {
            Some(value) => config.put(key, value.clone()).ok()?,
            None => config.remove(key),
        }
        (config.get(key) != self.get(key)).then_some(config)
    }
}
