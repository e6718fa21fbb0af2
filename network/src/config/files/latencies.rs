//! The latencies of a file's links, which become `[[link]]` tables.

use std::collections::{BTreeMap, BTreeSet};

use super::Contents;
use crate::{
    Config, ConfigError,
    config::{Source, keys},
    formats::Notes,
};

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
            let links = crate::counted(uneven.len(), "link");
            notes(format!(
                "{}: a link's two ways are alike, so {links} took the latency of the slower; {first}",
                source.name
            ));
        }
        let table = |(ends, cycles): (&[u32; 2], &u32)| {
            let is_stated = self.stated.contains(ends) || self.stated.contains(&[ends[1], ends[0]]);
            (*cycles > 1 || is_stated)
                .then(|| format!("[[link]]\nrouters = {ends:?}\nstages = {}\n", cycles - 1))
        };
        let tables =
            Config::parse(&source.name, &String::from_iter(slowest.iter().filter_map(table)))?;
        Ok(Vec::from_iter(tables.get(keys::LINKS).map(|value| (keys::LINKS, value.clone()))))
    }
}
