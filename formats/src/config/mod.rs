//! A config as a file: the other files that it names, its schema, and the one that `init` writes.

mod anynet;
mod edge_list;
mod latencies;
mod load;
mod routes;
mod schema;
mod starter;

use flitwise_network::config::{
    Value,
    keys::{Key, MAX_TABLE_ROUTERS},
};
pub use load::load;
pub use schema::schema;
pub use starter::starter;

/// The numbers that a file can give a router.
const ROUTERS: (u64, u64) = (0, MAX_TABLE_ROUTERS as u64 - 1);

/// The keys that a file's contents come to.
type Contents = Vec<(&'static Key, Value)>;
