//! Random circuits, compiled and interpreted, against their gates taken one by one.

use std::cell::Cell;

use fastrand::Rng;

use super::{Address, Program, Scratch, Source, Wiring};
use crate::compile::circuit::{Builder, Circuit, Gate, Sum, Tap, Wire};
use crate::simd::{Cpu, InstructionSet};

const PLANES: usize = 40;
const PLANE_WORDS: usize = 8 * 20 + 3;

/// A random circuit. The larger ones have far more values alive than there are registers.
fn random_circuit(rng: &mut Rng) -> Circuit {
    let mut builder = Builder::new(false);
    let mut wires = vec![Wire::FALSE];
    for _ in 0..rng.usize(1..60) {
        wires.extend(builder.inputs(
            rng.usize(..PLANES),
            1,
            [rng.i32(0..64) * rng.i32(0..2), rng.i32(-1..=1)],
        ));
    }
    for _ in 0..[0, 10, 100, 2000][rng.usize(..4)] {
        let reach = [3, 30, 3000][rng.usize(..3)].min(wires.len());
        let [a, b, c] =
            [(); 3].map(|()| wires[wires.len() - 1 - rng.usize(..reach)].inverted_if(rng.bool()));
        wires.push(match rng.u8(..4) {
            0 => builder.and(a, b),
            1 => builder.select(a, b, c),
            _ => builder.xor(a, b),
        });
    }
    let output = |_| wires[rng.usize(..wires.len())].inverted_if(rng.bool());
    builder.finish(&(0..PLANES).map(output).collect::<Vec<_>>())
}

fn source(Tap { plane, right, down }: Tap) -> Source {
    let address = Address { stream: plane % 3, word: plane * PLANE_WORDS };
    if right == 0 {
        Source::Shifted(address, down)
    } else {
        Source::Unaligned(address, right as u32)
    }
}

fn evaluate(circuit: &Circuit, memory: &[u64], at: usize) -> Vec<u64> {
    let mut values = Vec::new();
    let of = |values: &[u64], wire: Wire| {
        values[wire.gate()] ^ u64::from(wire.is_inverted()).wrapping_neg()
    };
    for gate in &circuit.gates {
        values.push(match *gate {
            Gate::False => 0,
            Gate::Parity(_) => unreachable!("these circuits have none"),
            Gate::And([a, b]) => of(&values, a) & of(&values, b),
            Gate::Xor([a, b]) => of(&values, a) ^ of(&values, b),
            Gate::Input(tap) => match source(tap) {
                Source::Shifted(address, up @ 0..) => memory[address.word + at] << up,
                Source::Shifted(address, up) => memory[address.word + at] >> -up,
                Source::Unaligned(address, bits) => {
                    crate::base::bits::extract(&memory[address.word + at..], bits as usize)
                }
            },
        });
    }
    circuit.outputs.iter().map(|&wire| of(&values, wire)).collect()
}

#[test]
fn every_back_end_computes_the_circuit() {
    for (set, seed) in
        InstructionSet::available().flat_map(|set| (0..150).map(move |seed| (set, seed)))
    {
        let (rng, cpu) = (&mut Rng::with_seed(seed), Cpu::new(Some(set)).unwrap());
        let (circuit, rounds) = (random_circuit(rng), rng.usize(..=20));
        let mut memory: Vec<u64> = (0..PLANES * PLANE_WORDS).map(|_| rng.u64(..)).collect();
        let mut expected = vec![0; memory.len()];
        for at in 0..rounds * cpu.words() {
            for (plane, word) in evaluate(&circuit, &memory, at).into_iter().enumerate() {
                expected[plane * PLANE_WORDS + at] = word;
            }
        }
        let output = |plane| Address { stream: 3, word: plane * PLANE_WORDS };
        let wiring = Wiring {
            strides: &[cpu.words(); 4],
            input: &source,
            parities: Default::default(),
            output: &output,
        };
        for make in [Program::new, Program::interpreted] {
            let mut results = vec![0; expected.len()];
            let [from, to] = [&mut memory[..], &mut results]
                .map(|words| Cell::from_mut(words).as_slice_of_cells());
            make(&circuit, &wiring, cpu).run(
                &[from, from, from, to],
                rounds,
                &mut Scratch::default(),
            );
            assert!(results == expected, "{set}, seed {seed}");
        }
    }
}

#[test]
fn a_truth_table_becomes_gates_that_give_it() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let (count, one_in) = (rng.usize(..=9), [2, 2, 10][rng.usize(..3)]);
        let gaps = rng.u8(..4);
        let table: Vec<_> =
            (0..1 << count).map(|_| (rng.u8(..4) >= gaps).then(|| rng.u8(..one_in) == 0)).collect();
        let builder = Builder::new(rng.bool());
        let mut builder = if count <= 5 && rng.bool() { builder.thorough() } else { builder };
        let inputs = builder.inputs(0, count, [0; 2]);
        let output = builder.function(&inputs, |row| table[row]);
        let (circuit, mut memory) = (builder.finish(&[output]), vec![0; PLANES * PLANE_WORDS]);
        for (row, wanted) in table.iter().enumerate() {
            (0..count).for_each(|input| memory[input * PLANE_WORDS] = row as u64 >> input & 1);
            let found = evaluate(&circuit, &memory, 0)[0] & 1 == 1;
            assert!(wanted.is_none_or(|wanted| wanted == found), "seed {seed}, row {row}");
        }
    }
}

#[test]
fn an_adder_of_three_bits_is_two_ternary_gates() {
    let (mut builder, mut sum) = (Builder::new(true), Sum::default());
    for bit in builder.inputs(0, 63, [0; 2]) {
        sum.add(&mut builder, &bit.into(), 1);
    }
    let total = sum.finish(&mut builder).bits;
    // Each adder leaves one bit fewer.
    assert_eq!(super::cover::cover(&builder.finish(&total)).iter().flatten().count(), 2 * (63 - 6));
}
