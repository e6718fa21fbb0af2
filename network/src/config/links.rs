//! The links of a graph, as a user lists them.

use std::collections::HashSet;

#[derive(Default)]
pub(super) struct Links {
    pub two_way: Vec<Vec<u32>>,
    pub one_way: Vec<Vec<u32>>,
    channels: HashSet<[u32; 2]>,
}

impl Links {
    /// Refuses a loop, and a link that is listed already.
    pub fn add(&mut self, [from, to]: [u32; 2], is_one_way: bool) -> Result<(), String> {
        if from == to {
            return Err(format!("a link cannot join router {from} to itself"));
        } else if !self.channels.insert([from, to])
            || !is_one_way && !self.channels.insert([to, from])
        {
            let both = if is_one_way { "" } else { "; once serves both ways" };
            return Err(format!("the link of routers {from} and {to} is listed twice{both}"));
        }
        (if is_one_way { &mut self.one_way } else { &mut self.two_way }).push(vec![from, to]);
        Ok(())
    }
}
