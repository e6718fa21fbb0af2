//! A stimulus as TOML.

use std::fmt::{self, Display, Formatter};

use flitwise_model::traffic::{HeldReset, MAX_CYCLES, Rate, Stall};
use flitwise_network::{
    ClockId, ConfigError, EndpointId, Network, PayloadField, StreamId, TrafficClass,
    config::{Source, Table},
};

use super::{Sent, Stimulus};
use crate::bits;

const FORMAT: u64 = 1;
const KEYS: [&str; 9] = [
    "format",
    "seed",
    "cycles",
    "reset_at",
    "clocks",
    "held_resets",
    "source_stalls",
    "sink_stalls",
    "packets",
];

/// The fields that a sender gives, each with its key.
fn fields(network: &Network) -> impl Iterator<Item = (&'static str, &PayloadField)> {
    network.payload().iter().filter(|field| field.is_sent()).map(|field| (&field.name[1..], field))
}

fn number(table: &Table, key: &str, max: u64) -> Result<u64, ConfigError> {
    table.number(key, table.required(key)?, 0..=max)
}

fn number_or(table: &Table, key: &str, max: u64, default: u64) -> Result<u64, ConfigError> {
    table.get(key).map_or(Ok(default), |_| number(table, key, max))
}

fn cycles(table: &Table) -> Result<std::ops::Range<u64>, ConfigError> {
    let from = number(table, "from", MAX_CYCLES)?;
    Ok(from..from + number(table, "cycles", MAX_CYCLES)?)
}

/// The stream of the endpoint at `key`, in the table's class.
fn stream(table: &Table, key: &str, network: &Network) -> Result<StreamId, ConfigError> {
    let endpoint = EndpointId(number(table, key, network.endpoints() as u64 - 1)? as u16);
    let written = table.required(key)?;
    network.check_sender(endpoint).map_err(|cause| table.error(written, &cause, None))?;
    let class = number_or(table, "class", u64::from(network.classes()) - 1, 0)?;
    Ok(network.stream(endpoint, TrafficClass(class as u8)))
}

fn clock(table: &Table, network: &Network) -> Result<ClockId, ConfigError> {
    let written = table.required("clock")?;
    network
        .clock_named(table.text("clock", written)?)
        .map_err(|cause| table.error(written, &cause, None))
}

fn read_packet(table: Table, network: &Network) -> Result<Sent, ConfigError> {
    let keys = ["cycle", "source", "destination", "class"].into_iter();
    let table = table.only(&Vec::from_iter(keys.chain(fields(network).map(|own| own.0))))?;
    let (cycle, sender) =
        (number(&table, "cycle", MAX_CYCLES)?, stream(&table, "source", network)?);
    let destination =
        EndpointId(number(&table, "destination", (1 << network.dest_width()) - 1)? as u16);
    let mut data = vec![Vec::new(); table.list("data").len()];
    for (key, field) in fields(network) {
        let cause = format!(
            "`{key}` takes one or more beats of {} bits, in hex and in quotes",
            field.width
        );
        let hint = format!("for example `{key} = [\"0x1\", \"0x0\"]`");
        let (whole, beats) = (table.required(key)?, table.list(key));
        if beats.is_empty() {
            return Err(table.error(whole, &cause, Some(&hint)));
        } else if beats.len() != data.len() {
            return Err(table.error(
                whole,
                &format!("`{key}` must have as many beats as `data`"),
                None,
            ));
        }
        for (own, beat) in data.iter_mut().zip(beats) {
            let pieces = beat
                .get_ref()
                .as_str()
                .and_then(|text| bits::fit(bits::from_hex(text)?, field.width));
            own.extend(pieces.ok_or_else(|| table.error(beat, &cause, Some(&hint)))?);
        }
    }
    let (source, class) = network.owner(sender);
    Ok(Sent { cycle, source, destination, class, data })
}

fn read_rates(file: &Table, network: &Network) -> Result<Vec<Rate>, ConfigError> {
    let mut rates = vec![Rate::NETWORK; network.clocks() - 1];
    for table in file.tables("clocks")? {
        let table = table.only(&["clock", "rate"])?;
        let (place, written) =
            (clock(&table, network)?.index().checked_sub(1), table.required("rate")?);
        let place = place
            .ok_or_else(|| table.error(written, "the network's own clock has no rate", None))?;
        rates[place] = table
            .text("rate", written)?
            .parse()
            .map_err(|cause| table.error(written, cause, None))?;
    }
    Ok(rates)
}

