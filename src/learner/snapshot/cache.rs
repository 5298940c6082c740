//! The part of a snapshot that could be rebuilt from the log: the committee, and the work in hand.
//!
//! A checksum shows that a snapshot is whole, not that dbal wrote it. So every count that comes
//! back is bounded, and a forged cache can give bad questions but no endless loop.

use crate::base::limits::MAX_ROWS;
use crate::base::tape::Tape;
use crate::committee::votes::{clear_spare_bits, words_for};
use crate::learner::Learner;
use crate::learner::progress::{Check, Finding, Wish};
use crate::learner::round::Round;
use crate::learner::source::Kind;
use crate::learner::stage::{Choose, Stage, Task, Update};
use crate::learner::status::State;
use crate::log::mark::Trial;

/// Raise this when what is kept here changes, or its meaning. Older caches are then rebuilt.
pub(super) const LAYOUT: u32 = 5;
/// Far above any true count, and far enough below overflow.
const PLENTY: u32 = 1 << 30;

impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    pub(super) fn keep_cache(&mut self, tape: &mut dyn Tape) {
        tape.number(&mut { LAYOUT });
        self.open(None, &mut |round| round.keep_cache(tape));
        tape.array(self.plan.reservoir(self.memory.as_mut()));
    }
}

impl Round<'_, '_> {
    fn keep_cache(&mut self, tape: &mut dyn Tape) {
        let (config, progress) = (self.config, &mut *self.progress);
        let mut stage = encode(progress.stage);
        tape.array(&mut stage);
        // Only a restored stage may change: saving must leave no trace.
        if stage != encode(progress.stage) {
            progress.stage = decode(stage, config.committee, config.shortlist);
        }
        tape.number(&mut progress.steps);
        tape.count(&mut progress.learned, progress.logged);
        tape.count(&mut progress.batch, progress.entries);
        for walk in [&mut progress.sample_walk, &mut progress.scan_walk, &mut progress.probe_walk] {
            walk.keep(tape);
        }
        tape.count(&mut progress.sampled, config.sample_rows);
        tape.count(&mut progress.shortlisted, config.shortlist);
        tape.count(&mut progress.fit.reviewed, PLENTY as usize);
        tape.one_of(
            &mut progress.fit.finding,
            &[Finding::Open, Finding::Close, Finding::Refuted, Finding::PoorWhenSaved],
        );
        tape.flag(&mut progress.fit.has_passed);
        tape.flag(&mut progress.fit.is_summarised);
        tape.one_of(
            &mut progress.fit.aim.trial,
            &[Trial::Ordinary, Trial::Extreme, Trial::Doubted],
        );
        tape.number(&mut progress.fit.aim.belief.label);
        tape.count(&mut progress.fit.next_weighing, PLENTY as usize);
        keep_check(&mut progress.check, tape);

        let listening = &mut progress.listening;
        tape.one_of(&mut listening.wish, &[Wish::Watch, Wish::Evidence, Wish::Split, Wish::Test]);
        tape.count(&mut listening.seen, PLENTY as usize);
        tape.number(&mut listening.passed);
        tape.bounded(&mut listening.unanswered, PLENTY);
        tape.one_of(&mut progress.state, &State::ALL);
        tape.key(&mut progress.conflict);
        let mut diameter = progress.diameter.unwrap_or(-1.0);
        for number in [
            &mut listening.doubt,
            &mut listening.novelty,
            &mut progress.fit.aim.belief.certainty,
            &mut progress.noise,
            &mut diameter,
        ] {
            tape.number(number);
        }
        progress.diameter = Some(diameter).filter(|&diameter| diameter >= 0.0);
        let arrays = &mut self.arrays;
        for tally in arrays.tallies.iter_mut() {
            tape.bounded(&mut tally.rows, PLENTY);
            tape.number(&mut tally.psi);
        }
        arrays.shortlist.keep(tape);
        tape.array(arrays.weights);
        tape.array(arrays.votes);
        let rows = arrays.votes.chunks_exact_mut(words_for(config.committee).max(1));
        rows.for_each(|row| clear_spare_bits(row, config.committee));
        self.posterior.keep(tape);
    }

