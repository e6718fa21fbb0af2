//! Numbers that must not be mistaken for each other.

use std::fmt;

use serde::Serialize;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident($inner:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        pub struct $name(pub $inner);

        impl $name {
            /// The number as an index into a list.
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The first `count` numbers.
            pub fn all(count: usize) -> impl DoubleEndedIterator<Item = Self> + Clone {
                (0..count).map(|number| Self(number as $inner))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

id!(
    /// A router's number. In a grid the first dimension varies fastest.
    RouterId(u16)
);
id!(
    /// An endpoint's number, as in `tdest` and `tid`.
    EndpointId(u16)
);
id!(
    /// A one-way channel between two routers.
    ChannelId(u32)
);
id!(
    /// The number of a link's port. In a grid it is a way in which channels run, such as eastward.
    Direction(u8)
);
id!(
    /// A virtual channel of one link.
    Vc(u8)
);

id!(
    /// A traffic class: one of the virtual networks that share the links.
    TrafficClass(u8)
);
id!(
    /// The pair of streams of one endpoint in one class, which owns this slice of each port.
    StreamId(u16)
);
id!(
    /// A clock. The network's own is the first.
    ClockId(u8)
);
id!(
    /// A reset, with the clock that it is synchronous to. The network's own is the first.
    DomainId(u8)
);

impl ClockId {
    /// `clk`.
    pub const NETWORK: ClockId = ClockId(0);
}

impl DomainId {
    /// `rst`, on `clk`.
    pub const NETWORK: DomainId = DomainId(0);
}

/// An input or an output of a router.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Port {
    /// The link of this direction.
    Link(Direction),
    /// The router's endpoint of this rank, in one class.
    Local(u8, TrafficClass),
}

impl Port {
    /// The direction of a link's port.
    pub fn direction(self) -> Option<Direction> {
        match self {
            Port::Link(direction) => Some(direction),
            Port::Local(..) => None,
        }
    }
}
