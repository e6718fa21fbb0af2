//! The name of an FPGA family.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use flitwise_fpga::{FAMILIES, Family};

/// A parser of the names of those families that `suits` accepts.
pub(crate) fn family(suits: fn(&Family) -> bool) -> impl TypedValueParser<Value = &'static Family> {
    let names = FAMILIES.iter().filter(|family| suits(family)).map(|family| family.name);
    PossibleValuesParser::new(names).try_map(|name| {
        let is_named = |family: &&Family| family.name.eq_ignore_ascii_case(&name);
        FAMILIES.iter().copied().find(is_named).ok_or("unknown family")
    })
}
