//! `cellerity rules`.

use std::io::{self, Write};

use anyhow::Result;
use cellerity::{Rule, Topology};
use serde_json::{Value, json};

use crate::args::rule::RuleFolders;
use crate::output::message;
use crate::output::summary::{Summary, json_line};

const EXAMPLES: &str = "\
Examples:
  cellerity rules
  cellerity rules --names
  cellerity rules 'Day & Night'
  cellerity rules B2-a/S12:K30*,20
  cellerity rules Langtons-Loops --rules-dir golly/Rules";

/// List the rule families, names and topologies, or explain one rule in words
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A rule, its name or its .rule file, perhaps with a topology
    rule: Option<String>,

    #[command(flatten)]
    folders: RuleFolders,

    /// List every name, and not only the commonest
    #[arg(long, conflicts_with = "rule")]
    names: bool,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// A name, what sets it apart, and examples.
type Entry = (&'static str, &'static str, &'static [&'static str]);

const FAMILIES: &[Entry] = &[
    (
        "Life-like",
        "birth and survival by the count of live neighbours",
        &["B36/S23", "B03/S23", "B2/S34H", "B1/S1V"],
    ),
    (
        "isotropic",
        "by the shape that they make, in letters",
        &["B2-a/S12", "B3/S2-i34q", "B2o/S2m34H"],
    ),
    ("triangular", "on a grid of triangles", &["B456/S34L", "B23/S12LE"]),
    (
        "MAP",
        "any two-state rule, as a table in base 64 or in MCell's General binary",
        &["MAPARYXfhZofugWaH7oaIDogA", "C0,NN,S16b,B4ab3ab7a"],
    ),
    (
        "Generations",
        "survival/birth/states: cells take time to die",
        &["345/2/4", "B2/S/C3", "g4b2s345"],
    ),
    ("Larger than Life", "counts within a range of up to 500", &["R5,C0,M1,S34..58,B34..45,NM"]),
    (
        "HROT",
        "the same with lists of counts, and more neighbourhoods",
        &["R2,C2,S6-9,B7-8", "R3,C2,S2,4-6,B3,N+", "r2b000018s0000f0"],
    ),
    (
        "weighted",
        "MCell's Weighted Life and Weighted Generations",
        &["NW1,NN2,NE1,WW2,ME0,EE2,SW1,SS2,SE1,HI4,RS3,RS5,RB4"],
    ),
    ("elementary", "Wolfram's 256 rules of one dimension", &["W30", "W45", "W110:T200,0"]),
    (
        "one-dimensional",
        "his general, totalistic and outer totalistic codes; R for second order",
        &["W1436965290/R2", "WT777/K3", "WO37/R2", "W90R", "R2,W6C1E53A8"],
    ),
    ("History", "a two-state rule that leaves a trail", &["LifeHistory", "B36/S23History"]),
    ("Super", "the same with colours and labels", &["LifeSuper", "B36/S23Super"]),
    ("Investigator", "a two-state rule among cells that act on it", &["LifeInvestigator"]),
    ("Margolus", "what each block of 2 x 2 becomes", &["M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"]),
    ("alternating", "two rules in turn", &["B3/S1237|B2/S"]),
    (
        "Rules table",
        "MCell's next states for each state and count",
        &["1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"],
    ),
    ("Neumann binary", "MCell's next states for each cell and its four neighbours", &["Fredkin3"]),
    (
        "von Neumann machine",
        "the automata of self-reproducing machines",
        &["JvN29", "Nobili32", "Hutton32"],
    ),
    (
        "rule file",
        "a table or a tree in one of Golly's .rule files",
        &["WireWorld", "folder/My.rule"],
    ),
    (
        "cyclic",
        "range/threshold/colours/neighbourhood: each beats the one before",
        &["R1/T3/C3/NM", "R2/T2/C6/NN"],
    ),
    ("Greenberg-Hastings", "an excitable medium", &["R3/T5/C8/NM/GH"]),
    (
        "who beats whom",
        "after W, what each colour wins over",
        &["R1/T1/C5/NN/W2+3,0+4,1+3,1+4,0+2"],
    ),
];

