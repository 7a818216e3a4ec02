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
        ("MAPA+/+/A/3", &["mapA+/+/A==/3", "MAPA+/+/A/G3"]),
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
        ("B2o/S2m34H", &["b2os2m34h", "2m3omp4/2-mpH", "Hexrule b2o"]),
        ("B2om/S4mpH", &["B2-p/S4-oH"]),
        ("B456/S34L", &["b456s34l", "34/654L"]),
        ("B1X/S9YZL", &["bx1/szy9l"]),
        ("34/34/10LV", &["B34/S34/10LV", "B34/S34LV/10"]),
        ("R2,C0,M0,S5..8,B4..5,NM", &["r2b000018s0000f0"]),
        ("R2,C4,S0,24,B1", &["g4r2b000001s800000z"]),
        (
            "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
            &["MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "bbm"],
        ),
        ("B3/S23|B2/S:T8,8", &["Life|Seeds:T8", "23/3 | b2s:t8"]),
        ("B36/S23|B2/SHistory", &["HighLife|SeedsHistory"]),
        ("B37/S23Super", &["DryLifeSuper"]),
        ("LifeHistory", &["History", "Conway's Life History"]),
        ("Nobili32", &["JvN-32", "nobili32"]),
        ("B3/S234c", &["Conway++", "conway++"]),
        (
            "R1,C4,S3,5,B4,NW121202129",
            &["NW1,NN2,NE1,WW2,ME0,EE2,SW1,SS2,SE-1,HI4,RS3,RS5,RS99,RB0,RB4"],
        ),
        ("R1,C3,S6-7,B4,NW121202121,021", &["WeightedGen,C3,SW0;2;1,PW1;2;1;2;2;1;2;1,RS6;7,RB4"]),
        ("MAPAAD//w", &["C0,NN,Sabababababababab,Babababababababab"]),
        ("MAPDw8PDw", &["200000000000000001111111111111111"]),
        ("1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1", &["1,0,0,1,0,0,1,0,0,0,0,0,0,0,0,1,1,0,0"]),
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
        ("B2o/S23", 3, "only with the suffix H"),
        ("B1o/S2H", 3, "no letter 'o'"),
        ("B4/S3LE", 2, "only 3 neighbours"),
        ("M0,1,2", 7, "16 blocks, and this has 3"),
        ("M3,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", 2, "an empty block must stay empty"),
        ("M0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,16", 37, "from 0 to 15"),
        ("Life|B03/S23", 6, "cannot have B0"),
        ("Life|Life|Life", 6, "only two rules"),
        ("Life|345/2/4", 6, "same number of states"),
        ("Life|B2/S34H", 6, "same grid"),
        ("Life|", 6, "expected a rule"),
        ("Life|Critters", 6, "only rules of birth and survival"),
        ("LifeHistory|SeedsHistory", 1, "one suffix, at the end"),
        ("r2b0018s0000f0", 4, "needs 6 hexadecimal digits, not 4"),
        ("NW1,XX2", 5, "a weight such as NW1"),
        ("C0,NN,S17a,B", 8, "only 16 arrangements"),
        ("WeightedGen,C3,SW0;1,PW1;1,RS,RB3", 21, "8 weights, not 2"),
        ("Star WarsHistory", 1, "two-state"),
        ("23", 1, "unknown rule"),
        ("B39/S23", 3, "neighbour count 9"),
        ("B3/B23", 4, "one B part and one S part"),
        ("B2-z/S12", 4, "no letter 'z'"),
        ("B2-/S12", 4, "a letter after the minus"),
        ("B2/S37H", 6, "only 6 neighbours"),
        ("B2a/S3V", 3, "eight-cell neighbourhood"),
        ("345/2/257", 7, "from 2 to 256"),
        ("345/02/4", 5, "cannot have B0"),
        ("B3/S2é", 6, "found 'é'"),
        ("R1/T9/C3/NM", 5, "from 1 to 8"),
        ("R1/T1/C3/NN/G", 14, "'H'"),
        ("R501,C0,M1,S1..2,B1..2,NM", 2, "from 1 to 500"),
        ("R5,C0,M1,S9..2,B1..2,NM", 14, "from 9"),
        ("R2,C2,S5,B6,NQ", 14, "a neighbourhood"),
        ("MAPAAAA", 4, "86, 22 or 6"),
        ("W256", 2, "0 to 255"),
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
    for (text, because) in [("BBM:C4,4", "blocks of 2 x 2"), ("R2/T3/C3/NM:C4,4", "corners")] {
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
        if rule.source() == rule.to_string() {
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
    }
    for (name, canonical) in Rule::names() {
        assert_eq!(name.parse::<Rule>().unwrap().to_string(), canonical, "{name}");
        assert_eq!(canonical.parse::<Rule>().unwrap().to_string(), canonical);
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
        ("B2o/S2m34H", "born with 2 (shaped o) live"),
        ("B4/S3LV", "9 neighbours"),
        ("BBM", "Block 1 becomes 8,"),
        (
            "Life|Seeds",
            "from an odd generation is as follows. A cell's neighbours are the eight cells round it. A dead cell is born with 2",
        ),
    ] {
        let description = rule.parse::<Rule>().unwrap().describe();
        assert!(description.contains(words), "{description}");
    }
}
