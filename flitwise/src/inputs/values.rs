//! Values that flags and suites share.

use std::{
    env,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use flitwise_cosim::Check;
use flitwise_host::IoContext;

use crate::Error;

/// A year: any longer is a slip.
const MOST_SECONDS: f64 = 365.0 * 86_400.0;

/// Reads a time limit.
pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds| 0.0 < seconds && seconds <= MOST_SECONDS);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("must be a number of seconds, above 0 and up to a year")
}

/// Reads `A..B`, the smaller first, or one number that is both.
pub(crate) fn span<T: FromStr + PartialOrd>(text: &str) -> Option<(T, T)> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    first.trim().parse().ok().zip(last.trim().parse().ok()).filter(|(first, last)| first <= last)
}

/// Reads a percentage.
pub(crate) fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("must be a number from 0 to 100")
}

/// Reads `--check`.
pub(crate) fn check() -> impl TypedValueParser<Value = Check> {
    PossibleValuesParser::new(Check::ALL.map(|check| check.0))
        .try_map(|word| Check::named(&word).ok_or("no such check"))
}

/// The binary that is running.
pub(crate) fn this_program() -> Result<PathBuf, Error> {
    Ok(env::current_exe().doing("find", Path::new("flitwise"))?)
}
