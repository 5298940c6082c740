//! How good the model is: its accuracy on rows that are drawn at random and kept from it.

use super::Learner;
use super::round::Round;
use super::source::Kind;
use crate::base::error::Error;
use crate::base::limits::{FIRST_ID, MAX_LABELS};
use crate::base::random::Random;
use crate::base::slices::put;
use crate::committee::estimate::Interval;
use crate::kernel::math::sqrt;
use crate::log::mark::{Answer, Mark, Standing};

/// The normal quantile for a 95% interval.
const Z: f32 = 1.96;

/// What the audit's labels say of the current model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Audit {
    /// Audit rows that have been labelled.
    pub rows: usize,
    /// The share of the unlabelled rows on which the model would agree with their labels, with a
    /// 95% interval. With no rows it is a half, from 0 to 1.
    pub accuracy: Interval,
}

impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// Fills `rows` with audit rows, and returns how many: first any that are still unanswered,
    /// then unlabelled rows drawn at random. There are fewer when the pool or the log runs out.
    ///
    /// Answer with [`tell`](Self::tell). These labels are not learned from until the audit ends.
    pub fn ask_audit(&mut self, rows: &mut [usize]) -> Result<usize, Error> {
        self.expect(Kind::Pool)?;
        self.reserve(rows.len().min(self.pool.count()).min(MAX_LABELS))?;
        self.in_round(|round| Ok(round.ask_audit(rows)))
    }

    /// Measures the current model against the audit's labels.
    pub fn audit(&self) -> Result<Audit, Error> {
        self.expect(Kind::Pool)?;
        let pool = self.pool()?;
        let (mut rows, mut right, mut skipped, mut unlabelled) = (0, 0, 0, pool.count());
        for entry in self.entries().filter(|entry| entry.row < FIRST_ID) {
            match (entry.answer, entry.audit) {
                (Answer::Label(label), true) => {
                    let mut predicted = [0];
                    self.model().predict(&pool.only(entry.row)?, &mut predicted)?;
                    (rows, right) = (rows + 1, right + usize::from(predicted == [label]));
                }
                (Answer::Label(_), false) => unlabelled = unlabelled.saturating_sub(1),
                (Answer::Skipped, _) => skipped += 1,
                _ => {}
            }
        }
        // The rows were drawn from those unlabelled then. Each that has been labelled since, a hard
        // one as a rule, may have moved the accuracy on the rest by one row. So may each skipped
        // row, which no audit can see.
        let unseen = self.progress.ledger.audit_drift as f32 + skipped as f32;
        let drift = unseen / unlabelled.max(1) as f32;
        Ok(Audit { rows, accuracy: proportion(right, rows, drift) })
    }

    /// Ends the audit, and learns from its labels.
    pub fn end_audit(&mut self) -> Result<(), Error> {
        self.expect(Kind::Pool)?;
        self.learn_from(|round| {
            round.end_audit();
            Ok(())
        })
    }
}

/// Wilson's interval, widened by `slack`. Half a row is added on each side, without which it would
/// cover the truth too seldom near an accuracy of 1.
fn proportion(hits: usize, rows: usize, slack: f32) -> Interval {
    if rows == 0 {
        return Interval { value: 0.5, low: 0.0, high: 1.0 };
    }
    let (hits, rows) = (hits as f32, rows as f32);
    let end = |side: f32| {
        let hits = (hits + 0.5 * side).max(0.0).min(rows);
        let reach = Z * sqrt(hits * (rows - hits) / rows + Z * Z / 4.0);
        ((hits + Z * Z / 2.0 + side * reach) / (rows + Z * Z) + side * slack).clamp(0.0, 1.0)
    };
    let value = hits / rows;
    Interval { value, low: end(-1.0).min(value), high: end(1.0).max(value) }
}

impl Round<'_, '_> {
    fn ask_audit(&mut self, rows: &mut [usize]) -> usize {
        let (log, mut count) = (&*self.log, 0);
        for slot in
            self.held().filter(|&slot| log.mark(slot) == Mark::PENDING_AUDIT).take(rows.len())
        {
            put(rows, count, log.key(slot));
            count += 1;
        }
        if !self.held().any(|slot| log.mark(slot).is_audit()) {
            self.progress.ledger.audit_drift = 0;
        }
        // Unanswered questions are unlabelled rows too, so they must have their chance.
        let mut changed = count < rows.len() && self.release_pending(usize::MAX);
        let random = &mut self.progress.next_random(self.config.seed);
        while count < rows.len() && self.progress.entries < self.config.max_labels {
            let Some(row) = self.draw_unlogged_row(random) else { break };
            self.append_pool_row(row, Mark::PENDING_AUDIT);
            put(rows, count, row);
            (count, changed) = (count + 1, true);
        }
        if changed {
            self.reconsider();
        }
        count
    }

    fn draw_unlogged_row(&self, random: &mut Random) -> Option<usize> {
        let unlogged_up_to =
            |row: usize| (row + 1).saturating_sub(self.log.keys_up_to(self.progress.entries, row));
        let (mut low, mut high) = (0, self.pool.count().checked_sub(1)?);
        let rank = random.below(Some(unlogged_up_to(high)).filter(|&rows| rows > 0)? as u32);
        while low < high {
            let middle = low.midpoint(high);
            if unlogged_up_to(middle) > rank as usize {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        Some(low)
    }

    pub(super) fn end_audit(&mut self) {
        for slot in self.held().rev() {
            if self.log.mark(slot) == Mark::PENDING_AUDIT {
                self.forget(slot);
            }
        }
        for slot in self.held() {
            let mark = self.log.mark(slot);
            if mark.is_audit() {
                self.set_mark(slot, Mark { standing: Standing::ANSWERED, ..mark }, 0);
            }
        }
    }
}
