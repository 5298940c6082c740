//! Has the committee vote on random rows, for as long as the stop rule wants evidence.

use super::round::Round;
use super::stage::Stage;
use super::status::State;
use super::update::Order;
use crate::base::random::Random;
use crate::base::slices::{run, run_mut};
use crate::class::Block;
use crate::committee::census::Tally;
use crate::committee::stop::{Evidence, Verdict, judge};
use crate::committee::votes::{Outcome, count_votes, outcome};
use crate::kernel::dispatch;
use crate::log::mark::Mark;
use crate::rows::{Row, Rows};

/// The shares of pairs divided, summed over rows, that give the diameter to about a fifth.
const ENOUGH_DISAGREEMENT: f32 = 7.0;

impl Round<'_, '_> {
    /// Votes on a block of the pool's rows. Returns whether it is time for the rule to take a look:
    /// after every `sample_rows` rows, at the end of the pool, and once the diameter is plainly large.
    pub(super) fn vote_on_random_rows(&mut self, random: &mut Random) -> bool {
        self.begin_draw();
        let (done, sample) = (self.progress.check.rows_this_draw as usize, self.config.sample_rows);
        // A stream's reservoir may be gone through more than once.
        let before = |count: usize| count - done % count.max(1);
        let left = before(sample).min(before(self.pool.count()));
        let (count, any_skips) =
            (Block::rows_a_step(self.config.committee, left), self.has_skips());
        let mut block = self.take_block(count);
        for _ in Block::starts(count) {
            block.fill_from(&mut self.progress.sample_walk, self.pool);
            self.posterior.poll(self.pool, &mut block, None);
            let logged = self.log.which_of(self.progress.entries, block.rows());
            dispatch!(_ => for (place, &row) in block.rows().iter().enumerate() {
                self.arrays.keep_votes(self.progress.sampled, block.votes_on(place));
                let is_plain = logged >> place & 1 == 0 && !any_skips;
                let mark = if is_plain { Mark::PENDING } else { self.mark_of_row(row) };
                self.tally(row, mark, random);
            });
        }
        self.hand_back(block);
        count == left || self.is_plainly_large()
    }

    pub(super) fn has_skips(&self) -> bool {
        self.held().any(|slot| self.log.mark(slot) == Mark::SKIPPED)
    }

    #[inline(never)]
    fn mark_of_row(&mut self, row: usize) -> Mark {
        match self.log.slot_of(self.progress.entries, row) {
            Some(slot) => self.log.mark(slot),
            None => self.mark_of_unlogged(self.pool, row),
        }
    }

    /// A row with no entry is pending, unless it is a copy of a skipped one.
    pub(super) fn mark_of_unlogged(&mut self, rows: &Rows<'_>, row: usize) -> Mark {
        let log = &*self.log;
        let mut copies = log.copies(self.progress.entries, self.posterior.fingerprint(rows, row));
        if copies.any(|slot| log.mark(slot) == Mark::SKIPPED) {
            Mark::SKIPPED
        } else {
            Mark::PENDING
        }
    }

    fn is_plainly_large(&self) -> bool {
        let check = &self.progress.check;
        let [all, _, open] = &check.diameters;
        let diameter = open.mean(self.config.committee);
        // A rare class takes every row to notice.
        (all.rows as usize) < self.config.sample_rows
            && diameter > 2.0 * self.config.epsilon
            && diameter * open.rows as f32 >= ENOUGH_DISAGREEMENT
            && self.census().predicted >= 2
    }

    /// Clears what was kept of the last draw, if this one has yet to vote.
    fn begin_draw(&mut self) {
        if self.progress.check.rows_this_draw == 0 {
            self.progress.check.rivalry = self.rivalry();
            self.progress.sampled = 0;
        }
    }

    /// Puts the votes on a row at the end of the sample, and returns them.
    pub(super) fn vote(&mut self, row: Row<'_>) -> &[u64] {
        self.begin_draw();
        let width = self.config.vote_words();
        let votes = run_mut(self.arrays.votes, self.progress.sampled, width);
        self.posterior.vote(row, votes);
        votes
    }

    /// The chance that two members name different hypotheses, where that matters.
    pub(super) fn rivalry(&mut self) -> f32 {
        self.posterior.design().map_or(0.0, |design| design.rivalry())
    }

