//! Tests the model on rows that it is sure of, before a stop.
//!
//! Questions go where the committee is split, and there any answer fits: even coin flips can look
//! like a sharp boundary. Only a row that the model is sure of can prove it wrong, and only by what
//! it predicted before it learned the label. The log holds those forecasts, so corrections count, and
//! so does any label that the caller has given unasked.

use super::progress::Finding;
use super::round::Round;
use crate::base::label::Noise;
use crate::base::slices::at;
use crate::class::posterior::{Belief, REMOTE, SURE};
use crate::committee::stop::Verdict;
use crate::log::Examples;
use crate::log::mark::{Forecast, Mark, Trial};
use crate::map::{Doubt, Pool, Trouble};
use crate::rows::{Row, Rows};

/// A model that is wrong on one in so many of its labels is no close fit, and gets so many times
/// the checks.
const CLOSE_FIT: usize = 10;
const STRICTNESS: u32 = 3;
/// Checks begin once the diameter is within this factor of its target; or once the inferred noise is
/// above this share, with so many labels a feature.
const CLOSING: f32 = 3.0;
const SUSPECT_NOISE: f32 = 0.1;
const SUSPECT_LABELS: usize = 8;
/// The share of the target by which the other maps may expect the model to be sure and wrong.
const TOLERABLE: f32 = 0.75;
/// An ordinary check is on a row that is no surer than this.
const JUST_SURE: f32 = 1.5 * SURE;
/// The right forecasts that a stop takes, beside an extreme one in each class.
const ORDINARY_CHECKS: u32 = 2;
/// A remote row's label rests on one huge value, which may be a code that says nothing.
const REMOTE_CHECKS: u32 = 6;
/// Checks of one kind refute the model once it cannot fit so many of them, and a third.
const REFUTING_LABELS: u32 = 4;
/// No kind gets more among the later half of the labels.
const MOST_CHECKS: u32 = 32;
/// A skipped row uses up so many of them, since others like it would be skipped too.
const SKIP_COST: u32 = 6;
/// Most pools show both classes within so many labels.
const FIRST_SEARCH: usize = 16;
/// A row serves as a check if its certainty is in this ratio to that of the row that was picked.
const LIKE: core::ops::Range<f32> = 0.8..1.5;

/// The check that is wanted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Aim {
    pub trial: Trial,
    /// What the model makes of the row that was picked for it. With no certainty, none is wanted.
    pub belief: Belief,
}

impl Aim {
    pub(super) fn is_set(self) -> bool {
        self.belief.certainty != 0.0
    }

    pub(super) fn is_met_by(self, belief: Belief) -> bool {
        belief.label == self.belief.label
            && LIKE.contains(&(belief.certainty / self.belief.certainty))
    }
}

/// How the model's forecasts of some kind have fared.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Record {
    /// Among the later half of the labels, since the earlier ones tested another model.
    right: u32,
    wrong: u32,
    /// Those that were wrong, and that the model has not come to fit.
    unexplained: u32,
    skipped: u32,
}

/// A row to check, and the model's certainty on it. With no certainty there is none.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Candidate {
    row: u32,
    certainty: f32,
}

/// For one class: how its extreme forecasts have fared, and the row that the model is surest of.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Extreme {
    record: Record,
    surest: Candidate,
}

impl Record {
    fn refutes(&self) -> bool {
        self.unexplained >= REFUTING_LABELS && 2 * self.unexplained >= self.right
    }

    /// An unexplained label takes two right ones to make up for.
    #[inline(never)]
    fn wants_more(&self, wanted: u32, most: u32) -> bool {
        self.right < wanted.saturating_add(2 * self.unexplained)
            && self.right + self.wrong + SKIP_COST * self.skipped < most
    }
}

impl Round<'_, '_> {
    /// What the model predicts for a row that is about to be logged.
    pub(super) fn forecast(&mut self, rows: &Rows<'_>, row: usize) -> Forecast {
        let belief = match self.progress.fit.is_summarised {
            true => self.posterior.belief(Row::Given(rows, row)),
            false => Belief::default(),
        };
        match self.progress.fit.aim {
            aim if aim.is_met_by(belief) => Forecast::sure(aim.trial, belief.label),
            _ if belief.certainty >= SURE => Forecast::sure(Trial::Ordinary, belief.label),
            _ => Forecast::default(),
        }
    }

