//! Traces and logs of any length, which are sorted and kept outside memory.

use std::{collections::HashMap, env, io, ops::Range, path::Path, sync::OnceLock};

use flitwise_host::{
    Error as HostError, IoContext, Progress, ReportFile,
    spool::{Sorter, Spool},
};
use flitwise_model::{
    LogRow,
    traffic::{
        MAX_CYCLES, MAX_PACKET_FLITS, Mapping, Packet,
        trace::{self, Trace},
    },
};
use flitwise_network::{EndpointId, Network, StreamId, TrafficClass};

use crate::{Error, inputs::open_table};

/// The packets that all streams together read ahead.
const READ_AHEAD: usize = 1 << 17;
const CYCLE_BITS: u32 = MAX_CYCLES.ilog2() + 1;
const FLITS_BITS: u32 = MAX_PACKET_FLITS.ilog2() + 1;
const NEVER: u64 = u64::MAX;

type Owner = (EndpointId, TrafficClass);

/// All of a packet but its cycle and its number.
fn pack(packet: &Packet) -> u64 {
    let ends = u64::from(packet.source.0) << 48 | u64::from(packet.destination.0) << 32;
    ends | u64::from(packet.class.0) << FLITS_BITS | u64::from(packet.flits)
}

fn unpack(cycle: u64, number: u64, rest: u64) -> Packet {
    let [source, destination] = [48, 32].map(|low| EndpointId((rest >> low) as u16));
    let (class, flits) = (rest as u32 >> FLITS_BITS, rest as u32 % (1 << FLITS_BITS));
    Packet { number, cycle, source, destination, flits, class: TrafficClass(class as u8) }
}

fn in_scratch<T>(outcome: io::Result<T>) -> Result<T, HostError> {
    outcome.or_else(|error| Err(error).doing("use a temporary file in", &env::temp_dir()))
}

/// The packets of a trace, each stream's together.
#[derive(Debug)]
pub struct SpooledTrace {
    spool: Spool<3>,
    places: HashMap<Owner, Range<u64>>,
    end: u64,
    fault: OnceLock<io::Error>,
}

impl SpooledTrace {
    /// Reads the whole file, so that a mistake anywhere in it is found before the run.
    pub fn read(path: &Path, network: &Network, mapping: Option<&Mapping>) -> Result<Self, Error> {
        let name = path.to_string_lossy();
        Progress::if_slow(format!("reading {name}"), || {
            let (mut sorter, mut end) = (Sorter::default(), 0);
            let mut counts = vec![0; network.streams()];
            trace::read(open_table(path)?, (network, mapping), |packet| {
                let stream = network.stream(packet.source, packet.class);
                counts[stream.index()] += 1;
                end = end.max(packet.cycle + 1);
                let key = u64::from(stream.0) << CYCLE_BITS | packet.cycle;
                Ok::<_, Error>(in_scratch(sorter.push([key, packet.number, pack(&packet)]))?)
            })?;
            let mut before = 0;
            let place = |(stream, count): (_, u64)| {
                before += count;
                (network.owner(stream), before - count..before)
            };
            let places = StreamId::all(counts.len()).zip(counts).map(place).collect();
            let spool = in_scratch(sorter.sorted().and_then(Spool::of))?;
            Ok(SpooledTrace { spool, places, end, fault: OnceLock::new() })
        })
    }
}

impl Trace for SpooledTrace {
    fn packets(&self, owner: Owner, first: u64) -> Vec<Packet> {
        let (all, most) = (&self.places[&owner], (READ_AHEAD / self.places.len()).clamp(16, 1024));
        let places = all.start + first..all.end.min(all.start + first + most as u64);
        let records = self.spool.read(places).map_err(|fault| self.fault.set(fault));
        let packet = |[key, number, rest]: [u64; 3]| unpack(key % (1 << CYCLE_BITS), number, rest);
        records.unwrap_or_default().into_iter().map(packet).collect()
    }

    fn end(&self) -> u64 {
        self.end
    }

    fn fault(&self) -> Option<String> {
        in_scratch::<()>(Err(io::Error::other(self.fault.get()?.to_string())))
            .err()
            .map(|error| error.to_string())
    }
}

/// The rows of a log, which come in the order of their ends, and are written in that of their creation.
#[derive(Default)]
pub struct Log {
    rows: Sorter<4>,
    fault: Option<io::Error>,
}

impl Log {
    pub fn push(&mut self, LogRow { packet, delivered }: LogRow) {
        if self.fault.is_none() {
            let record = [packet.cycle, packet.number, pack(&packet), delivered.unwrap_or(NEVER)];
            self.fault = self.rows.push(record).err();
        }
    }

    pub fn write(self, file: ReportFile, network: &Network) -> Result<(), HostError> {
        let records = in_scratch(self.fault.map_or_else(|| self.rows.sorted(), Err))?;
        let row = |[cycle, number, rest, delivered]: [u64; 4]| LogRow {
            packet: unpack(cycle, number, rest),
            delivered: Some(delivered).filter(|&cycle| cycle != NEVER),
        };
        file.write(|file| trace::write_log(records.map(|record| record.map(row)), network, file))
    }
}
