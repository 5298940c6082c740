//! Learning from rows as they arrive.
//!
//! A reservoir of recent rows stands in for the pool: it gives the scaling, and the first estimate
//! of the diameter after a label. It is far too small to confirm a stop, so the rows that arrive
//! afterwards do that.

use super::Learner;
use super::progress::{FIRST_ROWS, Listening, Wish};
use super::round::Round;
use super::source::Kind;
use super::stage::Stage;
use super::stage::Update;
use super::status::State;
use crate::base::error::Error;
use crate::base::random::Random;
use crate::base::slices::run_mut;
use crate::class::predictor::check_rows;
use crate::committee::estimate::split_share;
use crate::committee::stop::Verdict;
use crate::committee::votes::outcome;
use crate::log::mark::{Mark, Trial};
use crate::rows::walk::Walk;
use crate::rows::{Format, Row, Rows};

/// In the long run one row in so many enters the reservoir. Neighbouring rows are often alike, so
/// it should span many more than it holds.
const THINNING: usize = 16;
/// A row is worth a label if this share of the members is outside its largest side.
const EVEN_SHARE: f32 = 0.35;
/// It takes a smaller share once so many rows have divided the committee less evenly.
const PASSED_ROWS: f32 = 24.0;
/// So much doubt, the shares of pairs divided summed over rows, is more than chance would bring.
const ALARM: f32 = 4.0;
/// A doubted row of the reservoir is checked on one that arrives with this share of its novelty.
const AS_NOVEL: f32 = 0.7;
/// A question takes one of the next so many ids.
const ID_SPREAD: usize = 4096;
/// The reported diameter follows about so many of the latest rows.
const RECENT_ROWS: f32 = 1024.0;

impl<M: AsRef<[u64]> + AsMut<[u64]> + ?Sized> Learner<'_, M> {
    /// Shows the learner the stream's next row. If it is worth a label and the budget allows, this
    /// keeps a copy and returns an id, under which to [`tell`](Self::tell) the label at any time.
    ///
    /// Like [`ask`](Self::ask), it first finishes any [`work`](Self::work) that is left.
    pub fn offer(&mut self, row: &Rows<'_>) -> Result<Option<usize>, Error> {
        self.expect(Kind::Stream)?;
        if row.count() != 1 {
            return Err(Error::NotOneRow);
        }
        let config = self.config;
        if config.reservoir_format != Format::F64 && config.reservoir_format != row.format() {
            return Err(Error::StreamFormat);
        }
        check_rows(config.model, config.dim, row)?;
        self.reserve(1)?;
        let (id, place) = self.in_round(|round| Ok(round.offer(row)))?;
        let width = config.reservoir_width();
        // A place past the end means that the row is not kept.
        if place < config.reservoir {
            let reservoir = self.plan.reservoir(self.memory.as_mut());
            row.copy_row(0, config.reservoir_format, run_mut(reservoir, place, width));
        }
        Ok(id)
    }
}

impl Round<'_, '_> {
    /// Returns the question's id, if any, and the row's place in the reservoir.
    fn offer(&mut self, row: &Rows<'_>) -> (Option<usize>, usize) {
        self.work(usize::MAX);
        let random = &mut self.progress.next_random(self.config.seed);
        let quiet_rows = &mut self.progress.ledger.quiet_rows;
        *quiet_rows = quiet_rows.saturating_add(1);

        let id = self.wants(row, random).then(|| self.put_question(row));

        let (size, listening) = (self.config.reservoir, &mut self.progress.listening);
        let mature = THINNING * size;
        let place = match listening.seen {
            seen if seen < size => seen,
            seen => random.below(mature.min(seen + 1) as u32) as usize,
        };
        listening.seen += 1;
        // Review the scaling each time that about half of the reservoir is new.
        let review = if listening.seen < mature {
            listening.seen == size
                || (listening.seen >= FIRST_ROWS && listening.seen.is_power_of_two())
        } else {
            listening.seen == mature || listening.seen >= mature + mature / 2
        };
        if review {
            listening.seen = listening.seen.min(mature);
            if !self.progress.has_work() {
                self.progress.stage = Stage::Survey { column: 0 };
            }
        }
        (id, place)
    }

