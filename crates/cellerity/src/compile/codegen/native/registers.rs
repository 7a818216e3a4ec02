//! Choosing registers. When none is free, the value that is needed last goes to memory.

use super::{Assembler, Operand, Register};
use crate::compile::codegen::lower::{Logic, Op, Value};

const NEVER: usize = usize::MAX;

#[derive(Clone, Copy)]
struct Location {
    register: Option<Register>,
    /// Where it is in memory.
    home: Option<Operand>,
    /// The index of an op.
    next_use: usize,
}

struct Allocator<'a, A> {
    assembler: &'a mut A,
    values: Vec<Location>,
    holders: Vec<Option<Value>>,
    free_slots: Vec<usize>,
    slots: usize,
    /// The op in hand, and its operands, which must stay where they are.
    index: usize,
    operands: &'a [Value],
}

/// Returns the number of slots used.
pub(super) fn emit(ops: &[Op], assembler: &mut impl Assembler) -> usize {
    let mut values = vec![Location { register: None, home: None, next_use: NEVER }; ops.len()];
    let mut later_uses = vec![[NEVER; 3]; ops.len()];
    for (index, op) in ops.iter().enumerate().rev() {
        for (later, &value) in later_uses[index].iter_mut().zip(op.operands()) {
            *later = values[value].next_use;
        }
        op.operands().iter().for_each(|&value| values[value].next_use = index);
    }
    let (holders, free_slots) = (vec![None; assembler.registers()], Vec::new());
    let mut allocator =
        Allocator { assembler, values, holders, free_slots, slots: 0, index: 0, operands: &[] };
    for (index, (op, later_uses)) in ops.iter().zip(later_uses).enumerate() {
        (allocator.index, allocator.operands) = (index, op.operands());
        for (&value, later) in op.operands().iter().zip(later_uses) {
            allocator.values[value].next_use = later;
        }
        allocator.emit(*op);
    }
    allocator.slots
}

impl<A: Assembler> Allocator<'_, A> {
    fn emit(&mut self, op: Op) {
        match op {
            Op::Load(address) => self.values[self.index].home = Some(Operand::Stream(address)),
            Op::Constant(value) => {
                let to = self.result();
                self.assembler.constant(to, value);
            }
            Op::Store(value, address) => {
                let from = self.in_register(value);
                self.assembler.store(Operand::Stream(address), from);
                self.release_operands();
            }
            Op::Shift(value, up) => {
                let from = self.in_register(value);
                let to = self.result();
                self.assembler.shift(to, from, up);
            }
            Op::Binary(logic, [mut a, mut b]) => {
                if logic != Logic::AndNot && self.priority(b) > self.priority(a) {
                    (a, b) = (b, a);
                }
                let (a, b) = (self.in_register(a), self.anywhere(b));
                let to = self.result();
                self.assembler.binary(logic, to, a, b);
            }
            Op::Ternary(table, values) => self.ternary(table, values),
        }
    }

    /// The first operand is overwritten, and only the last can be in memory.
    fn ternary(&mut self, table: u8, values: [Value; 3]) {
        let mut order = [0, 1, 2];
        order.sort_by_key(|&at| std::cmp::Reverse(self.priority(values[at])));
        let is_spent = |at: usize| {
            let Location { register, next_use, .. } = self.values[values[at]];
            register.is_some() && next_use == NEVER
        };
        let overwritten = order.iter().position(|&at| is_spent(at)).unwrap_or(1);
        order[..=overwritten].rotate_right(1);

        let [a, b, c] = order.map(|at| values[at]);
        let (b, c, from) = (self.in_register(b), self.anywhere(c), self.place(a));
        let to = match from {
            Operand::Register(register) if self.values[a].next_use == NEVER => register,
            _ => {
                let to = self.spare_register();
                self.assembler.copy(to, from);
                to
            }
        };
        let old_row = |row: u8| (0..3).map(|at| (row >> (2 - at) & 1) << order[at]).sum::<u8>();
        let table = (0..8).map(|row| (table >> old_row(row) & 1) << row).sum();
        self.assembler.ternary(table, to, b, c);
        self.release_operands();
        self.hold(to, self.index);
    }

    /// How much a value deserves to be the operand that is in a register.
    fn priority(&self, value: Value) -> usize {
        let Location { register, next_use, .. } = self.values[value];
        if register.is_some() { usize::MAX } else { NEVER - next_use }
    }

    fn place(&self, value: Value) -> Operand {
        let Location { register, home, .. } = self.values[value];
        register.map(Operand::Register).or(home).expect("a value is kept until its last use")
    }

    /// Where a value is. It is first loaded if it must be, or if it is needed again soon and there is a register to spare.
    fn anywhere(&mut self, value: Value) -> Operand {
        let is_soon = self.values[value].next_use < self.index + 2 * self.holders.len();
        let has_spare = || self.holders.iter().filter(|holder| holder.is_none()).count() > 2;
        if !A::HAS_MEMORY_OPERANDS || is_soon && has_spare() {
            self.in_register(value);
        }
        self.place(value)
    }

    fn in_register(&mut self, value: Value) -> Register {
        self.values[value].register.unwrap_or_else(|| {
            let (from, to) = (self.place(value), self.spare_register());
            self.assembler.copy(to, from);
            self.hold(to, value);
            to
        })
    }

    /// A register for the result of the op in hand, which may be that of a spent operand.
    fn result(&mut self) -> Register {
        if !self.operands.iter().any(|&value| {
            self.values[value].next_use == NEVER && self.values[value].register.is_some()
        }) {
            // Before a spent operand's slot is free to be written over.
            self.spare_register();
        }
        self.release_operands();
        let register = self.spare_register();
        self.hold(register, self.index);
        register
    }

    fn hold(&mut self, register: Register, value: Value) {
        self.holders[usize::from(register)] = Some(value);
        self.values[value].register = Some(register);
    }

    fn release_operands(&mut self) {
        for &value in self.operands {
            let Location { register, home, next_use: NEVER } = &mut self.values[value] else {
                continue;
            };
            if let Some(register) = register.take() {
                self.holders[usize::from(register)] = None;
            }
            if let Some(Operand::Slot(slot)) = home.take() {
                self.free_slots.push(slot);
            }
        }
    }

    fn spare_register(&mut self) -> Register {
        if let Some(free) = self.holders.iter().position(Option::is_none) {
            return free as Register;
        }
        let others = self.holders.iter().flatten().filter(|value| !self.operands.contains(value));
        let last_needed = others.max_by_key(|&&value| self.values[value].next_use);
        let victim =
            &mut self.values[*last_needed.expect("there are more registers than operands")];
        let register = victim.register.take().expect("it holds one");
        if victim.home.is_none() {
            let slot = self.free_slots.pop().unwrap_or(self.slots);
            self.slots = self.slots.max(slot + 1);
            self.assembler.store(*victim.home.insert(Operand::Slot(slot)), register);
        }
        self.holders[usize::from(register)] = None;
        register
    }
}
