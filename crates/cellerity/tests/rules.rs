//! Rule strings.

use cellerity::{Error, Rule};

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
        ("Brian's Brain", 1, "unknown rule"),
        ("23", 1, "unknown rule"),
        ("B39/S23", 3, "neighbour count 9"),
        ("B03/S23", 2, "B0"),
        ("23/03", 4, "B0"),
        ("B3/B23", 4, "one B part and one S part"),
        ("B2-a/S12", 3, "non-totalistic"),
        ("B2/S34H", 7, "neighbourhood"),
        ("345/2/4", 6, "Generations"),
        ("B3/S2é", 6, "found 'é'"),
        ("R1/T3/C3/NM", 5, "only cyclic rule"),
        ("R1/T1/C3/NN/GH", 12, "only cyclic rule"),
        ("B3/S23:", 8, "found the end"),
        ("B3/S23:K10,10", 8, "Klein bottles"),
        ("B3/S23:10,10", 8, "P (a bounded plane) or T"),
        ("B3/S23:T10x10", 11, "found 'x'"),
        ("B3/S23:T10 10", 12, "found '1'"),
        ("B3/S23:T10+1,10", 11, "shifted"),
        ("B3/S23:T0,10", 9, "infinite side"),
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
