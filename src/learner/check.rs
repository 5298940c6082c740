//! Has the committee vote on random rows, for as long as the stop rule wants evidence.

use super::choose::Choose;
use super::round::{BLOCK, Round, Stage};
use super::status::State;
use crate::committee::estimate::{Diameter, distinct_share, sign};
use crate::committee::stop::{Evidence, Verdict, doubtful_label, judge};
use crate::committee::votes::{ayes, is_divided, words_for};
use crate::random::Random;
use crate::store::run_mut;

/// What has been gathered since the last label. Pairs are for all rows, then for unlabelled ones.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Check {
    diameters: [Diameter; 2],
    /// Rows on which most members vote 1.
    positive_rows: u32,
    /// Finished draws of the committee, and the sums of their ambiguities.
    draws: u32,
    ambiguities: [f32; 2],
    rows_this_draw: u32,
    rivals: bool,
    /// Members still to be moved before the next draw can vote.
    to_move: usize,
    /// An unlabelled row that divides the current draw.
    witness: Option<usize>,
    /// An unlabelled row that would confirm a doubtful label.
    confirmation: Option<usize>,
}

impl Round<'_, '_> {
    pub(super) fn check(&mut self, mut check: Check, random: &mut Random) -> Stage {
        if let Some(member) = check.to_move.checked_sub(1) {
            self.refresh(member, check.draws, random);
            return Stage::Check(Check { to_move: member, ..check });
        }
        if check.rows_this_draw == 0 {
            check.rivals = self.sampler.has_rivals();
            self.arrays.signatures.iter_mut().for_each(|signatures| signatures.fill(0));
            self.progress.sampled = 0;
        }
        // The rule takes a look after every `sample_rows` rows, and at the end of the pool.
        for _ in 0..BLOCK {
            self.vote_on_random_row(&mut check, random);
            let rows = check.rows_this_draw as usize;
            if rows.is_multiple_of(self.config.sample_rows) || rows == self.pool.count() {
                return self.look(check);
            }
        }
        Stage::Check(check)
    }

    fn refresh(&mut self, member: usize, draws: u32, random: &mut Random) {
        if draws == 1 {
            self.sampler.leap(member, self.progress.learned, random);
        } else {
            self.sampler.step(member, self.progress.learned, random);
        }
        if member == 0 {
            self.summarise();
        }
    }

    fn vote_on_random_row(&mut self, check: &mut Check, random: &mut Random) {
        let (members, progress) = (self.config.committee, &mut *self.progress);
        let row = progress.sample_walk.next_in(&self.pool);
        let votes = run_mut(self.arrays.sample, progress.sampled, words_for(members));
        self.sampler.load(&self.pool, row);
        self.sampler.vote(votes);
        let open = self.arrays.log.slot_of(progress.logged, row).is_none();

        let ayes = ayes(votes);
        let divides = is_divided(votes, members);
        let key = if divides && check.rivals { random.bits() } else { 0 };
        let tallies = check.diameters.iter_mut().zip(&mut self.arrays.signatures);
        for (diameter, signatures) in tallies.take(1 + usize::from(open)) {
            diameter.add(ayes, members);
            if key != 0 {
                sign(signatures, votes, key);
            }
        }
        check.rows_this_draw += 1;
        let majority = 2 * ayes > members as u32;
        check.positive_rows += u32::from(majority);
        if open && doubtful_label(progress.logged) == Some(majority) {
            check.confirmation = Some(row);
        }
        if divides {
            // A unanimous row adds to no distance, so the next row may overwrite its votes.
            progress.sampled = (progress.sampled + 1).min(self.config.sample_rows);
            check.witness = if open { Some(row) } else { check.witness };
        }
    }

    fn look(&mut self, check: Check) -> Stage {
        let (members, logged) = (self.config.committee, self.progress.logged);
        let mut ambiguities = check.ambiguities;
        if check.rivals {
            for (sum, signatures) in ambiguities.iter_mut().zip(&self.arrays.signatures) {
                *sum += distinct_share(signatures);
            }
        }
        let ([all, open], draws) = (check.diameters, check.draws + 1);
        let minority_rows = check.positive_rows.min(all.rows - check.positive_rows);
        let evidence = Evidence {
            labels: logged,
            members,
            pool_rows: self.pool.count() as u32,
            draws,
            rows: all.rows,
            rows_this_draw: check.rows_this_draw,
            open_rows: open.rows,
            open_diameter: open.mean(members),
            minority: minority_rows as f32 / all.rows as f32,
            rivals: check.rivals,
            can_confirm: check.confirmation.is_some(),
            ambiguity: ambiguities[0] / draws as f32,
            open_ambiguity: ambiguities[1] / draws as f32,
        };
        let verdict = judge(&evidence, self.config.epsilon);
        let state = match verdict {
            Verdict::MoreRows => return Stage::Check(check),
            Verdict::FreshDraw => {
                let next =
                    Check { draws, ambiguities, rows_this_draw: 0, to_move: members, ..check };
                return Stage::Check(next);
            }
            Verdict::Converged => State::Converged,
            Verdict::OneClass => State::OneClass,
            Verdict::NothingLeftToAsk => State::PoolUsedUp,
            _ if logged.count >= self.config.max_labels => State::LogFull,
            Verdict::Continue | Verdict::Confirm => State::Learning,
        };
        self.progress.diameter = Some(all.mean(members));
        match (state, verdict) {
            (State::Learning, Verdict::Confirm) => Stage::Waiting { question: check.confirmation },
            (State::Learning, _) => Stage::Choose(Choose::new(check.witness, minority_rows == 0)),
            _ => self.progress.stop(state),
        }
    }
}
