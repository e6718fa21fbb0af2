//! Safe routes for any graph, as a table at each router.
//!
//! A *schedule* lists every channel once for each class of VCs, class 0 first. A route may only go
//! from a later place in that list to an earlier one, so no cycle of dependencies can form. The work is
//! to find a short schedule that leaves every pair a shortest route, or failing that, a short one.

mod demand;
mod detour;
mod fill;
mod own;
mod search;
mod trees;

use self::demand::Demand;
use super::{Class, Comparison, Exit, Guard, Operand, Routing, Rule, Table, delivery_rules, ranks};
use crate::{
    ChannelId, ConfigError, Direction, Port,
    config::{
        Resolver,
        keys::{self, MAX_VCS},
    },
    talks::Talks,
    topology::Topology,
};

type Schedule = Vec<ChannelId>;
/// For each router, its entry for each destination.
type Rows = Vec<Box<[u16]>>;

/// Routes in at most `allowed` classes, and the classes that they need. If that is more, they can deadlock.
pub(super) fn routing(
    topology: &Topology,
    talks: &Talks,
    allowed: u8,
    resolver: &mut Resolver,
) -> Result<(Routing, u8), ConfigError> {
    let (config, mut demand) = (resolver.config, Demand::new(topology, talks));
    let has_own_table = config.get(keys::NEXT).is_some();
    demand.find_shortest_paths(talks, config)?;
    if has_own_table {
        own::follow(&mut demand, resolver)?;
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
    let may_detour = !has_own_table && config.chosen(keys::DEADLOCK) != Some("allow");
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

/// An entry is a port times the classes plus a class. The one after those is for a flit that has arrived.
fn with_tables(demand: &Demand, classes: u8, tables: Vec<Rows>) -> Routing {
    let topology = demand.topology;
    let stop = |at: &crate::topology::Attachment| {
        if at.can_receive { demand.stop_of(at.exit.router) as u32 } else { 0 }
    };
    let stops =
        ("dest_router".into(), demand.stops, topology.attachments.iter().map(stop).collect());
    let columns = [stops, ranks(topology)];
    let exits = Direction::all(topology.directions())
        .flat_map(|way| (0..classes).map(move |class| (way, class)));
    let rule = |(entry, (direction, class))| {
        let port = Port::Link(direction);
        let suffix = if classes > 1 { format!("_class{class}") } else { String::new() };
        Rule {
            name: format!("go_{}{suffix}", topology.output_name(port)),
            guards: vec![Guard {
                field: 0,
                comparison: Comparison::Entry,
                operand: Operand::Literal(entry),
            }],
            exit: Exit { port, class: Class::Fixed(class) },
        }
    };
    let rules = Vec::from_iter((0..).zip(exits).map(rule).chain(delivery_rules(1, columns[1].1)));

    let entry_width =
        crate::index_width(demand.arrived(classes) as usize + 1).max(4).next_power_of_two();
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
