//! The formats in which users keep tables and graphs. Nothing in a file is passed over in silence:
//! what is not read is named in a note, and what could be read in two ways is refused.

mod columns;
mod dot;
mod graph;
mod numbers;
mod row;
mod table;
mod xml;

pub use columns::{CLASS, Column, DESTINATION, SOURCE};
pub use graph::{Edge, GraphFile};
pub use numbers::{number, whole_number};
pub use row::Row;
pub use table::Table;

/// Takes what a reader has to say of a file that it accepts.
pub type Notes<'a> = &'a dyn Fn(String);

/// A mistake in a file.
#[derive(Debug, thiserror::Error)]
#[error("{name}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct TableError {
    name: String,
    line: Option<u64>,
    cause: String,
}

impl TableError {
    /// One that has no line.
    pub fn in_file(name: &str, cause: impl ToString) -> Self {
        TableError { name: name.into(), line: None, cause: cause.to_string() }
    }
}

/// Names in a message, as in `` `a`, `b` ``.
fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    format!("`{}`", Vec::from_iter(names).join("`, `"))
}
