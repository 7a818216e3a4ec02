//! Random rules of every family, and random topologies.

use std::iter::repeat_with;

use cellerity::Rule;
use fastrand::Rng;

use crate::functions::Function;
use crate::line::Code;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    LifeLike,
    Isotropic,
    Map,
    Elementary,
    Generations,
    History,
    LargerThanLife,
    Hrot,
    Table,
    Tree,
    Cyclic,
    Hexagonal,
    Triangular,
    Margolus,
    Alternating,
    Marked,
    Machine,
    MCell,
    Diagram,
    Function,
}

pub(crate) const KINDS: [Kind; 20] = {
    use Kind::*;
    [
        LifeLike,
        Isotropic,
        Map,
        Elementary,
        Generations,
        History,
        LargerThanLife,
        Hrot,
        Table,
        Tree,
        Cyclic,
        Hexagonal,
        Triangular,
        Margolus,
        Alternating,
        Marked,
        Machine,
        MCell,
        Diagram,
        Function,
    ]
};

pub(crate) struct Drawn {
    pub(crate) rule: Rule,
    /// The text of `Random.rule`, if that is the rule.
    pub(crate) file: Option<String>,
    pub(crate) range: usize,
    pub(crate) is_triangular: bool,
    /// Whether it is a Margolus rule, which runs on few boards.
    pub(crate) has_blocks: bool,
}

pub(crate) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

pub(crate) fn rule(rng: &mut Rng, kind: Kind) -> Drawn {
    let range = match kind {
        Kind::LargerThanLife | Kind::Hrot | Kind::Cyclic => pick(rng, &[1, 1, 2, 2, 3, 5]),
        Kind::Alternating | Kind::Marked => pick(rng, &[1, 1, 1, 2, 3]),
        _ => 1,
    };
    let text = match kind {
        Kind::LifeLike | Kind::Isotropic | Kind::Map => two_state(rng, kind, true),
        Kind::Elementary => format!("W{}", 2 * rng.u8(..128)),
        Kind::Generations => {
            let (kind, states) = (pick(rng, &KINDS[..3]), pick(rng, &[3, 4, 5, 8, 17, 256]));
            let rule = two_state(rng, kind, false);
            let stem = if kind == Kind::Map { &rule } else { rule.trim_end_matches(['H', 'V']) };
            format!("{stem}/{states}{}", &rule[stem.len()..])
        }
        Kind::History => {
            let kind = pick(rng, &KINDS[..3]);
            let rule = two_state(rng, kind, false);
            format!("{}History", pick(rng, &["Life", "B0123478/S01234678", &rule, &rule]))
        }
        Kind::LargerThanLife => larger_than_life(rng, range),
        Kind::Hrot => hrot(rng, range),
        Kind::Cyclic => cyclic(rng, range),
        Kind::Hexagonal => hexagonal(rng),
        Kind::Triangular => {
            let states = pick(rng, &[2, 2, 2, 5]);
            triangular(rng, states, states == 2)
        }
        Kind::Margolus => {
            let walls = pick(rng, &["", "", "/3", "/6"]);
            margolus(rng, walls.is_empty()) + walls
        }
        Kind::Alternating => {
            let states = pick(rng, &[2, 2, 4]);
            alternating(rng, range, states)
        }
        Kind::Marked => {
            let base = match (range, rng.u8(..5)) {
                (_, 0) => alternating(rng, range, 2),
                (1, 1) => margolus(rng, true),
                (1, 2) => triangular(rng, 2, true),
                (1, kind) => two_state(rng, KINDS[usize::from(kind) - 3], true),
                _ => hrot_with(rng, range, 2),
            };
            base + pick(rng, &["History", "Super", "Investigator"])
        }
        Kind::Machine => pick(rng, &["JvN29", "Nobili32", "Hutton32"]).into(),
        Kind::MCell => mcell(rng),
        Kind::Diagram if rng.u8(..4) == 0 => format!("W{}", 2 * rng.u8(..128) + 1),
        Kind::Diagram | Kind::Function => {
            let (rule, range) = repeat_with(|| still_lookup(rng, kind)).flatten().next().unwrap();
            return Drawn { rule, file: None, range, is_triangular: false, has_blocks: false };
        }
        Kind::Table | Kind::Tree => {
            let file = format!(
                "@RULE Random\n{}",
                if kind == Kind::Table { table(rng) } else { tree(rng) }
            );
            let rule =
                Rule::from_rule_file(&file).unwrap_or_else(|error| panic!("{error}\n{file}"));
            return Drawn {
                rule,
                file: Some(file),
                range,
                is_triangular: false,
                has_blocks: false,
            };
        }
    };
    let rule: Rule = text.parse().unwrap_or_else(|error| panic!("{error}"));
    let words = rule.describe();
    let is_triangular = text.contains('L') && !text.starts_with("MAP") && !text.starts_with("Life");
    Drawn { rule, file: None, range, is_triangular, has_blocks: words.contains("blocks of 2 x 2") }
}

