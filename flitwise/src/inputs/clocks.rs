//! The flags `--clock` and `--hold-reset`.

use std::{
    fmt::{self, Display, Formatter},
    ops::Range,
    str::FromStr,
};

use flitwise_model::traffic::{HeldReset, MAX_CYCLES, Rate};
use flitwise_network::{ClockId, Network};

use super::span;
use crate::Error;

/// A value for one clock, as `NAME=VALUE`, or without a name for all of the endpoints' clocks.
#[derive(Clone, Debug)]
pub struct ForClock<T> {
    name: Option<String>,
    value: T,
}

/// Some cycles, as `A..B`, both ends included, or as one number.
#[derive(Clone, Debug)]
pub struct Cycles(Range<u64>);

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
        self.name.iter().try_for_each(|name| write!(f, "{name}="))?;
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
    fn of(network: &Network, clock: ClockId, value: T) -> String {
        ForClock { name: Some(network.clock_name(clock).into()), value }.to_string()
    }

    fn clocks(&self, network: &Network, flag: &str) -> Result<Vec<ClockId>, Error> {
        let Some(name) = &self.name else {
            if network.clocks() == 1 {
                let cause = "no endpoint has its own clock; the network's is named `clk`";
                return Err(Error::Argument(format!("{flag} {self}: {cause}")));
            }
            return Ok(ClockId::all(network.clocks()).skip(1).collect());
        };
        Ok(vec![
            network
                .clock_named(name)
                .map_err(|cause| Error::Argument(format!("{flag} {self}: {cause}")))?,
        ])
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
        for clock in flag.clocks(network, "--clock")? {
            let own = || {
                Error::Argument(format!("--clock {flag}: the others are measured against `clk`"))
            };
            rates[clock.index().checked_sub(1).ok_or_else(own)?] = flag.value;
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
        let clocks = flag.clocks(network, "--hold-reset")?.into_iter();
        all.extend(clocks.map(|clock| HeldReset { clock, cycles: flag.value.0.clone() }));
    }
    Ok(all)
}

/// Both lists, as the flags take them.
pub(super) fn spelt(
    rates: &[Rate],
    held: &[HeldReset],
    network: &Network,
) -> (Vec<String>, Vec<String>) {
    let rates = ClockId::all(network.clocks()).skip(1).zip(rates);
    let held = held.iter().filter(|own| !own.cycles.is_empty());
    (
        rates.map(|(clock, rate)| ForClock::of(network, clock, rate)).collect(),
        held.map(|own| ForClock::of(network, own.clock, Cycles(own.cycles.clone()))).collect(),
    )
}
