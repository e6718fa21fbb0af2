//! What each endpoint is: its name, its clock, its bus, and whom it talks to.

use std::collections::HashMap;

use crate::{
    ClockId, ConfigError, EndpointId,
    bus::{self, Bridge, Buses},
    config::{
        Record, Resolver, Value, choice_hint,
        keys::{self, MAX_CLOCKS, MAX_STREAMS, endpoint as field},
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
    /// The clock of its ports.
    pub clock: ClockId,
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
    pub classes: u8,
    /// The names of the clocks beside the network's.
    pub clocks: Vec<String>,
    pub talks: Talks,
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
    pub fn read(resolver: &mut Resolver, topology: &Topology) -> Result<Self, ConfigError> {
        let (count, classes) = (topology.attachments.len(), topology.classes);
        let (config, streams) = (resolver.config, count * usize::from(classes));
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
        let mut clocks = Vec::new();
        for ((endpoint, record), &role) in each.iter_mut().zip(records).zip(&roles) {
            endpoint.clock = read_clock(record, &mut clocks)?;
            endpoint.bridge = Bridge::read(record, role == Role::Target)?;
        }
        let buses = Buses::read(resolver, &each)?;
        let talks = read_talks(records, &each, &roles, topology)?;
        if talks.of_stream.iter().all(|&reach| talks.reaches[reach as usize].is_empty()) {
            let cause = "no endpoint has another that it can send to, so there is nothing to build";
            return Err(match records.first().filter(|_| topology.failed.is_empty()) {
                Some(record) => record.error(field::ROLE, cause, None),
                None => config.error(keys::FAILED_ROUTERS, cause, None),
            });
        }
        Ok(Endpoints { each, classes, clocks, talks, buses })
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

fn read_clock(record: &Record, clocks: &mut Vec<String>) -> Result<ClockId, ConfigError> {
    let Some(name) = record.text(field::CLOCK).filter(|name| *name != "clk") else {
        return Ok(ClockId::NETWORK);
    };
    let refuse = |cause: String| Err(record.error(field::CLOCK, &cause, None));
    let place = match clocks.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        Some(place) if clocks[place] != name => {
            return refuse(format!(
                "this clock differs from `{}` in letter case alone",
                clocks[place]
            ));
        }
        Some(place) => place,
        None if clocks.len() == MAX_CLOCKS => {
            return refuse(format!("this is past the limit of {MAX_CLOCKS} clocks"));
        }
        None => {
            clocks.push(name.into());
            clocks.len() - 1
        }
    };
    Ok(ClockId(place as u8 + 1))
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
    let mut talks = Talks::default();
    let mut all_that_take = |role: Role| {
        let takers = all.clone().filter(|to| role.can_send_to(roles[to.index()]));
        talks.number(Reach::new(takers.filter(can_receive)))
    };
    let [nobody, receivers, targets] =
        [Role::Receive, Role::Send, Role::Initiator].map(&mut all_that_take);

    let mut own = Vec::new();
    for (number, &role) in roles.iter().enumerate() {
        let listed =
            records.get(number).and_then(|record| Some((record, record.get(field::TALKS_TO)?)));
        let Some((record, Value::Names(names))) = listed else {
            own.push(match role {
                Role::Both | Role::Send => receivers,
                Role::Initiator => targets,
                Role::Receive | Role::Target => nobody,
            });
            continue;
        };
        let peer = |name: &String| match numbers.get(&**name) {
            Some(&to) if role.can_send_to(roles[to.index()]) => Ok(to),
            Some(&to) => {
                let (own, other) = (role.describe(), roles[to.index()].describe());
                let cause =
                    format!("an endpoint that {own} cannot talk to `{name}`, which {other}");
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
        own.push(talks.number(Reach::new(peers.into_iter().filter(can_receive))));
    }
    (0..own.len()).filter(|&from| !has(from, |at| at.can_send)).for_each(|from| own[from] = nobody);

    let mut askers = vec![Vec::new(); roles.len()];
    for initiator in all.filter(|id| roles[id.index()] == Role::Initiator) {
        for target in talks.reaches[own[initiator.index()] as usize].endpoints() {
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
                _ => own[number],
            };
            talks.of_stream.push(reach);
        }
    }
    Ok(talks)
}