    /// Reviews the model if that is due, and finds any row to ask about in place of the verdict. It
    /// may change the map instead, and so the stage.
    pub(super) fn spot_check(&mut self, verdict: Verdict) -> Option<usize> {
        let (config, progress) = (self.config, &*self.progress);
        // Confirming a stop is slow, and each label calls for it again. So the checks come sooner.
        let near = CLOSING * self.target();
        let closing = verdict == Verdict::Converged
            || progress.check.diameters[2].mean(config.committee) < near;
        // Reviews thin out as labels grow in number, but any one label may overturn a finding.
        let (labels, reviewed) = (progress.learned, progress.fit.reviewed);
        let is_surprised = (reviewed..labels).any(|slot| self.log.is_surprise(slot));
        let due = labels > reviewed + reviewed / 4
            || is_surprised
            || progress.fit.aim.is_set()
            || (closing && !progress.fit.has_passed)
            || progress.fit.finding == Finding::Refuted
            || (progress.fit.finding == Finding::Close
                && progress.is_noisy(config, self.parameters));
        if verdict == Verdict::MoreRows || (is_surprised && self.choose_map(Trouble::None)) {
            return None;
        }
        let check = if due { self.review_fit(closing, 0) } else { None };
        check.or_else(|| if verdict == Verdict::Continue { self.random_row(0) } else { None })
    }

    /// If the last question was a check, any other that would still be wanted if the whole batch so far
    /// came out right.
    pub(super) fn further_check(&mut self) -> Option<usize> {
        let is_checking = self.progress.fit.aim.is_set();
        let batch = self.progress.batch;
        if is_checking { self.review_fit(true, batch) } else { self.random_row(batch) }
    }

    /// While a class is never predicted, select looks for it only at the edge of the pool. It may lie in
    /// the middle, so every second question is then a random row. Where other classes are predicted, the
    /// search waits until they are nearly learned, and then takes every question.
    fn random_row(&mut self, batch: usize) -> Option<usize> {
        let (asked, census) = (self.progress.logged + batch, self.census());
        let diameter = self.progress.check.diameters[2].mean(self.config.committee);
        let is_due = if census.predicted < 2 {
            asked.is_multiple_of(2)
        } else {
            diameter < self.config.epsilon
        };
        if census.minority > 0.0 || asked < FIRST_SEARCH || !is_due {
            return None;
        }
        let row = self.progress.sample_walk.next();
        self.may_check(row).then_some(row)
    }

    #[inline(never)]
    fn review_fit(&mut self, closing: bool, batch: usize) -> Option<usize> {
        let (config, labels) = (self.config, self.progress.learned);
        let records = &mut [Record::default(); 2];
        self.review_forecasts(records, batch);
        let mistakes = (0..labels).filter(|&slot| self.is_mistaken(slot)).count();
        let is_outgrown = self.posterior.design().is_some_and(|it| it.is_outgrown(labels));
        let is_refuted = records
            .iter()
            .chain(self.arrays.extremes.iter().map(|it| &it.record))
            .any(Record::refutes);
        let fit = &mut self.progress.fit;
        fit.finding = if is_refuted || is_outgrown {
            Finding::Refuted
        } else if CLOSE_FIT * mistakes < labels {
            Finding::Close
        } else {
            Finding::Open
        };
        (fit.reviewed, fit.has_passed) = (labels, false);
        fit.aim = Aim::default();
        let suspect = self.progress.noise > SUSPECT_NOISE && labels >= SUSPECT_LABELS * config.dim;
        if self.progress.fit.finding == Finding::Refuted
            && batch == 0
            && self.choose_map(Trouble::Refuted)
        {
            return None;
        }
        // A model that is refuted may yet come to fit a cluster, once that has more labels.
        let is_poor = self.progress.is_poor_fit(config, self.parameters, self.arrays.tallies);
        if (is_poor && self.progress.fit.finding != Finding::Refuted) || !(closing || suspect) {
            return None;
        }
        // A batch has no room for the other maps' doubts.
        let is_last = closing && batch == 0;
        self.progress.fit.has_passed = is_last;
        let (trial, row) = self.next_check(records, closing, is_last)?;
        self.progress.fit.aim =
            Aim { trial, belief: self.posterior.belief(Row::Given(self.pool, row)) };
        self.progress.diameter = Some(self.progress.check.diameters[0].mean(config.committee));
        Some(row)
    }

