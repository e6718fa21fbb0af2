//! From a config to a checked [`Network`]: the graph, its routing rules, the proof that they
//! cannot deadlock, and the shape of each router. Nothing here does I/O.

pub mod bus;
pub mod config;
mod endpoints;
mod escape;
mod form;
mod ids;
mod link;
pub mod mechanisms;
mod multicast;
mod network;
pub mod paths;
mod pins;
pub mod proof;
pub mod random;
mod revision;
pub mod routing;
mod rules;
pub mod search;
pub mod shape;
mod stages;
mod talks;
pub mod topology;

pub use config::{Config, ConfigError};
pub use endpoints::Endpoint;
pub use form::{BufferMemory, Form};
pub use ids::{
    ChannelId, ClockId, Direction, EndpointId, Port, RouterId, StreamId, TrafficClass, Vc,
};
pub use link::{LinkField, LinkFieldKind};
pub use multicast::Group;
pub use network::{Error, Hop, Network, Passage};
pub use pins::{PayloadField, Pin};
pub use random::mix;
pub use revision::Revision;
pub use stages::credit_loop;
pub use talks::Reach;

/// The bits that number `count` things; never less than one.
pub fn index_width(count: usize) -> u32 {
    count.next_power_of_two().trailing_zeros().max(1)
}

/// A number with its noun, in the plural where it must be.
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