    /// Keeps the rows that a forged cache names inside the pool or the reservoir. A pool of another
    /// length than the ledger's is taken on afresh.
    pub(super) fn confine_rows(&mut self) {
        let (progress, is_pool) = (&mut *self.progress, self.config.source.kind == Kind::Pool);
        let rows = match self.config.source.kind {
            Kind::Pool => progress.ledger.pool_rows as usize,
            Kind::Stream => self.pool.count(),
            Kind::Trials => 0,
        };
        for walk in [&mut progress.sample_walk, &mut progress.scan_walk, &mut progress.probe_walk] {
            walk.confine(rows);
        }
        if is_pool {
            // Taking on a pool leaves a contradiction's stage as it is.
            if progress.state == State::Contradiction {
                progress.stage = Stage::IDLE;
            }
            let listed = match progress.stage {
                Stage::Choose(Choose { task: Task::Carry { end, .. }, .. }) => end,
                _ => 0,
            };
            self.arrays.shortlist.confine(listed.max(progress.shortlisted), rows.saturating_sub(1));
            progress.check.witness = progress.check.witness.filter(|&row| row < rows);
            if let Stage::Waiting { question } = &mut progress.stage {
                *question = question.filter(|&row| row < rows);
            }
        }
    }
}

fn keep_check(check: &mut Check, tape: &mut dyn Tape) {
    for diameter in &mut check.diameters {
        tape.bounded(&mut diameter.rows, PLENTY);
        tape.number(&mut diameter.psi);
        diameter.psi = diameter.psi.min(u64::MAX / 2);
    }
    for count in [&mut check.draws, &mut check.rows_this_draw] {
        tape.bounded(count, PLENTY);
    }
    tape.array(&mut check.ambiguities);
    tape.number(&mut check.rivalry);
    tape.key(&mut check.witness);
}

/// A stage as its kind, a place, and two more numbers.
fn encode(stage: Stage) -> [u32; 4] {
    let (kind, place, more) = match stage {
        Stage::Survey { column } => (0, column, [0; 2]),
        Stage::Update(Update::Draw { member }) => (1, member, [0; 2]),
        Stage::Update(Update::Weigh { in_hand }) => (2, in_hand, [0; 2]),
        Stage::Update(Update::Move { member, sweeps }) => (3, member, [sweeps, 0]),
        Stage::Update(Update::Repair { member, record, stalled }) => {
            (4, member, [record.to_bits(), stalled])
        }
        Stage::Update(Update::Part { member }) => (10, member, [0; 2]),
        Stage::Refresh { moves } => (5, moves, [0; 2]),
        Stage::Check => (6, 0, [0; 2]),
        Stage::Choose(Choose { task, .. }) => {
            let (kind, place, end) = match task {
                Task::Start => (7, 0, 0),
                Task::Carry { next, end } => (8, next, end),
                Task::Scan { tried } => (9, tried, 0),
                Task::Select => (11, 0, 0),
            };
            (kind, place, [end as u32, 0])
        }
        Stage::Waiting { question: Some(row) } => (12, row, [0; 2]),
        Stage::Waiting { question: None } => (13, 0, [0; 2]),
    };
    [kind, place as u32, more[0], more[1]]
}

fn decode([kind, place, first, second]: [u32; 4], members: usize, shortlist: usize) -> Stage {
    let place = (place as usize).min(MAX_ROWS);
    let choose = |task| Stage::Choose(Choose { task, batched: false });
    match kind {
        0 => Stage::Survey { column: place },
        1 => Stage::Update(Update::Draw { member: place }),
        2 => Stage::Update(Update::Weigh { in_hand: place }),
        3 => Stage::Update(Update::Move { member: place, sweeps: first.min(64) }),
        4 => Stage::Update(Update::Repair {
            member: place,
            record: f32::from_bits(first),
            stalled: second,
        }),
        5 => Stage::Refresh { moves: place.min(64 * members) },
        6 => Stage::Check,
        7 => choose(Task::Start),
        8 => choose(Task::Carry { next: place, end: shortlist.min(first as usize) }),
        9 => choose(Task::Scan { tried: place }),
        10 => Stage::Update(Update::Part { member: place }),
        11 => choose(Task::Select),
        12 => Stage::Waiting { question: Some(place) },
        _ => Stage::IDLE,
    }
}
