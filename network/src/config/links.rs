//! The links of a graph, as a user lists them.

use std::collections::HashSet;

/// The links so far, each as its two routers.
#[derive(Default)]
pub struct Links {
    /// Those that run both ways.
    pub two_way: Vec<Vec<u32>>,
    /// Those that run from the first router to the second.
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
