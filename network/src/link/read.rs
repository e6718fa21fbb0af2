//! From `router.link_stages`, `router.buffer_depth` and the `[[link]]` tables to each channel's link.

use std::ops::RangeInclusive;

use super::{Buffer, Link};
use crate::{
    ChannelId, ConfigError, RouterId,
    config::{
        Record, Resolver, Value,
        keys::{self, MAX_DEPTH},
    },
    router::{RouterFamily, Technology},
    topology::Topology,
};

/// The links of a plane.
#[derive(Clone, Debug)]
pub(crate) struct Links {
    /// By channel. One that is not built has no stages.
    pub each: Vec<Link>,
    /// From the shallowest buffer that is built to the deepest. Without any, what one would have.
    pub depths: RangeInclusive<u32>,
}

impl Links {
    pub fn read(
        resolver: &mut Resolver,
        topology: &Topology,
        (family, technology, vcs): (RouterFamily, &Technology, u8),
        is_built: impl Fn(ChannelId) -> bool,
    ) -> Result<Self, ConfigError> {
        let config = resolver.config;
        let tables = config.records(keys::LINKS);
        let table_of = assign_tables(tables, topology)?;
        let (given_depth, usual_stages) =
            (config.number(keys::BUFFER_DEPTH), resolver.count(keys::LINK_STAGES, 0));
        let link = |stages: u32, depth: Option<u32>| {
            let bare = Link { stages: stages as u8, buffer: None };
            let needed = bare.full_rate_depth(family).min(MAX_DEPTH);
            let depth = depth.or(given_depth).unwrap_or(technology.free_depth(needed, vcs));
            let buffer =
                (!family.deflects()).then(|| Buffer { depth, memory: technology.memory(depth) });
            Link { buffer, ..bare }
        };
        let listed = Vec::from_iter(tables.iter().map(|table| {
            link(
                table.number(keys::link::STAGES).unwrap_or(usual_stages),
                table.number(keys::link::DEPTH),
            )
        }));
        let channels = ChannelId::all(topology.channels.len());
        let has_unlisted = channels
            .clone()
            .any(|channel| is_built(channel) && table_of[channel.index()].is_none());
        let usual = link(if has_unlisted { usual_stages } else { 0 }, None);

        let of_channel = |channel: ChannelId| match table_of[channel.index()] {
            _ if !is_built(channel) => Link { stages: 0, ..usual },
            Some(table) => listed[table],
            None => usual,
        };
        let each = Vec::from_iter(channels.clone().map(of_channel));
        let built = channels
            .filter(|&channel| is_built(channel))
            .map(|channel| each[channel.index()].depth());
        let depths =
            built.clone().min().unwrap_or(usual.depth())..=built.max().unwrap_or(usual.depth());

        check_room(resolver, family)?;
        note_depths(resolver, usual, &listed);
        technology.note_memory(depths.clone(), resolver);
        Ok(Links { each, depths })
    }
}

/// For each channel, the place of its table.
fn assign_tables(
    tables: &[Record],
    topology: &Topology,
) -> Result<Vec<Option<usize>>, ConfigError> {
    let mut table_of = vec![None; topology.channels.len()];
    for (place, table) in tables.iter().enumerate() {
        let refuse = |cause: String| Err(table.error(keys::link::ROUTERS, &cause, None));
        let (a, b) = match table.get(keys::link::ROUTERS) {
            Some(Value::Numbers(ends)) if ends.len() == 2 => (ends[0], ends[1]),
            Some(_) => return refuse("`link.routers` takes the two ends of a link".into()),
            None => return Err(table.missing(keys::link::ROUTERS)),
        };
        if table.get(keys::link::STAGES).or(table.get(keys::link::DEPTH)).is_none() {
            let cause = "this table sets neither `link.stages` nor `link.depth`";
            return Err(table.error(
                keys::link::STAGES,
                cause,
                Some("add `stages = 2` or `depth = 8` to it"),
            ));
        }
        let last = topology.routers() as u32 - 1;
        if a.max(b) > last {
            return refuse(format!("there is no router {}; they are 0 to {last}", a.max(b)));
        }
        let ways = [(a, b), (b, a)].map(|(from, to)| (RouterId(from as u16), RouterId(to as u16)));
        let channels =
            Vec::from_iter(ways.iter().filter_map(|&(from, to)| topology.between(from, to)));
        let has_failed =
            topology.broken.iter().any(|channel| ways.contains(&(channel.from, channel.to)));
        if channels.is_empty() && !has_failed {
            return refuse(format!("no link joins routers {a} and {b}"));
        }
        for channel in channels {
            if table_of[channel.index()].replace(place).is_some() {
                return refuse(format!("the link of routers {a} and {b} is listed twice"));
            }
        }
    }
    Ok(table_of)
}

/// Refuses a depth in which no head would ever find room.
fn check_room(Resolver { config, .. }: &Resolver, family: RouterFamily) -> Result<(), ConfigError> {
    let Some(packet) = family.packet_room() else { return Ok(()) };
    let cause = format!("a buffer must hold a whole packet of {packet} flits");
    let is_short = |depth: Option<u32>| depth.is_some_and(|depth| depth < packet);
    config.refuse_if(
        is_short(config.number(keys::BUFFER_DEPTH)),
        keys::BUFFER_DEPTH,
        &cause,
        &[],
    )?;
    match config.records(keys::LINKS).iter().find(|table| is_short(table.number(keys::link::DEPTH)))
    {
        Some(table) => Err(table.error(keys::link::DEPTH, &cause, None)),
        None => Ok(()),
    }
}

/// Records the depths, so that the settings as resolved give these very links again.
fn note_depths(resolver: &mut Resolver, usual: Link, listed: &[Link]) {
    if let Some(buffer) = usual.buffer {
        resolver.note(keys::BUFFER_DEPTH, buffer.depth.into());
    }
    let resolved = |(table, link): (&Record, &Link)| match link.depth() == usual.depth() {
        true => table.clone(),
        false => table.with(keys::link::DEPTH, link.depth().into()),
    };
    let tables =
        Vec::from_iter(resolver.config.records(keys::LINKS).iter().zip(listed).map(resolved));
    if !tables.is_empty() {
        resolver.note(keys::LINKS, Value::Tables(tables));
    }
}