/// A rule and its range, unless it needs a board.
fn still_lookup(rng: &mut Rng, kind: Kind) -> Option<(Rule, usize)> {
    if kind == Kind::Function {
        let function = Function::random(rng);
        return Some((function.rule(), function.range)).filter(|it| !it.0.needs_board());
    }
    let code = Some(Code::random(rng)).filter(|code| code.is_still() && code.range < 8)?;
    let rule: Rule = code.text().parse().unwrap();
    let range = code.range.max(if rule.is_second_order() { 2 } else { 1 });
    Some((rule, range))
}

fn hexagonal(rng: &mut Rng) -> String {
    let shapes = "0 1 2o 2m 2p 3o 3m 3p 4o 4m 4p 5 6".split(' ');
    let [birth, survival] =
        [(); 2].map(|()| String::from_iter(shapes.clone().filter(|_| rng.bool())));
    format!("B{birth}/S{survival}H")
}

fn triangular(rng: &mut Rng, states: usize, may_have_b0: bool) -> String {
    let (suffix, most) = pick(
        rng,
        &[("", 12), ("", 12), ("E", 3), ("E", 3), ("V", 9), ("I", 6), ("O", 6), ("R", 3), ("B", 9)],
    );
    let mut half =
        |from| String::from_iter("0123456789XYZ"[from..=most].chars().filter(|_| rng.bool()));
    format!("{}/{}/{states}L{suffix}", half(0), half(usize::from(!may_have_b0)))
}

fn margolus(rng: &mut Rng, may_have_b0: bool) -> String {
    let mut table = [(); 16].map(|()| rng.u8(..16));
    [table[0], table[15]] =
        pick(rng, &[[0, table[15]], [0, 15], [15, 0], [15, 15]][..if may_have_b0 { 4 } else { 2 }]);
    format!("M{}", table.map(|block| block.to_string()).join(","))
}

/// The longer range is `range`, and it may be the first's or the second's.
fn alternating(rng: &mut Rng, range: usize, states: usize) -> String {
    let mut rules = match (range, rng.u8(..4)) {
        (1, 0) => [(); 2].map(|()| triangular(rng, states, false)),
        _ => [rng.usize(1..=range), range].map(|range| match range {
            1 => {
                let rule = two_state(rng, Kind::Isotropic, false);
                pick(rng, &[&rule[..], "B3/S23", "B36/S125"]).to_owned() + &format!("/{states}")
            }
            _ => {
                let ([s, last_s], [b, last_b]) =
                    [0, 1].map(|least| interval(rng, least, 4 * range)).into();
                format!(
                    "R{range},C{states},S{s}-{last_s},B{b}-{last_b},N{}",
                    pick(rng, &['M', 'N', '+'])
                )
            }
        }),
    };
    rng.shuffle(&mut rules);
    rules.join("|")
}

fn mcell(rng: &mut Rng) -> String {
    let (states, kind) = (rng.u8(2..=4), rng.u8(..4));
    let start = format!("{},{},{}", rng.u8(1..=2), rng.u8(..2), rng.u8(..2));
    let mut entries =
        |count: usize, limit: u8| Vec::from_iter((0..count).map(|_| rng.u8(..limit).to_string()));
    match kind {
        0 => format!("{start},{}", entries(45, 3 * states).join(",")),
        1 => format!("{states}0{}", entries(usize::from(states).pow(5) - 1, states).concat()),
        2 => {
            let [survival, birth] =
                [(); 2].map(|()| entries(255, 2).concat().replace('0', "a").replace('1', "b"));
            format!("C{states},NM,S{survival},Ba{birth}")
        }
        _ => {
            let weights = entries(9, 5).into_iter().zip("NW- NN NE WW ME EE- SW SS SE".split(' '));
            let weights = Vec::from_iter(weights.map(|(weight, place)| format!("{place}{weight}")));
            let [survival, birth] = [",RS", ",RB"].map(|key| entries(4, 9).join(key));
            format!("{},HI{states},RS{survival},RB{birth}", weights.join(","))
        }
    }
}

