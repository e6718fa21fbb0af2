//! The punctuation that templates put round numbers and lists.

use std::fmt::Display;

use askama::{Result, Values};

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
pub fn any_of(bits: &[String], _: &dyn Values) -> Result<String> {
    Ok(match bits.join(" || ") {
        _ if bits.is_empty() => "1'b0".into(),
        short if short.len() <= LINE => short,
        _ => bits.join(" ||\n      "),
    })
}
