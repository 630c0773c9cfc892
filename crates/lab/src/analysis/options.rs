//! The choices that a user has in reading and comparing results.

/// How results are read and compared. The fields mean what the flags of `lab compare` do.
///
/// The default reads each input as it is, and tests every agent against the first, at equal
/// budgets where budgets are swept.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The agent that the others are tested against, or a table whose variants they are matched with.
    pub baseline: Option<String>,
    /// A swept parameter. Each agent is tested against the baseline table's variant that has the
    /// same value of it.
    pub by: Option<String>,
    /// Whether agents of one name in different inputs are one agent.
    pub pool: bool,
    /// The tables or variants that are pooled though their code differs. Those whose play differs
    /// count as separate trainings.
    pub vouch: Vec<String>,
    /// Whether to include the agents that have been dropped from a run's config.
    pub dropped: bool,
    /// The lab's name for a column, and the files'. If the second is empty, the column is ignored.
    pub columns: Vec<(String, String)>,
}

impl Options {
    /// The path of the parameter of `by`, which may also be given as its column.
    pub(crate) fn swept(&self) -> Option<&str> {
        self.by.as_deref().map(|by| by.strip_prefix("param.").unwrap_or(by))
    }
}