fn two_state(rng: &mut Rng, kind: Kind, may_have_b0: bool) -> String {
    const SHAPES: [&str; 9] =
        ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", ""];
    if kind == Kind::Map {
        let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        let length = pick(rng, &[86, 86, 22, 6]);
        let digit = |at| digits[rng.usize(..if at == 0 && !may_have_b0 { 32 } else { 64 })] as char;
        return "MAP".chars().chain((0..length).map(digit)).collect();
    }
    let (suffix, most) = if kind == Kind::Isotropic {
        ("", 8)
    } else {
        pick(rng, &[("", 8), ("", 8), ("H", 6), ("V", 4)])
    };
    let mut half = |from: usize| {
        let mut text = String::new();
        for (count, shapes) in SHAPES.iter().enumerate().take(most + 1).skip(from) {
            if rng.bool() {
                text += &count.to_string();
                text.extend(shapes.chars().filter(|_| kind == Kind::Isotropic && rng.bool()));
            }
        }
        text
    };
    format!("B{}/S{}{suffix}", half(usize::from(!may_have_b0)), half(0))
}

/// Round about half of `most`, which is what a soup has.
fn interval(rng: &mut Rng, least: usize, most: usize) -> [usize; 2] {
    let start = rng.usize(least..=least.max(most / 2));
    [start, rng.usize(start..=most.max(start))]
}

/// As Golly 3.3 has it: no B0, and no S0 where the cell counts itself.
fn larger_than_life(rng: &mut Rng, range: usize) -> String {
    let (states, middle, shape) =
        (pick(rng, &[0, 0, 3, 6]), rng.usize(..2), pick(rng, &['M', 'N', 'C']));
    let most = if shape == 'M' { 4 } else { 2 } * range * (range + 1);
    let ([s, last_s], [b, last_b]) = (interval(rng, middle, most), interval(rng, 1, most));
    format!("R{range},C{states},M{middle},S{s}..{last_s},B{b}..{last_b},N{shape}")
}

fn hrot(rng: &mut Rng, range: usize) -> String {
    let states = pick(rng, &[2, 2, 3, 4]);
    hrot_with(rng, range, states)
}

fn hrot_with(rng: &mut Rng, range: usize, states: usize) -> String {
    let cells = (2 * range + 1).pow(2);
    let mut shape = pick(rng, &Vec::from_iter("MNC2BD+X*#HA3LG@@WW".chars())).to_string();
    let digits = match shape.as_str() {
        "@" => cells / 4,
        "W" => cells * rng.usize(1..=2),
        _ => 0,
    };
    shape.extend((0..digits).map(|_| pick(rng, b"1123457F9B0") as char));
    if shape.starts_with('W') && rng.bool() {
        shape.extend(",0".chars().chain((1..states).map(|_| rng.digit(4))));
    }
    shape += if digits > 0 { pick(rng, &["", "", "H", "L"]) } else { "" };

    let takes =
        |count: &usize| format!("R{range},C{states},S{count},B,N{shape}").parse::<Rule>().is_ok();
    let limits: Vec<_> = (0..40_000).collect();
    let most = limits.partition_point(takes) - 1;
    let mut list = |least: usize| {
        let items =
            (0..rng.usize(..4)).map(|_| interval(rng, least, most)).filter(|item| item[1] <= most);
        items.map(|[least, most]| format!("{least}-{most}")).collect::<Vec<_>>().join(",")
    };
    format!("R{range},C{states},S{},B{},N{shape}", list(0), list(usize::from(states > 2)))
}

fn cyclic(rng: &mut Rng, range: usize) -> String {
    let (colours, shape) =
        (pick(rng, &[2, 3, 3, 4, 5, 8, 14, 256]), pick(rng, &['M', 'M', 'N', 'N', 'H']));
    let threshold = rng.usize(1..=(3 * range * (range + 1) / colours).max(1));
    let variant = match rng.u8(..3) {
        0 => "/GH".into(),
        1 if colours < 20 => {
            let mut wins = |colour| {
                let prey = (0..colours).filter(|&prey| prey != colour && rng.bool());
                Some(prey.map(|prey| prey.to_string()).collect::<Vec<_>>().join("+"))
                    .filter(|list| !list.is_empty())
            };
            format!(
                "/W{}",
                Vec::from_iter((0..colours).map(|colour| wins(colour).unwrap_or("-".into())))
                    .join(",")
            )
        }
        _ => String::new(),
    };
    format!("R{range}/T{threshold}/C{colours}/N{shape}{variant}")
}

