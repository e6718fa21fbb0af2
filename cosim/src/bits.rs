//! Bit fields in Verilator's storage, which is little-endian whatever its word size.

/// The most bits that one access reads or writes.
pub const MAX_BITS: u32 = 32;

#[inline]
fn mask(width: u32) -> u64 {
    (1 << width) - 1
}

/// Up to eight bytes from `start` on, as a word.
#[inline]
fn window(bytes: &[u8], start: usize) -> u64 {
    match bytes[start..].first_chunk() {
        Some(eight) => u64::from_le_bytes(*eight),
        None => bytes[start..].iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

#[inline]
pub fn read(bytes: &[u8], offset: u32, width: u32) -> u32 {
    (window(bytes, offset as usize / 8) >> (offset % 8) & mask(width)) as u32
}

#[inline]
pub fn write(bytes: &mut [u8], offset: u32, width: u32, value: u32) {
    let (start, field) = (offset as usize / 8, mask(width) << (offset % 8));
    let word = window(bytes, start) & !field | u64::from(value) << (offset % 8) & field;
    match bytes[start..].first_chunk_mut() {
        Some(eight) => *eight = word.to_le_bytes(),
        None => {
            bytes[start..].iter_mut().zip(word.to_le_bytes()).for_each(|(byte, new)| *byte = new)
        }
    }
}

/// The offset and width of each piece of a field that is too wide for one access.
#[inline]
pub fn pieces(width: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..width.div_ceil(MAX_BITS)).map(move |n| (n * MAX_BITS, MAX_BITS.min(width - n * MAX_BITS)))
}

/// A field of any width, in pieces from the lowest.
#[inline]
pub fn read_wide(bytes: &[u8], offset: u32, width: u32) -> impl Iterator<Item = u32> + Clone {
    pieces(width).map(move |(start, bits)| read(bytes, offset + start, bits))
}

/// A beat's payload in the same pieces.
#[inline]
pub fn payload(beat: flitwise_model::Beat, width: u32) -> impl Iterator<Item = u32> + Clone {
    pieces(width).map(move |(start, bits)| (beat.payload(start / MAX_BITS) & mask(bits)) as u32)
}

/// Pieces as one hexadecimal number.
pub fn hex(pieces: impl Iterator<Item = u32>) -> String {
    let pieces: Vec<_> = pieces.map(|piece| format!("{piece:08x}")).collect();
    format!("0x{}", pieces.into_iter().rev().collect::<Vec<_>>().join("_"))
}

/// The lowest bit in which two values differ.
pub fn first_difference(a: impl Iterator<Item = u32>, b: impl Iterator<Item = u32>) -> Option<u32> {
    let mut differences = (0..).zip(a.zip(b)).filter(|(_, (a, b))| a != b);
    differences.next().map(|(piece, (a, b))| piece * MAX_BITS + (a ^ b).trailing_zeros())
}
