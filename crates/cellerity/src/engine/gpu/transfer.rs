//! Between rows of cells on the host and blocks on the device, a few megabytes at a time.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::board::Board;
use super::layout::Block;
use crate::base::Result;
use crate::cells::Grid;

impl Board {
    /// `cells` is the whole board, with all the layout's planes.
    pub(super) fn upload(&mut self, cells: &Grid) -> Result<()> {
        self.finish()?;
        let (layout, mut blocks) = (self.layout, Vec::<Block>::new());
        for (slab, rows, offset) in self.pieces() {
            blocks.resize(rows.len() * layout.planes * layout.blocks, Block::default());
            for (line, blocks) in blocks.chunks_exact_mut(layout.blocks).enumerate() {
                layout.pack(
                    cells.row(line % layout.planes, rows.start + line / layout.planes),
                    blocks,
                );
            }
            let buffer = &self.slabs[slab].cells[1 - self.side];
            self.device.check()?;
            self.device.queue.write_buffer(buffer, offset, bytemuck::cast_slice(&blocks));
            // wgpu keeps a copy of each piece until it has been sent.
            self.device.wait(self.device.submit(|_| ())?)?;
        }
        (0..self.slabs.len()).try_for_each(|slab| self.wrap(slab))?;
        self.side = 1 - self.side;
        self.finish()
    }

    pub(super) fn download(&mut self) -> Result<Grid> {
        self.finish()?;
        let layout = self.layout;
        let mut cells = Grid::blank(layout.bounds.width, layout.bounds.height);
        cells.ensure_planes(layout.planes);
        for (slab, rows, offset) in self.pieces() {
            let (buffer, bytes) =
                (&self.slabs[slab].cells[self.side], rows.len() as u64 * layout.row_bytes());
            self.device.submit(|encoder| {
                encoder.copy_buffer_to_buffer(buffer, offset, &self.staging, 0, bytes)
            })?;
            self.read_staged(bytes, |words| {
                for (line, blocks) in words.as_chunks().0.chunks_exact(layout.blocks).enumerate() {
                    layout.unpack(
                        blocks,
                        cells.row_mut(line % layout.planes, rows.start + line / layout.planes),
                    );
                }
            })?;
        }
        Ok(cells)
    }

    /// Waits for the copies into the staging buffer, and shows `read` its first `bytes`.
    pub(super) fn read_staged<T>(&self, bytes: u64, read: impl FnOnce(&[u32]) -> T) -> Result<T> {
        let is_mapped = Arc::new(OnceLock::new());
        let told = is_mapped.clone();
        self.staging
            .map_async(wgpu::MapMode::Read, ..bytes, move |outcome| _ = told.set(outcome.is_ok()));
        self.device.wait_until(|| is_mapped.get().is_some())?;
        let view =
            (is_mapped.get() == Some(&true)).then(|| self.staging.get_mapped_range(..bytes).ok());
        let view = view.flatten().ok_or_else(|| self.device.loss())?;
        let found = read(bytemuck::cast_slice(&view));
        drop(view);
        self.staging.unmap();
        self.device.check().map(|()| found)
    }

    /// Each has its slab, its rows on the board, and its place in the slab's buffers.
    fn pieces(&self) -> Vec<(usize, Range<usize>, u64)> {
        let row_bytes = self.layout.row_bytes();
        let most = (self.staging.size() / row_bytes) as usize;
        let of_slab = |slab| {
            let Range { start, end } = self.layout.rows_of(slab);
            let piece = move |top: usize| {
                (slab, top..end.min(top + most), (top - start) as u64 * row_bytes)
            };
            (start..end).step_by(most).map(piece)
        };
        (0..self.slabs.len()).flat_map(of_slab).collect()
    }
}
