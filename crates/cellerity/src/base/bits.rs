//! Rows of bits packed into words. Bit `x` of a row is bit `x % 64` of word `x / 64`.

/// A word with its lowest `count` bits set; `count` is at most 64.
#[inline]
pub(crate) fn low_mask(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// The bits that a state needs.
#[inline]
pub(crate) fn bit_length(state: u8) -> usize {
    (u8::BITS - state.leading_zeros()) as usize
}

/// The 64 bits from `start` on, with zeros beyond the row's end.
#[inline]
pub(crate) fn extract(row: &[u64], start: usize) -> u64 {
    let (low, high) = (row[start / 64], row.get(start / 64 + 1).copied().unwrap_or(0));
    ((u128::from(high) << 64 | u128::from(low)) >> (start % 64)) as u64
}

/// Sets the bits from `start` on that are set in `bits`. They must lie within the row.
#[inline]
pub(crate) fn deposit(row: &mut [u64], start: usize, bits: u64) {
    let spread = u128::from(bits) << (start % 64);
    row[start / 64] |= spread as u64;
    if let Some(next) = row.get_mut(start / 64 + 1) {
        *next |= (spread >> 64) as u64;
    }
}

/// Sets the `length` bits of `target` from `to` on that are set in `source` from `from` on.
#[inline]
pub(crate) fn add(target: &mut [u64], to: usize, source: &[u64], from: usize, length: usize) {
    let head = (to.wrapping_neg() % 64).min(length);
    let whole = (length - head) / 64;
    for (start, count) in [(0, head), (head + 64 * whole, (length - head) % 64)] {
        if count > 0 {
            deposit(target, to + start, extract(source, from + start) & low_mask(count));
        }
    }
    if whole > 0 {
        // In this form the loops are vectorised.
        let (target, source) =
            (&mut target[to.div_ceil(64)..][..whole], &source[(from + head) / 64..]);
        match (from + head) % 64 {
            0 => target.iter_mut().zip(source).for_each(|(word, bits)| *word |= bits),
            shift => (target.iter_mut().zip(source.iter().zip(&source[1..])))
                .for_each(|(word, (low, high))| *word |= low >> shift | high << (64 - shift)),
        }
    }
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize)?;
        word &= word - 1;
        Some(position)
    })
}

/// Packs bit `plane` of each of up to 64 bytes into a word.
#[inline]
pub(crate) fn pack(bytes: &[u8], plane: usize) -> u64 {
    const LOW_BITS: u64 = u64::from_le_bytes([1; 8]);
    // The product lines up the eight low bits in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (eights, rest) = bytes.as_chunks::<8>();
    let tail = rest.iter().rfold(0, |word, &byte| word << 1 | u64::from(byte >> plane & 1));
    eights.iter().rfold(tail, |word, &eight| {
        word << 8 | (u64::from_le_bytes(eight) >> plane & LOW_BITS).wrapping_mul(GATHER) >> 56
    })
}

/// Each bit of the index, in a byte of its own.
static SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1;
    while bits < 256 {
        table[bits] = table[bits >> 1] << 8 | (bits & 1) as u64;
        bits += 1;
    }
    table
};

/// Sets bit `plane` of each byte whose bit is set in `word`, which undoes [`pack`].
#[inline]
pub(crate) fn unpack(mut word: u64, plane: usize, bytes: &mut [u8]) {
    let (eights, rest) = bytes.as_chunks_mut::<8>();
    for eight in eights {
        let spread = SPREAD[usize::from(word as u8)] << plane;
        *eight = (u64::from_le_bytes(*eight) | spread).to_le_bytes();
        word >>= 8;
    }
    for byte in rest {
        *byte |= (word as u8 & 1) << plane;
        word >>= 1;
    }
}

/// Mirrors a 64 x 64 matrix of bits in its diagonal, by swapping ever smaller blocks.
pub(crate) fn transpose(matrix: &mut [u64; 64]) {
    #[inline(always)]
    fn swap_blocks<const SIDE: usize>(matrix: &mut [u64; 64]) {
        let low_halves = u64::MAX / ((1 << SIDE) + 1);
        for rows in matrix.chunks_exact_mut(2 * SIDE) {
            let (upper, lower) = rows.split_at_mut(SIDE);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> SIDE ^ *lower) & low_halves;
                *upper ^= differing << SIDE;
                *lower ^= differing;
            }
        }
    }
    swap_blocks::<32>(matrix);
    swap_blocks::<16>(matrix);
    swap_blocks::<8>(matrix);
    swap_blocks::<4>(matrix);
    swap_blocks::<2>(matrix);
    swap_blocks::<1>(matrix);
}
