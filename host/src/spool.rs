//! More records than should be held in memory: kept in a temporary file, and sorted there.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    io::{self, Read, Seek, SeekFrom, Write},
    ops::Range,
    sync::{Mutex, PoisonError},
};

use tempfile::SpooledTempFile;

/// A batch's next record, with that batch's number; the smallest comes first.
type Next<const N: usize> = Reverse<([u64; N], usize)>;

/// The records that are sorted, or written, at once. No more than these ever need a file.
const BATCH: usize = 1 << 18;
/// The records that are read at once from each sorted batch.
const READ_AHEAD: u64 = 1 << 9;

/// A list of records of `N` words.
#[derive(Debug)]
pub struct Spool<const N: usize> {
    file: Mutex<SpooledTempFile>,
    len: u64,
}

impl<const N: usize> Spool<N> {
    const BYTES: usize = N * size_of::<u64>();

    fn new() -> Self {
        Spool { file: Mutex::new(SpooledTempFile::new(BATCH * Self::BYTES)), len: 0 }
    }

    /// The list of all `records`.
    pub fn of(mut records: impl Iterator<Item = io::Result<[u64; N]>>) -> io::Result<Self> {
        let mut spool = Self::new();
        loop {
            match &records.by_ref().take(BATCH).collect::<io::Result<Vec<_>>>()?[..] {
                [] => return Ok(spool),
                batch => spool.append(batch)?,
            };
        }
    }

    fn append(&mut self, records: &[[u64; N]]) -> io::Result<Range<u64>> {
        let bytes = Vec::from_iter(records.as_flattened().iter().map(|word| word.to_ne_bytes()));
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        file.write_all(bytes.as_flattened())?;
        self.len += records.len() as u64;
        Ok(self.len - records.len() as u64..self.len)
    }

    /// The records at some places.
    pub fn read(&self, places: Range<u64>) -> io::Result<Vec<[u64; N]>> {
        let mut bytes = vec![[[0; 8]; N]; (places.end - places.start) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(places.start * Self::BYTES as u64))?;
        file.read_exact(bytes.as_flattened_mut().as_flattened_mut())?;
        Ok(bytes.into_iter().map(|record| record.map(u64::from_ne_bytes)).collect())
    }
}

/// Takes records in any order, and gives them back sorted.
pub struct Sorter<const N: usize> {
    newest: Vec<[u64; N]>,
    spool: Spool<N>,
    /// For each sorted batch, its places that are not read yet, and what is read, the last first.
    batches: Vec<(Range<u64>, Vec<[u64; N]>)>,
}

impl<const N: usize> Default for Sorter<N> {
    fn default() -> Self {
        Sorter { newest: Vec::new(), spool: Spool::new(), batches: Vec::new() }
    }
}

impl<const N: usize> Sorter<N> {
    /// Adds a record.
    #[inline]
    pub fn push(&mut self, record: [u64; N]) -> io::Result<()> {
        self.newest.push(record);
        if self.newest.len() < BATCH { Ok(()) } else { self.spill() }
    }

    fn spill(&mut self) -> io::Result<()> {
        self.newest.sort_unstable();
        self.batches.push((self.spool.append(&self.newest)?, Vec::new()));
        self.newest.clear();
        Ok(())
    }

    fn next_of(&mut self, batch: usize) -> io::Result<Option<Next<N>>> {
        let (unread, ahead) = &mut self.batches[batch];
        if ahead.is_empty() {
            let end = unread.end.min(unread.start + READ_AHEAD);
            *ahead = self.spool.read(std::mem::replace(&mut unread.start, end)..end)?;
            ahead.reverse();
        }
        Ok(ahead.pop().map(|record| Reverse((record, batch))))
    }

    /// All the records, the lowest first.
    pub fn sorted(mut self) -> io::Result<impl Iterator<Item = io::Result<[u64; N]>>> {
        self.spill()?;
        let firsts = (0..self.batches.len()).filter_map(|batch| self.next_of(batch).transpose());
        let mut firsts = firsts.collect::<io::Result<BinaryHeap<_>>>()?;
        Ok(std::iter::from_fn(move || {
            let Reverse((lowest, batch)) = firsts.pop()?;
            Some(self.next_of(batch).map(|next| firsts.extend(next)).map(|()| lowest))
        }))
    }
}
