//! The Cartesian product of direct networks. The first factor varies fastest in a router's number.

use super::Kind;
use crate::{
    ConfigError, Direction, RouterId,
    config::{
        Resolver, Value, keys,
        keys::{MAX_PORTS, MAX_ROUTERS},
    },
    topology::{
        Channel, Graph, Grid, Layout, Wrap,
        graph::{Direct, Structure, Way},
    },
};

const EXAMPLE: &str = keys::FACTORS.example;

pub const PRODUCT: Kind = Kind::direct("product", &[(keys::FACTORS, EXAMPLE)], read);

fn read(config: &mut Resolver) -> Result<Graph, ConfigError> {
    let records = config.config.records(keys::FACTORS);
    if records.is_empty() {
        return Err(config.missing(keys::FACTORS));
    }
    config.option(keys::FACTORS, Value::Tables(Vec::new()));
    let (mut factors, mut routers) = (Vec::new(), 1);
    for record in records {
        let name = record.text(keys::KIND).ok_or_else(|| record.missing(keys::KIND))?;
        if !super::KINDS.iter().any(|kind| kind.name == name && kind.is_direct) || name == "product"
        {
            let cause = "a factor must be a direct network, and no product itself";
            return Err(record.error(keys::KIND, cause, None));
        }
        let (_, factor) = Kind::read(&mut Resolver::new(&record.config()))?;
        routers = config.within(
            keys::FACTORS,
            Some(routers * factor.routers as u32),
            MAX_ROUTERS,
            "routers",
        )?;
        factors.push(factor);
    }
    if let Some(dimensions) = factors.iter().map(dimensions).collect::<Option<Vec<_>>>() {
        return Ok(Grid::graph(&dimensions.concat(), true));
    }
    Direct::new(config, keys::FACTORS, Some(routers))?;
    factors.retain(|factor| factor.routers > 1);
    let ports = factors.iter().map(|factor| factor.ways.len() as u32).sum();
    config.within(keys::FACTORS, Some(ports), MAX_PORTS as u32, "ports on a router")?;
    Ok(product(&factors, routers as u16))
}

/// Those of a factor that is a grid. A product of grids is one too.
fn dimensions(factor: &Graph) -> Option<Vec<(u32, Wrap)>> {
    let Structure::Grid(grid) = &factor.structure else { return None };
    let mut all = Vec::from_iter(grid.sides.iter().map(|&side| (side, Wrap::None)));
    for axis in &grid.axes {
        all[axis.dimension].1 = axis.wrap;
    }
    Some(all)
}

fn product(factors: &[Graph], routers: u16) -> Graph {
    let (mut channels, mut ways, mut stride) = (Vec::new(), Vec::new(), 1);
    for (link_type, factor) in (0..).zip(factors) {
        let (side, first) = (factor.routers as u16, ways.len() as u8);
        for origin in (0..routers).filter(|router| router / stride % side == 0) {
            channels.extend(factor.channels.iter().map(|channel| Channel {
                from: RouterId(origin + channel.from.0 * stride),
                to: RouterId(origin + channel.to.0 * stride),
                output: Direction(first + channel.output.0),
                input: Direction(first + channel.input.0),
            }));
        }
        let name = |port: &str| format!("f{link_type}_{port}");
        let way = |way: &Way| Way { output: name(&way.output), input: name(&way.input), link_type };
        ways.extend(factor.ways.iter().map(way));
        stride *= side;
    }
    channels.sort_by_key(|channel| (channel.from, channel.output));
    let layout = Layout::Rows(factors.iter().map(|factor| factor.routers as u32).collect());
    Graph { routers: routers.into(), channels, ways, structure: Structure::Other, layout }
}
