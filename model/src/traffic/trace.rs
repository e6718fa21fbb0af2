//! Packets that are spelt out, and the CSV files of `--replay` and `--log`.

use std::{
    fmt::Debug,
    io::{self, BufRead},
};

use flitwise_network::{
    EndpointId, Network, TrafficClass,
    csv::{Row, Table, TableError},
};

use super::{MAX_CYCLES, MAX_PACKET_FLITS, Mapping, Packet};
use crate::LogRow;

/// The last may be left out.
const COLUMNS: [&str; 5] = ["cycle", "source", "destination", "flits", "class"];
const REQUIRED: usize = 4;

/// A list of packets, which need not be in memory.
pub trait Trace: Debug + Send + Sync {
    /// Some of the packets of an endpoint in a class, by cycle and then by number, from its `first` on. It is empty
    /// only past the last.
    fn packets(&self, owner: (EndpointId, TrafficClass), first: u64) -> Vec<Packet>;

    /// The cycle after the one in which the last packet is created.
    fn end(&self) -> u64;
}

/// A trace in memory.
#[derive(Debug)]
pub struct Listed(Vec<Packet>);

impl FromIterator<Packet> for Listed {
    fn from_iter<I: IntoIterator<Item = Packet>>(packets: I) -> Self {
        let mut all = Vec::from_iter(packets);
        all.sort_by_key(|packet| (packet.source, packet.class, packet.cycle));
        Listed(all)
    }
}

impl Trace for Listed {
    fn packets(&self, owner: (EndpointId, TrafficClass), first: u64) -> Vec<Packet> {
        let start = self.0.partition_point(|packet| (packet.source, packet.class) < owner);
        let rest = self.0[start + first as usize..].iter().copied();
        rest.take_while(|packet| (packet.source, packet.class) == owner).collect()
    }

    fn end(&self) -> u64 {
        self.0.iter().map(|packet| packet.cycle + 1).max().unwrap_or(0)
    }
}

/// Whether a header has a column of classes. With one class, a column of that name is the user's own.
pub(super) fn has_classes(header: &Row, network: &Network) -> bool {
    network.classes() > 1 && header.fields().any(|name| name.eq_ignore_ascii_case("class"))
}

/// Reads a trace row by row, and gives each packet to `take`. `name` is what error messages call it.
pub fn read<E: From<TableError>>(
    name: &str,
    file: impl BufRead,
    (network, mapping): (&Network, Option<&Mapping>),
    mut take: impl FnMut(Packet) -> Result<(), E>,
) -> Result<(), E> {
    let mut table = Table::open(name, file)?;
    let wanted = |row: &Row| &COLUMNS[..REQUIRED + usize::from(has_classes(row, network))];
    let (columns, width) = table.header_with(&COLUMNS[..REQUIRED], wanted)?;
    let guests = mapping.map(|own| own.0.len() as u64);
    let placed =
        |number: u64| mapping.map_or(EndpointId(number as u16), |own| own.0[number as usize]);
    let ranges = [
        (0, MAX_CYCLES),
        (0, guests.unwrap_or(network.endpoints() as u64) - 1),
        (0, guests.unwrap_or(1 << network.dest_width()) - 1),
        (1, MAX_PACKET_FLITS.into()),
        (0, u64::from(network.classes()) - 1),
    ];
    for number in 0.. {
        if !table.advance()? {
            break;
        }
        table.check_width(width)?;
        let field = |at: usize| table.whole_number((COLUMNS[at], columns[at]), ranges[at]);
        let packet = Packet {
            number,
            cycle: field(0)?,
            source: placed(field(1)?),
            destination: placed(field(2)?),
            flits: field(3)? as u32,
            class: TrafficClass(if columns.len() > REQUIRED { field(REQUIRED)? as u8 } else { 0 }),
        };
        network.check_sender(packet.source).map_err(|cause| table.error(cause))?;
        take(packet)?;
    }
    Ok(())
}

/// Writes a log, which [`read`] can read back.
pub fn write_log(
    rows: impl Iterator<Item = io::Result<LogRow>>,
    network: &Network,
    file: impl io::Write,
) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    let classes = &COLUMNS[REQUIRED..][..usize::from(network.classes() > 1)];
    writer.write_record([&COLUMNS[..REQUIRED], &["delivered"], classes].concat())?;
    for row in rows {
        let LogRow { packet, delivered } = row?;
        writer.serialize((
            packet.cycle,
            packet.source,
            packet.destination,
            packet.flits,
            delivered,
            &[packet.class][..classes.len()],
        ))?;
    }
    writer.flush()
}
