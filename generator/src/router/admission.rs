//! The blocks between an input's buffer and the allocator, and the names of the wires that join them.
//! Without any, the buffer drives the allocator's `from_` wires and the crossbar's `front_` wires itself.

use flitwise_network::{
    Plane,
    plane::Input,
    router::{Forwarding, MOST_DROPS},
};

use super::{ties::Trees, with_marks};
use crate::verilog::{Instance, Instances, name, sizes};

/// In the order in which requests pass them.
#[derive(Default)]
pub struct Admission {
    /// Looks up the branches of a group's tree, and whether it does so by the sender too.
    pub branches: Option<(Instance, bool)>,
    /// Keeps each flit's set of routes, which a link's buffer cannot hold.
    pub route_sets: Option<Instance>,
    /// Holds requests back until their packets are whole.
    pub store: Option<Instance>,
    /// The last block is one of these, if any.
    pub fork: Option<Instance>,
    pub circuit_setup: Option<Instance>,
    pub retransmission: Option<Instance>,
}

impl Admission {
    /// `width` is that of a flit as it leaves the buffer.
    pub fn new(plane: &Plane, input: &Input, width: u32, parts: &mut Instances) -> Self {
        let (family, port) = (plane.family, plane.topology.input_name(input.port));
        let (vcs, routes, flits) =
            (plane.policy.vcs(input.port), input.requests.len(), family.max_flits().unwrap_or(1));
        let mut add = |block, parameters| Some(parts.block(block, name!(port, block), parameters));
        let mut blocks = Admission::default();
        if let Some(Trees { by_source, index_bits, stride_bits }) = Trees::new(plane, input) {
            let sizes = sizes![
                VCS = vcs,
                ROUTES = routes,
                INDEX_BITS = index_bits,
                STRIDE_BITS = stride_bits
            ];
            blocks.branches =
                add("tree_routes", sizes).map(|branches| (branches.tall(), by_source));
            let sizes = sizes![VCS = vcs, ROUTES = routes, FLITS = flits, WIDTH = width];
            let sizes = if input.buffer.is_some() { with_marks(plane, sizes) } else { sizes };
            blocks.fork = add("multicast_fork", sizes).map(Instance::tall);
        }
        if let Some(buffer) = input.buffer {
            let sizes = sizes![VCS = vcs, DEPTH = buffer.depth, ROUTES = routes];
            if Admission::has_route_sets(plane, input) {
                blocks.route_sets = add("route_sets", sizes.clone());
            }
            if family.forwarding() == Forwarding::StoreAndForward {
                blocks.store = add("store_and_forward", sizes);
            }
        } else if family.sets_up_circuits() {
            blocks.circuit_setup = add("circuit_setup", sizes![ROUTES = routes]);
        } else if family.drops() {
            let sizes = sizes![ROUTES = routes, FLITS = flits, WIDTH = width, DROPS = MOST_DROPS];
            blocks.retransmission = add("retransmission_buffer", sizes).map(Instance::tall);
        }
        blocks
    }

    fn has_route_sets(plane: &Plane, input: &Input) -> bool {
        input.buffer.is_some() && (plane.family.is_adaptive() || plane.family.multicasts())
    }

    /// The requests that the buffer makes.
    pub fn first(&self) -> &'static str {
        if self.route_sets.is_some() { "queued" } else { self.routed() }
    }

    /// The same once they have their routes.
    pub fn routed(&self) -> &'static str {
        if self.store.is_some() { "stored" } else { self.flow() }
    }

    /// What goes into the last block.
    pub fn flow(&self) -> &'static str {
        if self.repeats_flits() || self.circuit_setup.is_some() { "held" } else { "from" }
    }

    /// The flit that leaves the buffer.
    pub fn flit(&self) -> &'static str {
        if self.repeats_flits() { "held" } else { "front" }
    }

    /// Whether the last block keeps flits, to send them again.
    pub fn repeats_flits(&self) -> bool {
        self.fork.is_some() || self.retransmission.is_some()
    }
}
