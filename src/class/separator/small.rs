//! The variants for a firmware. Each has one map, and a log that holds the rows only as features.

use super::committee::{Committee, coordinates};
use super::variant::{Logged, Variant};
use crate::base::slices::{after, after_mut, copy, first};
use crate::class::parameters::Parameters;
use crate::kernel::{LANES, padded};
use crate::log::Examples;
use crate::map::Trouble;
use crate::map::atlas::Shape;
use crate::map::directions::Sample;
use crate::map::in_place::{InPlace, follow};
use crate::map::landmarks::{self, Landmarks};
use crate::map::linear::{Array, Linear, Scalar, Scale};
use crate::map::rescale::{Options, Scaled, Survey, rescale};
use crate::rows::Rows;

pub(super) const FEW_LANDMARKS: usize = LANES;

/// So few landmarks must each reach far, and the farther the more columns there are.
fn sharpness(dim: usize) -> f32 {
    8.0 / dim.min(32) as f32
}

pub(super) struct Flat;

impl Variant for Flat {
    fn fit(&self, committee: &mut Committee<'_>, _: &Rows<'_>, logged: Logged<'_>) -> bool {
        let changed = committee.rescale_in_place(logged, |options, survey, scaled, _| {
            rescale(options, survey, scaled)
        });
        committee.remap_if(changed, logged)
    }

    fn choose(
        &self,
        committee: &mut Committee<'_>,
        examples: &Examples<'_>,
        entries: usize,
        _: Trouble,
    ) -> bool {
        let Committee { parameters, summary, walls, squares, .. } = committee;
        let (labels, noise, rows) = (examples.count(), parameters.noise, &mut walls.rows);
        let changed = parameters.separator.standardize
            && InPlace { summary, rows, signs: squares, entries, labels, noise }
                .zoom_out(parameters.dim);
        committee.remap_if(changed, Logged { log: examples.log, entries, labels })
    }
}

/// The same for any number of classes.
pub(super) struct FlatMulticlass;

impl Variant for FlatMulticlass {
    fn fit(&self, committee: &mut Committee<'_>, _: &Rows<'_>, logged: Logged<'_>) -> bool {
        let (weights, dim) =
            (core::mem::take(&mut committee.class_weights), committee.parameters.dim);
        let changed = committee.rescale_in_place(logged, |options, survey, scaled, _| {
            rescale(options, survey, &mut ByClass { scaled, weights, dim })
        });
        committee.class_weights = weights;
        committee.remap_if(changed, logged)
    }

    fn choose(
        &self,
        committee: &mut Committee<'_>,
        examples: &Examples<'_>,
        entries: usize,
        trouble: Trouble,
    ) -> bool {
        committee.parameters.classes == 2 && Flat.choose(committee, examples, entries, trouble)
    }
}

/// A scaling that each class's weights follow, so that they predict the same until they are relearned.
struct ByClass<'a, 'b, 'm> {
    scaled: &'a mut InPlace<'b, 'm>,
    weights: &'a mut [f32],
    dim: usize,
}

impl Scaled for ByClass<'_, '_, '_> {
    fn scaling(&self) -> &Linear {
        self.scaled.summary
    }

    fn value(&self, slot: usize, k: usize) -> f32 {
        self.scaled.value(slot, k)
    }

    fn change(&mut self, k: usize, new: Scale) {
        let old = self.scaled.summary.column(k);
        for tile in
            self.weights.as_chunks_mut::<LANES>().0.chunks_exact_mut(self.dim.saturating_add(1))
        {
            let Ok([weights, intercepts]) = tile.get_disjoint_mut([k, self.dim]) else { break };
            for (weight, intercept) in weights.iter_mut().zip(intercepts) {
                [*weight, *intercept] = follow([*weight, *intercept], old, new);
            }
        }
        self.scaled.change(k, new);
    }

    fn upholds(&self, k: usize, scale: f32) -> bool {
        self.scaled.upholds(k, scale)
    }
}

/// Its map is the scaled row, beside a few wide bumps.
pub(super) struct Curved;

fn mean_words(parameters: &Parameters) -> usize {
    padded(coordinates(parameters) + FEW_LANDMARKS)
}

