//! Brings the committee in line with the labels, by sequential Monte Carlo: weigh the members by
//! the new labels, resample, and move each one.

use super::progress::Check;
use super::progress::Finding;
use super::round::Round;
use super::stage::{Stage, Update};
use super::status::State;
use crate::base::random::Random;
use crate::base::slices::put;
use crate::class::Probes;
use crate::class::posterior::ABREAST;
use crate::committee::resample::{effective_share, resample};
use crate::kernel::math::{max, min};
use crate::log::Examples;
use crate::map::Trouble;

/// Several labels are taken in at once while the weights stay worth this share of the committee.
const EVEN_ENOUGH: f32 = 0.7;
/// After a label that leaves the weights worth less than this share, every member moves.
const ORDINARY: f32 = 0.36;
/// A question seldom divides the committee among more labels than this.
const MOST_SIDES: usize = 5;
/// Sweeps that restore variety to a committee descended from one member.
const MOST_SWEEPS: u32 = 12;
/// Sweeps of repair that may pass with no headway before the labels count as a contradiction.
const PATIENCE: u32 = 48;

/// Which members to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Rising,
    /// Rising, and only those that have no weight yet.
    Twins,
    Falling,
    /// Falling, and with a leap in place of a step.
    Leaping,
}

impl Round<'_, '_> {
    #[inline(never)]
    pub(super) fn update(&mut self, update: Update, random: &mut Random) -> Stage {
        let (learned, members) = (self.progress.learned, self.config.committee);
        let choose_map = self.config.source.choose_map;
        let examples = &Examples { log: self.log, count: learned };
        Stage::Update(match update {
            Update::Draw { member } if member < members => {
                self.posterior.draw(member, random);
                put(self.arrays.weights, member, 1.0);
                Update::Draw { member: member + 1 }
            }
            Update::Draw { .. } | Update::Move { sweeps: 0, .. } => Update::Weigh { in_hand: 0 },

            Update::Weigh { in_hand } if learned < self.progress.logged => {
                let is_due = self.progress.logged >= self.progress.fit.next_weighing;
                if is_due && choose_map(self, Trouble::None) {
                    return self.progress.stage;
                }
                self.weigh_next_label(in_hand + 1, random)
            }
            Update::Weigh { .. } => {
                self.summarise();
                self.progress.check = Check::default();
                self.arrays.tallies.iter_mut().for_each(|it| (it.rows, it.psi) = (0, 0));
                return Stage::Check;
            }

            Update::Part { member } => match self.move_few(member, Order::Twins, random) {
                (_, 0) => Update::Weigh { in_hand: 0 },
                (first, _) => Update::Part { member: first + 1 },
            },
            Update::Move { member, sweeps } if member < members => {
                let (_, moved) = self.move_few(member, Order::Rising, random);
                Update::Move { member: member + moved, sweeps }
            }
            Update::Move { sweeps, .. } => Update::Move { member: 0, sweeps: sweeps - 1 },

            Update::Repair { member, record, stalled } if member < members => {
                let misfit = self.posterior.repair(member, examples, random);
                put(self.arrays.weights, member, misfit);
                Update::Repair { member: member + 1, record, stalled }
            }
            Update::Repair { record, stalled, .. } => match self.keep_least_misfit(random) {
                0.0 => Update::Move { member: 0, sweeps: MOST_SWEEPS },
                least if least < 0.9 * record => {
                    Update::Repair { member: 0, record: least, stalled: 0 }
                }
                _ if stalled < PATIENCE => {
                    Update::Repair { member: 0, record, stalled: stalled + 1 }
                }
                _ if choose_map(self, Trouble::NoFit) => return self.progress.stage,
                _ => {
                    self.progress.conflict = Some(self.log.key(learned.saturating_sub(1)));
                    self.summarise(); // the nearest miss is the best model that there is
                    return self.progress.stop(State::Contradiction);
                }
            },
        })
    }

