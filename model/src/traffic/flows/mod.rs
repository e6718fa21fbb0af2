//! A rate for each pair of endpoints.

mod graph;
mod table;

use flitwise_formats::Column;
use flitwise_network::{EndpointId, Network, StreamId, TrafficClass};

use super::{Mapping, mapping};

const MAX_FLOWS: usize = 1 << 24;

const RATE: &Column = &Column {
    names: &["rate", "load", "flits_per_cycle", "flits/cycle", "pir"],
    loose_names: &[
        "bandwidth",
        "bw",
        "throughput",
        "injection_rate",
        "volume",
        "traffic",
        "weight",
    ],
    takes_units: true,
};

/// What the numbers of a file of flows count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Flits in a cycle.
    Flits,
    /// Packets in a cycle.
    Packets,
    /// Perhaps flits in a cycle; this heading does not say.
    Unstated(String),
    /// Something else, so that only their proportions can be used.
    Foreign,
}

impl Unit {
    fn of_heading(heading: &str) -> Self {
        let [name, unit] = Column::split(heading);
        let whole = format!("{name}{unit}");
        let is = |thing: &str| {
            let is_its = |words: &String| {
                let rest = words.strip_prefix(thing).map(|rest| rest.trim_start_matches('s'));
                matches!(rest, Some("cycle" | "percycle"))
            };
            is_its(&unit) || is_its(&whole)
        };
        match &*name {
            _ if is("flit") => Unit::Flits,
            _ if is("packet") || name == "pir" => Unit::Packets,
            _ if RATE.is_loose(heading) => Unit::Unstated(heading.into()),
            _ if unit.is_empty() && !heading.contains('%') => Unit::Flits,
            _ => Unit::Foreign,
        }
    }
}

/// Who sends how much to whom.
#[derive(Debug)]
pub struct Flows {
    /// For each stream, its destinations in order, each with the sum of the rates up to its own.
    of_stream: Vec<Vec<(EndpointId, f64)>>,
    load: f64,
    /// Of the rates as they are written.
    pub unit: Unit,
}

impl Flows {
    pub(super) fn suits(&self, network: &Network) -> bool {
        self.of_stream.len() == network.streams()
    }

    /// A flit in every cycle for each pair of endpoints.
    pub fn of_pairs(pairs: &[[EndpointId; 2]], network: &Network) -> Result<Self, String> {
        let mut gathered = Gathered::new((network, None));
        for &ends in pairs {
            gathered.add(ends, TrafficClass(0), 1.0)?;
        }
        Ok(gathered.finish(Unit::Flits)?)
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

/// The flows of a file so far.
struct Gathered<'a> {
    network: &'a Network,
    mapping: Option<&'a Mapping>,
    rates: Vec<Vec<(EndpointId, f64)>>,
    flows: usize,
}

impl<'a> Gathered<'a> {
    fn new((network, mapping): (&'a Network, Option<&'a Mapping>)) -> Self {
        Gathered { network, mapping, rates: vec![Vec::new(); network.streams()], flows: 0 }
    }

    /// Those that the file can name.
    fn endpoints(&self) -> usize {
        self.mapping.map_or(self.network.endpoints(), |mapping| mapping.0.len())
    }

    /// The network's endpoint for a word of the file.
    fn endpoint(&self, word: &str) -> Result<EndpointId, String> {
        mapping::placed(word, (self.network, self.mapping))
    }

    fn add(
        &mut self,
        [from, to]: [EndpointId; 2],
        class: TrafficClass,
        rate: f64,
    ) -> Result<(), String> {
        if rate == 0.0 {
            return Ok(());
        }
        self.network.check_sender(from)?;
        let stream = self.network.stream(from, class);
        self.flows += 1;
        if !self.network.reach(stream).has(to) {
            let in_class =
                || format!("endpoint {from} does not talk to endpoint {to} in class {class}");
            return Err(self.network.sender(from, to).err().unwrap_or_else(in_class));
        } else if self.flows > MAX_FLOWS {
            return Err(format!("this is past the limit of {MAX_FLOWS} flows"));
        }
        self.rates[stream.index()].push((to, rate));
        Ok(())
    }

    fn finish(mut self, unit: Unit) -> Result<Flows, &'static str> {
        let mut total = 0.0;
        for flows in &mut self.rates {
            flows.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
            let mut sum = 0.0;
            for (_, rate) in flows {
                sum += *rate;
                *rate = sum;
            }
            total += sum;
        }
        if !total.is_normal() {
            return Err("the rates must add up to a number above 0");
        }
        Ok(Flows { of_stream: self.rates, load: total / self.network.endpoints() as f64, unit })
    }
}

fn wrong_rate(text: &str) -> String {
    format!("a rate must be a number from 0 up, not `{text}`")
}
