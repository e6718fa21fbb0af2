//! What a reader has to say of a file.

use flitwise_network::ConfigError;

/// Takes what a reader has to say of a file that it accepts.
pub type Notes<'a> = &'a dyn Fn(String);

/// A mistake in a file.
#[derive(Debug, thiserror::Error)]
#[error("{name}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct TableError {
    pub(crate) name: String,
    pub(crate) line: Option<u64>,
    pub(crate) cause: String,
}

impl TableError {
    /// One that has no line.
    pub fn in_file(name: &str, cause: impl ToString) -> Self {
        TableError { name: name.into(), line: None, cause: cause.to_string() }
    }
}

/// Names in a message, as in `` `a`, `b` ``.
pub(crate) fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    format!("`{}`", Vec::from_iter(names).join("`, `"))
}

impl From<TableError> for ConfigError {
    fn from(error: TableError) -> Self {
        ConfigError::unplaced(error)
    }
}
