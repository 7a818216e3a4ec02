//! Encoding NEON instructions, each of which is four bytes.

use super::{Assembler, Operand, Register};
use crate::compile::codegen::Address;
use crate::compile::codegen::lower::Logic;
use crate::simd::{Cpu, InstructionSet};

pub(super) type Entry =
    unsafe extern "C" fn(*mut u64, *mut u64, *mut u64, *mut u64, usize, *mut u64, *mut u64);

/// The registers in which the arguments arrive. `x9` is free for offsets.
const STREAM_BASES: [u32; 5] = [0, 1, 2, 3, 6];
const ROUNDS: u32 = 4;
const SCRATCH: u32 = 5;
const OFFSET: u32 = 9;

const VECTOR_BYTES: usize = 16;

/// A callee must keep `v8` to `v15`, so those are left out.
const KEPT: std::ops::Range<u32> = 8..16;

/// The bit that makes a store a load.
const LOAD: u32 = 1 << 22;

pub(super) struct Encoder {
    instructions: Vec<u32>,
}

fn number(register: Register) -> u32 {
    u32::from(register) + if u32::from(register) < KEPT.start { 0 } else { KEPT.len() as u32 }
}

impl Encoder {
    /// The operands are in the fields that the manuals call `Rd`, `Rn` and `Rm`.
    fn push(&mut self, opcode: u32, [d, n, m]: [u32; 3]) {
        self.instructions.push(opcode | m << 16 | n << 5 | d);
    }

    /// `movz`, and a `movk` for each further part that is not 0.
    fn set_offset(&mut self, bytes: usize) {
        for part in 0..4 {
            let bits = (bytes >> (16 * part)) as u32 & 0xffff;
            if part == 0 || bits != 0 {
                let opcode = if part == 0 { 0xd280_0000 } else { 0xf280_0000 };
                self.push(opcode | part << 21 | bits << 5, [OFFSET, 0, 0]);
            }
        }
    }

    /// `str`, or `ldr` if `direction` is [`LOAD`].
    fn access(&mut self, direction: u32, register: Register, memory: Operand) {
        let (base, bytes) = match memory {
            Operand::Stream(Address { stream, word }) => {
                (STREAM_BASES[stream], word * size_of::<u64>())
            }
            Operand::Slot(slot) => (SCRATCH, slot * VECTOR_BYTES),
            Operand::Register(_) => unreachable!("a register is not in memory"),
        };
        let vectors = bytes / VECTOR_BYTES;
        if bytes % VECTOR_BYTES == 0 && vectors < 1 << 12 {
            self.push(
                0x3d80_0000 | direction | (vectors as u32) << 10,
                [number(register), base, 0],
            );
        } else {
            self.set_offset(bytes);
            self.push(0x3ca0_6800 | direction, [number(register), base, OFFSET]);
        }
    }
}

impl Assembler for Encoder {
    const HAS_MEMORY_OPERANDS: bool = false;

    fn new(cpu: Cpu) -> Option<Self> {
        // bti c, for systems that check where an indirect call lands.
        (cpu.instruction_set() == InstructionSet::Neon)
            .then(|| Encoder { instructions: vec![0xd503_245f] })
    }

    fn registers(&self) -> usize {
        32 - KEPT.len()
    }

    fn copy(&mut self, to: Register, from: Operand) {
        match from {
            Operand::Register(register) => self.binary(Logic::Or, to, register, from),
            memory => self.access(LOAD, to, memory),
        }
    }

    fn store(&mut self, to: Operand, from: Register) {
        self.access(0, from, to);
    }

    /// `movi`
    fn constant(&mut self, to: Register, value: bool) {
        self.push(if value { 0x6f07_e7e0 } else { 0x6f00_e400 }, [number(to), 0, 0]);
    }

    /// `shl` or `ushr`
    fn shift(&mut self, to: Register, from: Register, up: i32) {
        let (opcode, distance) =
            if up < 0 { (0x6f00_0400, 128 + up) } else { (0x4f00_5400, 64 + up) };
        self.push(opcode, [number(to), number(from), distance as u32]);
    }

    fn binary(&mut self, logic: Logic, to: Register, a: Register, b: Operand) {
        let Operand::Register(b) = b else { unreachable!("it has no memory operands") };
        let opcode = match logic {
            Logic::And => 0x4e20_1c00,
            Logic::AndNot => 0x4e60_1c00,
            Logic::Or => 0x4ea0_1c00,
            Logic::Xor => 0x6e20_1c00,
        };
        // `bic` inverts its second operand.
        self.push(opcode, [to, b, a].map(number));
    }

    fn ternary(&mut self, _: u8, _: Register, _: Register, _: Operand) {
        unreachable!("NEON has no gate of any three inputs")
    }

    fn finish(mut self, strides: &[usize]) -> Option<Vec<u8>> {
        // add
        for (base, &stride) in STREAM_BASES.into_iter().zip(strides) {
            match stride * size_of::<u64>() {
                bytes @ ..0x1000 => self.push(0x9100_0000 | (bytes as u32) << 10, [base, base, 0]),
                bytes => {
                    self.set_offset(bytes);
                    self.push(0x8b00_0000, [base, base, OFFSET]);
                }
            }
        }
        // subs 1, and b.eq over the next, since a branch with a condition does not reach far.
        self.push(0xf100_0400, [ROUNDS, ROUNDS, 0]);
        self.instructions.push(0x5400_0040);
        let back =
            u32::try_from(self.instructions.len() - 1).ok().filter(|&back| back < 1 << 25)?;
        // b; ret
        self.instructions.extend([0x1400_0000 | back.wrapping_neg() & 0x03ff_ffff, 0xd65f_03c0]);
        Some(self.instructions.iter().flat_map(|instruction| instruction.to_le_bytes()).collect())
    }
}
