//! From a config to a checked [`Network`]: a [`Plane`] of routers and links that is proved free of
//! deadlock, and the interfaces that join the endpoints to it. Nothing here does I/O.
//!
//! The modules build on each other in this order: [`config`], [`topology`], [`router`], [`link`],
//! [`interface`], [`routing`], [`proof`], [`plane`].

pub mod config;
mod error;
mod ids;
pub mod interface;
pub mod link;
mod network;
pub mod plane;
pub mod proof;
pub mod random;
pub mod router;
pub mod routing;
mod rules;
pub mod search;
mod talks;
pub mod topology;

pub use config::{Config, ConfigError};
pub use error::Error;
pub use ids::{
    ChannelId, ClockId, Direction, DomainId, EndpointId, Port, RouterId, StreamId, TrafficClass, Vc,
};
pub use network::{Network, Pin, Revision};
pub use plane::Plane;
pub use random::mix;
pub use talks::{Group, Reach, Talks};

/// The bits that number `count` things; never less than one.
pub fn index_width(count: usize) -> u32 {
    count.next_power_of_two().trailing_zeros().max(1)
}

/// A number with its noun, in the plural where it must be.
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