fn table(rng: &mut Rng) -> String {
    let (name, neighbours, symmetries) = pick(
        rng,
        &[
            (
                "Moore",
                8,
                "none permute rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal",
            ),
            ("vonNeumann", 4, "none permute rotate4 rotate4reflect reflect_horizontal"),
            ("hexagonal", 6, "none permute rotate2 rotate3 rotate6 rotate6reflect"),
            ("oneDimensional", 2, "none permute reflect"),
        ],
    );
    let (states, symmetry) =
        (pick(rng, &[2, 3, 4, 5, 9]), pick(rng, &Vec::from_iter(symmetries.split(' '))));
    let mut text =
        format!("@TABLE\nn_states:{states}\nneighborhood:{name}\nsymmetries:{symmetry}\n");
    text += &format!("{}0\n", "0,".repeat(neighbours + 1));
    // Three sets, each under a name for every place.
    for letter in ['a', 'b', 'c'] {
        let mut values: Vec<_> = (0..states).map(|state| state.to_string()).collect();
        rng.shuffle(&mut values);
        values.truncate(if letter == 'a' { states } else { rng.usize(states / 2..=states) });
        text += &format!("var {letter}0={{{}}}\n", values.join(","));
        (1..=neighbours).for_each(|place| text += &format!("var {letter}{place}={{{letter}0}}\n"));
    }
    for _ in 0..rng.usize(1..if symmetry == "permute" { 5 } else { 20 }) {
        let mut fields: Vec<_> = (0..=neighbours)
            .map(|place| format!("{}{place}", pick(rng, &['a', 'a', 'b', 'c'])))
            .collect();
        fields[rng.usize(..=neighbours)] = rng.usize(..states).to_string();
        fields[rng.usize(..=neighbours)] = fields[rng.usize(..=neighbours)].clone();
        let output = if rng.bool() {
            rng.usize(..states).to_string()
        } else {
            fields[rng.usize(..=neighbours)].clone()
        };
        text += &format!("{},{output}\n", fields.join(","));
    }
    text
}

fn tree(rng: &mut Rng) -> String {
    let (states, neighbours, width) =
        (pick(rng, &[2, 3, 7, 20]), pick(rng, &[4, 8]), rng.usize(2..8));
    let nodes = neighbours * width + 1;
    let mut text =
        format!("@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={nodes}\n");
    for node in 0..nodes {
        let level = node / width;
        text += &(level + 1).to_string();
        for state in 0..states {
            // The first entry of each level's first node keeps empty space empty.
            let choices = if (node % width, state) == (0, 0) {
                1
            } else if level == 0 {
                states
            } else {
                width
            };
            text += &format!(" {}", level.saturating_sub(1) * width + rng.usize(..choices));
        }
        text += "\n";
    }
    text
}

pub(crate) const UNBOUNDED: &[&str] = &[""];
pub(crate) const PLAIN: &[&str] = &[":PW,H", ":TW,H"];
pub(crate) const ENDLESS: &[&str] = &[":P0,H", ":PW,0", ":T0,H", ":TW,0"];
pub(crate) const TWISTED: &[&str] =
    &[":TW+Z,H", ":TW,H-Z", ":KW*,H", ":KW,H*", ":KW*+1,H", ":KW,H*+1"];
pub(crate) const CORNERED: &[&str] = &[":CW,H", ":SW"];

/// `rule` on one of `forms`, in which `W` and `H` stand for the sides and `Z` for a shift.
pub(crate) fn on_board(
    rng: &mut Rng,
    rule: &Rule,
    forms: &[&str],
    [width, height]: [usize; 2],
) -> Rule {
    let form = pick(rng, forms).replace('Z', &rng.usize(1..200).to_string());
    let form = form.replace('W', &width.to_string()).replace('H', &height.to_string());
    rule.clone().with_topology(format!("Life{form}").parse::<Rule>().unwrap().topology())
}
