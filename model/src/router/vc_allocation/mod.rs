//! VC allocation: a head gets one of the output VCs that its route allows, and holds it until its tail has gone.

mod arbiters;
mod parked;
mod per_packet;
mod rounds;

pub use self::{parked::ParkedAllocator, per_packet::PerPacketAllocator};
use super::{numbering::VcId, vcs::Vcs};

pub enum VcAllocator {
    Parked(ParkedAllocator),
    PerPacket(PerPacketAllocator),
}

impl VcAllocator {
    pub fn new(vcs: &mut Vcs) -> Self {
        match vcs.numbering.plane.family.allocates_per_packet() {
            true => VcAllocator::PerPacket(PerPacketAllocator::new(&vcs.numbering)),
            false => VcAllocator::Parked(ParkedAllocator::new(vcs)),
        }
    }

    /// Computes the route of a head that has become the oldest flit of its input VC in cycle `now`,
    /// and has it ask for an output VC.
    #[inline(always)]
    pub fn request(&mut self, vcs: &mut Vcs, input: VcId, now: u64) {
        match self {
            VcAllocator::Parked(allocator) => allocator.request(vcs, input, now),
            VcAllocator::PerPacket(allocator) => allocator.request(vcs, input, now),
        }
    }
}
