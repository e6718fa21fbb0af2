//! Graphs of the permutations of some symbols, which are numbered in dictionary order.

use super::{Kind, de_bruijn::words};
use crate::{
    ConfigError,
    config::{Resolver, keys},
    topology::{Graph, Layout, graph::Direct},
};

pub const STAR_GRAPH: Kind = Kind::direct("star-graph", &[(keys::SYMBOLS, "4")], |config| {
    read(config, |word, other| word.swap(0, other))
});

pub const PANCAKE: Kind = Kind::direct("pancake", &[(keys::SYMBOLS, "4")], |config| {
    read(config, |word, last| word[..=last].reverse())
});

/// `turn` makes the neighbour that has another of a word's symbols first.
fn read(config: &mut Resolver, turn: fn(&mut [u32], usize)) -> Result<Graph, ConfigError> {
    let symbols = config.number(keys::SYMBOLS, None)?;
    let direct = Direct::new(config, keys::SYMBOLS, (1..=symbols).try_fold(1, u32::checked_mul))?;
    let all = &words(symbols, symbols, |word, next| !word.contains(&next));
    direct.two_way(Layout::Free, |at| {
        (1..symbols as usize).map(move |place| {
            let mut word = all[at as usize].clone();
            turn(&mut word, place);
            all.partition_point(|other| *other < word) as u32
        })
    })
}
