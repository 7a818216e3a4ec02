//! The contest problems beside their plain solution in C.

use std::fs::{self, File};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::Bench;
use crate::measure::{Unit, best_of, print_row, process};

pub(crate) fn both(bench: &Bench) -> Result<()> {
    let plain = bench.compile("plain_judge")?;

    for (problem, cases, side, symbols, target) in
        [("life", 100, 256, ".#", 400.0), ("rps", 200, 100, "RSP", 250.0)]
    {
        let input = bench.file("judge.in");
        let count = if problem == "rps" { format!("{cases}\n") } else { String::new() };
        fs::write(&input, count + &random_cases(cases, side, symbols.as_bytes()))?;

        let answers = [bench.file("ours.out"), bench.file("plain.out")];
        let solve = |mut command: Command, answer| {
            command.arg(problem).stdin(File::open(&input)?).stdout(File::create(answer)?);
            anyhow::Ok(process(&mut command)?.0)
        };
        let mut ours = || solve(bench.command("judge"), &answers[0]);
        let times = best_of(5, [&mut ours, &mut || solve(Command::new(&plain), &answers[1])])?;
        ensure!(fs::read(&answers[0])? == fs::read(&answers[1])?, "the {problem} answers differ");

        let work =
            format!("`judge {problem}`, {cases} cases of {side} x {side} x 100, whole process");
        print_row(&work, "`plain_judge.c`", Unit::Seconds, times, Some(target));
    }
    Ok(())
}

fn random_cases(cases: usize, side: usize, symbols: &[u8]) -> String {
    let (mut rng, mut text) = (fastrand::Rng::with_seed(1), String::new());
    for _ in 0..cases {
        text += &format!("{side} {side} 100\n");
        for _ in 0..side {
            text.extend((0..side).map(|_| char::from(symbols[rng.usize(..symbols.len())])));
            text.push('\n');
        }
    }
    text
}
