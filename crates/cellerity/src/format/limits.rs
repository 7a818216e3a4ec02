//! What is refused as too large, so that a small file cannot ask for unbounded time or memory. Each
//! is far above any real pattern. docs/formats.md lists them, with [`crate::cells::rows::MAX_EXTENT`].

const MIB: usize = 1 << 20;

/// The longest line. The cells of an RLE file are streamed, so their lines can be of any length.
pub(super) const MAX_LINE_BYTES: usize = 64 * MIB;

/// The most bytes in all comments together.
pub(super) const MAX_COMMENT_BYTES: usize = 64 * MIB;

/// The longest text in a code fence or a quotation, which is held whole.
pub(super) const MAX_PASTE_BYTES: usize = 256 * MIB;

/// The largest zip archive, which is held whole.
pub(super) const MAX_ZIP_BYTES: usize = 1024 * MIB;

/// A gzip file, or a file in a zip archive, may unpack to this much, or to [`MAX_GZIP_RATIO`] times its size if that is more.
pub(super) const FREE_GZIP_BYTES: u64 = 1 << 30;
pub(super) const MAX_GZIP_RATIO: u64 = 100;

/// The longest run of live cells in a block of Life 1.05, whose cells are set one by one.
pub(super) const MAX_BLOCK_RUN: u64 = 10_000;

/// The highest level of a macrocell's root. Counting its cells takes numbers of twice as many bits.
pub(super) const MAX_LEVEL: usize = 10_000;

/// The most things that a writer spells out one by one: runs in RLE, the box's cells in plaintext, and live
/// cells in Life 1.06.
pub(crate) const MAX_WRITTEN: u64 = 10_000_000_000;
