//! A user's own table, which must lead every packet to its destination.

use super::demand::{Demand, Sets};
use crate::{
    ConfigError, RouterId,
    config::{Resolver, keys},
};

/// Checks the table for gaps and loops, and makes its channels the only useful ones.
pub fn follow(demand: &mut Demand, resolver: &mut Resolver) -> Result<(), ConfigError> {
    let (topology, rows) = (demand.topology, resolver.rows(keys::NEXT));
    let refuse = |cause: String| Err(resolver.config.error(keys::NEXT, &cause, None));
    let (routers, widest) = (topology.routers(), rows.iter().map(Vec::len).max().unwrap_or(0));
    if rows.len().max(widest) > routers {
        let last = rows.len().max(widest) - 1;
        return refuse(format!(
            "the table names router {last}, but the last router is {}",
            routers - 1
        ));
    }
    let mut useful = Sets::new(topology.channels.len(), demand.stops);
    // For each router, the last route that passed it.
    let mut passed = vec![None; routers];
    for stop in 0..demand.stops {
        let to = demand.router_of(stop);
        let next = |at: RouterId| {
            Some(RouterId(*rows.get(at.index())?.get(to.index())? as u16))
                .filter(|next| *next != at)
        };
        for from in demand.senders(stop) {
            let mut at = from;
            while at != to {
                match passed[at.index()].replace((stop, from)) {
                    Some(route) if route == (stop, from) => {
                        let rest = std::iter::successors(next(at), |&router| {
                            next(router).filter(|_| router != at)
                        });
                        let round: String = rest.map(|router| format!(" -> {router}")).collect();
                        return refuse(format!(
                            "packets for router {to} go round in a loop: {at}{round}"
                        ));
                    }
                    Some((earlier, _)) if earlier == stop => break,
                    _ => {}
                }
                let Some(next) = next(at) else {
                    return refuse(format!(
                        "the table has a gap: router {at} has no next router for router {to}"
                    ));
                };
                let Some(channel) = topology.between(at, next) else {
                    return refuse(format!(
                        "router {at} is to send packets for router {to} to router {next}, but no working link leads there"
                    ));
                };
                useful.add(channel.index(), stop);
                at = next;
            }
        }
    }
    demand.useful = useful;
    Ok(())
}
