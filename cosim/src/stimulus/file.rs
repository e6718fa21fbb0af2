//! A stimulus as TOML.

use std::{
    fmt,
    fmt::{Display, Formatter},
};

use flitwise_formats::toml_file::{Item, LongTable};
use flitwise_model::{
    Words,
    traffic::{HeldReset, MAX_CYCLES, MAX_PACKET_FLITS, Rate, Stall},
};
use flitwise_network::{
    ClockId, ConfigError, EndpointId, Network, StreamId, TrafficClass, config::Source,
    link::PayloadField,
};

use super::{Sent, Stimulus};
use crate::bits;

const FORMAT: u64 = 1;
const PLAIN_KEYS: [&str; 4] = ["format", "seed", "cycles", "reset_at"];
const LISTS: [&str; 5] = ["clocks", "held_resets", "source_stalls", "sink_stalls", "packets"];

/// The fields that a sender gives, each with its key.
fn fields(network: &Network) -> impl Iterator<Item = (&'static str, &PayloadField)> {
    network.payload().iter().filter(|field| field.is_sent()).map(|field| (&field.name[1..], field))
}

fn number(table: &LongTable, key: &str, max: u64) -> Result<u64, ConfigError> {
    table.required(key)?.number(key, 0..=max)
}

fn number_or(table: &LongTable, key: &str, max: u64, default: u64) -> Result<u64, ConfigError> {
    table.get(key).map_or(Ok(default), |_| number(table, key, max))
}

fn text(key: &str, value: &Item) -> Result<String, ConfigError> {
    value.text()?.ok_or_else(|| value.error(&format!("`{key}` takes text in quotes"), None))
}

fn cycles(table: &LongTable) -> Result<std::ops::Range<u64>, ConfigError> {
    let from = number(table, "from", MAX_CYCLES)?;
    Ok(from..from + number(table, "cycles", MAX_CYCLES)?)
}

/// The stream of the endpoint at `key`, in the table's class.
fn stream(table: &LongTable, key: &str, network: &Network) -> Result<StreamId, ConfigError> {
    let endpoint = EndpointId(number(table, key, network.endpoints() as u64 - 1)? as u16);
    let written = table.required(key)?;
    network.check_sender(endpoint).map_err(|cause| written.error(&cause, None))?;
    let class = number_or(table, "class", u64::from(network.classes()) - 1, 0)?;
    Ok(network.stream(endpoint, TrafficClass(class as u8)))
}

fn clock(table: &LongTable, network: &Network) -> Result<ClockId, ConfigError> {
    let written = table.required("clock")?;
    network.clock_named(&text("clock", written)?).map_err(|cause| written.error(&cause, None))
}

/// The key is `clock`, since most resets are named for theirs.
fn read_held_reset(table: &LongTable, network: &Network) -> Result<HeldReset, ConfigError> {
    let written = table.required("clock")?;
    let domain = network
        .domain_named(&text("clock", written)?)
        .map_err(|cause| written.error(&cause, None))?;
    Ok(HeldReset { domain, cycles: cycles(table)? })
}

fn read_beats(table: &LongTable, network: &Network) -> Result<Vec<Words>, ConfigError> {
    let length = table.required("data")?.items().count();
    if length > MAX_PACKET_FLITS as usize {
        let cause = format!("a packet is past the limit of {MAX_PACKET_FLITS} beats");
        return Err(table.required("data")?.error(&cause, None));
    }
    let mut beats = vec![Words::new(); length];
    for (key, field) in fields(network) {
        let refuse = |value: &Item| {
            let cause = format!(
                "`{key}` takes one or more beats of {} bits, in hex and in quotes",
                field.width
            );
            value.error(&cause, Some(&format!("for example `{key} = [\"0x1\", \"0x0\"]`")))
        };
        let (list, mut count) = (table.required(key)?, 0);
        for value in list.items() {
            let words =
                value.text()?.and_then(|text| bits::fit(bits::from_hex(&text)?, field.width));
            let words = words.ok_or_else(|| refuse(&value))?;
            if let Some(beat) = beats.get_mut(count) {
                beat.extend(words);
            }
            count += 1;
        }
        if count == 0 {
            return Err(refuse(list));
        } else if count != length {
            return Err(list.error(&format!("`{key}` must have as many beats as `data`"), None));
        }
    }
    Ok(beats)
}

