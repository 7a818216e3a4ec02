//! A file in memory that cannot outgrow a limit.

use std::io::{self, Write};

pub(crate) struct BoundedBuffer {
    pub(crate) bytes: Vec<u8>,
    limit: usize,
}

impl BoundedBuffer {
    pub(crate) fn to(limit: usize) -> Self {
        BoundedBuffer { bytes: Vec::new(), limit }
    }
}

impl Write for BoundedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes.len() + bytes.len() > self.limit {
            let cause = format!(
                "that would be over {} MiB; saved as macrocell it may be less",
                self.limit >> 20
            );
            return Err(io::Error::other(cause));
        }
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
