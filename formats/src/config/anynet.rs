//! BookSim's `anynet` files, whose lines are such as `router 0 node 0 node 1 router 1 7`.

use std::collections::BTreeMap;

use flitwise_network::{
    ConfigError,
    config::{
        Source, Value,
        keys::{self, MAX_ENDPOINTS, MAX_STAGES, MAX_TABLE_ROUTERS},
    },
};

use super::{Contents, latencies::Latencies};
use crate::Notes;

#[derive(Clone, Copy)]
enum Thing {
    Router(u32),
    Node(u32),
}

#[derive(Default)]
struct Anynet {
    routers: u32,
    channels: Latencies,
    has_slow_nodes: bool,
    /// Each node's router.
    nodes: BTreeMap<u32, u32>,
}

/// A word at fault, and why.
type Fault<'t> = (&'t str, String);

fn number<'t>(word: &'t str, what: &str, (least, most): (u32, u32)) -> Result<u32, Fault<'t>> {
    let fits = word.parse().ok().filter(|number| (least..=most).contains(number));
    fits.ok_or_else(|| (word, format!("{what} must be a whole number from {least} to {most}")))
}

impl Anynet {
    fn add_line<'t>(&mut self, line: &'t str) -> Result<(), Fault<'t>> {
        let (mut words, mut head) = (line.split_whitespace().peekable(), None);
        while let Some(word) = words.next() {
            let mut id =
                |what, count: u32| number(words.next().unwrap_or(word), what, (0, count - 1));
            let thing = match &*word.to_lowercase() {
                "router" => Thing::Router(id("the number after `router`", MAX_TABLE_ROUTERS)?),
                "node" => Thing::Node(id("the number after `node`", MAX_ENDPOINTS as u32)?),
                _ => return Err((word, "expected `router` or `node`".into())),
            };
            if let Thing::Router(router) = thing {
                self.routers = self.routers.max(router + 1);
            }
            let Some(head) = head else {
                head = Some(thing);
                continue;
            };
            let latency = words.next_if(|word| !word.starts_with(char::is_alphabetic));
            let cycles =
                latency.map_or(Ok(1), |word| number(word, "a latency", (1, MAX_STAGES + 1)))?;
            self.join([head, thing], cycles).map_err(|cause| (word, cause))?;
        }
        Ok(())
    }

    fn join(&mut self, ends: [Thing; 2], cycles: u32) -> Result<(), String> {
        match ends {
            [Thing::Router(a), Thing::Router(b)] if a == b => {
                Err(format!("a link cannot join router {a} to itself"))
            }
            [Thing::Router(a), Thing::Router(b)] => {
                // The way back takes one cycle, unless it is listed too.
                self.channels.cycles.entry([b, a]).or_insert(1);
                let slowest = self.channels.cycles.entry([a, b]).or_default();
                *slowest = cycles.max(*slowest);
                Ok(())
            }
            [Thing::Node(_), Thing::Node(_)] => Err("a node can only be joined to a router".into()),
            [Thing::Node(node), Thing::Router(router)]
            | [Thing::Router(router), Thing::Node(node)] => {
                self.has_slow_nodes |= cycles > 1;
                match *self.nodes.entry(node).or_insert(router) {
                    other if other != router => {
                        Err(format!("node {node} is on router {other} already"))
                    }
                    _ => Ok(()),
                }
            }
        }
    }
}

pub fn read(source: &Source, notes: Notes) -> Result<Contents, ConfigError> {
    let mut anynet = Anynet::default();
    for line in source.text.split(['\n', '\r']) {
        let code = line.split("//").flat_map(|part| part.split('#')).next().unwrap_or_default();
        anynet.add_line(code).map_err(|(word, cause)| {
            let start = word.as_ptr().addr() - source.text.as_ptr().addr();
            source.error(Some(start..start + word.len()), &cause, None)
        })?;
    }
    let Anynet { routers, channels, has_slow_nodes, nodes } = anynet;
    if let Some(gap) = (0..nodes.len().max(1) as u32).find(|node| !nodes.contains_key(node)) {
        return Err(source.error(
            None,
            &format!("no router has node {gap}; nodes count from 0, with no gap"),
            None,
        ));
    }
    if has_slow_nodes {
        notes(format!("{}: the latency between a node and its router is not used", source.name));
    }
    let links = channels.cycles.keys().filter(|[from, to]| from < to);
    let mut contents = vec![
        (keys::NODES, Value::Number(routers)),
        (keys::TWO_WAY_LINKS, Value::Rows(links.map(|ends| ends.to_vec()).collect())),
    ];
    if !nodes.values().copied().eq(0..routers) {
        contents.push((keys::ENDPOINT_ROUTERS, Value::Numbers(nodes.into_values().collect())));
    }
    contents.extend(channels.contents(source, notes)?);
    Ok(contents)
}
