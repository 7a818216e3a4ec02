//! Parsing the lines of a macrocell file just as programs write them, straight from its bytes. Each
//! function returns what the line holds and its length with its ending, or `None` for any other line.

/// This many bytes are enough to see any such line whole.
pub(super) const LONGEST_TIDY_LINE: usize = 80;

fn with_ending(text: &[u8], length: usize) -> Option<usize> {
    match text.get(length..)? {
        [b'\n', ..] => Some(length + 1),
        [b'\r', b'\n', ..] => Some(length + 2),
        _ => None,
    }
}

#[inline]
pub(super) fn leaf(text: &[u8]) -> Option<(u64, usize)> {
    let (mut cells, mut row_start, mut x) = (0, 0, 0);
    for (index, &byte) in text.iter().enumerate() {
        let (is_live, ends_row) = (byte == b'*', byte == b'$');
        if !(is_live | ends_row | (byte == b'.')) {
            return Some((cells, with_ending(text, index).filter(|_| index > 0)?));
        }
        if (row_start >= 64) | (x >= 8) & !ends_row {
            break;
        }
        // Rows are short and of any length, so a branch on their end would be mispredicted.
        cells |= u64::from(is_live) << ((row_start + x) % 64);
        (row_start, x) = (row_start + 8 * u32::from(ends_row), (x + 1) * u32::from(!ends_row));
    }
    None
}

/// Five numbers of up to seven digits, with one space between each two.
#[inline(always)]
pub(super) fn numbers(text: &[u8]) -> Option<([usize; 5], usize)> {
    let (mut numbers, mut end) = ([0; 5], 0);
    for (index, number) in numbers.iter_mut().enumerate() {
        if index > 0 {
            end += (*text.get(end)? == b' ').then_some(1)?;
        }
        let (value, digits) = leading_number(*text.get(end..)?.first_chunk()?)?;
        (*number, end) = (value as usize, end + digits);
    }
    Some((numbers, with_ending(text, end)?))
}

/// The number at the start of eight bytes, and its digits, with no branch on how many they are.
#[inline]
fn leading_number(bytes: [u8; 8]) -> Option<(u64, usize)> {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    let values = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    let not_digits = (values | values.wrapping_add(EACH * 6)) & (EACH * 0xf0);
    let digits = Some(not_digits.trailing_zeros() as usize / 8).filter(|n| (1..8).contains(n))?;
    // Joins neighbours: into pairs, then fours, then all eight.
    let padded = values << (64 - 8 * digits);
    let pairs = (padded * 10 + (padded >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours & 0xffff) * 10_000 + (fours >> 32), digits))
}
