//! Famous patterns that can be run by name.

const PATTERNS: [(&str, &str); 5] = [
    // Richard Guy, 1969.
    ("glider", "x = 3, y = 3\nbo$2bo$3o!"),
    // John Conway, 1969.
    ("r-pentomino", "x = 3, y = 3\nb2o$2o$bo!"),
    // Charles Corderman, 1971.
    ("acorn", "x = 7, y = 3\nbo$3bo$2o2b3o!"),
    // Discoverer unknown.
    ("diehard", "x = 8, y = 3\n6bo$2o$bo3b3o!"),
    // Bill Gosper, 1970.
    (
        "gosper-gun",
        "x = 36, y = 9\n24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
         2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    ),
];

pub(super) fn rle(name: &str) -> Option<&'static str> {
    PATTERNS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, rle)| rle)
}

pub(super) fn names() -> String {
    PATTERNS.map(|(name, _)| name).join(", ")
}
