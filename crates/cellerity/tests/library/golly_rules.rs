//! Random rules, topologies and soups against `bgolly`, cell for cell.
//!
//! Debian's is version 3.3. Given a path to version 5 in `BGOLLY5`, the rules that only that has are
//! compared too.

use std::fs::{self, File};
use std::process::Command;

use crate::common::random_grid;
use crate::common::random_rules::{
    self, CORNERED, Drawn, ENDLESS, KINDS, Kind, PLAIN, TWISTED, UNBOUNDED, on_board, pick,
};
use cellerity::{Options, Pattern, PatternReader, Rule, Universe};
use fastrand::Rng;

fn at_origin(pattern: Pattern) -> Pattern {
    pattern.bounding_box().map_or(Pattern::default(), |area| pattern.translated(-&area.x, -&area.y))
}

fn agrees(
    program: &str,
    algorithm: &str,
    Drawn { rule, file, range, .. }: Drawn,
    rng: &mut Rng,
) -> bool {
    let is_ranged = algorithm == "Larger than Life";
    let forms = match is_ranged {
        // On its infinite plane, Golly's triangles point by where its grid happens to start.
        true if rule.to_string().ends_with('L') => PLAIN,
        true => pick(rng, &[UNBOUNDED, PLAIN]),
        false => pick(rng, &[UNBOUNDED, PLAIN, ENDLESS, TWISTED, TWISTED, CORNERED]),
    };
    let mut size = [(); 2].map(|()| rng.usize(4 * range..4 * range + 40));
    size[1] = size[usize::from(forms != CORNERED)];
    let (rule, folder) = (on_board(rng, &rule, forms, size), tempfile::tempdir().unwrap());
    let grid = random_grid(rng, size[0], size[1], rule.states().min(255));
    let mut universe = Universe::from_grid(&grid, &rule, &Options::default()).unwrap();
    let [first, last] = [rng.u64(..2), rng.u64(3..25)];
    universe.advance(first).unwrap();
    universe.write_rle(File::create(folder.path().join("start.rle")).unwrap()).unwrap();
    universe.advance(last - first).unwrap();

    let rules = match &file {
        Some(text) => fs::write(folder.path().join("Random.rule"), text).map(|()| "./").unwrap(),
        None => "/usr/share/golly/Rules/",
    };
    let mut golly = Command::new(program);
    golly.args([
        "-a",
        algorithm,
        "-s",
        rules,
        "-q",
        "-m",
        &last.to_string(),
        "-o",
        "end.rle",
        "start.rle",
    ]);
    let output = golly.current_dir(&folder).output().expect("bgolly is installed");
    // It saves no position.
    let mut reader = PatternReader::new().with_rule("/2/256".parse().unwrap());
    let theirs =
        File::open(folder.path().join("end.rle")).map(|file| reader.read(file).unwrap().pattern);
    let is_same =
        theirs.is_ok_and(|theirs| at_origin(theirs) == at_origin(universe.pattern().unwrap()));
    if !is_same {
        let said = String::from_utf8_lossy(&output.stdout);
        println!(
            "{rule} from {first} to {last}: {}\n{}",
            said.lines().last().unwrap_or(""),
            file.unwrap_or_default()
        );
    }
    is_same
}

#[test]
#[ignore = "needs bgolly; scripts/test installs it and runs this"]
fn random_rules_on_random_boards_give_bgollys_cells() {
    let (newer, mut differing) = (std::env::var("BGOLLY5").ok(), 0);
    let seeds = std::env::var("SEEDS").map_or(60, |seeds| seeds.parse().unwrap());
    for (kind, seed) in KINDS.into_iter().flat_map(|kind| (0..seeds).map(move |seed| (kind, seed)))
    {
        let rng = &mut Rng::with_seed(seed);
        let mut drawn = random_rules::rule(rng, kind);
        let (program, algorithm) = match (kind, newer.as_deref()) {
            (Kind::Cyclic | Kind::Hexagonal | Kind::Triangular | Kind::Margolus, _)
            | (Kind::Alternating | Kind::MCell, _)
            | (Kind::Hrot | Kind::Marked, None) => continue,
            (Kind::Marked, Some(newer)) => {
                let base = random_rules::rule(rng, Kind::History);
                let text =
                    base.rule.to_string().replace("History", pick(rng, &["Super", "Investigator"]));
                drawn = Drawn { rule: text.parse().unwrap(), ..base };
                (newer, "Super")
            }
            (Kind::Diagram | Kind::Function, _) => match drawn.rule.to_rule_file("Random") {
                Ok((text, warnings)) if warnings.is_empty() => {
                    drawn = Drawn {
                        rule: Rule::from_rule_file(&text).unwrap(),
                        file: Some(text),
                        ..drawn
                    };
                    ("bgolly", "RuleLoader")
                }
                _ => continue,
            },
            (Kind::Machine, _) => ("bgolly", "JvN"),
            // With negative weights, Golly's B0 is not the complement of the true cells.
            (Kind::Hrot, _)
                if [",B0", ",NW"].iter().all(|part| drawn.rule.to_string().contains(part)) =>
            {
                continue;
            }
            (Kind::Hrot, Some(newer)) => (newer, "Larger than Life"),
            (Kind::History, Some(newer)) => (newer, "Super"),
            (Kind::History, None) => {
                drawn.rule = "LifeHistory".parse::<Rule>().unwrap();
                ("bgolly", "RuleLoader")
            }
            (Kind::Generations, _) => ("bgolly", "Generations"),
            (Kind::LargerThanLife, _) => ("bgolly", "Larger than Life"),
            (Kind::Table | Kind::Tree, _) => ("bgolly", "RuleLoader"),
            _ => ("bgolly", "QuickLife"),
        };
        differing += usize::from(!agrees(program, algorithm, drawn, rng));
    }
    assert_eq!(differing, 0);
}
