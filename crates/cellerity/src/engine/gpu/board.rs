//! A board in a device's memory, and the work that is on its way to it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;
use wgpu::{BindGroup, Buffer, BufferUsages, ComputePipeline};

use super::device::{Device, Ticket};
use super::layout::Layout;
use super::shader::RuleCode;
use super::survey::findings_bytes;
use crate::base::{Edges, Error, Result, size};

/// So that the device has its next work when it ends the last, and Ctrl-C does not wait for much.
const SUBMISSIONS_AHEAD: usize = 2;
const DISPATCHES_IN_A_SUBMISSION: usize = 128;
const MOST_GROUPS_IN_A_ROW: usize = 65_535;
const STAGING_BYTES: u64 = 16 << 20;

pub(super) struct Board {
    pub(super) device: Arc<Device>,
    pub(super) code: Arc<RuleCode>,
    pub(super) layout: Layout,
    pub(super) slabs: Vec<Slab>,
    /// Which of each slab's buffers has the cells. A pass writes the other, so it can be abandoned.
    pub(super) side: usize,
    /// One slab's, from a survey.
    pub(super) findings: Buffer,
    /// What the host can read.
    pub(super) staging: Buffer,
    /// By depth and phase.
    steps: HashMap<(usize, usize), ComputePipeline>,
    wrap: Option<ComputePipeline>,
    queue: Queue,
}

#[derive(Default)]
struct Queue {
    unsent: Vec<Dispatch>,
    /// The work that has not been submitted, in gates of 32 cells.
    unsent_work: u64,
    sent: VecDeque<Ticket>,
}

pub(super) struct Slab {
    pub(super) rows: Range<usize>,
    pub(super) cells: [Buffer; 2],
    /// By the side that is read.
    for_passes: [BindGroup; 2],
    pub(super) for_surveys: [BindGroup; 2],
}

pub(super) struct Dispatch {
    pub(super) pipeline: ComputePipeline,
    pub(super) bindings: BindGroup,
    pub(super) threads: usize,
}

impl Dispatch {
    pub(super) fn record(&self, pass: &mut wgpu::ComputePass, group: usize) {
        let groups = self.threads.div_ceil(group);
        let rows = groups.div_ceil(MOST_GROUPS_IN_A_ROW);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(groups.div_ceil(rows) as u32, rows as u32, 1);
    }
}

impl Board {
    pub(super) fn new(device: Arc<Device>, code: Arc<RuleCode>, layout: Layout) -> Result<Self> {
        device.check()?;
        let buffer = |bytes: u64, usage| {
            device.buffer(bytes, usage | BufferUsages::COPY_DST).ok_or_else(|| {
                let (needed, adapter) = (size(layout.bytes()), &device.adapter);
                Error::Device(format!(
                    "the cells need {needed} on the GPU, and {adapter} has too little"
                ))
            })
        };
        let storage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        let findings = buffer(findings_bytes(&code), storage)?;
        let staged_rows =
            (STAGING_BYTES / layout.row_bytes()).clamp(1, layout.bounds.height as u64);
        let staged = (staged_rows * layout.row_bytes()).max(findings.size() * layout.slabs as u64);
        let staging = buffer(staged, BufferUsages::MAP_READ)?;
        let cells = (0..layout.slabs).map(|slab| {
            let bytes = layout.rows_of(slab).len() as u64 * layout.row_bytes();
            Ok([buffer(bytes, storage)?, buffer(bytes, storage)?])
        });
        let cells = cells.collect::<Result<Vec<_>>>()?;

        let slab = |index: usize| {
            let [above, below] = [index + layout.slabs - 1, index + 1].map(|at| at % layout.slabs);
            let facts = facts(&layout, index, above, below);
            let uniform = buffer(size_of_val(&facts) as u64, BufferUsages::UNIFORM)?;
            device.queue.write_buffer(&uniform, 0, bytemuck::bytes_of(&facts));
            let bindings = |side: usize, output: &Buffer| {
                let [own, above, below] = [index, above, below].map(|slab| &cells[slab][side]);
                bind(&device, [&uniform, own, above, below, output])
            };
            Ok(Slab {
                rows: layout.rows_of(index),
                cells: cells[index].clone(),
                for_passes: [0, 1].map(|side| bindings(side, &cells[index][1 - side])),
                for_surveys: [0, 1].map(|side| bindings(side, &findings)),
            })
        };
        let slabs = (0..layout.slabs).map(slab).collect::<Result<_>>()?;
        device.check()?;
        let (side, steps, wrap, queue) = Default::default();
        Ok(Board { device, code, layout, slabs, side, findings, staging, steps, wrap, queue })
    }

