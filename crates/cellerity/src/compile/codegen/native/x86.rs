//! Encoding the ten AVX2 or AVX-512 instructions that a program needs. The assemblers on offer as crates either
//! lack AVX-512 or are larger than this whole library.

use super::{Assembler, Operand, Register};
use crate::compile::codegen::Address;
use crate::compile::codegen::lower::Logic;
use crate::simd::{Cpu, InstructionSet};

pub(super) type Entry =
    unsafe extern "sysv64" fn(*mut u64, *mut u64, *mut u64, *mut u64, usize, *mut u64, *mut u64);

/// The registers in which the arguments arrive: `rdi`, `rsi`, `rdx` and `rcx`, and `r9`. The last comes on
/// the stack, and is moved to `r10`.
const STREAM_BASES: [u8; 5] = [7, 6, 2, 1, 10];
const SCRATCH_BASE: u8 = 9;

/// The scratch register points this many short displacements into its memory, so that the negative
/// ones are of use too.
const SCRATCH_BIAS: i64 = 128;

/// The implied prefix, the opcode map, and the opcode.
type Opcode = (u8, u8, u8);

const LOAD: Opcode = (2, 1, 0x6f);
const STORE: Opcode = (2, 1, 0x7f);
const SHIFT: Opcode = (1, 1, 0x73);
const COMPARE: Opcode = (1, 1, 0x76);
const TERNARY: Opcode = (1, 3, 0x25);

pub(super) struct Encoder {
    is_avx512: bool,
    bytes: Vec<u8>,
    loop_start: usize,
    has_overflowed: bool,
}

impl Assembler for Encoder {
    const HAS_MEMORY_OPERANDS: bool = true;

    fn new(cpu: Cpu) -> Option<Self> {
        let is_avx512 = match cpu.instruction_set() {
            InstructionSet::Avx2 => false,
            InstructionSet::Avx512 => true,
            _ => return None,
        };
        // endbr64, for systems that check where an indirect call lands; mov r10, [rsp + 8]
        let bytes = vec![0xf3, 0x0f, 0x1e, 0xfa, 0x4c, 0x8b, 0x54, 0x24, 0x08];
        let mut encoder = Encoder { is_avx512, bytes, loop_start: 0, has_overflowed: false };
        encoder.add(SCRATCH_BASE, SCRATCH_BIAS * encoder.displacement_unit());
        Some(Encoder { loop_start: encoder.bytes.len(), ..encoder })
    }

    fn registers(&self) -> usize {
        if self.is_avx512 { 32 } else { 16 }
    }

    fn copy(&mut self, to: Register, from: Operand) {
        self.vector(LOAD, to, 0, from);
    }

    fn store(&mut self, to: Operand, from: Register) {
        self.vector(STORE, from, 0, to);
    }

    fn constant(&mut self, to: Register, value: bool) {
        match (value, self.is_avx512) {
            (false, _) => self.binary(Logic::Xor, to, to, Operand::Register(to)),
            (true, true) => self.ternary(0xff, to, to, Operand::Register(to)),
            (true, false) => self.vector(COMPARE, to, to, Operand::Register(to)),
        }
    }

    fn shift(&mut self, to: Register, from: Register, up: i32) {
        self.vector(SHIFT, if up < 0 { 2 } else { 6 }, to, Operand::Register(from));
        self.bytes.push(up.unsigned_abs() as u8);
    }

    fn binary(&mut self, logic: Logic, to: Register, a: Register, b: Operand) {
        let opcode = match logic {
            Logic::And => 0xdb,
            Logic::AndNot => 0xdf,
            Logic::Or => 0xeb,
            Logic::Xor => 0xef,
        };
        self.vector((1, 1, opcode), to, a, b);
    }

    fn ternary(&mut self, table: u8, a: Register, b: Register, c: Operand) {
        self.vector(TERNARY, a, b, c);
        self.bytes.push(table);
    }

    fn finish(mut self, strides: &[usize]) -> Option<Vec<u8>> {
        for (base, &stride) in STREAM_BASES.into_iter().zip(strides) {
            self.add(base, (stride * size_of::<u64>()) as i64);
        }
        // dec r8; jnz
        self.bytes.extend([0x49, 0xff, 0xc8, 0x0f, 0x85]);
        self.long(self.loop_start as i64 - (self.bytes.len() + 4) as i64);
        // vzeroupper; ret
        self.bytes.extend([0xc5, 0xf8, 0x77, 0xc3]);
        (!self.has_overflowed).then_some(self.bytes)
    }
}

impl Encoder {
    fn add(&mut self, base: u8, bytes: i64) {
        self.bytes.extend([0x48 | base >> 3, 0x81, 0xc0 | base & 7]);
        self.long(bytes);
    }

    fn long(&mut self, value: i64) {
        self.has_overflowed |= i32::try_from(value).is_err();
        self.bytes.extend((value as i32).to_le_bytes());
    }

    /// AVX-512 counts a one-byte displacement in vectors.
    fn displacement_unit(&self) -> i64 {
        if self.is_avx512 { 64 } else { 1 }
    }

    /// The operands are in the fields that the manuals call `reg`, `vvvv` and `r/m`.
    fn vector(&mut self, (prefix, map, opcode): Opcode, reg: u8, vvvv: u8, operand: Operand) {
        let unit = self.displacement_unit();
        let (rm, displacement) = match operand {
            Operand::Register(register) => (register, None),
            Operand::Stream(Address { stream, word }) => {
                (STREAM_BASES[stream], Some((word * size_of::<u64>()) as i64))
            }
            Operand::Slot(slot) => (
                SCRATCH_BASE,
                Some((slot * if self.is_avx512 { 64 } else { 32 }) as i64 - SCRATCH_BIAS * unit),
            ),
        };
        // The upper bits of register numbers are stored inverted.
        let bit = |number: u8, from: u8, to: u8| (!number >> from & 1) << to;
        let upper = bit(reg, 3, 7) | bit(rm, 4, 6) | bit(rm, 3, 5);
        let middle = (!vvvv & 15) << 3 | 4 | prefix;
        if self.is_avx512 {
            let length = 0x40 | bit(vvvv, 4, 3);
            self.bytes.extend([0x62, upper | bit(reg, 4, 4) | map, 0x80 | middle, length]);
        } else if rm < 8 {
            self.bytes.extend([0xc5, bit(reg, 3, 7) | middle]);
        } else {
            self.bytes.extend([0xc4, upper | map, middle]);
        }
        let fields = (reg & 7) << 3 | rm & 7;
        match displacement {
            None => self.bytes.extend([opcode, 0xc0 | fields]),
            Some(bytes) if bytes % unit == 0 && i8::try_from(bytes / unit).is_ok() => {
                self.bytes.extend([opcode, 0x40 | fields, (bytes / unit) as u8]);
            }
            Some(bytes) => {
                self.bytes.extend([opcode, 0x80 | fields]);
                self.long(bytes);
            }
        }
    }
}
