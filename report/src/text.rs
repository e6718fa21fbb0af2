//! Pieces that several reports share.

use std::fmt::{Display, Formatter, Result};

use flitwise_fpga::Area;
use flitwise_host::tools::Found;
use flitwise_network::config::{Settings, Value};

/// The most items of a list that a report prints; `--json` has them all.
pub const LONGEST_LIST: usize = 16;

/// One line of a table of figures.
pub fn row(f: &mut Formatter, name: &str, value: impl Display) -> Result {
    writeln!(f, "  {name:<26} {value}")
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Without the characters that XML cannot hold, not even escaped.
pub fn printable(text: &str) -> String {
    text.replace(|c| matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

pub fn shortened<T: Display>(items: &[T]) -> String {
    let shown = joined(items.iter().take(LONGEST_LIST), ", ");
    match items.len().saturating_sub(LONGEST_LIST) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The lengths of packets, as `--packet-flits` takes them.
pub fn lengths((shortest, longest): (u32, u32)) -> String {
    if shortest == longest { longest.to_string() } else { format!("{shortest}..{longest}") }
}

pub fn tools(tools: &[Found]) -> String {
    let named = |tool: &Found| joined([tool.name].into_iter().chain(tool.version.as_deref()), " ");
    joined(tools.iter().map(named), ", ")
}

pub fn replaced(f: &mut Formatter, blocks: &[String]) -> Result {
    if blocks.is_empty() { Ok(()) } else { row(f, "replaced blocks", joined(blocks, ", ")) }
}

pub fn area(f: &mut Formatter, area: &Area) -> Result {
    row(f, "LUTs", area.luts)?;
    row(f, "flip-flops", area.flip_flops)?;
    row(f, "block RAMs", area.block_rams)
}

pub fn settings(f: &mut Formatter, settings: &Settings) -> Result {
    writeln!(f, "settings")?;
    for (key, value) in settings.iter() {
        match value {
            Value::Numbers(list) => row(f, key.name, format!("[{}]", shortened(list))),
            Value::Names(list) => row(f, key.name, format!("[{}]", shortened(list))),
            Value::Rows(rows) if rows.iter().all(|pair| pair.len() <= 2) => row(
                f,
                key.name,
                format!(
                    "[{}]",
                    shortened(&Vec::from_iter(rows.iter().map(|pair| format!("{pair:?}"))))
                ),
            ),
            Value::Rows(rows) => row(f, key.name, format!("{} rows", rows.len())),
            Value::Tables(all) => {
                for table in all.iter().take(LONGEST_LIST) {
                    row(f, key.name, table)?;
                }
                let more = all.len().saturating_sub(LONGEST_LIST);
                if more > 0 { row(f, key.name, format!("and {more} more")) } else { Ok(()) }
            }
            _ => row(f, key.name, value),
        }?;
    }
    Ok(())
}
