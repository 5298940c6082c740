//! The variant with everything: a Gram matrix, a log of the rows as they were given, and an atlas
//! of maps among which the labels choose.

use core::ops::Range;

use super::committee::{Arrays, Committee, coordinates};
use super::doubt;
use super::span::project;
use super::variant::{Logged, Variant};
use crate::base::label::Noise;
use crate::base::slices::{after_mut, at, certain, copy, first, first_mut, within_mut};
use crate::class::parameters::Parameters;
use crate::committee::votes::row_words;
use crate::kernel::padded;
use crate::log::{Examples, Log};
use crate::map::atlas::{Atlas, Shape};
use crate::map::choose::{self, Findings, Jury};
use crate::map::directions::{self, DIRECTIONS};
use crate::map::landmarks::MOST_LANDMARKS;
use crate::map::linear::{Linear, Scalar, cap_length};
use crate::map::moments::Columns;
use crate::map::rescale::{Survey, wake_columns};
use crate::map::robust::ENOUGH_ROWS;
use crate::map::{Doubt, Pool, Trouble};
use crate::rows::{Row, Rows};

/// Curved maps and the search for clusters hold some 350 rows, which a wider separator goes without.
const MOST_DOUBTED_COLUMNS: usize = 16_384;

pub(super) struct Full {
    /// Whether the committee may take up a curved map. If not, those only have a say before a stop.
    pub curved: bool,
}

#[inline(always)]
fn atlas<'a>(parameters: &Parameters, maps: &'a mut [f32]) -> Atlas<'a> {
    let words = Atlas::words(parameters.dim, MOST_LANDMARKS);
    let landmarks = if maps.len() < words { 0 } else { MOST_LANDMARKS };
    Atlas::view(after_mut(maps, maps.len().saturating_sub(words)), parameters.dim, landmarks)
}

impl Variant for Full {
    fn sizes(&self, parameters: &Parameters) -> [usize; 3] {
        let Parameters { dim, capacity, classes, .. } = *parameters;
        let extras = if self.curved { MOST_LANDMARKS } else { DIRECTIONS };
        let mean = if self.curved { padded(coordinates(parameters) + extras) } else { 0 };
        let (landmarks, clusters) = match self.doubts(parameters) {
            true => (MOST_LANDMARKS, doubt::scratch_size(dim + 1 + extras)),
            false => (0, 0),
        };
        let weighing = choose::scratch_size(dim, capacity, classes)
            .max(clusters)
            .max(2 * row_words(parameters.members, classes))
            .saturating_add(doubt::LISTS);
        [extras, mean + Atlas::words(dim, landmarks), weighing.max(directions::scratch_size(dim))]
    }

    fn gram_labels(&self, parameters: &Parameters) -> usize {
        parameters.separator.gram_labels.min(parameters.capacity)
    }

    fn extend_gram(&self, committee: &mut Committee<'_>, walls: usize) {
        committee.extend_gram(walls);
    }

    fn drop_far_walls(&self, committee: &mut Committee<'_>, blur: f32, duration: f32) {
        committee.drop_far_walls(blur, duration);
    }

    fn adopt_summary(&self, committee: &mut Committee<'_>) {
        let atlas = &mut atlas(committee.parameters, committee.maps);
        let shape = atlas.start_from(committee.summary, committee.summary_landmarks);
        committee.set_extras(shape.extras(), shape.is_curved());
    }

