//! The families of routers, and the choices within one.

mod read;
mod technology;

pub(crate) use read::Choices;
pub use technology::{BufferMemory, Crossbar, Technology};

/// The times that a packet may be dropped. After that it waits, as a wormhole packet does.
pub const MOST_DROPS: u8 = 3;

/// The kind of router that a plane is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RouterFamily {
    /// Each input has a buffer for each VC, and credits keep those from overflowing.
    Buffered(BufferedRouter),
    /// There are no buffers. A packet is one flit, and one that cannot turn goes round its ring.
    Deflecting,
}

/// The choices for a router with buffers. Its allocator always suits its switching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BufferedRouter {
    switching: Switching,
    allocator: Allocator,
}

/// How a packet crosses the routers. Where they hold whole packets, none has more than `max_flits`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the variants explain their fields")]
pub enum Switching {
    /// It goes on as soon as there is room for one flit.
    Wormhole,
    /// It goes on once there is room for the longest packet.
    CutThrough { max_flits: u32 },
    /// The same, and once its tail has arrived.
    StoreAndForward { max_flits: u32 },
    /// It starts once a probe has reserved its whole path.
    Circuit,
    /// It is dropped if its head gets no VC at once, and its first router sends it again.
    Drop { forwarding: Forwarding, max_flits: u32 },
    /// If it is for a group, a router sends a copy along each branch of the group's tree.
    Multicast { forwarding: Forwarding, max_flits: u32 },
}

/// When a packet's head may go on to the next router.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forwarding {
    /// As soon as there is room for one flit.
    Wormhole,
    /// Once there is room for the longest packet.
    CutThrough,
    /// The same, and once its tail has arrived.
    StoreAndForward,
}

/// How heads get their output VCs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allocator {
    /// A grant stays with its input VC until another wants it. It is the small and fast one, but has
    /// no place for time slots, a second request or an acknowledgement.
    Parked(Arbiter),
    /// Each head asks anew. That costs a cycle a hop, and a cycle between the packets of a VC.
    PerPacket {
        /// Which of the requests is granted.
        arbiter: Arbiter,
        /// The outputs that a head may ask for.
        routes: Routes,
    },
}

/// The outputs that a head may ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routes {
    /// One.
    Fixed,
    /// Several, which cannot deadlock.
    Adaptive,
    /// Any on a shortest route. Deadlocks are found and undone.
    Recovering(Recovery),
}

/// Which of the input VCs that ask for an output VC gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arbiter {
    /// The next one after the last that got one.
    RoundRobin,
    /// The first in the order of the inputs.
    FixedPriority,
    /// The one whose slot it is.
    TimeSlot,
    /// The one whose last grant is longest ago.
    LeastRecent,
    /// The one that has waited longest.
    FirstCome,
    /// Round-robin, in which each keeps the grant for a *round*: a packet of each sender behind it.
    SenderFair,
}

/// How deadlocks are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recovery {
    /// The detector.
    pub detector: Detector,
    /// Its threshold after reset, which is also its lowest.
    pub timeout: u32,
}

/// What sets the time after which an output counts as stuck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detector {
    /// The config alone.
    Timeout,
    /// The changes in the router's busy input and output VCs.
    Fuzzy,
    /// Those in its busy output VCs.
    FuzzyOutputs,
}

impl Recovery {
    /// The highest threshold.
    pub fn ceiling(self) -> u32 {
        if self.detector == Detector::Timeout { self.timeout } else { 8 * self.timeout }
    }
}

impl Allocator {
    /// What reports call it.
    pub fn name(self) -> &'static str {
        match self {
            Allocator::Parked(_) => "parked-grant",
            Allocator::PerPacket { .. } => "per-packet",
        }
    }
}

impl BufferedRouter {
    /// A router with the parked-grant allocator, unless one of the choices needs the other.
    fn new(switching: Switching, arbiter: Arbiter, routes: Routes) -> Self {
        let is_acknowledged = matches!(switching, Switching::Circuit | Switching::Drop { .. });
        let allocator =
            match is_acknowledged || arbiter == Arbiter::TimeSlot || routes != Routes::Fixed {
                true => Allocator::PerPacket { arbiter, routes },
                false => Allocator::Parked(arbiter),
            };
        BufferedRouter { switching, allocator }
    }
}

