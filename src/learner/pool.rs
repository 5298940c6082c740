//! Learning from a pool, and taking on another one.

use super::Learner;
use super::round::Round;
use super::source::{Kind, Source};
use super::stage::Choose;
use super::stage::Stage;
use super::status::State;
use crate::base::error::Error;
use crate::base::limits::FIRST_ID;
use crate::base::random::Random;
use crate::class::predictor::check_pool;
use crate::committee::stop::Verdict;
use crate::log::mark::{Mark, Standing};
use crate::rows::Rows;
use crate::rows::print::fingerprint;
use crate::rows::walk::Walk;

/// Rows by which a pool is known again.
const PRINTED_ROWS: usize = 256;

impl<'pool, M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'pool, M> {
    /// Borrows the rows that may be asked about. This reads each row, to check it and to fit the
    /// scaling; a round then reads only a few.
    ///
    /// A new pool must hold every logged row unchanged at its index. So a pool can move or grow.
    pub fn set_pool(&mut self, pool: Rows<'pool>) -> Result<(), Error> {
        self.take_pool(pool, &mut |round| {
            let moved = (0..round.progress.entries).any(|slot| round.has_moved(slot));
            if moved { Err(Error::PoolChanged) } else { Ok(()) }
        })
    }

    /// Like [`set_pool`](Self::set_pool), for any other pool. Every label is kept. Those whose rows
    /// are no longer at their indices get ids, like examples from [`add`](Self::add).
    pub fn replace_pool(&mut self, pool: Rows<'pool>) -> Result<(), Error> {
        self.take_pool(pool, &mut |round| {
            round.detach_moved_rows();
            round.posterior.forget_pool();
            Ok(())
        })
    }

    fn take_pool(
        &mut self,
        pool: Rows<'pool>,
        settle_log: &mut dyn FnMut(&mut Round<'_, '_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.expect(Kind::Pool)?;
        check_pool(self.config.model, self.config.dim, &pool)?;
        let (resuming, mut result) = (self.pool().is_err(), Ok(()));
        self.open(Some(&pool), &mut |round| {
            result = settle_log(round).map(|()| round.adopt_pool(resuming))
        });
        result?;
        (self.pool, self.config.source) = (pool, Source::POOL_IN_USE);
        Ok(())
    }

    /// The row to get labelled next, or `None` if there is none: [`status`](Self::status) then
    /// says why. Asking again without telling gives the same row.
    pub fn ask(&mut self) -> Result<Option<usize>, Error> {
        self.expect(Kind::Pool)?;
        self.in_round(|round| Ok(round.ask()))
    }

    /// The other features that equal `feature` in every row of the pool. No label can tell these
    /// apart, so where a disjunction names one it means any of them.
    pub fn twins(
        &self,
        feature: usize,
    ) -> Result<impl Iterator<Item = usize> + Clone + use<'pool, M>, Error> {
        let pool = self.pool()?;
        if feature >= pool.dim() {
            return Err(Error::FeatureIndex);
        }
        let equal = move |other| {
            (0..pool.count()).all(|row| pool.value(row, other) == pool.value(row, feature))
        };
        Ok((0..pool.dim()).filter(move |&other| other != feature && equal(other)))
    }
}

impl Round<'_, '_> {
    pub(super) fn pool_step(&mut self, random: &mut Random) -> Stage {
        if let Stage::Choose(choose) = self.progress.stage {
            return self.choose(choose);
        }
        if !self.vote_on_random_rows(random) {
            return Stage::Check;
        }
        let verdict = self.look(self.pool.count() as u32);
        let check = self.spot_check(verdict);
        if let Stage::Update(_) = self.progress.stage {
            return self.progress.stage;
        }
        let stage = self.act_on(if check.is_some() { Verdict::Continue } else { verdict });
        let choose = Stage::Choose(Choose::default());
        stage.unwrap_or(check.map_or(choose, |row| Stage::Waiting { question: Some(row) }))
    }

    pub(super) fn ask(&mut self) -> Option<usize> {
        self.work(usize::MAX);
        let Stage::Waiting { question: Some(row) } = self.progress.stage else { return None };
        // A batch may have found nothing, since it takes no copy of a labelled row.
        self.progress.state = State::Learning;
        self.progress.ledger.asked = row as u32 + 1;
        Some(row)
    }

    /// Whether an entry names a row that `self.pool` does not hold at that index.
    fn has_moved(&mut self, slot: usize) -> bool {
        self.is_elsewhere(self.log.key(slot), self.log.print(slot))
    }

    pub(super) fn is_elsewhere(&mut self, key: usize, print: u32) -> bool {
        key < FIRST_ID && (key >= self.pool.count() || self.print_of(key) != print)
    }

    /// Gives ids to the labels whose rows have gone, and drops the other entries for such rows.
    pub(super) fn detach_moved_rows(&mut self) {
        if self.held().any(|slot| self.log.mark(slot).is_audit() && self.has_moved(slot)) {
            self.end_audit();
        }
        for slot in self.held().rev() {
            if self.has_moved(slot) {
                self.forget(slot);
            }
        }
        for slot in 0..self.progress.logged {
            if self.has_moved(slot) {
                let (id, log) = (self.new_ids(1), &mut *self.log);
                if self.progress.conflict == Some(log.key(slot)) {
                    self.progress.conflict = Some(id);
                }
                log.set_key(slot, id);
                self.progress.check_again();
            }
        }
    }

    /// A search of one pool says nothing of the classes in another, nor of a class that is new.
    pub(super) fn retire_answers(&mut self) {
        for slot in 0..self.progress.logged {
            let mark = Mark { standing: Standing::VOLUNTEERED, ..self.log.mark(slot) };
            self.log.set_mark(slot, mark);
        }
        self.arrays.tallies.iter_mut().for_each(|tally| tally.answers = 0);
    }

    /// Takes on `self.pool`. When `resuming` from a snapshot with the same pool, nothing changes.
    pub(super) fn adopt_pool(&mut self, resuming: bool) {
        let count = self.pool.count();
        let mut walk = Walk::new(count, &mut Random::new(0, 0));
        let print = (0..count.min(PRINTED_ROWS))
            .fold(0, |print, _| fingerprint(&[print, self.print_of(walk.next())]));
        let ledger = &mut self.progress.ledger;
        if (ledger.pool_rows, ledger.pool_print) != (count as u32, print) {
            (ledger.pool_rows, ledger.pool_print, ledger.asked) = (count as u32, print, 0);
            self.end_audit(); // its rows were a random sample of another pool
            self.retire_answers();
        } else if resuming && self.progress.scan_walk.count() == count {
            return;
        }

        self.posterior.survey(self.pool, 0..self.config.dim);
        let progress = &mut *self.progress;
        if self.posterior.fit(self.pool, self.log, progress.entries, progress.logged) {
            progress.rebuild();
        }
        progress.fit.reopen();
        let random = &mut progress.next_random(self.config.seed);
        for walk in [&mut progress.sample_walk, &mut progress.scan_walk, &mut progress.probe_walk] {
            *walk = Walk::new(count, random);
        }
        (progress.shortlisted, progress.batch) = (0, 0);
        progress.check.witness = None;
        progress.check_again();
    }
}
