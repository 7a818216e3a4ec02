//! Layer 5: from a rule to the code that steps it. It may use `rule` and the layers below that.
//!
//! | Step | Folder | Job |
//! |---|---|---|
//! | 1 | `kernel` | turns a rule into Boolean circuits, which know no memory layout |
//! | 2 | `circuit` | holds those gates, builds adders of them, and searches for the few that give a truth table |
//! | 3 | each engine | says where a neighbour is in its memory: an address and a shift |
//! | 4 | `codegen` | lowers the gates to vector operations, and runs them as machine code or interprets them |
//!
//! No engine knows a rule, so N families and M engines take N + M pieces of code. Cells are never bytes:
//! sums over a range and rule tables are bit-sliced too. What is compiled is kept with the rule, since
//! engines are made again and again in a run.

pub(crate) mod circuit;
pub(crate) mod codegen;
pub(crate) mod kernel;
