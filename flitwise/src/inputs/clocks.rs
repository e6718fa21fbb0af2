//! The flags `--clock` and `--hold-reset`.

use std::{
    fmt,
    fmt::{Display, Formatter},
    ops::Range,
    str::FromStr,
};

use flitwise_model::traffic::{HeldReset, MAX_CYCLES, Rate};
use flitwise_network::{ClockId, DomainId, Network};

use super::span;
use crate::Error;

/// A value for one clock or reset, as `NAME=VALUE`, or without a name for all of the endpoints' own.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct ForClock<T> {
    /// Which one.
    pub name: Option<String>,
    /// Its value.
    pub value: T,
}

/// Some cycles, as `A..B`, both ends included, or as one number.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Cycles(pub Range<u64>);

impl<T: FromStr> FromStr for ForClock<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        let (name, value) =
            text.split_once('=').map_or((None, text), |(name, value)| (Some(name), value));
        Ok(ForClock { name: name.map(|name| name.trim().into()), value: value.parse()? })
    }
}

impl<T: Display> Display for ForClock<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(f, "{name}=")?;
        }
        self.value.fmt(f)
    }
}

impl FromStr for Cycles {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        span(text)
            .filter(|&(_, last): &(u64, u64)| last <= MAX_CYCLES)
            .map(|(first, last)| Cycles(first..last + 1))
            .ok_or("cycles are N or A..B, the smaller first")
    }
}

impl Display for Cycles {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}..{}", self.0.start, self.0.end - 1)
    }
}

impl<T: Display> ForClock<T> {
    fn refusal(&self, flag: &str, cause: impl Display) -> Error {
        Error::Argument(format!("{flag} {self}: {cause}"))
    }
}

/// The rate of each of the endpoints' clocks. Of several flags for one, the last counts.
pub(super) fn rates(
    flags: &[ForClock<Rate>],
    network: &Network,
    default: impl Fn(ClockId) -> Rate,
) -> Result<Vec<Rate>, Error> {
    let mut rates = Vec::from_iter(ClockId::all(network.clocks()).skip(1).map(default));
    for flag in flags {
        let refuse = |cause: &str| flag.refusal("--clock", cause);
        match flag.name.as_deref().map(|name| network.clock_named(name)) {
            None if rates.is_empty() => {
                return Err(refuse("no endpoint has its own clock; the network's is named `clk`"));
            }
            None => rates.fill(flag.value),
            Some(Err(cause)) => return Err(refuse(&cause)),
            Some(Ok(ClockId::NETWORK)) => {
                return Err(refuse("the others are measured against `clk`"));
            }
            Some(Ok(clock)) => rates[clock.index() - 1] = flag.value,
        }
    }
    Ok(rates)
}

pub(super) fn held_resets(
    flags: &[ForClock<Cycles>],
    network: &Network,
) -> Result<Vec<HeldReset>, Error> {
    let mut all = Vec::new();
    for flag in flags {
        let refuse = |cause: &str| flag.refusal("--hold-reset", cause);
        let held = |domain| HeldReset { domain, cycles: flag.value.0.clone() };
        match &flag.name {
            None if network.domains() == 1 => {
                return Err(refuse(
                    "no endpoint has its own clock or reset; the network's is named `clk`",
                ));
            }
            None => all.extend(DomainId::all(network.domains()).skip(1).map(held)),
            Some(name) => {
                all.push(held(network.domain_named(name).map_err(|cause| refuse(&cause))?))
            }
        }
    }
    Ok(all)
}