fn read_packet(table: &LongTable, network: &Network) -> Result<Sent, ConfigError> {
    let cycle = number(table, "cycle", MAX_CYCLES)?;
    let (source, class) = network.owner(stream(table, "source", network)?);
    let destination =
        EndpointId(number(table, "destination", (1 << network.dest_width()) - 1)? as u16);
    Ok(Sent { cycle, source, destination, class, data: read_beats(table, network)? })
}

fn read_rates(file: &LongTable, network: &Network) -> Result<Vec<Rate>, ConfigError> {
    let mut rates = vec![Rate::NETWORK; network.clocks() - 1];
    file.read_tables("clocks", &["clock", "rate"], |table| {
        let (clock, written) = (clock(table, network)?, table.required("rate")?);
        let Some(place) = clock.index().checked_sub(1) else {
            return Err(written.error("the network's own clock has no rate", None));
        };
        rates[place] =
            text("rate", written)?.parse().map_err(|cause| written.error(cause, None))?;
        Ok(())
    })?;
    Ok(rates)
}

impl Stimulus {
    /// Reads a stimulus for a network.
    pub fn parse(source: &Source, network: &Network) -> Result<Self, ConfigError> {
        let file = LongTable::of_file(source, FORMAT, &PLAIN_KEYS, &LISTS)?;
        // A file that was cut to nothing must not pass for a run without packets.
        file.required("format")?;
        let stalls = |key| {
            file.read_tables(key, &["endpoint", "class", "from", "cycles"], |table| {
                Ok(Stall { stream: stream(table, "endpoint", network)?, cycles: cycles(table)? })
            })
        };
        let resets = file.get("reset_at").into_iter().flat_map(Item::items);
        let packet_keys = ["cycle", "source", "destination", "class"].into_iter();
        let packet_keys = Vec::from_iter(packet_keys.chain(fields(network).map(|(key, _)| key)));
        Ok(Stimulus {
            seed: number_or(&file, "seed", u64::MAX, 1)?,
            cycles: number_or(&file, "cycles", MAX_CYCLES, 0)?,
            resets: resets
                .map(|at| at.number("reset_at", 0..=MAX_CYCLES))
                .collect::<Result<_, _>>()?,
            held_resets: file.read_tables(
                "held_resets",
                &["clock", "from", "cycles"],
                |table| read_held_reset(table, network),
            )?,
            rates: read_rates(&file, network)?,
            source_stalls: stalls("source_stalls")?,
            sink_stalls: stalls("sink_stalls")?,
            packets: file
                .read_tables("packets", &packet_keys, |table| read_packet(table, network))?,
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
        let stretch = |cycles: &std::ops::Range<u64>| {
            format!("from = {}, cycles = {}", cycles.start, cycles.end - cycles.start)
        };
        let clock = |name: &str| format!("clock = \"{name}\"");
        let class = |before: &str, class| {
            if network.classes() > 1 { format!("{before}class = {class}") } else { String::new() }
        };
        if network.clocks() > 1 || !self.stimulus.held_resets.is_empty() {
            let rates = ClockId::all(network.clocks()).skip(1).zip(&self.stimulus.rates);
            write_tables(
                f,
                "clocks",
                rates.map(|(id, rate)| {
                    format!("{}, rate = \"{rate}\"", clock(network.clock_name(id)))
                }),
            )?;
            let held = self.stimulus.held_resets.iter();
            write_tables(
                f,
                "held_resets",
                held.map(|held| {
                    format!(
                        "{}, {}",
                        clock(&network.domain(held.domain).name),
                        stretch(&held.cycles)
                    )
                }),
            )?;
        }
        let stall = |Stall { stream, cycles }: &Stall| {
            let (endpoint, its_class) = network.owner(*stream);
            format!("endpoint = {endpoint}{}, {}", class(", ", its_class), stretch(cycles))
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
                let words = start..start + bits::words(field.width).count();
                let beats =
                    sent.data.iter().map(|beat| bits::hex(beat[words.clone()].iter().copied()));
                writeln!(f, "{key} = {:?}", Vec::from_iter(beats))?;
                start = words.end;
            }
        }
        Ok(())
    }
}