const TOPOLOGIES: &[Entry] = &[
    ("bounded plane", "nothing beyond the edges; a side of 0 is infinite", &[":P30,20", ":P0,20"]),
    (
        "torus",
        "opposite edges meet, perhaps with a shift; with a 0, a tube",
        &[":T30,20", ":T30+5,20", ":T0,20"],
    ),
    ("Klein bottle", "one pair of edges meets reversed", &[":K30*,20", ":K30,20*+1"]),
    ("cross-surface", "both pairs meet reversed", &[":C30,20"]),
    ("sphere", "the top edge meets the left, and the bottom the right", &[":S30"]),
];

const WIDTH: usize = 96;

pub(crate) fn execute(args: &Args) -> Result<()> {
    let text = match (&args.rule, args.json) {
        (Some(rule), _) => explanation(&args.folders.parse(rule)?, args.json),
        (None, false) if args.names => names_table(Rule::names()),
        (None, false) => catalogue(),
        (None, true) => catalogue_as_json(),
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn explanation(rule: &Rule, as_json: bool) -> String {
    let description = rule.describe();
    let (family, words) = description.split_once('\n').unwrap_or((&description, ""));
    let bare = rule.clone().with_topology(Topology::UNBOUNDED);
    let is_its_name = |name: &&str| name.parse::<Rule>().is_ok_and(|named| named == bare);
    let spelling = bare.to_string();
    let names = Rule::names().filter(|known| known.1 == spelling).map(|known| known.0);
    let names: Vec<_> = names.filter(is_its_name).collect();
    let colour = |state| rule.color(state as u8).map(|[r, g, b]| format!("#{r:02x}{g:02x}{b:02x}"));
    let colours: Vec<_> = (0..rule.states()).map(colour).collect();
    let listed = colours
        .iter()
        .enumerate()
        .filter_map(|(state, colour)| Some(format!("{state}:{}", colour.as_ref()?)));

    let mut summary = Summary::default();
    summary.add("rule", rule.to_string(), "rule", rule.to_string());
    summary.add("known as", names.join(", "), "names", names);
    summary.add("family", family.into(), "family", family);
    summary.add("states", rule.colours().to_string(), "states", rule.colours());
    summary.add(
        "colours",
        textwrap::fill(&listed.collect::<Vec<_>>().join(" "), WIDTH - 14),
        "colors",
        colours,
    );
    summary.add("", String::new(), "description", words);
    let paragraph = |line| format!("\n{}\n", textwrap::fill(&message::escaped(line), WIDTH));
    summary.into_string(as_json)
        + &words.lines().filter(|_| !as_json).map(paragraph).collect::<String>()
}

fn catalogue() -> String {
    let table = |entries: &[Entry]| -> String {
        let rows = |(name, what, examples): &Entry| {
            format!("  {name:<20}{what}\n  {:<22}{}\n", "", examples.join("   "))
        };
        entries.iter().map(rows).collect()
    };
    format!(
        "Families\n{}\nTopologies, after any rule; without one it runs on the infinite plane\n{}\n\
         Names, in which case, spaces and punctuation do not count\n{}\n\
         `cellerity rules --names` lists all {} names, and `cellerity rules RULE` explains a rule.\n",
        table(FAMILIES),
        table(TOPOLOGIES),
        names_table(Rule::common_names()),
        Rule::names().count(),
    )
}

fn names_table<'a>(names: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let names: Vec<_> = names.collect();
    let row = |same: &[(&str, &str)]| {
        let known: Vec<_> = same.iter().map(|known| known.0).collect();
        format!("  {:<34}  {}\n", same[0].1, known.join(", "))
    };
    names.chunk_by(|one, next| one.1 == next.1).map(row).collect()
}

fn catalogue_as_json() -> String {
    let table = |entries: &[Entry]| -> Value {
        let object = |(name, what, examples): &Entry| json!({ "name": name, "description": what, "examples": examples });
        entries.iter().map(object).collect()
    };
    let names: Value = Rule::names().collect();
    json_line(
        &json!({ "families": table(FAMILIES), "topologies": table(TOPOLOGIES), "names": names }),
    )
}
