//! What only some mechanisms do, counted over a whole run.

/// The counts. Those of a mechanism that a network lacks stay zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Events {
    /// The times that a message was cut.
    pub cuts: u64,
    /// The packets that forks made, beside the first of each.
    pub copies: u64,
    /// The times that a packet was dropped, and the packets that then waited.
    pub drops: u64,
    #[allow(missing_docs, reason = "it is said above")]
    pub waits: u64,
    /// The times that a flit stayed on a ring that it was done with.
    pub deflections: u64,
    /// The times that a deflecting network held its senders back.
    pub drains: u64,
    /// The times that a head came under suspicion of deadlock.
    pub suspects: u64,
    /// The packets that were reported, and so took the recovery lane.
    pub reports: u64,
    /// Those of them that the wait-for graph showed to be in no deadlock, and behind none.
    pub false_alarms: u64,
    /// The deadlocks that it showed.
    pub deadlocks: u64,
    /// Those of which a packet was reported, and the sum of the cycles until it was.
    pub detected: u64,
    #[allow(missing_docs, reason = "it is said above")]
    pub cycles_to_detect: u64,
}