impl Stimulus {
    /// Reads a stimulus for a network.
    pub fn parse(source: &Source, network: &Network) -> Result<Self, ConfigError> {
        let entries = source.table()?;
        let file = Table::of_file(source, &entries, FORMAT)?.only(&KEYS)?;
        // A file that was cut to nothing must not pass for a run without packets.
        file.required("format")?;
        let stalls = |key| -> Result<_, ConfigError> {
            let stall = |table: Table| {
                let table = table.only(&["endpoint", "class", "from", "cycles"])?;
                Ok(Stall { stream: stream(&table, "endpoint", network)?, cycles: cycles(&table)? })
            };
            file.tables(key)?.into_iter().map(stall).collect()
        };
        let held = |table: Table| {
            let table = table.only(&["clock", "from", "cycles"])?;
            Ok(HeldReset { clock: clock(&table, network)?, cycles: cycles(&table)? })
        };
        let resets =
            file.list("reset_at").iter().map(|at| file.number("reset_at", at, 0..=MAX_CYCLES));
        let packets = file.tables("packets")?.into_iter().map(|table| read_packet(table, network));
        Ok(Stimulus {
            seed: number_or(&file, "seed", u64::MAX, 1)?,
            cycles: number_or(&file, "cycles", MAX_CYCLES, 0)?,
            resets: resets.collect::<Result<_, _>>()?,
            held_resets: file
                .tables("held_resets")?
                .into_iter()
                .map(held)
                .collect::<Result<_, ConfigError>>()?,
            rates: read_rates(&file, network)?,
            source_stalls: stalls("source_stalls")?,
            sink_stalls: stalls("sink_stalls")?,
            packets: packets.collect::<Result<_, _>>()?,
        })
    }

    /// Its file.
    pub fn text(&self, network: &Network) -> String {
        File { stimulus: self, network }.to_string()
    }
}

struct File<'a> {
    stimulus: &'a Stimulus,
    network: &'a Network,
}

fn write_tables(f: &mut Formatter, key: &str, rows: impl Iterator<Item = String>) -> fmt::Result {
    let rows: String = rows.map(|row| format!("\n  {{ {row} }},")).collect();
    writeln!(f, "{key} = [{rows}{}]", if rows.is_empty() { "" } else { "\n" })
}

impl Display for File<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (Stimulus { seed, cycles, resets, .. }, network) = (self.stimulus, self.network);
        writeln!(f, "format = {FORMAT}\nseed = {seed}\ncycles = {cycles}\nreset_at = {resets:?}")?;
        let stretch = |own: &std::ops::Range<u64>| {
            format!("from = {}, cycles = {}", own.start, own.end - own.start)
        };
        let clock = |id| format!("clock = \"{}\"", network.clock_name(id));
        let class = |before: &str, class| {
            if network.classes() > 1 { format!("{before}class = {class}") } else { String::new() }
        };
        if network.clocks() > 1 || !self.stimulus.held_resets.is_empty() {
            let rates = ClockId::all(network.clocks()).skip(1).zip(&self.stimulus.rates);
            write_tables(
                f,
                "clocks",
                rates.map(|(id, rate)| format!("{}, rate = \"{rate}\"", clock(id))),
            )?;
            let held = self.stimulus.held_resets.iter();
            write_tables(
                f,
                "held_resets",
                held.map(|own| format!("{}, {}", clock(own.clock), stretch(&own.cycles))),
            )?;
        }
        let stall = |Stall { stream, cycles }: &Stall| {
            let (endpoint, own) = network.owner(*stream);
            format!("endpoint = {endpoint}{}, {}", class(", ", own), stretch(cycles))
        };
        write_tables(f, "source_stalls", self.stimulus.source_stalls.iter().map(stall))?;
        write_tables(f, "sink_stalls", self.stimulus.sink_stalls.iter().map(stall))?;
        for (number, sent) in self.stimulus.packets.iter().enumerate() {
            writeln!(
                f,
                "\n[[packets]]  # number {number}\ncycle = {}\nsource = {}",
                sent.cycle, sent.source
            )?;
            writeln!(f, "destination = {}{}", sent.destination, class("\n", sent.class))?;
            let mut start = 0;
            for (key, field) in fields(network) {
                let own = start..start + bits::pieces(field.width).count();
                let beats =
                    sent.data.iter().map(|beat| bits::hex(beat[own.clone()].iter().copied()));
                writeln!(f, "{key} = {:?}", Vec::from_iter(beats))?;
                start = own.end;
            }
        }
        Ok(())
    }
}
