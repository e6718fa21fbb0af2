//! Any graph, as a list of links.

use std::collections::HashSet;

use super::Kind;
use crate::{
    ConfigError,
    config::{Resolver, keys},
    topology::{Graph, Layout, graph::Direct},
};

const EXAMPLE: &str = keys::TWO_WAY_LINKS.example;

pub const CUSTOM: Kind = Kind::direct("custom", &[(keys::TWO_WAY_LINKS, EXAMPLE)], read).with(&[
    keys::ONE_WAY_LINKS,
    keys::NODES,
    keys::EDGE_LIST,
    keys::ANYNET,
]);

fn read(config: &mut Resolver) -> Result<Graph, ConfigError> {
    let lists = [keys::TWO_WAY_LINKS, keys::ONE_WAY_LINKS];
    let Some(key) = lists.into_iter().find(|key| config.config.get(key).is_some()) else {
        return Err(config.missing(keys::TWO_WAY_LINKS));
    };
    let [two_way, one_way] = lists.map(|key| config.rows(key));
    let named = two_way.iter().chain(one_way).flatten().max().map_or(1, |last| last + 1);
    let nodes = config.count(keys::NODES, named);
    config.require(
        keys::NODES,
        nodes >= named,
        &format!("at least {named}, since a link names router {}", named - 1),
    )?;

    let both = two_way.iter().flat_map(|ends| [(ends[0], ends[1]), (ends[1], ends[0])]);
    let known: HashSet<_> = both.clone().collect();
    if let Some(ends) = one_way.iter().find(|ends| known.contains(&(ends[0], ends[1]))) {
        let cause =
            format!("the link from router {} to router {} is listed twice", ends[0], ends[1]);
        return Err(config.config.error(keys::ONE_WAY_LINKS, &cause, Some("it is in `links` too")));
    }
    let direct = Direct::new(config, if nodes > named { keys::NODES } else { key }, Some(nodes))?;
    let mut neighbours = vec![Vec::new(); nodes as usize];
    for (from, to) in both.chain(one_way.iter().map(|ends| (ends[0], ends[1]))) {
        neighbours[from as usize].push(to);
    }
    // The order of the list then makes no difference to the hardware.
    for list in &mut neighbours {
        list.sort_unstable();
    }
    direct.one_way(Layout::Free, |at| neighbours[at as usize].iter().copied())
}
