//! The punctuation that templates put round numbers and lists.

use std::fmt::Display;

use askama::{Result, Values};
use flitwise_network::Pin;

/// Lists longer than this are set one item a line.
const LINE: usize = 80;

/// The range of a vector of `width` bits.
#[askama::filter_fn]
pub fn bits(width: impl Display, _: &dyn Values) -> Result<String> {
    let width: usize = width.to_string().parse().map_err(askama::Error::custom)?;
    Ok(format!("[{}:0]", width - 1))
}

/// A concatenation of wires that are given lowest bits first.
#[askama::filter_fn]
pub fn concat(wires: impl AsRef<[String]>, _: &dyn Values) -> Result<String> {
    let wires = wires.as_ref();
    let highest_first: Vec<_> = wires.iter().rev().map(String::as_str).collect();
    Ok(match highest_first.join(", ") {
        single if wires.len() == 1 => single,
        short if short.len() <= LINE => format!("{{{short}}}"),
        _ => format!("{{{}}}", highest_first.join(",\n                    ")),
    })
}

/// The OR of some bits.
#[askama::filter_fn]
pub fn any_of(bits: impl AsRef<[String]>, _: &dyn Values) -> Result<String> {
    let bits = bits.as_ref();
    Ok(match bits.join(" || ") {
        _ if bits.is_empty() => "1'b0".into(),
        short if short.len() <= LINE => short,
        _ => bits.join(" ||\n      "),
    })
}

/// The declaration of a port, with no range if it is one bit.
#[askama::filter_fn]
pub fn port(pin: &Pin, _: &dyn Values) -> Result<String> {
    let range = if pin.width > 1 { format!("[{}:0] ", pin.width - 1) } else { String::new() };
    Ok(format!("{} wire {range}{}", if pin.is_input { "input " } else { "output" }, pin.name))
}

/// An address, without a prefix.
#[askama::filter_fn]
pub fn hex(address: impl std::fmt::LowerHex, _: &dyn Values) -> Result<String> {
    Ok(format!("{address:08x}"))
}

/// Text in quotes, as Python and YAML both read it.
#[askama::filter_fn]
pub fn quoted(text: impl Display, _: &dyn Values) -> Result<String> {
    Ok(serde_json::Value::from(text.to_string()).to_string())
}