impl RouterFamily {
    /// Whether these are wormhole routers with parked grants, as by default.
    pub fn is_plain(self) -> bool {
        self.switching() == Some(Switching::Wormhole) && !self.allocates_per_packet()
    }

    /// None for routers that deflect.
    pub fn switching(self) -> Option<Switching> {
        match self {
            RouterFamily::Buffered(router) => Some(router.switching),
            RouterFamily::Deflecting => None,
        }
    }

    /// None for routers that deflect.
    pub fn allocator(self) -> Option<Allocator> {
        match self {
            RouterFamily::Buffered(router) => Some(router.allocator),
            RouterFamily::Deflecting => None,
        }
    }

    /// When a head may go on.
    pub fn forwarding(self) -> Forwarding {
        match self.switching() {
            None | Some(Switching::Wormhole | Switching::Circuit) => Forwarding::Wormhole,
            Some(Switching::CutThrough { .. }) => Forwarding::CutThrough,
            Some(Switching::StoreAndForward { .. }) => Forwarding::StoreAndForward,
            Some(Switching::Drop { forwarding, .. } | Switching::Multicast { forwarding, .. }) => {
                forwarding
            }
        }
    }

    /// The longest packet that the routers can carry, where there is a limit.
    pub fn max_flits(self) -> Option<u32> {
        match self.switching() {
            None => Some(1),
            Some(Switching::Wormhole | Switching::Circuit) => None,
            Some(
                Switching::CutThrough { max_flits }
                | Switching::StoreAndForward { max_flits }
                | Switching::Drop { max_flits, .. }
                | Switching::Multicast { max_flits, .. },
            ) => Some(max_flits),
        }
    }

    /// The free slots that a head needs in the next buffer, where it needs those of a whole packet.
    pub fn packet_room(self) -> Option<u32> {
        self.max_flits().filter(|_| self.forwarding() != Forwarding::Wormhole)
    }

    /// Whether the routers have no buffers.
    pub fn deflects(self) -> bool {
        self == RouterFamily::Deflecting
    }

    /// Whether a probe goes ahead of each packet.
    pub fn sets_up_circuits(self) -> bool {
        self.switching() == Some(Switching::Circuit)
    }

    /// Whether a packet that gets no VC is dropped.
    pub fn drops(self) -> bool {
        matches!(self.switching(), Some(Switching::Drop { .. }))
    }

    /// Whether the routers copy packets for groups.
    pub fn multicasts(self) -> bool {
        matches!(self.switching(), Some(Switching::Multicast { .. }))
    }

    /// The wires of a VC on which its head is acknowledged: `accepted`, and `dropped` above it.
    pub fn ack_bits(self) -> u32 {
        if self.drops() { 2 } else { self.sets_up_circuits().into() }
    }

    /// Whether each head asks for its VC anew.
    pub fn allocates_per_packet(self) -> bool {
        matches!(self.allocator(), Some(Allocator::PerPacket { .. }))
    }

    /// Which request for a VC is granted.
    pub fn arbiter(self) -> Arbiter {
        match self.allocator() {
            Some(Allocator::Parked(arbiter) | Allocator::PerPacket { arbiter, .. }) => arbiter,
            None => Arbiter::RoundRobin,
        }
    }

    /// Whether a link marks the tail that ends a round.
    pub fn has_marks(self) -> bool {
        self.arbiter() == Arbiter::SenderFair
    }

    /// Whether a packet may choose among outputs.
    pub fn is_adaptive(self) -> bool {
        matches!(self.allocator(), Some(Allocator::PerPacket { routes, .. }) if routes != Routes::Fixed)
    }

    /// None where deadlock is avoided.
    pub fn recovery(self) -> Option<Recovery> {
        match self.allocator()? {
            Allocator::PerPacket { routes: Routes::Recovering(recovery), .. } => Some(recovery),
            _ => None,
        }
    }
}
