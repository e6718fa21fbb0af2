//! The checked description that the generator and the model share, as its users see it.

mod build;
mod domains;
mod endpoints;
mod hints;
mod idle_keys;
mod pins;
mod promises;
mod revision;

pub use pins::Pin;
pub use revision::Revision;

use crate::{
    config::Settings,
    counted,
    interface::{Endpoints, Interface, Packetiser},
    link::PayloadField,
    plane::Plane,
    router::Allocator,
    topology::Topology,
};

/// A network that has passed its checks. Nothing downstream validates it again.
#[derive(Clone, Debug)]
pub struct Network {
    settings: Settings,
    name: String,
    plane: Plane,
    endpoints: Endpoints,
    interfaces: Vec<Interface>,
    packetiser: Option<Packetiser>,
}

impl Network {
    /// Every setting as resolved.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The top module's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its routers and links.
    #[inline]
    pub fn plane(&self) -> &Plane {
        &self.plane
    }

    /// What joins the endpoints to those: one for each stream in order, and then one for each bus.
    pub fn interfaces(&self) -> &[Interface] {
        &self.interfaces
    }

    /// The graph.
    #[inline]
    pub fn topology(&self) -> &Topology {
        &self.plane.topology
    }

    /// How the messages of streams are cut, where routers hold whole packets.
    pub fn packetiser(&self) -> Option<Packetiser> {
        self.packetiser
    }

    /// Whether the packets of a long message arrive apart, so that senders have `too_long`.
    pub fn splits_messages(&self) -> bool {
        self.packetiser.is_some_and(|packetiser| !packetiser.joins())
    }

    /// The bits of `tdata`.
    pub fn data_width(&self) -> u32 {
        self.payload()[0].width
    }

    /// What a beat carries for its sender, lowest bits first.
    pub fn payload(&self) -> &[PayloadField] {
        &self.plane.flit.payload
    }

    /// The bits of all of that.
    pub fn payload_width(&self) -> u32 {
        self.plane.flit.payload_width()
    }

    /// The bits of `tdest`.
    pub fn dest_width(&self) -> u32 {
        self.plane.flit.dest_width
    }

    /// The bits of `tid`.
    pub fn id_width(&self) -> u32 {
        self.plane.flit.source_width
    }

    /// The network in one line, such as `4x4 mesh, 16 endpoints, 32 data bits, 1 VC of 4 flits`.
    pub fn summary(&self) -> String {
        let classes = match self.classes() {
            1 => String::new(),
            classes => format!("{classes} classes of "),
        };
        let depths = match self.plane.depths().into_inner() {
            (shallowest, deepest) if shallowest < deepest => {
                format!("{shallowest} to {deepest} flits")
            }
            (depth, _) => counted(depth, "flit"),
        };
        let buffers =
            format!("{classes}{} of {depths}", counted(self.plane.virtual_channels(), "VC"));
        let routers = match self.plane.family.allocator() {
            None => "no buffers".into(),
            Some(Allocator::Parked(_)) => buffers,
            Some(allocator) => format!("{buffers}, {} allocator", allocator.name()),
        };
        let (endpoints, bits) =
            (counted(self.endpoints(), "endpoint"), counted(self.data_width(), "data bit"));
        format!("{}, {endpoints}, {bits}, {routers}", self.topology().title())
    }
}
