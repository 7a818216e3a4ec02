//! Rule strings.

use crate::common::random_rules::{self, CORNERED, ENDLESS, KINDS, PLAIN, TWISTED, UNBOUNDED};
use cellerity::{Error, Grid, Options, Rule, Soup, Universe, evolve};

#[test]
fn every_spelling_has_one_canonical_form() {
    for (canonical, spellings) in [
        (
            "B3/S23",
            &[
                "b3s23",
                "S23/B3",
                "s23b3",
                "23/3",
                "B3/23",
                "23/B3",
                "B33/S32",
                " B3 / S23 ",
                "Life",
                "B3/S23:T0,0",
            ][..],
        ),
        ("B2/S", &["/2", "B2", "b2s", "S/B2"]),
        ("B/S012345678", &["S876543210", "012345678/"]),
        ("B/S", &["/"]),
        ("B36/S23:T30,20", &["b36s23:t30,20", "23/36 : T30, 20"]),
        ("B3/S23:P30,30", &["life:p30"]),
        ("B03/S23", &["23/03"]),
        ("B2/S34H", &["34/2h"]),
        ("B2-a3aceij/S12", &["b2ceikn3-knqry_s1ce2", "B2-a3aceij/S21"]),
        ("345/2/4", &["B2/S345/4", "S345/B2/C4", "B2/S345/G4", "g4b2s345"]),
        ("12/34/3H", &["B34/S12H/3"]),
        ("MAPA+/+/A/3", &["mapA+/+/A==/3"]),
        ("MAPASuper", &["MAPASuper=="]),
        ("MAPASuperSuper", &["mapASuper==super"]),
        ("R2,C0,S2-6,9,B3-4", &["R2,C2,S9,4-6,2-4,B3,4"]),
        ("R1,C3,S2,B3,NW12340132A,021H", &["r1,c3,s2,b3,nw12340132a,021h"]),
        ("R1/T1/C3/NN", &["Rock paper scissors", "R1/T1/C3/NN/W2,0,1"]),
        ("R1/T2/C3/NM/W1+2,-,1", &["r1/t2/c3/nm/w2+1+2,-,1"]),
        ("B3678/S34678:T9,9", &["Day & Night:T9", "day and night:t9", "DayAndNight:T9"]),
        ("/2/3", &["Brian's Brain", "Brian’s Brain", "BriansBrain"]),
        ("WireWorld:P5,5", &["wireworld:p5"]),
        ("W30:T80,0", &["w30:t80,0"]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["5,34,45,34,58", "r5b34t45s34t58"]),
        ("R5,C0,M1,S1..2,B1..2,NN:T10,20", &["r5,c2,m1,s1..2,b1..2,nn:t0,20"]),
        ("R2,C0,M0,S5..9,B6..6,NM", &["R2,C2,S5-9,B6"]),
        ("R2,C3,S,B3,5-7", &["R2,C3,S,B3-3,5-7,NM"]),
        ("R2,C0,S5,B6,N@ABCDEF", &["R2,C2,S5,B6,N@abcdef"]),
        ("R2/T3/C4/NM/GH", &["r2/t3/c4/nm/gh"]),
        ("LifeHistory:T30-7,20", &["b3/s23history:t30-37,20"]),
        ("B36/S23Super:K40,20*", &["23/36Super:k40,20"]),
        ("B3/S23:K40*+1,20", &["life:k40*+5,20"]),
        ("B3/S23:K41*,20", &["life:k41*+1,20"]),
        ("B3/S23:S30", &["life:s30"]),
        ("B3/S23:C30,30", &["life:c30"]),
        ("R1/T1/C3/NN:T5,2000000000", &["r1/t1/c3/nn:t5,2000000000", "RPS:T5,2000000000"]),
    ] {
        let rule: Rule = canonical.parse().unwrap();
        assert_eq!(rule.to_string(), canonical);
        for spelling in spellings {
            assert_eq!(spelling.parse::<Rule>().unwrap(), rule, "{spelling}");
        }
    }
}

