//! The whole numbers of a TOML file.

use std::ops::RangeInclusive;

use flitwise_network::{ConfigError, config::Source};
use toml::{Spanned, de::DeValue};

/// A value of `key` that must be a whole number.
pub fn whole_number(
    source: &Source,
    key: &str,
    value: &Spanned<DeValue>,
    range: RangeInclusive<u64>,
) -> Result<u64, ConfigError> {
    let integer = value.get_ref().as_integer();
    let number =
        integer.and_then(|integer| u64::from_str_radix(integer.as_str(), integer.radix()).ok());
    number.filter(|number| range.contains(number)).ok_or_else(|| {
        let (min, max) = range.into_inner();
        source.error(
            Some(value.span()),
            &format!("`{key}` takes whole numbers from {min} to {max}"),
            None,
        )
    })
}

/// Refuses a `format` that is past the `newest`.
pub fn check_format(
    source: &Source,
    format: &Spanned<DeValue>,
    newest: u64,
) -> Result<(), ConfigError> {
    if whole_number(source, "format", format, 1..=u64::MAX)? <= newest {
        return Ok(());
    }
    let cause = format!("this flitwise reads up to format {newest}; a newer one is needed");
    Err(source.error(Some(format.span()), &cause, None))
}
