//! What a co-simulation can find wrong.

use std::fmt::{self, Display, Formatter};

use flitwise_model::BusViolation;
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

impl From<BusViolation> for Fault {
    fn from(BusViolation { cycle, endpoint, cause }: BusViolation) -> Self {
        Fault::Violation(Violation { cycle, endpoint: Some(endpoint), cause })
    }
}

impl Fault {
    /// When it was found.
    pub fn cycle(&self) -> u64 {
        match self {
            Fault::Mismatch(mismatch) => mismatch.cycle,
            Fault::Violation(violation) => violation.cycle,
        }
    }

    /// What went wrong, without where, when and with which values.
    pub(crate) fn symptom(&self) -> String {
        let words = match self {
            Fault::Mismatch(mismatch) => mismatch.field.split(',').next(),
            Fault::Violation(violation) => violation.cause.split([':', ',']).next(),
        };
        words.unwrap_or_default().replace(|c: char| c.is_ascii_digit(), "")
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Fault::Mismatch(mismatch) => mismatch.fmt(f),
            Fault::Violation(Violation { cycle, endpoint, cause }) => {
                let place = endpoint.map_or(String::new(), |at| format!(" at endpoint {at}"));
                write!(f, "violation in cycle {cycle}{place}: {cause}")
            }
        }
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Mismatch { cycle, router, port, peer, field, model, rtl, packet } = self;
        write!(
            f,
            "mismatch in cycle {cycle} at router {router}, port {port} (to {peer})\n  \
             field   {field}\n  model   {model}\n  RTL     {rtl}"
        )?;
        let Some(PacketTrail { number, flit, source, destination, path }) = packet else {
            return Ok(());
        };
        write!(
            f,
            "\n  packet  {number}, flit {flit}, endpoint {source} -> {destination} (the model's \
             latest there)\n  path    routers {}",
            Vec::from_iter(path.iter().map(RouterId::to_string)).join(" -> ")
        )
    }
}