    /// Lets the labels choose another map, and if they do, starts again from its prior.
    #[inline(never)]
    pub(super) fn choose_map(&mut self, trouble: Trouble) -> bool {
        let (examples, entries) =
            (&Examples { log: self.log, count: self.progress.logged }, self.progress.entries);
        let changed =
            self.posterior.choice().is_some_and(|it| it.choose(examples, entries, trouble));
        if changed {
            self.progress.rebuild();
        }
        // They are weighed ever less often as the labels grow in number.
        self.progress.fit.next_weighing = examples.count() + 1 + examples.count() / 3;
        changed
    }

    /// Moves as many members as one step can, from `member` on. Returns the first, and how many.
    #[inline(never)]
    pub(super) fn move_few(
        &mut self,
        mut member: usize,
        order: Order,
        random: &mut Random,
    ) -> (usize, usize) {
        let mut few = heapless::Vec::<usize, ABREAST>::new();
        let stride = if matches!(order, Order::Rising | Order::Twins) { 1 } else { -1 };
        while let Some(&weight) = self.arrays.weights.get(member) {
            if (order != Order::Twins || weight == 0.0) && few.push(member).is_err() {
                break;
            }
            member = member.wrapping_add_signed(stride);
        }
        let Some(&first) = few.first() else { return (0, 0) };
        let examples = &Examples { log: self.log, count: self.progress.learned };
        let moved = match order {
            Order::Leaping => self.posterior.leap(&few, examples, random),
            _ => self.posterior.step(&few, examples, random),
        };
        if order == Order::Twins {
            few.iter().take(moved).for_each(|&twin| put(self.arrays.weights, twin, 1.0));
        }
        (first, moved)
    }

    #[inline(never)]
    fn resample(&mut self, random: &mut Random) {
        resample(self.arrays.weights, random, |from, to| self.posterior.copy(from, to));
    }

    fn weigh_next_label(&mut self, in_hand: usize, random: &mut Random) -> Update {
        self.progress.learned += 1;
        let (learned, weights) = (self.progress.learned, &mut *self.arrays.weights);
        self.posterior.weigh(&Examples { log: self.log, count: learned }, weights);
        let heaviest = weights.iter().fold(0.0, |most, &weight| max(most, weight));
        if heaviest == 0.0 {
            return Update::START_REPAIR;
        }
        weights.iter_mut().for_each(|weight| *weight /= heaviest);

        // Labels that every member gets equally wrong leave the weights even too, so the number
        // taken in with no move is also limited.
        let share = effective_share(weights);
        let more = learned < self.progress.logged;
        if more && share >= EVEN_ENOUGH && in_hand < learned / 8 {
            return Update::Weigh { in_hand };
        }
        self.resample(random);
        // An even split among more classes leaves fewer members, and their flights are the longer for it.
        let share = share * 0.5 * self.config.classes.min(MOST_SIDES) as f32;
        // After an ordinary label, half of the members can stay just as they are.
        if in_hand == 1 && heaviest >= 0.5 && share >= ORDINARY {
            return Update::Part { member: 0 };
        }
        self.arrays.weights.fill(1.0);
        // An even split halves the variety and gets one sweep. Each further halving gets another.
        let sweeps = ((1.4 / share) as u32).max(2).ilog2();
        Update::Move { member: 0, sweeps }
    }

    /// Fills the committee with its members of least misfit, and returns that misfit.
    fn keep_least_misfit(&mut self, random: &mut Random) -> f32 {
        let misfits = &mut *self.arrays.weights;
        let least = misfits.iter().fold(f32::INFINITY, |least, &misfit| min(least, misfit));
        misfits.iter_mut().for_each(|misfit| *misfit = if *misfit == least { 1.0 } else { 0.0 });
        self.resample(random);
        self.arrays.weights.fill(1.0);
        least
    }

    /// Publishes the committee as the model that reads see.
    pub(super) fn summarise(&mut self) {
        // The same rows each time, so that the reported noise moves only with the labels.
        let examples = &Examples { log: self.log, count: self.progress.learned };
        let most = (self.config.sample_rows / 2).clamp(8, 32);
        let probes = &mut Probes::new(self.pool, self.progress.probe_walk, examples, most);
        self.progress.noise = self.posterior.summarise(examples, probes);
        self.progress.fit.is_summarised = true;
        if self.progress.fit.finding == Finding::PoorWhenSaved {
            self.progress.fit.finding = Finding::Open;
        }
    }
}
