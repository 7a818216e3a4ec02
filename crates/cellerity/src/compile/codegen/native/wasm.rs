//! Encoding a WebAssembly module of one function, with `simd128`. Its "registers" are local variables, for
//! which the browser chooses real ones.

use super::{Assembler, Operand, Register};
use crate::compile::codegen::Address;
use crate::compile::codegen::lower::Logic;
use crate::simd::Cpu;

pub(super) type Entry =
    unsafe extern "C" fn(*mut u64, *mut u64, *mut u64, *mut u64, usize, *mut u64, *mut u64);

/// The arguments are the first locals, and the vectors follow them.
const STREAM_BASES: [usize; 5] = [0, 1, 2, 3, 6];
const ROUNDS: usize = 4;
const SCRATCH: usize = 5;
const ARGUMENTS: usize = 7;
const VECTORS: usize = 120;

const VECTOR_BYTES: usize = 16;

/// Browsers refuse a function of over 7,654,321 bytes.
const MOST_BYTES: usize = 7_000_000;

const LOCAL_GET: u8 = 0x20;
const LOCAL_SET: u8 = 0x21;
const LOCAL_TEE: u8 = 0x22;
const I32_CONST: u8 = 0x41;
const I32_ADD: u8 = 0x6a;
const I32_SUB: u8 = 0x6b;
const END: u8 = 0x0b;
const I32: u8 = 0x7f;
const V128: u8 = 0x7b;

/// These follow the prefix of the vector instructions.
const VECTOR_PREFIX: u8 = 0xfd;
const V128_LOAD: usize = 0x00;
const V128_STORE: usize = 0x0b;
const V128_CONST: usize = 0x0c;
const I64X2_SHL: usize = 0xcb;
const I64X2_SHR_U: usize = 0xcd;

pub(super) struct Encoder {
    body: Vec<u8>,
}

/// LEB128. With its top bit clear, it reads the same as a signed number.
fn number(mut value: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x40 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

fn with_length(bytes: &[u8]) -> Vec<u8> {
    [&number(bytes.len()), bytes].concat()
}

/// The local that holds the start of some memory, and the bytes from there.
fn place(memory: Operand) -> (usize, usize) {
    match memory {
        Operand::Stream(Address { stream, word }) => {
            (STREAM_BASES[stream], word * size_of::<u64>())
        }
        Operand::Slot(slot) => (SCRATCH, slot * VECTOR_BYTES),
        Operand::Register(_) => unreachable!("a register is not in memory"),
    }
}

impl Encoder {
    fn push(&mut self, opcode: u8, immediate: usize) {
        self.body.push(opcode);
        self.body.extend(number(immediate));
    }

    /// The alignment that it promises is a word's.
    fn access(&mut self, opcode: usize, offset: usize) {
        self.push(VECTOR_PREFIX, opcode);
        self.push(size_of::<u64>().ilog2() as u8, offset);
    }

    fn get(&mut self, operand: Operand) {
        if let Operand::Register(register) = operand {
            return self.push(LOCAL_GET, ARGUMENTS + usize::from(register));
        }
        let (base, offset) = place(operand);
        self.push(LOCAL_GET, base);
        self.access(V128_LOAD, offset);
    }

    fn set(&mut self, register: Register) {
        self.push(LOCAL_SET, ARGUMENTS + usize::from(register));
    }

    /// Leaves the sum or the difference on the stack.
    fn count(&mut self, local: usize, opcode: u8, by: usize) {
        self.push(LOCAL_GET, local);
        self.push(I32_CONST, by);
        self.body.push(opcode);
    }
}

impl Assembler for Encoder {
    const HAS_MEMORY_OPERANDS: bool = true;

    fn new(_: Cpu) -> Option<Self> {
        // One run of locals, and a loop that gives no value.
        let body = [&[1], &number(VECTORS)[..], &[V128, 0x03, 0x40]].concat();
        cfg!(target_feature = "simd128").then_some(Encoder { body })
    }

    fn registers(&self) -> usize {
        VECTORS
    }

    fn copy(&mut self, to: Register, from: Operand) {
        self.get(from);
        self.set(to);
    }

    fn store(&mut self, to: Operand, from: Register) {
        let (base, offset) = place(to);
        self.push(LOCAL_GET, base);
        self.get(Operand::Register(from));
        self.access(V128_STORE, offset);
    }

    fn constant(&mut self, to: Register, value: bool) {
        self.push(VECTOR_PREFIX, V128_CONST);
        self.body.extend([u8::from(value).wrapping_neg(); VECTOR_BYTES]);
        self.set(to);
    }

    fn shift(&mut self, to: Register, from: Register, up: i32) {
        self.get(Operand::Register(from));
        self.push(I32_CONST, up.unsigned_abs() as usize);
        self.push(VECTOR_PREFIX, if up < 0 { I64X2_SHR_U } else { I64X2_SHL });
        self.set(to);
    }

    fn binary(&mut self, logic: Logic, to: Register, a: Register, b: Operand) {
        // `v128.andnot` inverts its second operand.
        self.get(b);
        self.get(Operand::Register(a));
        let opcode = match logic {
            Logic::And => 0x4e,
            Logic::AndNot => 0x4f,
            Logic::Or => 0x50,
            Logic::Xor => 0x51,
        };
        self.push(VECTOR_PREFIX, opcode);
        self.set(to);
    }

    fn ternary(&mut self, _: u8, _: Register, _: Register, _: Operand) {
        unreachable!("WebAssembly has no gate of any three inputs")
    }

    fn finish(mut self, strides: &[usize]) -> Option<Vec<u8>> {
        for (base, &stride) in STREAM_BASES.into_iter().zip(strides) {
            self.count(base, I32_ADD, stride * size_of::<u64>());
            self.push(LOCAL_SET, base);
        }
        self.count(ROUNDS, I32_SUB, 1);
        self.push(LOCAL_TEE, ROUNDS);
        // br_if 0
        self.body.extend([0x0d, 0, END, END]);

        // Each section has one entry: the type, the memory, the function, its export and its code.
        let sections = [
            (1, [&[0x60][..], &with_length(&[I32; ARGUMENTS]), &[0]].concat()),
            (2, [with_length(b"platform"), with_length(b"memory"), vec![2, 0, 0]].concat()),
            (3, vec![0]),
            (7, [with_length(b"run"), vec![0, 0]].concat()),
            (10, with_length(&self.body)),
        ];
        let mut module = b"\0asm\x01\0\0\0".to_vec();
        for (id, entry) in sections {
            module.push(id);
            module.extend(with_length(&[&[1], &entry[..]].concat()));
        }
        (self.body.len() <= MOST_BYTES).then_some(module)
    }
}
