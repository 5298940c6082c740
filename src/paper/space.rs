//! The version space, as the paper's algorithms see it: something to draw from and to restrict.

use crate::base::random::Random;
use crate::rows::Rows;

/// The call's budget of work ran out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spent;

/// What one call may use: its generator, and a budget of sampler steps.
pub(super) struct Effort {
    pub random: Random,
    pub budget: u64,
}

impl Effort {
    pub(super) fn spend(&mut self) -> Result<(), Spent> {
        self.budget = self.budget.checked_sub(1).ok_or(Spent)?;
        Ok(())
    }

    pub(super) fn random_row(&mut self, pool: &Rows<'_>) -> usize {
        self.random.below(pool.count() as u32) as usize
    }
}

/// The hypotheses that fit every label so far, V, with the prior restricted to them.
///
/// It holds only its last two draws, so any number of pairs takes the same memory.
pub(super) trait VersionSpace {
    /// Sets up fresh memory as the whole class.
    fn start(&mut self);

    /// Keeps the hypotheses that give this row this label.
    fn restrict(&mut self, pool: &Rows<'_>, row: usize, label: bool);

    /// Draws a hypothesis.
    fn draw(&mut self, effort: &mut Effort) -> Result<(), Spent>;

    /// The distance between the last two draws, in closed form.
    fn distance(&self) -> f32;

    /// The last draw as `dim` numbers: its weights, or 1 for each literal and 0 elsewhere.
    fn write_draw(&self, out: &mut [f32]);

    /// Makes a row the candidate point numbered `place`. Places are filled in order.
    fn load(&mut self, place: usize, pool: &Rows<'_>, row: usize);

    /// The last draw's labels for the first `count` points, as bits.
    fn vote(&mut self, count: usize, votes: &mut [u64]);

    /// Whether every hypothesis gives the first point the same label.
    fn is_inferred(&mut self, effort: &mut Effort) -> Result<bool, Spent>;
}
