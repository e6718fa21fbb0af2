//! Safe routes for any graph, as a table at each router.
//!
//! A *schedule* lists every channel once for each class of VCs, class 0 first. A route may only go
//! from a later place in that list to an earlier one, so no cycle of dependencies can form. The work is
//! to find a short schedule that leaves every pair a shortest route, or failing that, a short one.

mod demand;
mod detour;
mod fill;
mod given;
mod search;
mod trees;

use self::demand::Demand;
use super::{
    Comparison, Guard, Operand, Route, Routing, Rule, Table, VcClass, delivery_rules, ranks,
};
use crate::{
    ChannelId, ConfigError, Direction, Port,
    config::{
        Resolver,
        keys::{self, MAX_VCS},
    },
    talks::Talks,
    topology::Topology,
};

/// Longer routes take a table for each channel.
const MOST_DETOUR_ENTRIES: usize = 1 << 28;

type Schedule = Vec<ChannelId>;
/// For each router, its entry for each endpoint.
type Rows = Vec<Box<[u16]>>;

/// Routes in at most `allowed` classes, and the classes that they need. If that is more, they can deadlock.
pub(crate) fn routing(
    topology: &Topology,
    talks: &Talks,
    allowed: u8,
    resolver: &mut Resolver,
) -> Result<(Routing, u8), ConfigError> {
    let (config, mut demand) = (resolver.config, Demand::new(topology, talks));
    let has_own_table = config.get(keys::NEXT).is_some();
    demand.find_shortest_paths(talks, config)?;
    if has_own_table {
        given::follow(&mut demand, resolver)?;
    }
    let schedule = search::fewest_classes(&demand);
    let needed = demand.classes(&schedule);
    let is_complete = demand.missing(&demand.settle(&schedule)) == 0;
    if is_complete && needed <= allowed {
        return Ok((
            with_tables(&demand, needed, vec![fill::by_router(&demand, &schedule).0]),
            needed,
        ));
    }
    let fits = topology.channels.len() * topology.attachments.len() <= MOST_DETOUR_ENTRIES;
    let may_detour = fits && !has_own_table && config.chosen(keys::DEADLOCK) != Some("allow");
    let detour =
        |classes| may_detour.then(|| detour::schedule(&demand, &schedule, classes)).flatten();
    if let Some(schedule) = detour(allowed) {
        return Ok((with_tables(&demand, allowed, fill::by_input(&demand, &schedule)), allowed));
    }
    let needed = if allowed == 1 && detour(2).is_some() { 2 } else { needed };
    if !is_complete && needed > 2 {
        let cause =
            format!("no way was found to keep these routes from deadlock with {MAX_VCS} VCs");
        return Err(config.error(keys::NEXT, &cause, None));
    }
    Ok((with_tables(&demand, 1, vec![fill::unguarded(&demand)]), needed))
}

/// An entry is a port times the classes plus a class. After those come the ranks of the router's endpoints.
fn with_tables(demand: &Demand, classes: u8, tables: Vec<Rows>) -> Routing {
    let (topology, endpoints) = (demand.topology, demand.topology.attachments.len());
    let columns = [("dest".into(), endpoints, (0..endpoints as u32).collect())];
    let links = Direction::all(topology.directions())
        .flat_map(|way| (0..classes).map(move |class| (way, class)));
    let links = links.map(|(direction, class)| {
        let port = Port::Link(direction);
        let suffix = if classes > 1 { format!("_class{class}") } else { String::new() };
        let name = format!("go_{}{suffix}", topology.output_name(port));
        Rule { name, guards: Vec::new(), route: Route { port, class: VcClass::Fixed(class) } }
    });
    let guarded = |(entry, rule)| {
        let guard =
            Guard { field: 0, comparison: Comparison::Entry, operand: Operand::Literal(entry) };
        Rule { guards: vec![guard], ..rule }
    };
    let rules =
        Vec::from_iter((0..).zip(links.chain(delivery_rules(0, ranks(topology).1))).map(guarded));

    let entry_width = crate::index_width(rules.len()).max(4).next_power_of_two();
    let inputs =
        Direction::all(topology.directions()).map(|way| topology.input_name(Port::Link(way)));
    let names = match tables.len() {
        1 => vec!["routes".into()],
        _ => Vec::from_iter(
            inputs.chain(["local".into()]).map(|input| format!("routes_from_{input}")),
        ),
    };
    let table = |(name, rows)| Table { name, entry_width, rows };
    Routing {
        tables: names.into_iter().zip(tables).map(table).collect(),
        rules: vec![rules; topology.directions() + 1],
        classes: vec![classes; topology.directions()],
        ..Routing::new(topology, &columns)
    }
}
