//! The stages of a round, each with the cursor by which its work can pause.

#[derive(Clone, Copy, Debug)]
pub(super) enum Stage {
    /// Study a column of a stream's reservoir.
    Survey {
        column: usize,
    },
    Update(Update),
    /// So many moves are left before there is a fresh draw of the committee.
    Refresh {
        moves: usize,
    },
    Check,
    Choose(Choose),
    /// Nothing is left to do until the caller acts.
    Waiting {
        question: Option<usize>,
    },
}

impl Stage {
    pub(super) const IDLE: Self = Self::Waiting { question: None };
}

impl Default for Stage {
    fn default() -> Self {
        Self::Update(Update::Draw { member: 0 })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Update {
    /// Draw a member from the prior.
    Draw { member: usize },
    /// Weigh the members by the next label; `in_hand` labels are already in the weights.
    Weigh { in_hand: usize },
    /// Move the next member, from this one on, of the half that has no weight yet.
    Part { member: usize },
    /// Move a member, in the first of `sweeps`.
    Move { member: usize, sweeps: u32 },
    /// No member fits the last label: move one towards a fit. The least misfit was `record` when
    /// it last fell by a tenth, `stalled` sweeps ago.
    Repair { member: usize, record: f32, stalled: u32 },
}

impl Update {
    pub(super) const START_REPAIR: Self =
        Self::Repair { member: 0, record: f32::INFINITY, stalled: 0 };
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Choose {
    pub task: Task,
    /// Whether the question is for a batch.
    pub batched: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Task {
    #[default]
    Start,
    /// Score last round's shortlist again: its places from `next` to `end`.
    Carry {
        next: usize,
        end: usize,
    },
    /// Try new rows, of which `tried` have been.
    Scan {
        tried: usize,
    },
    Select,
}