    /// Adds up the records of all the undoubted forecasts, of the doubted ones, and of each class's
    /// extreme ones.
    #[inline(never)]
    fn review_forecasts(&mut self, records: &mut [Record; 2], batch: usize) {
        let (labels, entries) = (self.progress.learned, self.progress.entries);
        self.arrays.extremes.fill(Extreme::default());
        for slot in labels / 2..entries {
            let (mark, forecast) = (self.log.mark(slot), self.log.forecast(slot));
            let Some(expected) = forecast.label() else { continue };
            let wrong = slot < labels && self.log.is_surprise(slot);
            let unexplained = wrong && self.is_mistaken(slot);
            let [undoubted, doubted] = records;
            let Some(Extreme { record: extreme, .. }) =
                self.arrays.extremes.get_mut(usize::from(expected))
            else {
                continue;
            };
            let is = |trial| forecast == Forecast::sure(trial, expected);
            let all = if is(Trial::Doubted) { doubted } else { undoubted };
            for record in [all, extreme].into_iter().take(1 + usize::from(is(Trial::Extreme))) {
                // A row of the batch that is being made up counts as right, so that no more are asked for.
                record.right += u32::from((slot < labels && !wrong) || slot + batch >= entries);
                record.wrong += u32::from(wrong);
                record.unexplained += u32::from(unexplained);
                record.skipped += u32::from(mark == Mark::SKIPPED);
            }
        }
    }

    #[inline(never)]
    fn is_mistaken(&mut self, slot: usize) -> bool {
        self.posterior.belief(self.log.row(slot)).label != self.log.mark(slot).label
    }

    fn next_check(
        &mut self,
        records: &[Record; 2],
        closing: bool,
        is_last: bool,
    ) -> Option<(Trial, usize)> {
        let (config, [undoubted, doubted]) = (self.config, records);
        // A log that drops its oldest labels may have no room for all the evidence.
        let room = if config.drop_oldest { config.max_labels as u32 / 16 } else { u32::MAX };
        let (most, noisy) = (MOST_CHECKS.min(room), config.noise != Noise::None);
        let ordinary = self.find_sure_rows();
        let is_loose = closing && noisy && self.progress.fit.finding == Finding::Open;
        let strictness = if is_loose { STRICTNESS } else { 1 };
        // Remote rows of several labels share the checks.
        let remote = self.arrays.extremes.iter().filter(|it| it.surest.certainty == REMOTE).count();
        let remote_checks = REMOTE_CHECKS >> usize::from(remote > 1);
        for &Extreme { record, surest: Candidate { row, certainty } } in &*self.arrays.extremes {
            let wanted = if certainty == REMOTE { remote_checks } else { strictness };
            if certainty > 0.0 && record.wants_more(wanted, most) {
                return Some((Trial::Extreme, row as usize));
            }
        }
        if noisy
            && ordinary.certainty > 0.0
            && undoubted.wants_more(strictness * ORDINARY_CHECKS, most)
        {
            return Some((Trial::Ordinary, ordinary.row as usize));
        }
        let is_heard = is_last && doubted.wants_more(u32::MAX, most);
        if is_heard { self.doubted_row().map(|row| (Trial::Doubted, row)) } else { None }
    }

    /// Among some random rows that may be asked about, finds the one that the model is surest of in each
    /// class. Returns the first that it is just sure of.
    #[inline(never)]
    fn find_sure_rows(&mut self) -> Candidate {
        let mut ordinary = Candidate::default();
        for _ in 0..self.config.scan_rows.div_ceil(2).min(self.pool.count()) {
            let row = self.progress.sample_walk.next();
            let Belief { label, certainty } = self.posterior.belief(Row::Given(self.pool, row));
            let is_ordinary = certainty < JUST_SURE && ordinary.certainty == 0.0;
            let is_surest = certainty > at(self.arrays.extremes, label.into()).surest.certainty;
            if certainty >= SURE && (is_ordinary || is_surest) && self.may_check(row) {
                let best = match self.arrays.extremes.get_mut(usize::from(label)) {
                    Some(extreme) if !is_ordinary => &mut extreme.surest,
                    _ => &mut ordinary,
                };
                *best = Candidate { row: row as u32, certainty };
            }
        }
        ordinary
    }

    #[inline(never)]
    fn may_check(&mut self, row: usize) -> bool {
        let print = self.print_of(row);
        self.may_ask(self.pool, row, print, true)
    }

    #[inline(never)]
    fn doubted_row(&mut self) -> Option<usize> {
        let tolerable = TOLERABLE * self.target();
        let progress = &mut *self.progress;
        let examples = &Examples { log: self.log, count: progress.learned };
        let pool = Pool { rows: self.pool, walk: progress.sample_walk };
        match self.posterior.choice()?.doubt(examples, progress.entries, pool, tolerable) {
            Doubt::None => None,
            Doubt::Row(row) => Some(row),
            Doubt::NewMap => {
                progress.rebuild();
                None
            }
        }
    }
}
