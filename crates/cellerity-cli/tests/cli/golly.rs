//! Debian's `bgolly` as an outside check: it reads what we write, and gets the cells that we get.

use std::process::Command;

use crate::common::Sandbox;

#[test]
#[ignore = "needs bgolly; scripts/test installs it and runs this"]
fn bgolly_agrees() {
    let mut rng = fastrand::Rng::with_seed(1);
    for seed in 0..60 {
        let mut counts =
            |from: u8| (from..=8).filter(|_| rng.bool()).map(|n| n.to_string()).collect::<String>();
        let rule =
            if seed % 4 == 0 { "B3/S23".into() } else { format!("B{}/S{}", counts(1), counts(0)) };
        let (width, height) = (rng.u32(5..150), rng.u32(5..150));
        let topology =
            [String::new(), format!(":T{width},{height}"), format!(":P{},{height}", width + 7)];
        let rule = rule + &topology[seed % 3];

        let sandbox = Sandbox::new();
        sandbox
            .run(&format!(
                "run --soup {width}x{height} --seed {seed} --rule {rule} -g 3 -o start.rle"
            ))
            .clean();
        let mut golly = Command::new("bgolly");
        golly
            .args(["-q", "-q", "-m", "150", "-o", "golly.rle", "start.rle"])
            .current_dir(sandbox.path(""));
        assert!(golly.output().expect("bgolly is installed").status.success());

        // bgolly saves no position, so the comparison starts at the second line of ours.
        let ours = sandbox.run("run start.rle --until 150 -o -").clean();
        assert_eq!(
            ours.split_once('\n').unwrap().1,
            sandbox.read("golly.rle"),
            "{rule}, seed {seed}"
        );
    }
}
