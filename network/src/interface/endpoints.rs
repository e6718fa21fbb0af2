//! What each endpoint is: its name, its clock and reset, its bus, and whom it talks to.

use std::collections::HashMap;

use super::{
    bus::{self, Bridge, Buses},
    domains::Domains,
};
use crate::{
    ConfigError, DomainId, EndpointId,
    config::{
        Record, Resolver, Value, choice_hint,
        keys::{self, MAX_STREAMS, endpoint as field},
        nearest,
    },
    counted,
    talks::{Reach, Talks},
    topology::{Attachment, Topology},
};

/// One endpoint.
#[derive(Clone, Debug, Default)]
pub struct Endpoint {
    /// Its name in the config.
    pub name: Option<String>,
    /// The clock and the reset of its ports.
    pub domain: DomainId,
    /// Its bridge, if it has a bus in place of streams.
    pub bridge: Option<Bridge>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Both,
    Send,
    Receive,
    Initiator,
    Target,
}

impl Role {
    fn read(record: &Record) -> Result<Self, ConfigError> {
        let role = match record.text(field::ROLE) {
            Some("send") => Role::Send,
            Some("receive") => Role::Receive,
            Some("initiator") => Role::Initiator,
            Some("target") => Role::Target,
            _ => Role::Both,
        };
        match (matches!(role, Role::Initiator | Role::Target), record.get(field::BUS)) {
            (true, None) => Err(record.missing(field::BUS)),
            (false, Some(_)) => {
                let cause = "an endpoint with a bus needs the role `initiator` or `target`";
                let hint = "a processor is an initiator, and a memory is a target";
                Err(record.error(field::ROLE, cause, Some(hint)))
            }
            _ => Ok(role),
        }
    }

    fn can_send_to(self, other: Role) -> bool {
        match self {
            Role::Both | Role::Send => matches!(other, Role::Both | Role::Receive),
            Role::Initiator => other == Role::Target,
            Role::Receive | Role::Target => false,
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Role::Both => "has streams",
            Role::Send => "only sends",
            Role::Receive => "only receives",
            Role::Initiator => "is a bus initiator",
            Role::Target => "is a bus target",
        }
    }
}

/// All endpoints, and what they have in common.
#[derive(Clone, Debug)]
pub(crate) struct Endpoints {
    pub each: Vec<Endpoint>,
    pub domains: Domains,
    pub buses: Buses,
}

/// The traffic classes, which are needed before the endpoints can be attached.
pub(crate) fn read_classes(resolver: &mut Resolver) -> Result<u8, ConfigError> {
    let config = resolver.config;
    if config.records(keys::ENDPOINTS).iter().all(|record| record.get(field::BUS).is_none()) {
        return Ok(resolver.count(keys::CLASSES, 1) as u8);
    }
    match resolver.number(keys::CLASSES, Some(2))? {
        1 => {
            let cause =
                "buses need 2 classes: with one, requests can block the replies that they wait for";
            Err(config.conflict(keys::CLASSES, cause, &[]))
        }
        classes => Ok(classes as u8),
    }
}

impl Endpoints {
    /// The endpoints, and who talks to whom.
    pub fn read(
        resolver: &mut Resolver,
        topology: &Topology,
    ) -> Result<(Self, Talks), ConfigError> {
        let (config, count, streams) = (resolver.config, topology.endpoints(), topology.streams());
        if streams > MAX_STREAMS {
            let cause = format!("{streams} streams are past the limit of {MAX_STREAMS}");
            return Err(config.error(keys::CLASSES, &cause, Some("that is endpoints x classes")));
        }
        resolver.option(keys::ENDPOINTS, Value::Tables(Vec::new()));
        let records = config.records(keys::ENDPOINTS);
        let mut roles = records.iter().map(Role::read).collect::<Result<Vec<_>, _>>()?;
        roles.resize(count, Role::Both);

        let mut each = vec![Endpoint::default(); count];
        for (endpoint, name) in each.iter_mut().zip(read_names(resolver, count)?) {
            endpoint.name = Some(name);
        }
        let mut domains = Domains::new();
        for ((endpoint, record), &role) in each.iter_mut().zip(records).zip(&roles) {
            endpoint.domain = domains.read(record)?;
            endpoint.bridge = Bridge::read(record, role == Role::Target)?;
        }
        let buses = Buses::read(resolver, &each)?;
        let mut talks = read_talks(records, &each, &roles, topology)?;
        if talks.of_stream.iter().all(|&reach| talks.reaches[reach as usize].is_empty()) {
            let cause = "no endpoint has another that it can send to, so there is nothing to build";
            return Err(match records.first().filter(|_| topology.failed.is_empty()) {
                Some(record) => record.error(field::ROLE, cause, None),
                None => config.error(keys::FAILED_ROUTERS, cause, None),
            });
        }
        let endpoints = Endpoints { each, domains, buses };
        endpoints.read_groups(&mut talks, resolver)?;
        Ok((endpoints, talks))
    }

