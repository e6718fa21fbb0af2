//! What a co-simulation can find wrong.

use flitwise_network::{EndpointId, RouterId};
use serde::Serialize;

/// A packet, and how far it has come.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct PacketTrail {
    /// Its number.
    pub number: u64,
    /// The flit in question, counted from 0.
    pub flit: u32,
    /// Its sender.
    pub source: EndpointId,
    /// Its `tdest`.
    pub destination: EndpointId,
    /// The routers that the flit has reached, in the model.
    pub path: Vec<RouterId>,
}

/// The first difference between the RTL and the model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Mismatch {
    /// When.
    pub cycle: u64,
    /// The router that drives the signal.
    pub router: RouterId,
    /// Its port.
    pub port: String,
    /// Where that port leads.
    pub peer: String,
    /// The field of the link, or the endpoint's signal.
    pub field: String,
    /// The model's value.
    pub model: String,
    /// The RTL's value.
    pub rtl: String,
    /// The packet that the model has there, or had there last.
    pub packet: Option<PacketTrail>,
}

/// A broken promise.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Violation {
    /// When.
    pub cycle: u64,
    /// Where; none when the design stopped the simulation.
    pub endpoint: Option<EndpointId>,
    /// What happened.
    pub cause: String,
}

/// What ended a co-simulation early.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    /// The RTL and the model differ.
    Mismatch(Box<Mismatch>),
    /// The RTL broke a promise.
    Violation(Violation),
}
