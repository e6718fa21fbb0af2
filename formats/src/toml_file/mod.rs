//! The TOML files that are no configs, such as suites and stimuli. Their errors look like a config's.

mod long_table;
mod numbers;
mod table;

pub use long_table::{Item, LongTable};
pub use table::Table;
