//! The punctuation that templates put round numbers and lists.

use std::fmt::Display;

use askama::{Result, Template, Values};
use flitwise_network::Pin;

use super::Expr;

#[derive(Template)]
#[template(source = "[<$ highest $>:0]", ext = "v")]
pub struct Range {
    highest: u64,
}

/// A number of bits, in any of the types that templates have them in.
pub trait Width {
    fn count(&self) -> u64;
}

macro_rules! widths {
    ($($number:ty),*) => {$(
        impl Width for $number {
            fn count(&self) -> u64 {
                *self as u64
            }
        }
    )*};
}

widths!(u8, u32, usize);

impl<T: Width> Width for &T {
    fn count(&self) -> u64 {
        T::count(self)
    }
}

/// The range of a vector of `width` bits.
#[askama::filter_fn]
pub fn bits(width: impl Width, _: &dyn Values) -> Result<Range> {
    Ok(Range { highest: width.count() - 1 })
}

/// A concatenation of wires that are given lowest bits first.
#[askama::filter_fn]
pub fn concat(wires: impl AsRef<[Expr]>, _: &dyn Values) -> Result<Expr> {
    Ok(super::concat(wires.as_ref().iter().cloned()))
}

/// The OR of some bits.
#[askama::filter_fn]
pub fn any_of(bits: impl AsRef<[Expr]>, _: &dyn Values) -> Result<Expr> {
    Ok(super::any_of(bits.as_ref().iter().cloned()))
}

#[derive(Template)]
#[template(path = "verilog/port.v")]
pub struct Port {
    pin: Pin,
}

/// The declaration of a port, with no range if it is one bit.
#[askama::filter_fn]
pub fn port(pin: &Pin, _: &dyn Values) -> Result<Port> {
    Ok(Port { pin: pin.clone() })
}

/// An address, in hexadecimal digits without a prefix.
#[askama::filter_fn]
pub fn hex(address: impl std::fmt::LowerHex, _: &dyn Values) -> Result<String> {
    Ok(format!("{address:08x}"))
}

/// Text in quotes, as Python and YAML both read it.
#[askama::filter_fn]
pub fn quoted(text: impl Display, _: &dyn Values) -> Result<String> {
    Ok(serde_json::Value::from(text.to_string()).to_string())
}
