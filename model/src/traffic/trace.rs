//! The CSV files of `--replay` and `--log`.

use std::io;

use csv::{ReaderBuilder, StringRecord, Trim};
use flitwise_network::{EndpointId, Network, TrafficClass};

use super::{MAX_CYCLES, MAX_PACKET_FLITS, Packet};
use crate::LogRow;

/// The largest trace file.
pub const MAX_TRACE_BYTES: u64 = 1 << 30;
/// The last may be left out.
const COLUMNS: [&str; 5] = ["cycle", "source", "destination", "flits", "class"];
const REQUIRED: usize = 4;
/// The header is looked for this far down, since spreadsheets often have a title above it.
const HEADER_LINES: usize = 20;

/// A mistake in a trace.
#[derive(Debug, thiserror::Error)]
#[error("{name}:{line}: {cause}")]
pub struct TraceError {
    name: String,
    line: u64,
    cause: String,
}

fn records(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    builder.from_reader(text.as_bytes())
}

/// Where the header has each of the first `count` of [`COLUMNS`], if it has each exactly once.
fn find_columns(header: &StringRecord, count: usize) -> Option<Vec<usize>> {
    let find = |name: &&str| {
        let mut places = (0..header.len()).filter(|&at| header[at].eq_ignore_ascii_case(name));
        places.next().filter(|_| places.next().is_none())
    };
    COLUMNS[..count].iter().map(find).collect()
}

/// Reads the packets of a trace. `name` is what error messages call it.
pub fn parse(name: &str, text: &str, network: &Network) -> Result<Vec<Packet>, TraceError> {
    let error = |line, cause| TraceError { name: name.into(), line, cause };
    let header = [b',', b';', b'\t'].into_iter().find_map(|delimiter| {
        let mut reader = records(text, delimiter);
        let mut top = reader.records().take(HEADER_LINES).flatten();
        // With one class, a column of that name is the user's own.
        let has_classes = |row: &StringRecord| {
            network.classes() > 1
                && row.iter().any(|name| name.eq_ignore_ascii_case(COLUMNS[REQUIRED]))
        };
        let columns =
            |row: &StringRecord| find_columns(row, REQUIRED + usize::from(has_classes(row)));
        let (columns, width) = top.find_map(|row| Some((columns(&row)?, row.len())))?;
        Some((reader, columns, width))
    });
    let Some((mut reader, columns, width)) = header else {
        let cause =
            format!("no header that names each of `{}` once", COLUMNS[..REQUIRED].join(","));
        return Err(error(1, cause));
    };

    let ranges = [
        (0, MAX_CYCLES),
        (0, network.endpoints() as u64 - 1),
        (0, (1 << network.id_width()) - 1),
        (1, MAX_PACKET_FLITS.into()),
        (0, u64::from(network.classes()) - 1),
    ];
    let mut packets = Vec::new();
    let mut row = StringRecord::new();
    while reader.read_record(&mut row).map_err(|cause| error(1, cause.to_string()))? {
        // The reader's own count of lines is off after a blank line, and with CRLF.
        let line = || {
            let start = row.position().map_or(0, |position| position.byte() as usize);
            let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
            text[..start].replace("\r\n", "\n").matches(['\r', '\n']).count() as u64 + 1
        };
        if row.as_slice().contains(['\r', '\n']) {
            return Err(error(line(), "a quote is not closed on its line".into()));
        }
        // A spreadsheet's `#VALUE!` is no comment.
        if row.iter().all(str::is_empty) || row[0].split(' ').next() == Some("#") {
            continue;
        } else if row.iter().skip(width).any(|field| !field.is_empty()) {
            return Err(error(line(), "the row has more fields than the header".into()));
        }
        let field = |column: usize| {
            let (text, (min, max)) = (row.get(columns[column]).unwrap_or(""), ranges[column]);
            whole_number(text).filter(|number| (min..=max).contains(number)).ok_or_else(|| {
                let name = COLUMNS[column];
                error(
                    line(),
                    format!("`{name}` must be a whole number from {min} to {max}, not `{text}`"),
                )
            })
        };
        let packet = Packet {
            number: packets.len() as u64,
            cycle: field(0)?,
            source: EndpointId(field(1)? as u16),
            destination: EndpointId(field(2)? as u16),
            flits: field(3)? as u32,
            class: TrafficClass(if columns.len() > REQUIRED { field(REQUIRED)? as u8 } else { 0 }),
        };
        network.check_sender(packet.source).map_err(|cause| error(line(), cause))?;
        packets.push(packet);
    }
    Ok(packets)
}

/// `12`, or a spreadsheet's `12.0`, `12,00` or `1.2E+01`. `1.000` could be a thousand, and is not taken.
fn whole_number(text: &str) -> Option<u64> {
    text.parse().ok().or_else(|| {
        let decimals = text.split_once(['.', ',']).map_or("", |(_, decimals)| decimals);
        let number: f64 = text.replace(',', ".").parse().ok()?;
        (decimals != "000" && number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
    })
}

/// Writes a log, which [`parse`] can read back.
pub fn write_log(rows: &[LogRow], network: &Network, file: impl io::Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(file);
    let classes = &COLUMNS[REQUIRED..][..usize::from(network.classes() > 1)];
    writer.write_record([&COLUMNS[..REQUIRED], &["delivered"], classes].concat())?;
    for LogRow { packet, delivered } in rows {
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
