//! A link between two routers: its wires, its stages and its counters.

use flitwise_network::{ChannelId, Plane};

use crate::{
    names,
    verilog::{Instance, Instances, name, sizes},
};

/// The wires of a link.
pub struct Link {
    pub name: String,
    pub width: u32,
    /// Whether its two ends have different wires.
    pub has_stages: bool,
}

impl Link {
    pub fn new(plane: &Plane, channel: ChannelId) -> Self {
        let width = plane.link_type(plane.topology.channel(channel).output).width();
        Link {
            name: names::link(plane, channel),
            width,
            has_stages: plane.link(channel).stages > 0,
        }
    }
}

/// The blocks on a link.
pub struct LinkBlocks {
    /// The registers of its flits and its credits, and those of its acknowledgements.
    pub stages: Option<Instance>,
    pub ack_stages: Option<Instance>,
    pub counter: Option<Instance>,
}

impl LinkBlocks {
    pub fn new(plane: &Plane, channel: ChannelId, link: &Link, parts: &mut Instances) -> Self {
        let (stages, width) = (plane.link(channel).stages, link.width - u32::from(plane.vcs));
        let acks = plane.link_type(plane.topology.channel(channel).output).ack_width;
        LinkBlocks {
            stages: (stages > 0).then(|| match plane.family.deflects() {
                true => parts.block(
                    "ring_stages",
                    name!("stages", link.name),
                    sizes![STAGES = stages, WIDTH = width],
                ),
                false => parts.block(
                    "link_stages",
                    name!("stages", link.name),
                    sizes![STAGES = stages, VCS = plane.vcs, WIDTH = width],
                ),
            }),
            ack_stages: (stages > 0 && acks > 0).then(|| {
                parts.block(
                    "delay",
                    name!("ack_stages", link.name),
                    sizes![STAGES = stages, WIDTH = acks],
                )
            }),
            counter: (plane.counter_bits > 0).then(|| {
                parts.block(
                    "link_counter",
                    name!("counter", link.name),
                    sizes![BITS = plane.counter_bits],
                )
            }),
        }
    }
}
