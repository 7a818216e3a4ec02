//! What the user should be told, though the call succeeded.

use std::fmt;

/// Something doubtful in a file that was read, left out of one that was written, or gone wrong in a
/// run that could go on. It prints as a message for the end user.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warning {
    line: Option<u64>,
    message: String,
}

impl Warning {
    pub(crate) fn new(line: Option<u64>, message: impl ToString) -> Self {
        Warning { line, message: message.to_string() }
    }

    /// The line of the file that was read, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "line {line}: {}", self.message),
            None => formatter.write_str(&self.message),
        }
    }
}
