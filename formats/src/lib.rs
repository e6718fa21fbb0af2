//! The files that users give flitwise: tables, graphs, TOML, and those that a config names.
//!
//! Nothing in a file is passed over in silence: what is not read is named in a note, and what could
//! be read in two ways is refused. The caller opens the files, so nothing here does I/O.

pub mod config;
mod error;
mod graph;
mod table;
pub mod toml_file;

pub use error::{Notes, TableError};
pub use graph::{Edge, GraphFile};
pub use table::{CLASS, Column, DESTINATION, Row, SOURCE, Table, number, whole_number};
