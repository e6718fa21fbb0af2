//! The traffic flags of `simulate`, `cosim` and `sweep`.

mod flags;
mod resolve;
mod spooled;

use std::path::PathBuf;

use clap::value_parser;
use flitwise_model::traffic::{Burst, MAX_CYCLES, MAX_PACKET_FLITS, Rate};

pub(crate) use self::{
    flags::TrafficFlag,
    resolve::{COSIM_TRAFFIC, SIMULATE_TRAFFIC},
    spooled::Log,
};
use super::{
    clocks::{Cycles, ForClock},
    values::span,
};

/// What a run sends.
#[derive(Clone, Debug, Default, clap::Args, serde::Serialize, serde::Deserialize)]
#[command(next_help_heading = "Traffic", allow_negative_numbers = true)]
pub struct TrafficArgs {
    /// uniform (the default), transpose, tornado, neighbor, random-permutation, permutation:TO,TO,..., all-to-all,
    /// hotspot:ENDPOINT:SHARE, request-reply, identity, exchange, cube:BIT, pm2:+BIT, pm2:-BIT, shift:STEPS,
    /// bitcomp, shuffle, unshuffle, butterfly, bitrev; those four on some bits, as sub-shuffle:BITS
    /// or super-shuffle:BITS; or sub-shift:STEPS:BITS
    #[arg(long, value_name = "NAME")]
    pub traffic: Option<String>,
    /// A rate for each pair, from a file: source,destination,rate; a square of rates; or a task graph
    #[arg(long, value_name = "FILE")]
    pub flows: Option<PathBuf>,
    /// Place the nodes of --flows or --replay on endpoints, from a CSV file: guest,host
    #[arg(long, value_name = "FILE")]
    pub mapping: Option<PathBuf>,
    /// Flits offered for each endpoint and cycle [default: 0.1; cosim: 0.4; request-reply: 1; flows: as written]
    #[arg(long, value_name = "F", value_parser = load)]
    pub load: Option<f64>,
    /// With request-reply: the requests that an endpoint may have under way [default: 4]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=4096))]
    pub outstanding: Option<u32>,
    /// Flits in a packet: N, or A..B inclusive [default: 4; cosim: 1..8]
    #[arg(long, value_name = "N|A..B", value_parser = packet_flits)]
    pub packet_flits: Option<(u32, u32)>,
    /// Have each sender on for ON cycles on average, and then off for OFF, or for as long as the load needs
    #[arg(long, value_name = "ON[:OFF]")]
    pub burst: Option<Burst>,
    /// Cycles of injection, after the warm-up [default: 10000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_CYCLES))]
    pub cycles: Option<u64>,
    /// Cycles before the measurement [default: a tenth of --cycles, at most 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_CYCLES))]
    pub warmup: Option<u64>,
    /// Chance that a sender holds back a beat for a cycle [default: 0; cosim: 0.2]
    #[arg(long, value_name = "P", value_parser = stall)]
    pub source_stall: Option<f64>,
    /// Chance that a receiver is not ready in a cycle [default: 0; cosim: 0.2]
    #[arg(long, value_name = "P", value_parser = stall)]
    pub sink_stall: Option<f64>,
    /// Share of the packets that get a tdest or an address that leads nowhere, where there is one [default: 0]
    #[arg(long, value_name = "P", value_parser = load)]
    pub misaddress: Option<f64>,
    /// Share of the packets that go to a group [default: 0; cosim: 0.2, where there are groups]
    #[arg(long, value_name = "P", value_parser = load)]
    pub multicast: Option<f64>,
    /// Reset the network in this cycle; may be repeated
    #[arg(long, value_name = "CYCLE", value_parser = value_parser!(u64).range(..=MAX_CYCLES))]
    pub reset_at: Vec<u64>,
    /// Reset it every so many cycles, while packets are created
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(2..=MAX_CYCLES))]
    pub reset_every: Option<u64>,
    /// An endpoint's clock, in the network's cycles; without a name, all [default: 1; cosim: drawn]
    #[arg(long, value_name = "[NAME=]PERIOD[@PHASE]")]
    pub clock: Vec<ForClock<Rate>>,
    /// Hold a reset in these cycles: clk is the network's; without a name, all the others
    #[arg(long, value_name = "[NAME=]A..B")]
    pub hold_reset: Vec<ForClock<Cycles>>,
    /// The seed of all that is random [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Send exactly the packets of a CSV file: cycle,source,destination,flits
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Run exactly the packets, payloads, stalls and resets of a TOML file, as a saved failure has
    #[arg(long, value_name = "FILE")]
    pub stimulus: Option<PathBuf>,
    /// Write each packet, with the cycle of its delivery, to a CSV file
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

pub(crate) fn load(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|load| (0.0..=1.0).contains(load))
        .ok_or("must be a number from 0 to 1")
}

fn stall(text: &str) -> Result<f64, &'static str> {
    let chance = text.parse().ok().filter(|chance| (0.0..1.0).contains(chance));
    chance.ok_or("must be at least 0 and below 1; at 1 nothing would ever move")
}

pub(crate) fn packet_flits(text: &str) -> Result<(u32, u32), String> {
    span(text)
        .filter(|&(shortest, longest)| 1 <= shortest && longest <= MAX_PACKET_FLITS)
        .ok_or(format!("must be N or A..B, from 1 to {MAX_PACKET_FLITS}, the smaller first"))
}
