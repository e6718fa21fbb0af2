//! Packets that are spelt out, and the CSV files of `--replay` and `--log`.

use std::{fmt::Debug, io, io::BufRead};

use flitwise_formats::{CLASS, Column, DESTINATION, SOURCE, Table, TableError};
use flitwise_network::{EndpointId, Network, TrafficClass};

use super::{MAX_CYCLES, MAX_PACKET_FLITS, Mapping, Packet, mapping::placed};

const COLUMNS: [&Column; 4] = [
    &Column {
        loose_names: &["time", "timestamp", "tick"],
        ..Column::called(&["cycle", "cycles", "clock"])
    },
    SOURCE,
    DESTINATION,
    &Column {
        loose_names: &["length", "len", "size", "packet_size", "packet_length"],
        ..Column::called(&["flits", "num_flits", "packet_flits", "beats"])
    },
];
/// What a log adds. It is the outcome of a run, so no replay needs it.
const DELIVERED: &Column = &Column::called(&["delivered"]);

/// A packet that entered the network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogRow {
    /// The packet.
    pub packet: Packet,
    /// The cycle in which its last flit was taken; none if it was discarded, or is stuck.
    pub delivered: Option<u64>,
}

/// A list of packets, which need not be in memory.
pub trait Trace: Debug + Send + Sync {
    /// Some of the packets of an endpoint in a class, by cycle and then by number, from its `first` on. It is empty
    /// only past the last.
    fn packets(&self, owner: (EndpointId, TrafficClass), first: u64) -> Vec<Packet>;

    /// The cycle after the one in which the last packet is created.
    fn end(&self) -> u64;

    /// Why it has left out some packets that were asked for, if it has.
    fn fault(&self) -> Option<String> {
        None
    }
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

/// With one class, a column of that name is the user's own.
pub(super) fn class_column(network: &Network) -> Option<&'static Column> {
    (network.classes() > 1).then_some(CLASS)
}

/// Reads a trace row by row, and gives each packet to `take`.
pub fn read<E: From<TableError>>(
    mut table: Table<impl BufRead>,
    (network, mapping): (&Network, Option<&Mapping>),
    mut take: impl FnMut(Packet) -> Result<(), E>,
) -> Result<(), E> {
    let (places, [class, _]) = table.header(COLUMNS, [class_column(network), Some(DELIVERED)])?;
    let guests = mapping.map(|Mapping(places)| places.len() as u64);
    let ranges = [
        (0, MAX_CYCLES),
        (0, guests.unwrap_or(network.endpoints() as u64) - 1),
        (0, guests.unwrap_or(1 << network.dest_width()) - 1),
        (1, MAX_PACKET_FLITS.into()),
    ];
    let classes = (0, u64::from(network.classes()) - 1);
    for number in 0.. {
        if !table.advance()? {
            break;
        }
        let field = |at: usize| table.whole_number((COLUMNS[at], places[at]), ranges[at]);
        let end = |at: usize| match (field(at), mapping) {
            (Ok(node), Some(mapping)) => Ok(mapping.0[node as usize]),
            (Ok(endpoint), None) => Ok(EndpointId(endpoint as u16)),
            (Err(error), _) => {
                placed(table.row.field(places[at]), (network, mapping)).map_err(|_| error)
            }
        };
        let packet = Packet {
            number,
            cycle: field(0)?,
            source: end(1)?,
            destination: end(2)?,
            flits: field(3)? as u32,
            class: TrafficClass(
                class.map_or(Ok(0), |at| table.whole_number((CLASS, at), classes))? as u8,
            ),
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
    let class = class_column(network);
    writer.write_record(COLUMNS.into_iter().chain([DELIVERED]).chain(class).map(Column::name))?;
    for row in rows {
        let LogRow { packet, delivered } = row?;
        writer.serialize((
            packet.cycle,
            packet.source,
            packet.destination,
            packet.flits,
            delivered,
            &[packet.class][..usize::from(class.is_some())],
        ))?;
    }
    writer.flush()
}
