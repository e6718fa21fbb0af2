//! The blocks between an input and the allocator, and the names of the wires that join them.
//! Without any, an input drives the allocator's `from_` wires and the crossbar's `front_` wires itself.

use flitwise_network::{
    Port,
    mechanisms::{Mechanisms, Switching},
};

#[derive(Clone, Copy)]
pub struct Stages {
    /// A flit has a set of exits, which a link's buffer cannot hold.
    pub has_sets: bool,
    pub stores: bool,
    /// The last stage is one of these, if any.
    pub forks: bool,
    pub probes: bool,
    pub resends: bool,
}

impl Stages {
    pub fn new(mechanisms: &Mechanisms, port: Port) -> Self {
        let is_link = port.direction().is_some();
        Stages {
            has_sets: is_link && (mechanisms.is_adaptive || mechanisms.has_groups),
            stores: is_link && mechanisms.switching == Switching::StoreAndForward,
            forks: mechanisms.has_groups,
            probes: !is_link && mechanisms.switching == Switching::Circuit,
            resends: !is_link && mechanisms.drops(),
        }
    }

    /// The requests that the buffer or the ingress makes.
    pub fn first(&self) -> &'static str {
        if self.has_sets { "queued" } else { self.routed() }
    }

    /// The same once they have their exits.
    pub fn routed(&self) -> &'static str {
        if self.stores { "stored" } else { self.flow() }
    }

    /// What goes into the last stage.
    pub fn flow(&self) -> &'static str {
        if self.forks || self.probes || self.resends { "held" } else { "from" }
    }

    /// The flit that leaves the buffer or the ingress.
    pub fn front(&self) -> &'static str {
        if self.forks || self.resends { "held" } else { "front" }
    }
}
