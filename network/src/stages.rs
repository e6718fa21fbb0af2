//! The extra registers on long links.

use crate::{
    ConfigError, RouterId,
    config::{Resolver, Value, keys},
    topology::Topology,
};

/// The cycles from spending a credit of a link with some stages to spending it again. A stage adds a
/// cycle to a flit's way, and another to its credit's.
pub fn credit_loop(stages: u8) -> u32 {
    keys::FULL_RATE_DEPTH + 2 * u32::from(stages)
}

/// The stages of each channel. One that is not built has none.
pub(crate) fn read(
    resolver: &mut Resolver,
    topology: &Topology,
    is_built: impl Fn(usize) -> bool,
) -> Result<Vec<u8>, ConfigError> {
    let mut stages = vec![resolver.count(keys::LINK_STAGES, 0) as u8; topology.channels.len()];
    let mut is_listed = vec![false; stages.len()];
    resolver.option(keys::LINKS, Value::Tables(Vec::new()));
    for record in resolver.config.records(keys::LINKS) {
        let refuse = |cause: String| Err(record.error(keys::link::ROUTERS, &cause, None));
        let (a, b) = match record.get(keys::link::ROUTERS) {
            Some(Value::Numbers(ends)) if ends.len() == 2 => (ends[0], ends[1]),
            Some(_) => return refuse("`link.routers` takes the two ends of a link".into()),
            None => return Err(record.missing(keys::link::ROUTERS)),
        };
        let own = record.number(keys::link::STAGES);
        let own = own.ok_or_else(|| record.missing(keys::link::STAGES))?;
        let last = topology.routers() as u32 - 1;
        if a.max(b) > last {
            return refuse(format!("there is no router {}; they are 0 to {last}", a.max(b)));
        }
        let ways = [(a, b), (b, a)].map(|(from, to)| (RouterId(from as u16), RouterId(to as u16)));
        let channels =
            Vec::from_iter(ways.iter().filter_map(|&(from, to)| topology.between(from, to)));
        if channels.is_empty()
            && !topology.broken.iter().any(|own| ways.contains(&(own.from, own.to)))
        {
            return refuse(format!("no link joins routers {a} and {b}"));
        }
        for channel in channels {
            if std::mem::replace(&mut is_listed[channel.index()], true) {
                return refuse(format!("the link of routers {a} and {b} is listed twice"));
            }
            stages[channel.index()] = own as u8;
        }
    }
    Ok(stages
        .into_iter()
        .enumerate()
        .map(|(channel, own)| if is_built(channel) { own } else { 0 })
        .collect())
}
