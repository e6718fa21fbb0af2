//! A run that is spelt out: every packet, payload, stall and reset. It is saved as TOML.

use std::fmt::{self, Display, Formatter};

use flitwise_model::traffic::{MAX_CYCLES, Packet, Packets, Stall, Stalls, Traffic};
use flitwise_network::{
    ConfigError, EndpointId, Network,
    config::{Source, Table},
};

use crate::bits;

const FORMAT: u64 = 1;

/// A packet with its payload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sent {
    /// When it joins its sender's queue.
    pub cycle: u64,
    /// Its sender.
    pub source: EndpointId,
    /// Its `tdest`.
    pub destination: EndpointId,
    /// Each beat's `tdata`, in pieces of 32 bits from the lowest.
    pub data: Vec<Vec<u32>>,
}

/// All that a network's inputs do in a run. It displays as its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Stimulus {
    /// The seed of the registers' values before reset.
    pub seed: u64,
    /// The run is at least this long.
    pub cycles: u64,
    /// The cycles in which `rst` is high.
    pub resets: Vec<u64>,
    /// When senders hold back their next beats.
    pub source_stalls: Vec<Stall>,
    /// When receivers are not ready.
    pub sink_stalls: Vec<Stall>,
    /// A packet's number is its place here.
    pub packets: Vec<Sent>,
}

impl Stimulus {
    /// The largest file.
    pub const MAX_BYTES: u64 = 1 << 28;

    /// The run without its payloads, as the driver takes it.
    pub fn traffic(&self) -> Traffic {
        let packet = |(number, sent): (u64, &Sent)| {
            let Sent { cycle, source, destination, .. } = *sent;
            Packet { number, cycle, source, destination, flits: sent.data.len() as u32 }
        };
        Traffic {
            packets: Packets::Trace((0..).zip(&self.packets).map(packet).collect()),
            warmup: 0,
            cycles: self.cycles,
            source_stalls: Stalls::Listed(self.source_stalls.clone()),
            sink_stalls: Stalls::Listed(self.sink_stalls.clone()),
            resets: self.resets.clone(),
            reset_every: None,
            seed: self.seed,
        }
    }

    /// Reads a stimulus for a network.
    pub fn parse(source: &Source, network: &Network) -> Result<Self, ConfigError> {
        let entries = source.table()?;
        let keys =
            ["format", "seed", "cycles", "reset_at", "source_stalls", "sink_stalls", "packets"];
        let file = Table::of_file(source, &entries, FORMAT)?.only(&keys)?;
        // A file that was cut to nothing must not pass for a run without packets.
        file.required("format")?;
        let number = |table: &Table, key, max| table.number(key, table.required(key)?, 0..=max);
        let or = |key, max, default| file.get(key).map_or(Ok(default), |_| number(&file, key, max));
        let last = network.endpoints() as u64 - 1;
        let stalls = |key| -> Result<_, ConfigError> {
            let stall = |table: Table| {
                let table = table.only(&["endpoint", "from", "cycles"])?;
                let from = number(&table, "from", MAX_CYCLES)?;
                let endpoint = EndpointId(number(&table, "endpoint", last)? as u16);
                Ok(Stall { endpoint, cycles: from..from + number(&table, "cycles", MAX_CYCLES)? })
            };
            file.tables(key)?.into_iter().map(stall).collect()
        };
        let packet = |table: Table| {
            let table = table.only(&["cycle", "source", "destination", "data"])?;
            Ok(Sent {
                cycle: number(&table, "cycle", MAX_CYCLES)?,
                source: EndpointId(number(&table, "source", last)? as u16),
                destination: EndpointId(number(
                    &table,
                    "destination",
                    (1 << network.id_width()) - 1,
                )? as u16),
                data: read_data(&table, network.data_width())?,
            })
        };
        let resets =
            file.list("reset_at").iter().map(|at| file.number("reset_at", at, 0..=MAX_CYCLES));
        Ok(Stimulus {
            seed: or("seed", u64::MAX, 1)?,
            cycles: or("cycles", MAX_CYCLES, 0)?,
            resets: resets.collect::<Result<_, _>>()?,
            source_stalls: stalls("source_stalls")?,
            sink_stalls: stalls("sink_stalls")?,
            packets: file.tables("packets")?.into_iter().map(packet).collect::<Result<_, _>>()?,
        })
    }
}

fn read_data(packet: &Table, width: u32) -> Result<Vec<Vec<u32>>, ConfigError> {
    let cause = format!("`data` takes one or more beats of {width} bits, in hex and in quotes");
    let wrong = |at| packet.error(at, &cause, Some("for example `data = [\"0x1\", \"0x0\"]`"));
    let (whole, beats) = (packet.required("data")?, packet.list("data"));
    if beats.is_empty() {
        return Err(wrong(whole));
    }
    let pieces = |text| bits::fit(bits::from_hex(text)?, width);
    beats
        .iter()
        .map(|beat| beat.get_ref().as_str().and_then(pieces).ok_or_else(|| wrong(beat)))
        .collect()
}

impl Display for Stimulus {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Stimulus { seed, cycles, resets, .. } = self;
        writeln!(f, "format = {FORMAT}\nseed = {seed}\ncycles = {cycles}\nreset_at = {resets:?}")?;
        for (key, stalls) in
            [("source_stalls", &self.source_stalls), ("sink_stalls", &self.sink_stalls)]
        {
            write!(f, "{key} = [")?;
            for Stall { endpoint, cycles } in stalls {
                let (from, cycles) = (cycles.start, cycles.end - cycles.start);
                write!(f, "\n  {{ endpoint = {endpoint}, from = {from}, cycles = {cycles} }},")?;
            }
            writeln!(f, "{}]", if stalls.is_empty() { "" } else { "\n" })?;
        }
        for (number, Sent { cycle, source, destination, data }) in self.packets.iter().enumerate() {
            let beats = Vec::from_iter(data.iter().map(|beat| bits::hex(beat.iter().copied())));
            writeln!(f, "\n[[packets]]  # number {number}\ncycle = {cycle}\nsource = {source}")?;
            writeln!(f, "destination = {destination}\ndata = {beats:?}")?;
        }
        Ok(())
    }
}