fn landmarks<'a>(parameters: &Parameters, maps: &'a mut [f32]) -> Landmarks<&'a mut [f32]> {
    Landmarks::view_mut(after_mut(maps, mean_words(parameters)), parameters.dim)
}

impl Variant for Curved {
    fn sizes(&self, parameters: &Parameters) -> [usize; 3] {
        let words = landmarks::words(parameters.dim, FEW_LANDMARKS);
        [FEW_LANDMARKS, words.saturating_add(mean_words(parameters)), 0]
    }

    fn adopt_summary(&self, committee: &mut Committee<'_>) {
        committee.set_extras(FEW_LANDMARKS, true);
        let parameters = committee.parameters;
        copy(committee.summary_landmarks, after_mut(committee.maps, mean_words(parameters)));
        landmarks(parameters, committee.maps).unsquash();
    }

    fn extend(&self, parameters: &Parameters, maps: &mut [f32], features: &mut [f32]) {
        landmarks(parameters, maps).extend(Shape::Bumps.mix(), features, coordinates(parameters));
    }

    fn publish(&self, committee: &mut Committee<'_>, _: usize) {
        let words = mean_words(committee.parameters);
        copy(after(committee.maps, words), committee.summary_landmarks);
        copy(first(committee.row, words), committee.maps);
        committee.publish_bumps(Shape::Bumps);
    }

    fn fit(&self, committee: &mut Committee<'_>, pool: &Rows<'_>, logged: Logged<'_>) -> bool {
        let rescaled = committee.rescale_in_place(logged, |options, survey, scaled, words| {
            rescale(
                options,
                survey,
                &mut Bent { scaled, summary: Landmarks::view_mut(words, options.dim) },
            )
        });
        let landmarks = &mut landmarks(committee.parameters, committee.maps);
        if rescaled {
            landmarks.change_head(|head| head.rows = 0.0);
        }
        let sample = Sample { pool, scaling: committee.summary };
        let changed = landmarks.refit(sample, committee.velocity, |landmarks, sample, features| {
            landmarks.fit_wide(sample, sharpness(sample.pool.dim()), features)
        });
        committee.remap_if(changed, logged)
    }

    fn forget_pool(&self, committee: &mut Committee<'_>) {
        landmarks(committee.parameters, committee.maps).change_head(|head| head.rows = 0.0);
    }

    fn resume_map(&self, committee: &mut Committee<'_>, logged: Logged<'_>) {
        committee.remap_if(true, logged);
    }
}

/// A curve's scaling. Its model undoes each change, so that it predicts the same until it is relearned.
struct Bent<'a, 'b, 'm> {
    scaled: &'a mut InPlace<'b, 'm>,
    summary: Landmarks<&'a mut [f32]>,
}

impl Scaled for Bent<'_, '_, '_> {
    fn scaling(&self) -> &Linear {
        self.scaled.summary
    }

    fn value(&self, slot: usize, k: usize) -> f32 {
        self.scaled.value(slot, k)
    }

    fn change(&mut self, k: usize, new: Scale) {
        let linear = &*self.scaled.summary;
        let (weight, intercept) = (linear.get(Array::Weight, k), linear.scalar(Scalar::Intercept));
        self.summary.undo(k, linear.column(k), new);
        self.scaled.change(k, new);
        self.scaled.summary.set(Array::Weight, k, weight);
        self.scaled.summary.set_scalar(Scalar::Intercept, intercept);
    }
}

impl Committee<'_> {
    /// `rescale` also gets the rest of a curve's summary.
    fn rescale_in_place(
        &mut self,
        Logged { entries, labels, .. }: Logged<'_>,
        rescale: impl FnOnce(&Options, &Survey<'_>, &mut InPlace<'_, '_>, &mut [f32]) -> bool,
    ) -> bool {
        let [middles, rests, spreads, ..] = self.by_feature.all();
        let survey = Survey { middles: [middles, rests], shifts: &[], spreads };
        let (rows, signs, noise) = (&mut self.walls.rows, &*self.squares, self.parameters.noise);
        let scaled = &mut InPlace { summary: self.summary, rows, signs, entries, labels, noise };
        rescale(&self.parameters.scaling(entries, labels), &survey, scaled, self.summary_landmarks)
    }
}