    /// Counts the last votes as evidence. Returns whether they complete `sample_rows` more rows.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn tally(&mut self, row: usize, mark: Mark, random: &mut Random) -> bool {
        let (members, progress) = (self.config.committee, &mut *self.progress);
        let check = &mut progress.check;
        let votes = run(self.arrays.votes, progress.sampled, self.config.vote_words());
        let Outcome { label, split_pairs: pairs, .. } = outcome(votes, members);
        let (divides, open) = (pairs > 0, mark == Mark::PENDING);

        let counted = 1 + usize::from(open || mark == Mark::SKIPPED) + usize::from(open);
        check.diameters.iter_mut().take(counted).for_each(|diameter| diameter.add(pairs));
        if divides
            && check.rivalry > 0.0
            && let Some(design) = self.posterior.design()
        {
            design.note(votes, open, random);
        }
        check.rows_this_draw += 1;
        let tallies = &mut *self.arrays.tallies;
        tallies.get_mut(label).into_iter().for_each(|it| it.rows += 1);
        if divides {
            count_votes(votes, members, |label, count| {
                let add = |it: &mut Tally| {
                    it.psi = it.psi.saturating_add(count * (members as u32 - count))
                };
                tallies.get_mut(label).into_iter().for_each(add);
            });
            // A unanimous row adds to no distance, so the next row may overwrite its votes.
            progress.sampled = (progress.sampled + 1).min(self.config.sample_rows);
            check.witness = if open { Some(row) } else { check.witness };
        }
        (check.rows_this_draw as usize).is_multiple_of(self.config.sample_rows)
    }

    /// Applies the stop rule to the evidence, which is drawn from `pool_rows` rows.
    pub(super) fn look(&mut self, pool_rows: u32) -> Verdict {
        let (members, check) = (self.config.committee, &mut self.progress.check);
        let (mut ambiguities, mut rivals) = (check.ambiguities, false);
        if check.rivalry > 0.0
            && let Some(design) = self.posterior.design()
        {
            let [any, open] = design.told_apart();
            ambiguities = [ambiguities[0] + any, ambiguities[1] + open];
            rivals = any < check.rivalry || open < check.rivalry;
        }
        let ([all, unlabelled, open], draws) = (&check.diameters, check.draws + 1);
        let evidence = Evidence {
            census: self.config.census(self.arrays.tallies),
            members,
            pool_rows,
            draws,
            rows: all.rows,
            rows_this_draw: check.rows_this_draw,
            open_rows: open.rows,
            open_diameter: open.mean(members),
            unlabelled_diameter: unlabelled.mean(members),
            rivals,
            ambiguity: ambiguities[0] / draws as f32,
            open_ambiguity: ambiguities[1] / draws as f32,
        };
        let verdict = judge(&evidence, self.config.epsilon);
        match verdict {
            Verdict::MoreRows => {}
            Verdict::FreshDraw => check.ambiguities = ambiguities,
            _ => self.progress.diameter = Some(all.mean(members)),
        }
        verdict
    }

    /// The stage that a verdict leads to, unless it calls for a question.
    pub(super) fn act_on(&mut self, verdict: Verdict) -> Option<Stage> {
        let state = match verdict {
            Verdict::MoreRows => return Some(Stage::Check),
            Verdict::FreshDraw => {
                let check = &mut self.progress.check;
                (check.draws, check.rows_this_draw) = (check.draws + 1, 0);
                let sweeps = if check.draws == 1 { self.config.model.leaps() } else { 1 };
                return Some(Stage::Refresh { moves: sweeps * self.config.committee });
            }
            Verdict::Converged => State::Converged,
            Verdict::OneClass => State::OneClass,
            Verdict::NothingLeftToAsk => State::PoolUsedUp,
            _ if self.room() == 0 => State::LogFull,
            Verdict::Continue => return None,
        };
        Some(self.progress.stop(state))
    }

    pub(super) fn refresh(&mut self, moves: usize, random: &mut Random) -> Stage {
        let Some(last) = moves.checked_sub(1) else {
            self.summarise();
            return Stage::Check;
        };
        let order = if self.progress.check.draws == 1 { Order::Leaping } else { Order::Falling };
        let (_, moved) = self.move_few(last % self.config.committee.max(1), order, random);
        Stage::Refresh { moves: moves.saturating_sub(moved) }
    }
}
