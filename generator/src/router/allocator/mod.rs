//! The allocator of a router variant: which input VCs each arbiter serves. Both kinds allocate the
//! switch alike, and differ in how they allocate VCs.

mod parked;
mod per_packet;
mod recovery;
mod wiring;

use askama::Template;
use flitwise_network::{Plane, plane::RouterVariant};

use self::{parked::Parked, per_packet::PerPacket, wiring::Wiring};
use crate::verilog::Instances;

#[derive(Template)]
pub enum Allocator<'a> {
    #[template(source = "<$ self.0 $>", ext = "v")]
    Parked(Parked<'a>),
    #[template(source = "<$ self.0 $>", ext = "v")]
    PerPacket(Box<PerPacket<'a>>),
}

impl<'a> Allocator<'a> {
    pub fn new(
        plane: &'a Plane,
        variant: &RouterVariant,
        router: &'a str,
        parts: &mut Instances,
    ) -> Self {
        let wiring = Wiring::new(plane, variant, parts);
        match plane.family.allocates_per_packet() {
            true => Allocator::PerPacket(Box::new(PerPacket::new(
                plane, variant, router, wiring, parts,
            ))),
            false => Allocator::Parked(Parked::new(plane, router, wiring, parts)),
        }
    }
}
