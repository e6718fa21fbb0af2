//! The clock and the resets that an interface runs on.

use askama::Template;
use flitwise_network::{DomainId, Network};

use crate::verilog::{Expr, Instance, Instances, name, wire};

#[derive(Clone)]
pub struct Domain {
    pub clock: Expr,
    /// The network's reset as it is felt here, and as the network's side of a crossing feels it.
    pub flush: Expr,
    pub near_reset: Expr,
    /// The endpoint's own reset, and whether that has it drop what comes.
    pub reset: Expr,
    pub discard: Expr,
    /// Either reset.
    pub held: Expr,
}

impl Domain {
    pub fn new(network: &Network, id: DomainId) -> Self {
        let (clock, rst) = (wire!(network.clock_pin(network.domain(id).clock).name), wire!("rst"));
        let plain = Domain {
            clock,
            flush: rst.clone(),
            near_reset: rst.clone(),
            reset: Expr::low(),
            discard: Expr::low(),
            held: rst,
        };
        let Some(held) = network.held_pin(id) else { return plain };
        let signal = |signal: &str| wire!("domain", id, signal);
        let at_once = Domain {
            reset: wire!(network.reset_pin(id).name),
            discard: signal("discard"),
            held: wire!(held.name),
            ..plain
        };
        match network.crosses_clocks(id) {
            true => Domain {
                flush: signal("flush"),
                near_reset: signal("near_rst"),
                reset: signal("rst"),
                ..at_once
            },
            false => at_once,
        }
    }
}

/// What makes those signals for a domain other than the network's.
#[derive(Template)]
#[template(path = "interface/domain.v")]
pub struct Resets {
    id: DomainId,
    domain: Domain,
    pin: String,
    crosses_clocks: bool,
    instance: Instance,
}

impl Resets {
    pub fn new(network: &Network, id: DomainId, parts: &mut Instances) -> Self {
        let crosses_clocks = network.crosses_clocks(id);
        let instance = match crosses_clocks {
            true => parts.block(
                "reset_crossing",
                name!("domain", id, network.name(), "crossing"),
                Vec::new(),
            ),
            false => parts.block("own_reset", name!("domain", id, "reset"), Vec::new()),
        };
        Resets {
            id,
            domain: Domain::new(network, id),
            pin: network.reset_pin(id).name,
            crosses_clocks,
            instance,
        }
    }
}