    /// The endpoint of a number, or of a name in any letter case.
    pub fn called(&self, word: &str) -> Result<EndpointId, String> {
        let names = self.each.iter().map(|endpoint| endpoint.name.as_deref());
        let numbered =
            word.parse::<u16>().ok().map(usize::from).filter(|&number| number < self.each.len());
        let named = || {
            names.clone().position(|name| name.is_some_and(|name| name.eq_ignore_ascii_case(word)))
        };
        if let Some(number) = numbered.or_else(named) {
            return Ok(EndpointId(number as u16));
        }
        let hint = match nearest(word, names.flatten()) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("they are 0 to {}", self.each.len() - 1),
        };
        Err(format!("there is no endpoint {word}; {hint}"))
    }
}

fn read_names(resolver: &mut Resolver, endpoints: usize) -> Result<Vec<String>, ConfigError> {
    let config = resolver.config;
    if let Some(Value::Names(names)) = config.get(keys::ENDPOINT_NAMES) {
        if names.len() > endpoints {
            let (names, endpoints) = (counted(names.len(), "name"), counted(endpoints, "endpoint"));
            let cause = format!("`{}` has {names} for {endpoints}", keys::ENDPOINT_NAMES.name);
            return Err(config.error(keys::ENDPOINT_NAMES, &cause, None));
        }
        resolver.note(keys::ENDPOINT_NAMES, Value::Names(names.clone()));
        return Ok(names.clone());
    }
    // The headers have them in capitals, so two may not differ in letter case alone.
    let mut seen = HashMap::new();
    let name = |(number, record): (usize, &Record)| {
        let name = record.text(field::NAME).ok_or_else(|| record.missing(field::NAME))?;
        let Some(other) = seen.insert(name.to_uppercase(), number) else { return Ok(name.into()) };
        let cause = format!("endpoint {other} has this name too, letter case aside");
        Err(record.error(field::NAME, &cause, None))
    };
    config.records(keys::ENDPOINTS).iter().enumerate().map(name).collect()
}

fn read_talks(
    records: &[Record],
    endpoints: &[Endpoint],
    roles: &[Role],
    topology: &Topology,
) -> Result<Talks, ConfigError> {
    // A bus is of no use without a way in and a way out.
    let has = |endpoint: usize, way: fn(&Attachment) -> bool| {
        let at = &topology.attachments[endpoint];
        way(at) && (endpoints[endpoint].bridge.is_none() || at.can_send && at.can_receive)
    };
    let can_receive = |to: &EndpointId| has(to.index(), |at| at.can_receive);
    let all = EndpointId::all(endpoints.len());
    let named = all.clone().filter_map(|id| Some((endpoints[id.index()].name.as_deref()?, id)));
    let numbers: HashMap<_, _> = named.collect();
    let mut talks = Talks::new(endpoints.len());
    let mut all_that_take = |role: Role| {
        let takers = all.clone().filter(|to| role.can_send_to(roles[to.index()]));
        talks.number(Reach::new(takers.filter(can_receive)))
    };
    let [nobody, receivers, targets] =
        [Role::Receive, Role::Send, Role::Initiator].map(&mut all_that_take);

    let mut reach_of = Vec::new();
    for (number, &role) in roles.iter().enumerate() {
        let listed =
            records.get(number).and_then(|record| Some((record, record.get(field::TALKS_TO)?)));
        let Some((record, Value::Names(names))) = listed else {
            reach_of.push(match role {
                Role::Both | Role::Send => receivers,
                Role::Initiator => targets,
                Role::Receive | Role::Target => nobody,
            });
            continue;
        };
        let peer = |name: &String| match numbers.get(&**name) {
            Some(&to) if role.can_send_to(roles[to.index()]) => Ok(to),
            Some(&to) => {
                let (sender, receiver) = (role.describe(), roles[to.index()].describe());
                let cause =
                    format!("an endpoint that {sender} cannot talk to `{name}`, which {receiver}");
                let hint = (role == Role::Target).then_some("a target answers whoever talks to it");
                Err(record.error(field::TALKS_TO, &cause, hint))
            }
            None => {
                let known = endpoints.iter().filter_map(|endpoint| endpoint.name.as_deref());
                let hint = choice_hint(name, &Vec::from_iter(known));
                Err(record.error(
                    field::TALKS_TO,
                    &format!("no endpoint is named `{name}`"),
                    Some(&hint),
                ))
            }
        };
        let peers = names.iter().map(peer).collect::<Result<Vec<_>, _>>()?;
        reach_of.push(talks.number(Reach::new(peers.into_iter().filter(can_receive))));
    }
    for (from, reach) in reach_of.iter_mut().enumerate() {
        if !has(from, |at| at.can_send) {
            *reach = nobody;
        }
    }

    let mut askers = vec![Vec::new(); roles.len()];
    for initiator in all.filter(|id| roles[id.index()] == Role::Initiator) {
        for target in talks.reaches[reach_of[initiator.index()] as usize].endpoints() {
            askers[target.index()].push(initiator);
        }
    }
    for class in 0..topology.classes {
        for (number, role) in roles.iter().enumerate() {
            let reach = match role {
                Role::Target if class == bus::REPLIES.0 => {
                    talks.number(Reach::new(std::mem::take(&mut askers[number])))
                }
                Role::Initiator if class != bus::REQUESTS.0 => nobody,
                _ => reach_of[number],
            };
            talks.of_stream.push(reach);
        }
    }
    Ok(talks)
}
