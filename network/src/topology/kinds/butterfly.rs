//! Networks in which each stage can change one digit of a line's number.

use super::Kind;
use crate::{
    ConfigError,
    config::{Resolver, keys},
    random::Random,
    topology::{
        Graph, Tags,
        staged::{Builder, OnePath, Stage, Steering, lines, read_bits},
    },
};

/// Random swaps for each link of a splitter.
const SWAPS: usize = 8;

/// The lowest bit first.
pub const INDIRECT_CUBE: Kind =
    Kind::indirect("indirect-cube", &[(keys::TERMINALS, "8")], |config| {
        let bits = read_bits(config)?;
        let wire = by_digits(2, (0..bits).collect());
        Ok(Builder::binary(config, bits, bits)?.wire(OnePath, wire))
    });

/// The highest digit first.
pub const BUTTERFLY: Kind =
    Kind::indirect("butterfly", &[(keys::RADIX, "2"), (keys::STAGES, "3")], read)
        .with(&[keys::RANDOM_SEED, keys::MULTIPLICITY]);

/// The wiring in which the lines of a switch differ in its stage's digit alone.
fn by_digits(radix: u32, digits: Vec<u32>) -> impl Fn(u32, u32) -> u32 {
    move |gap, line| {
        let weight = |stage: Option<u32>| {
            stage
                .and_then(|number| digits.get(number as usize))
                .map_or(1, |&digit| radix.pow(digit))
        };
        let (before, after) = (weight(gap.checked_sub(1)), weight(Some(gap)));
        let (switch, port) = (line / radix, line % radix);
        let number = (switch / before * radix + port) * before + switch % before;
        (number / after / radix * after + number % after) * radix + number / after % radix
    }
}

fn read(config: &mut Resolver) -> Result<Graph, ConfigError> {
    let (radix, count) = (config.number(keys::RADIX, None)?, config.number(keys::STAGES, None)?);
    let switches = lines(config, radix, (keys::STAGES, count))? / radix;
    let mut stages = vec![Stage { switches, inputs: radix, outputs: radix }; count as usize];
    let (copies, wire) =
        (config.count(keys::MULTIPLICITY, 1), by_digits(radix, (0..count).rev().collect()));
    if config.config.get(keys::RANDOM_SEED).is_none() {
        config.require(keys::MULTIPLICITY, copies == 1, "1, unless there is a `random_seed`")?;
        return Ok(Builder::new(config, keys::RADIX, stages)?.wire(OnePath, wire));
    }
    let mut random = Random::new(config.number(keys::RANDOM_SEED, None)?.into());
    config.require(keys::STAGES, count > 1, "at least 2 with a `random_seed`")?;
    let block = switches / radix;
    config.require(
        keys::MULTIPLICITY,
        copies <= block,
        &format!("at most {block}, the switches that a link can choose among"),
    )?;
    (stages[0].outputs, stages[1].inputs) = (radix * copies, radix * copies);
    let mut builder = Builder::new(config, keys::MULTIPLICITY, stages)?;
    let (mut channels, mut inputs) = (Vec::new(), vec![0; switches as usize]);
    for digit in 0..radix {
        for (link, target) in (0..).zip(targets(switches, copies, block, &mut random)) {
            let to = digit * block + target;
            channels
                .push([(link / copies, digit * copies + link % copies), (to, inputs[to as usize])]);
            inputs[to as usize] += 1;
        }
    }
    builder.join_next(0, channels);
    Ok(builder.wire(Splitter { radix, copies, block: switches }, wire))
}

/// For each switch in turn, `copies` different switches of a block, each of which is taken as often.
fn targets(switches: u32, copies: u32, block: u32, random: &mut Random) -> Vec<u32> {
    let mut targets = Vec::from_iter((0..switches * copies).map(|link| link % block));
    let (links, copies) = (targets.len(), copies as usize);
    for _ in 0..SWAPS * links {
        let (a, b) = (random.below(links), random.below(links));
        let can_take = |first: usize, other: usize| {
            !targets[first / copies * copies..][..copies].contains(&targets[other])
        };
        if can_take(a, b) && can_take(b, a) {
            targets.swap(a, b);
        }
    }
    targets
}

/// The first stage has several links into each block of endpoints, which share those endpoints out.
#[derive(Debug)]
struct Splitter {
    radix: u32,
    copies: u32,
    block: u32,
}

impl Steering for Splitter {
    fn write(&self, tags: &mut Tags) {
        // By the sum of the digits, so that each link still has use for all outputs of the later stages.
        let digits = |to: u32| {
            std::iter::successors(Some(to), |rest| (*rest > 0).then_some(rest / self.radix))
        };
        let copy = |to: u32| match self.radix % self.copies {
            0 => digits(to).sum::<u32>() % self.copies,
            _ => to % self.copies,
        };
        let ports = tags.for_each_endpoint(|to| to / self.block * self.copies + copy(to));
        tags.steer(0, ports);
        tags.follow_from(1);
    }

    fn has_like_inputs(&self) -> bool {
        false
    }
}
