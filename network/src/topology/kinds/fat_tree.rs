//! A tree whose links multiply towards the root, built from switches of one size. The leaves come first.

use super::Kind;
use crate::{
    config::keys,
    rules::Operand,
    topology::{
        Tags,
        staged::{Builder, Stage, Steering, lines},
    },
};

pub const FAT_TREE: Kind =
    Kind::indirect("fat-tree", &[(keys::ARITY, "2"), (keys::LEVELS, "3")], |config| {
        let (arity, levels) =
            (config.number(keys::ARITY, None)?, config.number(keys::LEVELS, None)?);
        config.require(keys::ARITY, arity > 1, "at least 2")?;
        let switches = lines(config, arity, (keys::LEVELS, levels))? / arity;
        let ports = if levels > 1 { 2 * arity } else { arity };
        let level = Stage { switches, inputs: ports, outputs: ports };
        let mut builder = Builder::new(config, keys::ARITY, vec![level; levels as usize])?;
        for level in 0..levels as usize - 1 {
            // A link changes this level's digit of a switch's number to its port.
            let weight = arity.pow(level as u32);
            let ends = |link: u32| {
                let (at, port) = (link / arity, link % arity);
                let digit = at / weight % arity;
                [(at, port), (at - digit * weight + port * weight, digit)]
            };
            builder.join([level, level + 1], ["up", "down"], (0..switches * arity).map(ends));
            builder.join([level + 1, level], ["down", "up"], (0..switches * arity).map(ends));
        }
        Ok(builder.fold(FatTree { arity, gaps: levels as usize - 1 }, arity))
    });

/// Up, by the destination's low digits, until it lies below; then down, by its high ones.
#[derive(Debug)]
struct FatTree {
    arity: u32,
    gaps: usize,
}

impl Steering for FatTree {
    fn write(&self, tags: &mut Tags) {
        let FatTree { arity, gaps } = *self;
        let digit = |number: u32, place: usize| number / arity.pow(place as u32) % arity;
        let up = |(gap, ports)| tags.field(format!("tag{gap}"), arity, ports);
        let ups = Vec::from_iter(tags.spread(arity, gaps).into_iter().enumerate().map(up));
        let leaf_digit = |gap: usize| {
            let digits = tags.for_each_endpoint(|to| digit(to, gap + 1));
            let field = tags.field(format!("dest_digit{}", gap + 1), arity, digits);
            (
                field,
                tags.constant(format!("here_digit{}", gap + 1), field, |switch| digit(switch, gap)),
            )
        };
        let is_below = Vec::from_iter((0..gaps).map(leaf_digit));
        let choose = |tags: &Tags, link_type, field| {
            Vec::from_iter(
                (0..arity)
                    .map(|port| tags.rule(link_type, port, &[(field, Operand::Literal(port))])),
            )
        };
        for level in 0..=gaps {
            let down = match level.checked_sub(1) {
                Some(gap) => choose(tags, 2 * gap + 1, is_below[gap].0),
                None => tags.delivery(),
            };
            let mut rules =
                Vec::from_iter(down.iter().map(|rule| rule.only_if(&is_below[level..])));
            if level < gaps {
                rules.extend(choose(tags, 2 * level, ups[level]));
                tags.set(Some(2 * level + 1), down);
            }
            tags.set(level.checked_sub(1).map(|gap| 2 * gap), rules);
        }
    }

    fn can_rearrange(&self) -> bool {
        true
    }
}