    fn scaling<'a>(
        &self,
        parameters: &Parameters,
        maps: &'a mut [f32],
        _: &'a Linear,
    ) -> &'a Linear {
        atlas(parameters, maps).into_scaling()
    }

    fn extend(&self, parameters: &Parameters, maps: &mut [f32], features: &mut [f32]) {
        let atlas = &mut atlas(parameters, maps);
        atlas.extend(atlas.in_use(), features, coordinates(parameters));
    }

    fn cap(&self, committee: &mut Committee<'_>) -> f32 {
        let is_capped = committee.parameters.separator.standardize;
        if is_capped { cap_length(committee.mapped()) } else { 1.0 }
    }

    fn publish(&self, committee: &mut Committee<'_>, labels: usize) {
        let Committee { parameters, dim, .. } = *committee;
        if labels < dim {
            let [misses, changes, ..] = committee.by_label.fronts(padded(labels));
            let [mean, a, b] = [&mut *committee.row, committee.positions, committee.velocity]
                .map(|array| first_mut(array, padded(dim)));
            project(&committee.walls.rows, labels, mean, [misses, changes, a, b]);
        }
        let atlas = atlas(parameters, committee.maps);
        let shape = atlas.in_use();
        committee.summary.copy_scaling(atlas.scaling(shape));
        if let Some(directions) = atlas.directions(shape) {
            let (weights, extras) =
                certain(committee.row.split_at_mut_checked(coordinates(parameters)));
            directions
                .add_combination(first(extras, DIRECTIONS), first_mut(weights, parameters.dim));
        }
        if shape.is_curved() {
            copy(atlas.landmarks, committee.summary_landmarks);
            copy(committee.row, committee.maps);
        }
        if self.curved {
            committee.publish_bumps(shape);
        }
    }

    fn keep_row(&self, log: &mut Log<'_>, slot: usize, rows: &Rows<'_>, row: usize) {
        log.keep_row(slot, rows, row);
    }

    fn unscale(&self, committee: &mut Committee<'_>, log: &mut Log<'_>, slot: usize) {
        let scaling = committee.summary.scaling();
        for (k, value) in log.values_mut(slot).iter_mut().enumerate() {
            let [feature, scale, centre, rest] =
                [committee.row, scaling.scale, scaling.centre, scaling.centre_rest]
                    .map(|array| f64::from(at(array, k)));
            *value = centre + (rest + if scale > 0.0 { feature / scale } else { 0.0 });
        }
        committee.scale_row(log.row(slot));
    }

    fn survey(&self, committee: &mut Committee<'_>, pool: &Rows<'_>, columns: Range<usize>) {
        committee.survey_medians(pool, columns.clone(), ENOUGH_ROWS);
        let [middles, rests, robust, shifts, spreads] =
            committee.by_feature.all().map(|array| within_mut(array, columns.clone()));
        let scratch = Arrays::<2>(first_mut(committee.spare, 2 * columns.len()));
        let centred = committee.parameters.separator.is_centred();
        let columns = Columns { pool, first: columns.start, middles: [middles, rests] };
        columns.measure(centred, shifts, spreads, { scratch }.all());
        // The medians may have missed the few rows in which a column varies.
        robust.iter_mut().zip(spreads).filter(|pair| *pair.0 == 0.0).for_each(|(a, b)| *a = *b);
    }

    fn fit(&self, committee: &mut Committee<'_>, pool: &Rows<'_>, logged: Logged<'_>) -> bool {
        let (parameters, Logged { log, entries, labels }) = (committee.parameters, logged);
        let [middles, rests, robust, shifts, spreads] = committee.by_feature.all();
        let medians = Survey { middles: [middles, rests], shifts: &[], spreads: robust };
        let (options, surveys) =
            (parameters.scaling(entries, labels), [medians, Survey { shifts, spreads, ..medians }]);
        let atlas = &mut atlas(parameters, committee.maps);
        let offers = atlas.offers();
        let rescaled = atlas.rescale(&options, surveys, &log.rows(entries), self.curved);
        let redirected = atlas.find_directions(pool, options.standardize, committee.spare);
        let replaced = self.curved && atlas.find_landmarks(pool, committee.spare);
        let old = atlas.in_use();
        // The standard map may be in use only because a snapshot had no other.
        let is_chosen =
            labels > 0 && atlas.is_offered(old) && !(redirected && old == Shape::Standard);
        let shape = if is_chosen { old } else { atlas.first_choice(self.curved) };
        let is_stale =
            rescaled || if old.is_curved() { replaced } else { redirected && old.extras() > 0 };
        if committee.summary.scalar(Scalar::Spread) == 0.0 {
            // A small class that restores these rows keeps them only as the summary scales them.
            committee.summary.copy_scaling(atlas.scaling(shape));
        }
        // The labels have yet to weigh a map that is new.
        let is_stale = is_stale || (labels > 0 && atlas.offers() & !offers != 0);
        (is_stale || shape != old) && committee.take_up(Some(shape), logged)
    }

    fn admit(
        &self,
        committee: &mut Committee<'_>,
        logged: Logged<'_>,
        rows: &Rows<'_>,
        row: usize,
    ) {
        committee.wake_summary(rows, row);
        let (options, earlier) =
            (committee.parameters.scaling(0, 0), logged.log.rows(logged.entries));
        let Atlas { standard, robust, .. } = atlas(committee.parameters, committee.maps);
        // An earlier row may differ there too, if only by a trace, and so have other features now.
        let mut changed = false;
        for scaling in [standard, robust] {
            wake_columns(&options, rows, row, scaling, |scaling, k| {
                changed |=
                    (0..logged.entries).any(|slot| scaling.deviation(&earlier, slot, k) != 0.0);
            });
        }
        committee.remap_if(changed, logged);
    }

    fn resume_map(&self, committee: &mut Committee<'_>, logged: Logged<'_>) {
        let shape = atlas(committee.parameters, committee.maps).in_use();
        let is_forged = shape.is_curved() && !self.curved;
        committee.take_up(Some(if is_forged { Shape::Standard } else { shape }), logged);
    }

    fn forget_pool(&self, committee: &mut Committee<'_>) {
        atlas(committee.parameters, committee.maps).forget_pool();
    }

    fn choose(
        &self,
        committee: &mut Committee<'_>,
        examples: &Examples<'_>,
        entries: usize,
        trouble: Trouble,
    ) -> bool {
        let failed = match trouble {
            Trouble::Refuted if self.curved => Shape::LINEAR,
            Trouble::NoFit => atlas(committee.parameters, committee.maps).in_use().bit(),
            _ => 0,
        };
        self.weigh(committee, examples, entries, failed, self.curved).is_none()
    }

    fn doubt(
        &self,
        committee: &mut Committee<'_>,
        examples: &Examples<'_>,
        entries: usize,
        pool: Pool<'_>,
        tolerable: f32,
    ) -> Doubt {
        // In the paper's setting, the caller vouches for the labels, the class and the scale.
        let Parameters { noise, separator, .. } = *committee.parameters;
        let is_vouched_for = noise == Noise::None && !separator.standardize && !self.curved;
        if is_vouched_for || !self.doubts(committee.parameters) {
            let changed = self.choose(committee, examples, entries, Trouble::None);
            return if changed { Doubt::NewMap } else { Doubt::None };
        }
        if !self.curved {
            atlas(committee.parameters, committee.maps).find_landmarks(pool.rows, committee.spare);
        }
        let Some(findings) = self.weigh(committee, examples, entries, 0, true) else {
            return Doubt::NewMap;
        };
        let row = committee.doubted_row(findings, examples, entries, pool, tolerable);
        row.map_or(Doubt::None, Doubt::Row)
    }

    fn novelty(&self, committee: &mut Committee<'_>, row: Row<'_>, entries: usize) -> f32 {
        committee.novelty_of(row, entries)
    }
}

