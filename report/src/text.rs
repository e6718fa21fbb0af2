//! Pieces that several reports share.

use std::fmt::{Display, Formatter, Result};

use flitwise_host::tools::Found;
use flitwise_network::config::Settings;

/// The most items of a list that a report prints; `--json` has them all.
const LONGEST_LIST: usize = 16;

/// One line of a table of figures.
pub fn row(f: &mut Formatter, name: &str, value: impl Display) -> Result {
    writeln!(f, "  {name:<26} {value}")
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn shortened<T: Display>(items: &[T]) -> String {
    let shown = joined(items.iter().take(LONGEST_LIST), ", ");
    match items.len().saturating_sub(LONGEST_LIST) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

pub fn tools(tools: &[Found]) -> String {
    joined(tools.iter().map(|tool| format!("{} {}", tool.name, tool.version)), ", ")
}

pub fn settings(f: &mut Formatter, settings: &Settings) -> Result {
    writeln!(f, "settings")?;
    settings.iter().try_for_each(|(key, value)| match value {
        flitwise_network::config::Value::Numbers(list) => {
            row(f, key.name, format!("[{}]", shortened(list)))
        }
        _ => row(f, key.name, value),
    })
}