    /// Asks for a pass of at most `most` generations, and returns how many.
    /// If `check_in` fails, as it can between slabs, the cells are as they were.
    pub(super) fn pass(
        &mut self,
        most: u64,
        phase: usize,
        mut check_in: impl FnMut() -> Result<()>,
    ) -> Result<u64> {
        let Layout { depth, blocks, strip_rows, .. } = self.layout;
        // A shader for each depth repays its compiling only on a large board.
        let is_large =
            self.layout.bytes() * self.code.gates as u128 >= 1 << (self.layout.tuning.work - 7);
        let depth =
            if most >= depth as u64 || is_large { most.min(depth as u64) as usize } else { 1 };
        let pipeline = self.step_pipeline(depth, phase % self.code.phases())?;
        for index in 0..self.slabs.len() {
            let Slab { rows, for_passes, .. } = &self.slabs[index];
            let (bindings, threads) =
                (for_passes[self.side].clone(), blocks * rows.len().div_ceil(strip_rows));
            let work = (4 * blocks * rows.len()) as u64 * (depth * self.code.gates) as u64;
            if self.queue.unsent_work + work > 1 << self.layout.tuning.work
                || self.queue.unsent.len() >= DISPATCHES_IN_A_SUBMISSION
            {
                self.send(SUBMISSIONS_AHEAD)?;
                check_in()?;
            }
            self.queue.unsent.push(Dispatch { pipeline: pipeline.clone(), bindings, threads });
            self.queue.unsent_work += work;
            self.wrap(index)?;
        }
        self.side = 1 - self.side;
        Ok(depth as u64)
    }

    /// On a torus, asks for the margins at the ends of a slab's rows, on the side that a pass writes.
    pub(super) fn wrap(&mut self, slab: usize) -> Result<()> {
        let Board { device, code, layout, .. } = self;
        if layout.bounds.edges == Edges::Closed {
            return Ok(());
        }
        let pipeline = match &mut self.wrap {
            Some(pipeline) => pipeline,
            unmade => unmade.insert(device.pipeline(code.wrap_shader(layout))?),
        };
        let Slab { rows, for_passes, .. } = &self.slabs[slab];
        let (bindings, threads) = (for_passes[self.side].clone(), rows.len() * layout.planes);
        self.queue.unsent.push(Dispatch { pipeline: pipeline.clone(), bindings, threads });
        Ok(())
    }

    /// Waits for all that has been asked for.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.send(0)
    }

    /// Submits what has been asked for, and waits until at most `ahead` submissions are under way.
    fn send(&mut self, ahead: usize) -> Result<()> {
        if !self.queue.unsent.is_empty() {
            self.queue.sent.push_back(self.device.submit(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                for dispatch in self.queue.unsent.drain(..) {
                    dispatch.record(&mut pass, self.layout.tuning.group);
                }
            })?);
            self.queue.unsent_work = 0;
        }
        let waited_for = self.queue.sent.len().saturating_sub(ahead);
        self.queue.sent.drain(..waited_for).try_for_each(|ticket| self.device.wait(ticket))
    }

    fn step_pipeline(&mut self, depth: usize, phase: usize) -> Result<ComputePipeline> {
        if !self.steps.contains_key(&(depth, phase)) {
            let source = self.code.step_shader(&self.layout, depth, phase);
            self.steps.insert((depth, phase), self.device.pipeline(source)?);
        }
        Ok(self.steps[&(depth, phase)].clone())
    }
}

/// `Slab` in `common.wgsl`.
fn facts(layout: &Layout, slab: usize, above: usize, below: usize) -> [u32; 8] {
    let Layout { bounds, blocks, strip_rows, .. } = *layout;
    let [rows, above, below] = [slab, above, below].map(|slab| layout.rows_of(slab));
    [
        bounds.width,
        bounds.height,
        blocks,
        rows.start,
        rows.len(),
        above.len(),
        below.len(),
        strip_rows,
    ]
    .map(|fact| fact as u32)
}

fn bind(device: &Device, buffers: [&Buffer; 5]) -> BindGroup {
    let entry = |(binding, buffer): (u32, _)| wgpu::BindGroupEntry {
        binding,
        resource: Buffer::as_entire_binding(buffer),
    };
    let entries: Vec<_> = (0..).zip(buffers).map(entry).collect();
    let layout = &device.bindings;
    device.handle.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}