impl Full {
    fn doubts(&self, parameters: &Parameters) -> bool {
        self.curved || parameters.dim <= MOST_DOUBTED_COLUMNS
    }

    /// Rules out the maps that have `failed`, and weighs the others: the linear ones, or `all`. Returns
    /// what it found, unless that made it change the map.
    fn weigh(
        &self,
        committee: &mut Committee<'_>,
        examples: &Examples<'_>,
        entries: usize,
        failed: u32,
        all: bool,
    ) -> Option<Findings> {
        let jury = &mut committee.jury(examples, 0).0;
        jury.atlas.rule_out(failed, examples);
        let findings = jury.weigh(|shape| all || !shape.is_curved());
        let successor =
            findings.successor(jury.atlas.in_use(), |shape| self.curved || !shape.is_curved());
        let logged = Logged { log: examples.log, entries, labels: examples.count() };
        (!committee.take_up(successor, logged)).then_some(findings)
    }
}

impl<'m> Committee<'m> {
    /// Also returns so much of the spare scratch, which the jury leaves alone.
    pub(super) fn jury<'a>(
        &'a mut self,
        examples: &'a Examples<'a>,
        kept: usize,
    ) -> (Jury<'a, 'a>, &'a mut [f32]) {
        let (kept, scratch) = certain(self.spare.split_at_mut_checked(kept));
        let Parameters { classes, noise, separator, .. } = *self.parameters;
        let atlas = atlas(self.parameters, self.maps);
        (Jury { atlas, examples, classes, noise, bias: separator.bias, scratch }, kept)
    }

    /// Changes to this map, if there is one, and says whether there was.
    fn take_up(&mut self, shape: Option<Shape>, logged: Logged<'_>) -> bool {
        let Some(shape) = shape else { return false };
        self.land();
        atlas(self.parameters, self.maps).take_up(shape);
        self.set_extras(shape.extras(), shape.is_curved());
        (0..logged.entries).for_each(|slot| self.walls.rows.open_tile(slot));
        self.remap_if(true, logged)
    }
}
