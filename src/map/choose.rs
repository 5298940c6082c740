//! Weighs the maps by their evidence: to change to a better one, and to find the rows on which the
//! committee's map may be misleading it.

use super::atlas::{Atlas, Shape};
use super::evidence::{Assumed, Filter};
use super::landmarks::MOST_LANDMARKS;
use super::linear::cap_length;
use crate::base::label::Noise;
use crate::base::slices::{after, at, certain, first_mut, put};
use crate::kernel::math::{max, normal_cdf};
use crate::kernel::{LANES, padded};
use crate::log::Examples;
use crate::rows::Rows;

/// The time grows with the cube of the labels, so only the first and the last half of so many count.
const MOST_LABELS: usize = 256;
/// A map takes over once it has made the labels `e` to this power times as likely.
const LEAD: f32 = 2.0;
/// Labels that are nearly all of one class favour whichever map makes the rows look most alike.
const FEWEST_OF_A_CLASS: usize = 3;
/// A map is judged at the best of these. With no noise it is the first, with hardly any flips.
const BLURS: [f32; 3] = [0.01, 0.1, 0.5];
const FLIP_RATES: [f32; 2] = [0.02, 0.002];
/// A map with less than this share of the evidence has no say on rows.
const LEAST_SAY: f32 = 0.03;

/// The floats of scratch that a [`Jury`] needs.
pub(crate) fn scratch_size(dim: usize, capacity: usize, classes: usize) -> usize {
    let width = dim + 1 + MOST_LANDMARKS;
    Filter::size(capacity.min(MOST_LABELS), width, classes).saturating_add(padded(width))
}

pub(crate) struct Jury<'a, 'm> {
    pub atlas: Atlas<'m>,
    pub examples: &'a Examples<'a>,
    pub classes: usize,
    pub noise: Noise,
    pub bias: bool,
    pub scratch: &'a mut [f32],
}

/// For each map that was weighed, its evidence and what it does best to assume.
#[derive(Clone, Copy)]
pub(crate) struct Findings([Option<(f32, Assumed)>; Shape::ALL.len()]);

impl Findings {
    fn weighed(self) -> impl Iterator<Item = (Shape, f32, Assumed)> {
        let all = Shape::ALL.into_iter().zip(self.0);
        all.filter_map(|(shape, found)| found.map(|(evidence, assumed)| (shape, evidence, assumed)))
    }

    /// Of the maps that are `allowed`, any that should take over from the one in use.
    pub(crate) fn successor(self, in_use: Shape, allowed: impl Fn(Shape) -> bool) -> Option<Shape> {
        let (mut best, mut most) = (in_use, f32::NEG_INFINITY);
        for (shape, evidence, _) in self.weighed().filter(|found| allowed(found.0)) {
            let merit = if shape == in_use { evidence + LEAD } else { evidence };
            if merit > most {
                (best, most) = (shape, merit);
            }
        }
        (best != in_use).then_some(best)
    }
}

impl Jury<'_, '_> {
    /// Weighs the maps on offer that are `wanted`, if there are two or more.
    pub(crate) fn weigh(&mut self, wanted: impl Fn(Shape) -> bool) -> Findings {
        let in_use = self.atlas.in_use();
        let shapes = Shape::ALL.map(|it| (self.atlas.is_offered(it) && wanted(it)).then_some(it));
        let any_other = (self.has_two_classes() || !self.atlas.is_offered(in_use))
            && shapes.iter().flatten().any(|&shape| shape != in_use);
        let own = shapes.into_iter().flatten().find(|&shape| shape == in_use);
        let flip_rate = FLIP_RATES[usize::from(self.noise == Noise::None)];
        let (mut findings, mut blurs) =
            ([None; _], if self.noise == Noise::None { 1 } else { BLURS.len() });
        // A map that needs more blur than the one in use is no better, so that one goes first.
        let others = shapes.into_iter().flatten().filter(|&shape| shape != in_use);
        for shape in own.into_iter().chain(others).filter(|_| any_other) {
            let mut best = None;
            self.with_filter(shape, &mut |filter, _| {
                for (place, &blur) in BLURS.iter().take(blurs).enumerate() {
                    let assumed = Assumed { blur, flip_rate };
                    let evidence = filter.learn(assumed);
                    if best.is_none_or(|(most, _)| evidence > most) {
                        best = Some((evidence, assumed));
                        blurs = if shape == in_use { place + 1 } else { blurs };
                    }
                }
            });
            put(&mut findings, shape as usize, best);
        }
        Findings(findings)
    }

    fn has_two_classes(&self) -> bool {
        let is_common = |class: &usize| {
            let mut slots = (0..self.examples.count())
                .filter(|&slot| usize::from(self.examples.label(slot)) == *class);
            slots.nth(FEWEST_OF_A_CLASS - 1).is_some()
        };
        (0..self.classes).filter(is_common).nth(1).is_some()
    }

    /// Adds to `risks`, for each of some rows of the pool, the chance that the other maps give to
    /// its label not being the one that is expected.
    pub(crate) fn doubt(
        &mut self,
        findings: Findings,
        pool: &Rows<'_>,
        rows: &[u32],
        expected: &[f32],
        risks: &mut [f32],
    ) {
        let most = findings.weighed().fold(f32::NEG_INFINITY, |most, found| max(most, found.1));
        let weight = |evidence: f32| libm::expf(max(evidence - most, -30.0));
        let total: f32 = findings.weighed().map(|found| weight(found.1)).sum();
        let in_use = self.atlas.in_use();
        for (shape, evidence, assumed) in findings.weighed() {
            let say = weight(evidence) / total;
            if shape == in_use || say < LEAST_SAY {
                continue;
            }
            self.with_filter(shape, &mut |filter, map| {
                filter.learn(assumed);
                for (start, rows) in (0..).step_by(LANES).zip(rows.chunks(LANES)) {
                    for (lane, &row) in rows.iter().enumerate() {
                        map(pool, row as usize, &mut |features| {
                            filter.set_unlabelled(lane, features)
                        });
                    }
                    let certainties = filter.certainties(after(expected, start));
                    for (place, certainty) in (start..start + rows.len()).zip(certainties) {
                        let chance = normal_cdf(-certainty);
                        put(risks, place, at(risks, place) + say * chance);
                    }
                }
            });
        }
    }

    /// Hands `body` a filter that holds the labelled rows under a map, and that map.
    fn with_filter(&mut self, shape: Shape, body: &mut dyn FnMut(&mut Filter<'_>, Mapper<'_>)) {
        let (labels, atlas, bias) = (self.examples.count(), &mut self.atlas, self.bias);
        let logged = &self.examples.log.rows(labels);
        let start = logged.dim() + usize::from(bias);
        let width = start + shape.extras();
        let (features, scratch) = certain(self.scratch.split_at_mut_checked(padded(width)));
        let map: Mapper<'_> = &mut |rows, row, then| {
            features.fill(0.0);
            atlas.scaling(shape).read(rows, row, bias, features);
            atlas.extend(shape, features, start);
            cap_length(first_mut(features, padded(width)));
            then(features);
        };
        let filter = &mut Filter::new(scratch, labels.min(MOST_LABELS), width, self.classes);
        let is_kept = |slot: &usize| (*slot).min(labels - 1 - slot) < MOST_LABELS / 2;
        for slot in (0..labels).filter(is_kept) {
            map(logged, slot, &mut |features| filter.push(features, self.examples.label(slot)));
        }
        body(filter, map);
    }
}

/// Hands on the features of one of some rows.
type Mapper<'a> = &'a mut dyn FnMut(&Rows<'_>, usize, &mut dyn FnMut(&[f32]));
