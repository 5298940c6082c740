//! Designed trials: with no pool, dbal composes the set of items to try next.
//!
//! A trial is a function of the committee and a seed, so the shortlist holds seeds in place of rows.

use super::Learner;
use super::round::Round;
use super::source::Kind;
use super::stage::Choose;
use super::stage::Stage;
use crate::base::error::Error;
use crate::base::limits::MAX_ROWS;
use crate::base::random::Random;
use crate::base::slices::{at, first_mut, put, run_mut};
use crate::committee::stop::{Verdict, judge_trials};
use crate::committee::votes::{Mask, ayes, common, is_divided, words_for};
use crate::rows::walk::Walk;
use crate::rows::{Format, Row, Rows};

/// In place of a seed: the trial of the items that have yet to pass.
const CLEARING: usize = MAX_ROWS;

/// The items that one pass along a walk takes.
enum Pass {
    All,
    Suspected,
    Unsuspected,
    Untried,
}

impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// Composes the next trial: it sets each of the first `dim` of `items` to 1 if that item is in
    /// it, and to 0 if not. Returns false, and writes nothing, if there is none:
    /// [`status`](Self::status) then says why.
    ///
    /// Give the result with [`add`](Self::add): 1 if the trial failed. Until then, asking again
    /// gives the same trial.
    pub fn ask_trial(&mut self, items: &mut [u8]) -> Result<bool, Error> {
        self.expect(Kind::Trials)?;
        let items = items.get_mut(..self.config.dim).ok_or(Error::OutputTooSmall)?;
        self.in_round(|round| {
            round.work(usize::MAX);
            let Stage::Waiting { question: Some(seed) } = round.progress.stage else {
                return Ok(false);
            };
            round.compose(seed);
            for (item, out) in items.iter_mut().enumerate() {
                *out = at(round.arrays.trial, item / 8) >> (item % 8) & 1;
            }
            Ok(true)
        })
    }
}

impl Round<'_, '_> {
    pub(super) fn trials_step(&mut self, random: &mut Random) -> Stage {
        let Stage::Choose(choose) = self.progress.stage else { return self.compare_sets(random) };
        if self.progress.shortlisted < self.config.shortlist {
            let seed = random.below(CLEARING as u32) as usize;
            self.compose(seed);
            self.enlist_trial(seed);
            return Stage::Choose(choose);
        }
        let place = self.select_from_shortlist(&|_, worth| worth);
        Stage::Waiting { question: place.map(|place| self.arrays.shortlist.row(place)) }
    }

    #[inline(never)]
    fn enlist_trial(&mut self, seed: usize) {
        let mut votes = Mask::default();
        let votes = first_mut(&mut votes, words_for(self.config.committee));
        let trial = &Rows::packed(self.arrays.trial, Format::Bits, 1, self.config.dim);
        let score = self.posterior.score(Row::Given(trial, 0), f32::INFINITY, votes);
        self.enlist(seed, score.to_bits(), 0, votes);
    }

    /// Measures the committee on the trials of one item each, which tell any two sets apart.
    fn compare_sets(&mut self, random: &mut Random) -> Stage {
        self.progress.check.ambiguities[0] += self.rivalry();
        let (members, progress) = (self.config.committee, &mut *self.progress);
        let Some(design) = self.posterior.design() else { return Stage::IDLE };
        progress.sampled = 0;
        let mut walk = Walk::new(self.config.dim, random);
        for _ in 0..self.config.dim {
            let votes = run_mut(self.arrays.votes, progress.sampled, words_for(members));
            design.backers(walk.next(), votes);
            if is_divided(votes, members) {
                progress.sampled = (progress.sampled + 1).min(self.config.sample_rows);
            }
        }
        let check = &progress.check;
        let draws = check.draws + 1;
        let ambiguity = check.ambiguities[0] / draws as f32;
        let labels = [progress.logged, at(self.arrays.tallies, 1).labels as usize];
        let verdict = judge_trials(labels, members, draws, ambiguity, self.config.epsilon);
        if verdict != Verdict::FreshDraw {
            (progress.diameter, progress.shortlisted) = (Some(ambiguity), 0);
        }
        // The committee infers the last culprits by elimination, which misleads if there are more
        // than it can name. So every other item must have been seen to pass.
        let decided = matches!(verdict, Verdict::Converged | Verdict::OneClass);
        if decided && (0..self.config.dim).any(|item| self.is_untried(item)) {
            let question = Stage::Waiting { question: Some(CLEARING) };
            return self.act_on(Verdict::Continue).unwrap_or(question);
        }
        self.act_on(verdict).unwrap_or(Stage::Choose(Choose::default()))
    }

    /// Composes the trial for this seed.
    fn compose(&mut self, seed: usize) {
        let walk = Walk::random(self.config.dim, &mut Random::new(self.config.seed, seed as u64));
        if seed == CLEARING {
            self.gather(walk, &[Pass::Untried]);
        } else if !self.gather(walk, &[Pass::All]) {
            // A trial that is cut short by its limit does better to start with the suspects.
            self.gather(walk, &[Pass::Suspected, Pass::Unsuspected]);
        }
    }

    /// The votes on the trial of one item.
    fn backers(&mut self, item: usize) -> &[u64] {
        let votes = self.arrays.spare_votes(self.config);
        if let Some(design) = self.posterior.design() {
            design.backers(item, votes);
        }
        votes
    }

    /// Whether an item that most members leave out has yet to be in a trial that passed.
    fn is_untried(&mut self, item: usize) -> bool {
        2 * (ayes(self.backers(item)) as usize) < self.config.committee
            && self.posterior.design().is_some_and(|it| !it.is_cleared(item, self.progress.logged))
    }

    /// Adds items along the walk until half of the members predict a failure. Returns false if the
    /// limit ended it.
    fn gather(&mut self, mut walk: Walk, passes: &[Pass]) -> bool {
        let members = self.config.committee as u32;
        let mut failing = Mask::default();
        let failing = first_mut(&mut failing, words_for(self.config.committee));
        let mut room = self.config.max_items.unwrap_or(usize::MAX);
        self.arrays.trial.fill(0);
        for pass in passes {
            for _ in 0..self.config.dim {
                let item = walk.next();
                if matches!(pass, Pass::Untried) && !self.is_untried(item) {
                    continue;
                }
                let backers = self.backers(item);
                let before = ayes(failing);
                let after = before + ayes(backers) - common(failing, backers);
                let accepted = match pass {
                    Pass::All | Pass::Untried => true,
                    Pass::Suspected => ayes(backers) > 0,
                    Pass::Unsuspected => ayes(backers) == 0,
                };
                // An item that overshoots, such as a known culprit, would hide the others.
                if !accepted || before + after >= members {
                    continue;
                }
                if room == 0 {
                    return false;
                }
                room -= 1;
                failing.iter_mut().zip(backers).for_each(|(failing, backers)| *failing |= backers);
                let trial = &mut *self.arrays.trial;
                put(trial, item / 8, at(trial, item / 8) | 1 << (item % 8));
                if 2 * after >= members {
                    return true;
                }
            }
        }
        true
    }
}
