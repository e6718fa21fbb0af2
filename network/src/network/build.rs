//! From a config to a network: its endpoints, its plane, and the checks that span both.

use super::{Network, hints::with_hint};
use crate::{
    Config, ConfigError, DomainId, Error,
    config::{Edit, Resolver, keys},
    index_width, interface,
    interface::{Endpoint, Endpoints, Interface, LongMessages, Packetiser},
    link::{FlitFormat, PayloadField},
    plane::{Brief, Plane, Purpose},
    router::Choices,
    routing::VcChoice,
    topology::{Kind, Topology},
};

impl Network {
    /// Checks a config and proves it free of deadlock.
    pub fn new(config: &Config) -> Result<Self, Error> {
        Self::build(config, Purpose::Hardware)
            .map_err(|error| with_hint(error, config, Purpose::Hardware))
    }

    /// The same, but `routing.deadlock = "allow"` lets a cycle pass, to watch it lock up.
    pub fn for_simulation(config: &Config) -> Result<Self, Error> {
        Self::build(config, Purpose::Simulation)
            .map_err(|error| with_hint(error, config, Purpose::Simulation))
    }

    /// As [`Network::new`], for a search that tries many configs and has no use for the reasons.
    pub fn if_valid(config: &Config) -> Option<Self> {
        Self::build(config, Purpose::Hardware).ok()
    }

    pub(super) fn build(config: &Config, purpose: Purpose) -> Result<Self, Error> {
        config.check_loaded()?;
        let mut resolver = Resolver::new(config);
        let graph = Kind::read(&mut resolver)?;
        let name = resolver.text(keys::NAME, Some("noc".into()))?;
        let classes = interface::read_classes(&mut resolver)?;
        let choices = Choices::read(&mut resolver)?;
        let family = choices.family(&mut resolver)?;
        let topology = Topology::new(graph, classes, &mut resolver)?;
        let (endpoints, talks) = Endpoints::read(&mut resolver, &topology)?;

        // This is all that `routing.in_order` decides.
        let (vc_choice, long_messages) = match choices.in_order {
            true => (VcChoice::Static, LongMessages::Joined),
            false => (VcChoice::Any, LongMessages::Split),
        };
        let packetiser =
            family.max_flits().map(|max_flits| Packetiser { max_flits, long_messages });
        let flit = FlitFormat {
            payload: read_payload(&mut resolver, &endpoints)?,
            has_more: packetiser.is_some_and(Packetiser::joins),
            source_width: index_width(topology.endpoints()),
            dest_width: index_width(topology.endpoints() + talks.groups().len()),
        };
        let interfaces = Interface::all(&endpoints, &topology, packetiser);
        let plane = Plane::build(
            Brief { topology, talks, flit, family, vc_choice },
            purpose,
            &mut resolver,
        )?;

        let network =
            Network { settings: resolver.settings, name, plane, endpoints, interfaces, packetiser };
        if network.has_buses() {
            network.check_buses(config)?;
        }
        if !(config.is_plain() && family.is_plain()) && network.has_signal(&network.name) {
            let cause = "`name` is kept for a signal of the top module";
            return Err(config.error(keys::NAME, cause, None).into());
        }
        Ok(network)
    }

    /// Refuses a plane that does not give the bridges what they need.
    fn check_buses(&self, config: &Config) -> Result<(), ConfigError> {
        let family = self.plane.family;
        let reorderer = if family.deflects() {
            keys::CONTENTION
        } else if family.recovery().is_some() {
            keys::DEADLOCK
        } else if family.is_adaptive() {
            keys::ALGORITHM
        } else {
            keys::IN_ORDER
        };
        let cause =
            "buses need their requests and replies to keep their order, which this gives up";
        config.refuse_if(!self.plane.keeps_order(), reorderer, cause, &[])?;

        let write = self.longest_message();
        let cause = format!("a bridge needs each message whole, and a write has {write} flits");
        let is_cut = family.max_flits().is_some_and(|limit| limit < write);
        config.refuse_if(
            is_cut,
            keys::MAX_PACKET_FLITS,
            &cause,
            &[Edit::set(keys::MAX_PACKET_FLITS, write)],
        )?;

        let cause = "a bridge addresses one endpoint, and takes no copies";
        config.refuse_if(family.multicasts(), keys::GROUPS, cause, &[])
    }
}

fn read_payload(
    resolver: &mut Resolver,
    endpoints: &Endpoints,
) -> Result<Vec<PayloadField>, ConfigError> {
    let data = resolver.number(keys::DATA_WIDTH, Some(32))?;
    let has_keep = resolver.option(keys::KEEP, false.into()) == true.into();
    let is_guarded =
        |endpoint: &Endpoint| endpoint.bridge.is_none() && endpoint.domain != DomainId::NETWORK;
    Ok(PayloadField::pack([
        ("tdata", data),
        ("tkeep", if has_keep { data.div_ceil(8) } else { 0 }),
        ("tuser", resolver.count(keys::USER_WIDTH, 0)),
        ("abort", endpoints.each.iter().any(is_guarded).into()),
    ]))
}