    /// Votes on an arriving row, and says whether to ask about it.
    fn wants(&mut self, row: &Rows<'_>, random: &mut Random) -> bool {
        let (members, state) = (self.config.committee, self.progress.state);
        if !self.progress.listening.is_warm(self.config.reservoir) || state == State::Contradiction
        {
            return false;
        }
        let given = Row::Given(row, 0);
        let votes = self.vote(given);
        let (share, most) = (split_share(votes, members), outcome(votes, members).votes);
        if let Some(diameter) = &mut self.progress.diameter {
            *diameter += (share - *diameter) / RECENT_ROWS;
        }

        let Listening { wish, doubt, passed, .. } = self.progress.listening;
        if matches!(wish, Wish::Watch | Wish::Evidence) {
            let mark = if self.has_skips() { self.mark_of_unlogged(row, 0) } else { Mark::PENDING };
            let share = if mark == Mark::PENDING { share } else { 0.0 };
            // Page's cumulative sum: it stays near zero while the diameter is below its target.
            self.progress.listening.doubt = (doubt + share - self.target()).max(0.0);
            if doubt > ALARM && state != State::LogFull {
                self.progress.state = State::Learning;
                self.progress.stage = self.heed(Verdict::Continue);
            } else if wish == Wish::Evidence && self.tally(0, mark, random) {
                let verdict = self.look(u32::MAX);
                self.progress.stage = self.heed(verdict);
            }
            return false;
        }
        if !self.budget_allows() {
            return false;
        }

        // Where no row splits the committee evenly, the standard must fall or none would be asked.
        self.progress.listening.passed = passed.saturating_add((share > 0.0).into());
        let patience = (PASSED_ROWS / passed as f32).min(1.0);
        let standard = EVEN_SHARE * patience * patience;
        let dissent = (members as u32 - most) as f32 / members as f32;
        let wanted = if wish == Wish::Test {
            // With no aim, any row will do.
            let aim = self.progress.fit.aim;
            (!aim.is_set() || aim.is_met_by(self.posterior.belief(given)))
                && self.novelty(given) >= self.progress.listening.novelty
        } else {
            dissent >= standard
        };
        wanted && {
            let print = self.posterior.fingerprint(row, 0);
            self.may_ask(row, 0, print, wish == Wish::Test)
        }
    }

    fn budget_allows(&self) -> bool {
        let (ledger, out) = (self.progress.ledger, self.progress.listening.unanswered);
        let spent = ledger.questions as usize >= self.config.allowance && ledger.questions > 0;
        let gap = if spent { self.config.rows_per_question as u32 } else { 0 };
        // More questions teach little while the first are unanswered, so they come ever slower.
        ledger.quiet_rows >= gap.max(out.saturating_mul(out).saturating_mul(4))
    }

    fn put_question(&mut self, row: &Rows<'_>) -> usize {
        // After a power cut an old snapshot may give out the same ids again. So each depends on
        // its row, and an answer that was meant for another is almost surely refused.
        let skipped = self.posterior.fingerprint(row, 0) as usize % ID_SPREAD;
        let id = self.new_ids(skipped + 1) + skipped;
        self.make_room();
        self.append(row, 0, id, Mark::PENDING);
        let progress = &mut *self.progress;
        progress.ledger.questions = progress.ledger.questions.saturating_add(1);
        progress.ledger.quiet_rows = 0;
        progress.listening.unanswered += 1;
        progress.listening.passed = 0;
        if self.room() == 0 {
            self.progress.state = State::LogFull;
            self.progress.listening.wish = Wish::Watch;
        }
        id
    }

    pub(super) fn stream_step(&mut self, random: &mut Random) -> Stage {
        match self.progress.stage {
            Stage::Survey { column } => self.review(column, random),
            _ if !self.progress.listening.is_warm(self.config.reservoir) => Stage::IDLE,
            // A fresh draw votes on fresh rows.
            _ if self.progress.check.draws > 0 => Stage::IDLE,
            _ => {
                if self.progress.check.rows_this_draw == 0 {
                    self.progress.sample_walk = Walk::new(self.pool.count(), random);
                    self.progress.listening.doubt = 0.0;
                }
                if !self.vote_on_random_rows(random) {
                    return Stage::Check;
                }
                let verdict = self.look(u32::MAX);
                let rough = self.progress.check.diameters[0].mean(self.config.committee);
                self.progress.diameter = Some(rough);
                self.heed(verdict)
            }
        }
    }

    fn heed(&mut self, verdict: Verdict) -> Stage {
        let spot_check = self.spot_check(verdict);
        if let Stage::Update(_) = self.progress.stage {
            return self.progress.stage;
        }
        let stage = self.act_on(if spot_check.is_some() { Verdict::Continue } else { verdict });
        let doubted = spot_check.filter(|_| self.progress.fit.aim.trial == Trial::Doubted);
        self.progress.listening.novelty =
            doubted.map_or(0.0, |row| AS_NOVEL * self.novelty(Row::Given(self.pool, row)));
        self.progress.listening.wish = match stage {
            Some(Stage::Waiting { .. }) => Wish::Watch,
            Some(_) => Wish::Evidence,
            None if spot_check.is_some() => Wish::Test,
            None => Wish::Split,
        };
        match stage {
            None | Some(Stage::Check) => Stage::IDLE,
            Some(stage) => stage,
        }
    }

    fn novelty(&mut self, row: Row<'_>) -> f32 {
        self.posterior.choice().map_or(0.0, |it| it.novelty(row, self.progress.entries))
    }

    /// Surveys one column of the reservoir, and after the last, rescales if the rows have moved.
    fn review(&mut self, column: usize, random: &mut Random) -> Stage {
        let progress = &mut *self.progress;
        if column < self.config.dim {
            self.posterior.survey(self.pool, column..column + 1);
            return Stage::Survey { column: column + 1 };
        }
        progress.probe_walk = Walk::new(self.pool.count(), random);
        if self.posterior.fit(self.pool, self.log, progress.entries, progress.logged) {
            progress.fit.reopen();
            progress.rebuild();
            return progress.stage;
        }
        // With no new label, only a new look can find that the diameter has fallen.
        let undecided =
            progress.state == State::Learning && progress.listening.wish != Wish::Evidence;
        if undecided { Stage::Update(Update::Weigh { in_hand: 0 }) } else { Stage::IDLE }
    }
}
