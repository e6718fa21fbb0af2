//! The two ends of the scale: one channel for all endpoints, and a crosspoint for each pair.

use super::Kind;
use crate::{
    config::keys,
    topology::staged::{Builder, OnePath, Stage},
};

/// Router 0 gathers the packets onto the channel, and router 1 hands them out.
pub const BUS: Kind = Kind::indirect("bus", &[(keys::TERMINALS, "8")], |config| {
    let ports = config.number(keys::TERMINALS, None)?;
    let stages =
        [(ports, 1), (1, ports)].map(|(inputs, outputs)| Stage { switches: 1, inputs, outputs });
    Ok(Builder::new(config, keys::TERMINALS, stages.into())?.wire(OnePath, |_, line| line))
});

pub const CROSSBAR: Kind = Kind::indirect("crossbar", &[(keys::TERMINALS, "8")], |config| {
    let ports = config.number(keys::TERMINALS, None)?;
    let stage = Stage { switches: 1, inputs: ports, outputs: ports };
    Ok(Builder::new(config, keys::TERMINALS, vec![stage])?.wire(OnePath, |_, line| line))
});
