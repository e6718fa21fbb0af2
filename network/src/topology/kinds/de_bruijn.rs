//! One-way graphs of words, in which a link shifts a digit in. Words are numbered in dictionary order.

use super::Kind;
use crate::{
    ConfigError,
    config::{Resolver, keys},
    topology::{Graph, Layout, graph::Direct},
};

pub const DE_BRUIJN: Kind =
    Kind::direct("de-bruijn", &[(keys::RADIX, "2"), (keys::DIGITS, "4")], |config| {
        read(config, true)
    });

pub const KAUTZ: Kind =
    Kind::direct("kautz", &[(keys::RADIX, "2"), (keys::DIGITS, "3")], |config| read(config, false));

/// In order, the words in which each symbol `can_follow` those before it.
pub fn words(symbols: u32, length: u32, can_follow: impl Fn(&[u32], u32) -> bool) -> Vec<Vec<u32>> {
    (0..length).fold(vec![Vec::new()], |shorter, _| {
        let pairs = shorter.iter().flat_map(|word| (0..symbols).map(move |next| (word, next)));
        let allowed = pairs.filter(|(word, next)| can_follow(word, *next));
        allowed.map(|(word, next)| [&word[..], &[next]].concat()).collect()
    })
}

/// Where a digit may not come twice in a row, there is one more symbol.
fn read(config: &mut Resolver, may_repeat: bool) -> Result<Graph, ConfigError> {
    let (radix, digits) = (config.number(keys::RADIX, None)?, config.number(keys::DIGITS, None)?);
    let symbols = radix + u32::from(!may_repeat);
    let routers = radix.checked_pow(digits - 1).and_then(|rest| rest.checked_mul(symbols));
    let direct = Direct::new(config, keys::DIGITS, routers)?;
    let all = &words(symbols, digits, |word, next| may_repeat || word.last() != Some(&next));
    direct.one_way(Layout::Free, |at| {
        let shifted = move |next| all.binary_search(&[&all[at as usize][1..], &[next]].concat());
        (0..symbols).flat_map(shifted).map(|number| number as u32)
    })
}
