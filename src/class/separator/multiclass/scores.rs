//! The summary for more than two classes, and how it predicts.

use super::super::curve;
use crate::base::limits::MAX_CLASSES;
use crate::base::slices::{after, at, cast, certain, first, put, run_mut, up_to};
use crate::class::predictor::Scorer;
use crate::kernel::math::{SOFTMAX, max};
use crate::kernel::panel::Line;
use crate::kernel::{LANES, dispatch, padded};
use crate::map::landmarks::{self, Landmarks};
use crate::map::linear::{Linear, Scalar};
use crate::rows::Rows;

/// Room for one row's scores.
pub(super) type ByClass = [Line; MAX_CLASSES / LANES];

/// Each class's mean weights, which follow the words of a summary for two. Those give only the map
/// and the noise. The classes lie abreast in tiles, each with a line for each column, one for the
/// intercept, and one for each bump.
#[derive(Clone, Copy)]
pub(in super::super) struct Scores<'a> {
    lines: &'a [Line],
    dim: usize,
    /// Lines in a tile.
    length: usize,
}

impl<'a> Scores<'a> {
    pub(in super::super) fn words(dim: usize, classes: usize, landmarks: usize) -> usize {
        padded(classes) * (dim + 1 + landmarks)
    }

    #[inline(always)]
    pub(super) fn view(words: &'a [f32], dim: usize, classes: usize) -> Self {
        Self { lines: words.as_chunks().0, dim, length: words.len() / padded(classes).max(1) }
    }

    /// Takes a whole summary apart: the scaling, a curve's landmarks, and the weights.
    pub(in super::super) fn split(
        summary: &'a [u32],
        dim: usize,
        classes: usize,
        curved: bool,
    ) -> (&'a Linear, &'a [f32], Self) {
        let (front, back) =
            certain(summary.split_at_checked(two_class_words(summary.len(), dim, classes, curved)));
        let (linear, landmarks) = certain(front.split_at_checked(Linear::words(dim)));
        (Linear::of(linear), cast(landmarks), Self::view(cast(back), dim, classes))
    }

    pub(in super::super) fn weight(self, class: usize, feature: usize) -> f32 {
        at(self.lines, class / LANES * self.length + feature)[class % LANES]
    }

    #[inline(always)]
    fn tiles(self) -> impl Iterator<Item = &'a [Line]> {
        self.lines.chunks_exact(self.length.max(1))
    }

    #[inline(always)]
    pub(super) fn intercepts(self) -> ByClass {
        let mut scores = ByClass::default();
        scores.iter_mut().zip(self.tiles()).for_each(|(out, tile)| *out = at(tile, self.dim));
        scores
    }

    /// Adds what some features contribute: the columns from `start` on, or else the bumps.
    #[inline(always)]
    pub(super) fn add(self, start: Option<usize>, features: &[f32], scores: &mut ByClass) {
        let (start, end) = start.map_or((self.dim + 1, self.length), |start| (start, self.dim));
        for (scores, tile) in scores.iter_mut().zip(self.tiles()) {
            let mut sums = *scores;
            for (line, feature) in after(tile, start).iter().zip(up_to(features, end - start)) {
                sums.iter_mut().zip(line).for_each(|(sum, weight)| *sum += weight * feature);
            }
            *scores = sums;
        }
    }
}

/// How many of a summary's words come before the classes' weights.
fn two_class_words(words: usize, dim: usize, classes: usize, curved: bool) -> usize {
    if !curved {
        return Linear::words(dim);
    }
    let least = Linear::words(dim) + landmarks::words(dim, 0) + Scores::words(dim, classes, 0);
    let each = landmarks::words(dim, 1) - landmarks::words(dim, 0) + padded(classes);
    Linear::words(dim) + landmarks::words(dim, words.saturating_sub(least) / each.max(1))
}

/// The labels of the largest score and of the next, the lower of any that tie.
#[inline(always)]
pub(super) fn top_two(scores: &[f32]) -> [usize; 2] {
    let (mut first, mut second) = ((0, f32::MIN), (1, f32::MIN));
    for (label, &score) in scores.iter().enumerate() {
        if score > first.1 {
            (first, second) = ((label, score), if label > 0 { first } else { second });
        } else if score > second.1 {
            second = (label, score);
        }
    }
    [first.0, second.0]
}

pub(in super::super) struct Argmax {
    pub curved: bool,
}

impl Argmax {
    /// Hands `visit` each row's place and its scores.
    #[inline(never)]
    fn score(
        &self,
        summary: &[u32],
        classes: usize,
        rows: &Rows<'_>,
        visit: &mut dyn FnMut(usize, &[f32]),
    ) {
        let (linear, landmarks, weights) = Scores::split(summary, rows.dim(), classes, self.curved);
        let landmarks = self.curved.then(|| Landmarks::view(landmarks, rows.dim()));
        let landmarks = landmarks.filter(|it| it.head().mix != [0.0; 2]);
        dispatch!(simd => for row in 0..rows.count() {
            let scores = &mut weights.intercepts();
            match &landmarks {
                Some(landmarks) => landmarks.features(simd, linear, rows, row, #[inline(always)] |start, features| weights.add(start, features, scores)),
                None => linear.read_in_pieces(rows, row, #[inline(always)] |start, piece| weights.add(Some(start), piece, scores)),
            }
            visit(row, first(scores.as_flattened(), classes));
        });
    }
}

impl Scorer for Argmax {
    fn is_whole(&self, summary: &[u32], dim: usize, classes: usize) -> bool {
        let words = two_class_words(summary.len(), dim, classes, self.curved);
        let Some((front, back)) = summary.split_at_checked(words) else { return false };
        let landmarks = landmarks::count_in(words - Linear::words(dim), dim);
        back.len() == Scores::words(dim, classes, landmarks)
            && (!self.curved || curve::is_whole(front, dim))
    }

    fn predict(&self, summary: &[u32], classes: usize, rows: &Rows<'_>, labels: &mut [i32]) {
        self.score(summary, classes, rows, &mut |row, scores| {
            put(labels, row, top_two(scores)[0] as i32)
        });
    }

    fn predict_proba(&self, summary: &[u32], classes: usize, rows: &Rows<'_>, chances: &mut [f32]) {
        let linear = Linear::of(first(summary, Linear::words(rows.dim())));
        let coin = 2.0 * linear.scalar(Scalar::FlipRate);
        self.score(summary, classes, rows, &mut |row, scores| {
            let (best, chances) = (at(scores, top_two(scores)[0]), run_mut(chances, row, classes));
            for (chance, score) in chances.iter_mut().zip(scores) {
                *chance = libm::expf(max(SOFTMAX * linear.certainty(score - best), -60.0));
            }
            let share = (1.0 - coin) / chances.iter().sum::<f32>();
            chances.iter_mut().for_each(|chance| *chance = coin / classes as f32 + share * *chance);
        });
    }
}