#[test]
fn errors_point_at_the_character() {
    for (text, at, because) in [
        ("", 1, "unknown rule"),
        ("Brian's Brian", 1, "did you mean \"Brian's Brain\"?"),
        ("HghLife:T9", 1, "no rule file named HghLife.rule was found; did you mean \"HighLife\"?"),
        ("Bugz", 1, "did you mean \"Bugs\"?"),
        ("HighLife:Q", 10, "P (a bounded plane)"),
        ("R1/T5/C3/NN", 5, "from 1 to 4"),
        ("R1/T1/C3/NG", 11, "no weights"),
        ("R1/T1/C3/NN/W1,1,0", 16, "colour 1 cannot beat itself"),
        ("R1/T1/C3/NN/W1,2", 17, "what colour 2 beats"),
        ("R1/T1/C3/NN/W1,3,0", 16, "from 0 to 2"),
        ("R2,C0,M1,S3..26,B3..4,NM", 14, "only up to 25"),
        ("R2,C3,S3,B0-4", 11, "cannot have B0"),
        ("R2,C2,S3,B4,N@ff", 15, "needs 6 hexadecimal digits, not 2"),
        ("R1,C3,S3,B4,NW111101111,01", 25, "each of 3 states"),
        ("R51,C2,S3,B4,NG", 15, "up to range 50"),
        ("MAP/+/+/A/3", 4, "cannot have B0"),
        ("B03/S23History", 1, "takes B0 only"),
        ("23", 1, "unknown rule"),
        ("B39/S23", 3, "neighbour count 9"),
        ("B3/B23", 4, "one B part and one S part"),
        ("B2-z/S12", 4, "no letter 'z'"),
        ("B2-/S12", 4, "a letter after the minus"),
        ("B2/S37H", 6, "only 6 neighbours"),
        ("B2a/S3V", 1, "eight-cell neighbourhood"),
        ("345/2/257", 7, "from 2 to 256"),
        ("345/02/4", 5, "cannot have B0"),
        ("B3/S2é", 6, "found 'é'"),
        ("R1/T9/C3/NM", 5, "from 1 to 8"),
        ("R1/T1/C3/NN/G", 14, "'H'"),
        ("R501,C0,M1,S1..2,B1..2,NM", 2, "from 1 to 500"),
        ("R5,C0,M1,S9..2,B1..2,NM", 14, "from 9"),
        ("R2,C2,S5,B6,NQ", 14, "a neighbourhood"),
        ("MAPAAAA", 4, "86, 22 or 6"),
        ("W31", 2, "even"),
        ("345/2/4History", 1, "two-state"),
        ("B3/S23:", 8, "found the end"),
        ("B3/S23:K10*,10*", 13, "one twisted side"),
        ("B3/S23:10,10", 8, "P (a bounded plane) or T"),
        ("B3/S23:T10x10", 11, "found 'x'"),
        ("B3/S23:T10 10", 12, "found '1'"),
        ("B3/S23:T10+1,10+1", 14, "both axes"),
        ("B3/S23:P10+1,10", 9, "no shift"),
        ("B3/S23:T10*,10", 9, "twist"),
        ("B3/S23:S10,10", 11, "found ','"),
        ("B3/S23:C0,10", 9, "infinite side"),
        ("B3/S23:T5,99999999999999999999999", 11, "at most 2000000000"),
    ] {
        match text.parse::<Rule>() {
            Err(Error::Rule { position, cause, .. }) => {
                assert!(position == at && cause.contains(because), "{text}: {position}: {cause}");
            }
            other => panic!("{text}: {other:?}"),
        }
    }
}

#[test]
fn what_parses_but_cannot_be_run_is_refused_on_every_path() {
    let (grid, options) = (Grid::new(4, 4).unwrap(), Options::default());
    for (text, because) in [
        ("LifeSuper", "Super rules cannot be run"),
        ("B36/S23Investigator", "Investigator rules cannot be run"),
        ("JvN29", "von Neumann machines"),
        ("R2/T3/C3/NM:C4,4", "corners"),
    ] {
        let rule: Rule = text.parse().unwrap();
        for error in [
            Universe::from_grid(&grid, &rule, &options).unwrap_err(),
            Universe::from_soup(&Soup::new(4, 4).unwrap(), &rule, &options).unwrap_err(),
            Universe::read(&b"o!"[..], Some(&rule), &options).unwrap_err(),
            evolve(&mut [grid.clone(), grid.clone()], &rule, 1, &options).unwrap_err(),
        ] {
            assert!(error.to_string().contains(because), "{text}: {error}");
        }
    }
}

#[test]
fn every_rule_prints_in_a_form_that_parses_back_to_it() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for kind in KINDS.repeat(100) {
        let drawn = random_rules::rule(rng, kind);
        let forms = random_rules::pick(rng, &[UNBOUNDED, PLAIN, ENDLESS, TWISTED, CORNERED]);
        let rule = random_rules::on_board(rng, &drawn.rule, forms, [30, 21]);
        assert_eq!(rule.describe().lines().count(), 3, "{rule}");
        if drawn.file.is_none() {
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
    }
    for (name, canonical) in Rule::names() {
        assert_eq!(name.parse::<Rule>().unwrap().to_string(), canonical);
    }
}

#[test]
fn a_rule_is_told_in_words() {
    for (rule, words) in [
        ("HighLife", "born with 3 or 6 live neighbours. A live cell survives with 2 or 3"),
        ("B2-a/S", "born with 2 (shaped ceikn) live neighbours. Every live cell dies"),
        ("B2/S34H", "six cells"),
        ("B03/S23", "alive in every odd generation"),
        ("345/2/4", "spends 2 generations dying, in states 2 to 3"),
        ("W30:T9,0", "above it are 100, 011, 010 or 001"),
        ("Bugs", "120 neighbours"),
        ("RPSLS:P5,6", "3 beats 1 and 4"),
        ("Life:K9*,9", "the top and bottom ones reversed"),
        ("WireWorld", "electron"),
    ] {
        let description = rule.parse::<Rule>().unwrap().describe();
        assert!(description.contains(words), "{description}");
    }
}
