//! A rate for each pair of endpoints, from a CSV file: a list of flows, or a square of rates.

use std::io::BufRead;

use flitwise_network::{
    EndpointId, Network, StreamId, TrafficClass,
    csv::{Row, Table, TableError, number},
};

use super::{Mapping, mapping::endpoint, trace::has_classes};

/// The last may be left out.
const COLUMNS: [&str; 4] = ["source", "destination", "rate", "class"];
const REQUIRED: usize = 3;
const MAX_FLOWS: usize = 1 << 24;

/// Who sends how much to whom.
#[derive(Debug)]
pub struct Flows {
    /// For each stream, its destinations in order, each with the sum of the rates up to its own.
    of_stream: Vec<Vec<(EndpointId, f64)>>,
    load: f64,
}

impl Flows {
    /// Reads a file. `name` is what error messages call it.
    pub fn read(
        name: &str,
        file: impl BufRead,
        (network, mapping): (&Network, Option<&Mapping>),
    ) -> Result<Self, TableError> {
        let table = Table::open(name, file)?;
        let rates = vec![Vec::new(); network.streams()];
        let mut reader = Reader { table, network, mapping, rates, flows: 0 };
        let list =
            |row: &Row| row.columns(&COLUMNS[..REQUIRED + usize::from(has_classes(row, network))]);
        match reader.table.find(list) {
            Some(columns) => reader.read_list(&columns)?,
            None => reader.read_square()?,
        }
        let mut total = 0.0;
        for flows in &mut reader.rates {
            flows.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            total += flows.iter_mut().fold(0.0, |sum, (_, rate)| {
                *rate += sum;
                *rate
            });
        }
        if !total.is_normal() {
            return Err(reader.table.error("the rates must add up to a number above 0"));
        }
        Ok(Flows { of_stream: reader.rates, load: total / network.endpoints() as f64 })
    }

    /// The rates as they are written, for each endpoint on average.
    pub fn load(&self) -> f64 {
        self.load
    }

    /// What a stream offers for each unit of load.
    pub(super) fn share(&self, stream: StreamId) -> f64 {
        self.of_stream[stream.index()].last().map_or(0.0, |last| last.1 / self.load)
    }

    /// The same for each of its flows.
    pub(super) fn shares(&self, stream: StreamId) -> impl Iterator<Item = (EndpointId, f64)> {
        let rate = |before: &mut f64, &(to, sum): &(EndpointId, f64)| {
            Some((to, (sum - std::mem::replace(before, sum)) / self.load))
        };
        self.of_stream[stream.index()].iter().scan(0.0, rate)
    }

    /// The destination at `unit`, from 0 to 1, of the way through a stream's rates.
    #[inline]
    pub(super) fn destination(&self, stream: StreamId, unit: f64) -> EndpointId {
        let flows = &self.of_stream[stream.index()];
        let (last, others) = flows.split_last().expect("a stream without flows makes no packet");
        flows[others.partition_point(|flow| flow.1 < unit * last.1)].0
    }
}

struct Reader<'a, R> {
    table: Table<R>,
    network: &'a Network,
    mapping: Option<&'a Mapping>,
    rates: Vec<Vec<(EndpointId, f64)>>,
    flows: usize,
}

/// A rate, which may be a percentage.
fn rate(text: &str) -> Option<f64> {
    let percent = text.strip_suffix('%').map(str::trim_end);
    let rate = number(percent.unwrap_or(text))? / if percent.is_some() { 100.0 } else { 1.0 };
    (rate >= 0.0).then_some(rate)
}

impl<'a, R: BufRead> Reader<'a, R> {
    /// Those that the file can name.
    fn endpoints(&self) -> usize {
        self.mapping.map_or(self.network.endpoints(), |own| own.0.len())
    }

