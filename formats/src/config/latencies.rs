//! The latencies of a file's links, which become `[[link]]` tables.

use std::collections::{BTreeMap, BTreeSet};

use flitwise_network::{
    ConfigError,
    config::{Record, Source, Value, keys},
};

use super::Contents;
use crate::Notes;

#[derive(Default)]
pub struct Latencies {
    /// Of each channel, by its two routers.
    pub cycles: BTreeMap<[u32; 2], u32>,
    /// The channels whose latency holds against `router.link_stages`, even if it is 1.
    pub stated: BTreeSet<[u32; 2]>,
}

impl Latencies {
    /// A table for each link that is stated or takes more than a cycle, by the slower of its two ways.
    pub fn contents(&self, source: &Source, notes: Notes) -> Result<Contents, ConfigError> {
        let (mut slowest, mut uneven) = (BTreeMap::new(), Vec::new());
        for (&[from, to], &cycles) in &self.cycles {
            let back = self.cycles.get(&[to, from]).copied().unwrap_or(cycles);
            slowest.insert([from.min(to), from.max(to)], cycles.max(back));
            if cycles > back {
                uneven.push(format!(
                    "{from} to {to} has a latency of {cycles}, and the way back {back}"
                ));
            }
        }
        if let Some(first) = uneven.first() {
            let links = flitwise_network::counted(uneven.len(), "link");
            notes(format!(
                "{}: a link's two ways are alike, so {links} took the latency of the slower; {first}",
                source.name
            ));
        }
        let mut tables = Vec::new();
        for (&[from, to], &cycles) in &slowest {
            if cycles > 1 || self.stated.contains(&[from, to]) || self.stated.contains(&[to, from])
            {
                let fields = [
                    (keys::link::ROUTERS, Value::Numbers(vec![from, to])),
                    (keys::link::STAGES, Value::Number(cycles - 1)),
                ];
                tables.push(Record::new(keys::LINKS, source, fields)?);
            }
        }
        Ok(if tables.is_empty() { Vec::new() } else { vec![(keys::LINKS, Value::Tables(tables))] })
    }
}
