//! The pieces of Verilog as data. Templates print them, and nothing else writes Verilog.

mod expression;
pub mod filters;
mod instance;

pub(crate) use self::instance::Instances;
pub use self::{
    expression::{Expr, any_of, concat},
    instance::{Instance, Module, Parameter},
};

/// An identifier from its words, as in `name!("from", port, "request")`.
macro_rules! name {
    ($($word:expr),+) => { [$($word.to_string()),+].join("_") };
}

/// The wire of such a name.
macro_rules! wire {
    ($($word:expr),+) => { $crate::verilog::Expr::Name($crate::verilog::name!($($word),+)) };
}

/// A block's parameters, as in `sizes![VCS = 2, DEPTH = depth]`.
macro_rules! sizes {
    ($($name:ident = $value:expr),* $(,)?) => {
        vec![$($crate::verilog::Parameter { name: stringify!($name), value: $value.into() }),*]
    };
}

pub(crate) use name;
pub(crate) use sizes;
pub(crate) use wire;

/// A word with a number, as in `vc1`.
pub fn numbered(word: &str, number: impl ToString) -> String {
    word.to_owned() + &number.to_string()
}

/// A number under a name, which a template declares as a `localparam`.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub value: usize,
}

impl From<&Named> for Expr {
    fn from(named: &Named) -> Self {
        wire!(named.name)
    }
}
