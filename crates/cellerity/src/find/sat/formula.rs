//! Clauses on their way to CaDiCaL, and the usual ways to build them.

use std::ops::ControlFlow;

use cadical::{Callbacks, Solver};

/// A variable's number, negative for its opposite.
pub(super) type Literal = i32;

pub(super) const TRUE: Literal = 1;
pub(super) const FALSE: Literal = -TRUE;

/// Counts what the solver learns, and ends its search.
pub(super) struct Effort<'a> {
    pub(super) conflicts: u64,
    most_conflicts: u64,
    /// For the clauses that it learns. It forgets most of them again, but does not say when.
    bytes_left: u128,
    watch: &'a dyn Fn() -> ControlFlow<()>,
}

impl<'a> Effort<'a> {
    pub(super) fn new(
        most_conflicts: u64,
        bytes: u128,
        watch: &'a dyn Fn() -> ControlFlow<()>,
    ) -> Self {
        Effort { conflicts: 0, most_conflicts, bytes_left: bytes, watch }
    }
}

impl Callbacks for Effort<'_> {
    fn terminate(&mut self) -> bool {
        self.conflicts >= self.most_conflicts || self.bytes_left == 0 || (self.watch)().is_break()
    }

    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, clause: &[i32]) {
        self.conflicts += 1;
        self.bytes_left = self.bytes_left.saturating_sub(bytes_for(1, clause.len() as u128));
    }
}

/// What the solver holds for so many clauses, with so many literals in all. It copies them as it tidies up.
pub(super) fn bytes_for(clauses: u128, literals: u128) -> u128 {
    96 * clauses + 8 * literals
}

pub(super) struct Formula<'a> {
    solver: Solver<Effort<'a>>,
    variables: i32,
    /// Kept only for its memory.
    clause: Vec<Literal>,
}

impl<'a> Formula<'a> {
    pub(super) fn new(effort: Effort<'a>) -> Self {
        let mut solver = Solver::new();
        solver.set_callbacks(Some(effort));
        solver.add_clause([TRUE]);
        Formula { solver, variables: TRUE, clause: Vec::new() }
    }

    /// The solver tries it as false first, since most cells are dead.
    pub(super) fn variable(&mut self) -> Literal {
        self.variables += 1;
        -self.variables
    }

    /// One of these must hold.
    pub(super) fn add(&mut self, literals: impl IntoIterator<Item = Literal>) {
        self.clause.clear();
        self.clause.extend(literals.into_iter().filter(|&literal| literal != FALSE));
        if !self.clause.contains(&TRUE) {
            self.solver.add_clause(self.clause.iter().copied());
        }
    }

    pub(super) fn equate(&mut self, one: &[Literal], other: &[Literal]) {
        for (&one, &other) in one.iter().zip(other) {
            self.add([one, -other]);
            self.add([-one, other]);
        }
    }

    /// Holds exactly if one of these does.
    pub(super) fn any(&mut self, literals: &[Literal]) -> Literal {
        if let [only] = literals {
            return *only;
        }
        let any = self.variable();
        literals.iter().for_each(|&literal| self.add([any, -literal]));
        self.add(literals.iter().copied().chain([-any]));
        any
    }

    /// The two of some pair must differ.
    pub(super) fn add_difference(&mut self, pairs: impl Iterator<Item = (Literal, Literal)>) {
        let mut differences = Vec::new();
        for (one, other) in pairs.filter(|pair| pair.0 != pair.1) {
            let differs = self.variable();
            self.add([-differs, one, other]);
            self.add([-differs, -one, -other]);
            differences.push(differs);
        }
        self.add(differences);
    }

    /// At the first pair that differs, the first of the two must be the true one.
    pub(super) fn add_order(&mut self, pairs: impl Iterator<Item = (Literal, Literal)>) {
        let mut is_tied = TRUE;
        for (one, other) in pairs {
            let stays_tied = self.variable();
            self.add([-is_tied, one, -other]);
            self.add([-is_tied, one, stays_tied]);
            self.add([-is_tied, -other, stays_tied]);
            is_tied = stays_tied;
        }
    }

    /// Literal `n` of the result holds exactly if more than `n` of these do, for `n` below `most`. This is the
    /// totalizer of Bailleux and Boufkhad.
    pub(super) fn count(&mut self, literals: &[Literal], most: usize) -> Vec<Literal> {
        if literals.len() <= 1 {
            return literals.into();
        }
        let (low, high) = literals.split_at(literals.len() / 2);
        let [low, high] = [low, high].map(|half| self.count(half, most));
        let sum: Vec<_> = (0..literals.len().min(most)).map(|_| self.variable()).collect();
        for (a, b) in (0..=low.len()).flat_map(|a| (0..=high.len()).map(move |b| (a, b))) {
            if a + b <= sum.len() {
                self.add([-at_least(&low, a), -at_least(&high, b), at_least(&sum, a + b)]);
            }
            if a + b < sum.len() {
                self.add([at_least(&low, a + 1), at_least(&high, b + 1), -sum[a + b]]);
            }
        }
        sum
    }

    /// Whether the clauses can all hold. `None` if the effort ran out first.
    pub(super) fn solve(&mut self) -> Option<bool> {
        self.solver.reserve(self.variables);
        self.solver.solve()
    }

    /// Whether the clauses are found to hold with these literals, within so many conflicts.
    pub(super) fn solve_soon(
        &mut self,
        literals: impl Iterator<Item = Literal>,
        conflicts: i32,
    ) -> bool {
        self.solver.reserve(self.variables);
        self.solver.set_limit("conflicts", conflicts).expect("it is the name of a limit");
        self.solver.solve_with(literals) == Some(true)
    }

    /// In the solution that has just been found.
    pub(super) fn holds(&self, literal: Literal) -> bool {
        self.solver.value(literal.abs()) == Some(literal > 0)
    }

    pub(super) fn conflicts(&mut self) -> u64 {
        self.solver.get_callbacks().map_or(0, |effort| effort.conflicts)
    }
}

/// For a result of [`Formula::count`].
pub(super) fn at_least(count: &[Literal], number: usize) -> Literal {
    number.checked_sub(1).map_or(TRUE, |index| count.get(index).copied().unwrap_or(FALSE))
}