    /// Gives the network's endpoint for a word of the file.
    fn namer(&self) -> impl Fn(&str) -> Result<EndpointId, String> + use<'a, R> {
        let (network, mapping) = (self.network, self.mapping);
        move |word| mapping.map_or_else(|| endpoint(word, network), |own| own.host_of(word))
    }

    fn endpoint(&self, column: usize) -> Result<EndpointId, TableError> {
        self.namer()(self.table.row.field(column)).map_err(|cause| self.table.error(cause))
    }

    fn add(
        &mut self,
        (source, class): (EndpointId, TrafficClass),
        to: EndpointId,
        column: usize,
    ) -> Result<(), TableError> {
        let (table, text) = (&self.table, self.table.row.field(column));
        let wrong = || table.error(format!("a rate must be a number from 0 up, not `{text}`"));
        let (rate, stream) = (rate(text).ok_or_else(wrong)?, self.network.stream(source, class));
        if rate == 0.0 {
            return Ok(());
        }
        self.network.check_sender(source).map_err(|cause| table.error(cause))?;
        self.flows += 1;
        if !self.network.reach(stream).has(to) {
            let in_class =
                || format!("endpoint {source} does not talk to endpoint {to} in class {class}");
            return Err(table.error(self.network.sender(source, to).err().unwrap_or_else(in_class)));
        } else if self.flows > MAX_FLOWS {
            return Err(table.error(format!("this is past the limit of {MAX_FLOWS} flows")));
        }
        self.rates[stream.index()].push((to, rate));
        Ok(())
    }

    fn read_list(&mut self, columns: &[usize]) -> Result<(), TableError> {
        let (width, classes) = (self.table.row.fields().len(), u64::from(self.network.classes()));
        while self.table.advance()? {
            self.table.check_width(width)?;
            let class = |&at| self.table.whole_number((COLUMNS[REQUIRED], at), (0, classes - 1));
            let class = TrafficClass(columns.get(REQUIRED).map_or(Ok(0), class)? as u8);
            self.add((self.endpoint(columns[0])?, class), self.endpoint(columns[1])?, columns[2])?;
        }
        Ok(())
    }

    /// A row for each sender and a column for each receiver: all of them in order, or those that
    /// the first column and the first row name.
    fn read_square(&mut self) -> Result<(), TableError> {
        let (called, endpoints) = (self.namer(), self.endpoints());
        let is_labelled = |row: &Row| {
            let mut labels = row.fields().take(row.width()).skip(1);
            let is_corner = rate(row.field(0)).is_none() && !row.field(0).starts_with('#');
            is_corner && row.width() > 1 && labels.all(|own| called(own).is_ok())
        };
        let is_bare = |row: &Row| {
            row.width() == endpoints && row.fields().take(endpoints).all(|own| rate(own).is_some())
        };
        let found =
            self.table.find(|row| (is_labelled(row) || is_bare(row)).then(|| is_labelled(row)));
        let Some(has_labels) = found else {
            return Err(self.table.error(format!(
                "no header that names each of `{}` once, no row of endpoints after a corner, \
                 and no row of {endpoints} rates",
                COLUMNS[..REQUIRED].join(",")
            )));
        };
        if has_labels { self.read_labelled() } else { self.read_bare() }
    }

    /// An empty cell is no flow.
    fn read_labelled(&mut self) -> Result<(), TableError> {
        let receivers = (1..self.table.row.width()).map(|column| self.endpoint(column));
        let receivers = receivers.collect::<Result<Vec<_>, _>>()?;
        while self.table.advance()? {
            self.table.check_width(1 + receivers.len())?;
            let source = self.endpoint(0)?;
            for (column, &to) in (1..).zip(&receivers) {
                if !self.table.row.field(column).is_empty() {
                    self.add((source, TrafficClass(0)), to, column)?;
                }
            }
        }
        Ok(())
    }

    /// Starts with the row that was found.
    fn read_bare(&mut self) -> Result<(), TableError> {
        let (mapping, endpoints) = (self.mapping, self.endpoints());
        let placed = |own: EndpointId| mapping.map_or(own, |mapping| mapping.0[own.index()]);
        let misshapen =
            format!("a square without labels has {endpoints} rows of {endpoints} rates");
        for source in EndpointId::all(endpoints) {
            if source.0 > 0 && !self.table.advance()? || self.table.row.width() != endpoints {
                return Err(self.table.error(misshapen));
            }
            for to in EndpointId::all(endpoints) {
                self.add((placed(source), TrafficClass(0)), placed(to), to.index())?;
            }
        }
        if self.table.advance()? { Err(self.table.error(misshapen)) } else { Ok(()) }
    }
}
