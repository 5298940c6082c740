//! All the maps of one pool, among which the labels choose.
//!
//! A Gaussian prior on the weights is a different prior after each map. None suits all data, and the
//! pool alone cannot say which does.

use super::directions::{self, DIRECTIONS, MOST_WHITENED, Sample};
use super::landmarks::{self, Landmarks, MOST_LANDMARKS, Mix};
use super::linear::{Array, Linear, Scale};
use super::rescale::{Options, Scaled, Survey, rescale};
use super::robust::SPREAD_PER_DISTANCE;
use crate::base::slices::{at, cast_mut, certain, copy};
use crate::kernel::math::max;
use crate::kernel::panel::Panel;
use crate::log::Examples;
use crate::rows::Rows;
use crate::rows::print::fingerprint;

/// Columns are of one kind, like pixels or an embedding, if so many have a like share of the variance.
const ALIKE_COLUMNS: f32 = 32.0;
/// The sharpness of the wide bumps, among rows of length 1.
const WIDE: f32 = 2.0;
/// The robust map is worth weighing if it gives a column a scale that differs by this factor.
const OTHER_SCALE: f32 = 2.0;
/// From this factor on it is the one to start with, or a rare class in that column could not be seen.
const HIDDEN: f32 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Means and standard deviations; with one scale for all, if the columns are of one kind.
    Standard,
    /// Medians: for long tails, bursts, and codes for "missing".
    Robust,
    /// For nearly equal columns whose difference matters.
    Whitened,
    /// For embeddings and images, and other columns that vary together.
    Principal,
    /// Near bumps, for clusters.
    Neighbours,
    /// Wide bumps, for a boundary that bends gently or closes round a class.
    Bumps,
    Blend,
}

impl Shape {
    pub(crate) const ALL: [Self; 7] = [
        Self::Standard,
        Self::Robust,
        Self::Whitened,
        Self::Principal,
        Self::Neighbours,
        Self::Bumps,
        Self::Blend,
    ];

    /// The typical lengths of its bumps, beside a row of length 1.
    pub(crate) fn mix(self) -> Mix {
        match self {
            Self::Neighbours => [1.5, 0.0],
            Self::Bumps => [0.0, 1.0],
            Self::Blend => [0.5, 0.4],
            _ => [0.0; 2],
        }
    }

    /// The bits of the linear maps.
    pub(crate) const LINEAR: u32 = Self::Neighbours.bit() - 1;

    pub(crate) const fn bit(self) -> u32 {
        1 << self as u32
    }

    pub(crate) fn is_curved(self) -> bool {
        self.bit() & Self::LINEAR == 0
    }

    /// The features that stand beside the row's own.
    pub(crate) fn extras(self) -> usize {
        match self {
            Self::Standard | Self::Robust => 0,
            Self::Whitened | Self::Principal => DIRECTIONS,
            _ => MOST_LANDMARKS,
        }
    }
}

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Head {
    /// The committee's map.
    in_use: u32,
    /// A bit for each map that differs enough from the others to be worth weighing.
    offered: u32,
    alike: u32,
    /// The length of the pool that the directions are from, or zero.
    rows: u32,
    /// A bit for each map that has failed, and how many labels showed that, and a hash of those.
    ruled_out: u32,
    witnesses: u32,
    witness_print: u32,
}

const HEAD: usize = size_of::<Head>() / 4;

pub(crate) struct Atlas<'a> {
    pub landmarks: &'a mut [f32],
    principal: Panel<'a>,
    whitening: Panel<'a>,
    pub standard: &'a mut Linear,
    pub robust: &'a mut Linear,
    head: &'a mut [u32],
    dim: usize,
}

/// A scaling that no row depends on, since the log holds them as they were given.
struct Given<'a>(&'a mut Linear, &'a Rows<'a>);

impl Scaled for Given<'_> {
    fn scaling(&self) -> &Linear {
        self.0
    }

    fn value(&self, slot: usize, k: usize) -> f32 {
        self.0.deviation(self.1, slot, k) * self.0.get(Array::Scale, k)
    }

    fn change(&mut self, k: usize, new: Scale) {
        self.0.set_column(k, new);
    }
}

impl<'a> Atlas<'a> {
    pub(crate) fn words(dim: usize, landmarks: usize) -> usize {
        let directions = DIRECTIONS.saturating_mul(dim + dim.min(MOST_WHITENED));
        landmarks::words(dim, landmarks) + directions + 2 * Linear::words(dim) + HEAD
    }

    #[inline(always)]
    pub(crate) fn view(mut words: &'a mut [f32], dim: usize, landmarks: usize) -> Self {
        let mut next = |length| certain(words.split_off_mut(..length));
        Self {
            landmarks: next(landmarks::words(dim, landmarks)),
            principal: Panel::over(next(DIRECTIONS * dim), dim),
            whitening: Panel::over(next(DIRECTIONS * dim.min(MOST_WHITENED)), dim),
            standard: Linear::of_mut(cast_mut(next(Linear::words(dim)))),
            robust: Linear::of_mut(cast_mut(next(Linear::words(dim)))),
            head: cast_mut(next(HEAD)),
            dim,
        }
    }

    fn head(&self) -> Head {
        bytemuck::cast::<[u32; HEAD], _>(certain(self.head.first_chunk().copied()))
    }

    fn set_head(&mut self, head: Head) {
        copy(&bytemuck::cast::<_, [u32; HEAD]>(head), self.head);
    }

    /// Takes on the map of a summary, as far as that holds it, and returns it.
    pub(crate) fn start_from(&mut self, scaling: &Linear, landmarks: &[f32]) -> Shape {
        self.standard.copy_scaling(scaling);
        self.robust.copy_scaling(scaling);
        copy(landmarks, self.landmarks);
        let landmarks::Head { mix, softness, .. } = self.landmarks().head();
        let shape = Shape::ALL.into_iter().find(|it| it.mix() == mix).unwrap_or(Shape::Standard);
        if !shape.is_curved() {
            self.landmarks().change_head(|head| head.rows = 0.0);
        }
        let alike = (shape.is_curved() && softness == 0.0).into();
        self.set_head(Head { in_use: shape as u32, alike, ..Head::default() });
        shape
    }

    pub(crate) fn in_use(&self) -> Shape {
        Shape::ALL.get(self.head().in_use as usize).copied().unwrap_or(Shape::Standard)
    }

    pub(crate) fn take_up(&mut self, shape: Shape) {
        self.set_head(Head { in_use: shape as u32, ..self.head() });
    }

    /// A bit for each map that may be taken up.
    pub(crate) fn offers(&self) -> u32 {
        self.head().offered & !self.head().ruled_out
    }

    pub(crate) fn is_offered(&self, shape: Shape) -> bool {
        self.offers() & shape.bit() != 0
    }

    /// Rules out these maps too, for as long as the examples so far stand. With none, it only looks
    /// whether the earlier ones still do.
    pub(crate) fn rule_out(&mut self, maps: u32, examples: &Examples<'_>) {
        let print = |count: usize| {
            let slots = 0..count.min(examples.count());
            slots.fold(0, |sum, slot| {
                fingerprint(&[sum, examples.log.print(slot), examples.label(slot).into()])
            })
        };
        let mut head = self.head();
        if head.ruled_out != 0 && print(head.witnesses as usize) != head.witness_print {
            head.ruled_out = 0;
        }
        if maps & !head.ruled_out != 0 {
            (head.ruled_out, head.witnesses) = (head.ruled_out | maps, examples.count() as u32);
            head.witness_print = print(examples.count());
        }
        self.set_head(head);
    }

    /// Has the next fit find the directions and the landmarks anew.
    pub(crate) fn forget_pool(&mut self) {
        self.set_head(Head { rows: 0, ..self.head() });
        self.landmarks().change_head(|head| head.rows = 0.0);
    }

    /// The map to start with, before any label has had its say.
    pub(crate) fn first_choice(&self, curved: bool) -> Shape {
        let alike = self.head().alike != 0;
        match curved {
            true if alike => Shape::Neighbours,
            true => Shape::Blend,
            _ if !alike && self.hides_a_column() && self.is_offered(Shape::Robust) => Shape::Robust,
            _ if self.dim > DIRECTIONS && self.is_offered(Shape::Principal) => Shape::Principal,
            _ => Shape::Standard,
        }
    }

    /// Whether far values set a standard scale on which a column's other values look equal.
    fn hides_a_column(&self) -> bool {
        let mut scales =
            self.standard.array(Array::Scale).iter().zip(self.robust.array(Array::Scale));
        scales.any(|(standard, &robust)| robust > HIDDEN * standard)
    }

    /// Curved maps squash each column's far values, unless the columns are of one kind.
    fn is_robust(&self, shape: Shape) -> bool {
        shape == Shape::Robust || (shape.is_curved() && self.head().alike == 0)
    }

    pub(crate) fn scaling(&self, shape: Shape) -> &Linear {
        if self.is_robust(shape) { self.robust } else { self.standard }
    }

    pub(crate) fn into_scaling(self) -> &'a Linear {
        if self.is_robust(self.in_use()) { self.robust } else { self.standard }
    }

    pub(crate) fn landmarks(&mut self) -> Landmarks<&mut [f32]> {
        Landmarks::view_mut(self.landmarks, self.dim)
    }

    pub(crate) fn directions(&self, shape: Shape) -> Option<&Panel<'a>> {
        match shape {
            Shape::Whitened => Some(&self.whitening),
            Shape::Principal => Some(&self.principal),
            _ => None,
        }
    }

    /// Turns a scaled row into its features. Those that stand beside it begin at place `start`.
    pub(crate) fn extend(&mut self, shape: Shape, features: &mut [f32], start: usize) {
        if shape.is_curved() {
            self.landmarks().extend(shape.mix(), features, start);
        } else if let Some(directions) = self.directions(shape) {
            let (row, rest) = certain(features.split_at_mut_checked(start));
            copy(&directions.tile_dots(row), rest);
        }
    }

    /// Takes on what a survey found: the medians, and the moments. Returns whether any scale changed.
    pub(crate) fn rescale(
        &mut self,
        options: &Options,
        [medians, moments]: [Survey<'_>; 2],
        logged: &Rows<'_>,
        curved: bool,
    ) -> bool {
        // A separator can learn a rare flag only if that has a scale of its own.
        let counts = |&k: &usize| curved || !is_flag([medians, moments], k);
        let spreads = (0..options.dim).filter(counts).map(|k| at(moments.spreads, k));
        let alike = !options.standardize || effective_columns(spreads) >= ALIKE_COLUMNS;
        let shared = &Options { standardize: !alike, ..*options };
        let standard = rescale(shared, &moments, &mut Given(self.standard, logged));
        let robust =
            options.standardize && rescale(options, &medians, &mut Given(self.robust, logged));
        // A stream's medians can jump between two clusters for ever, which must not unsettle another map.
        let is_idle =
            options.drift.is_some() && options.labels > 0 && !self.is_robust(self.in_use());
        let changed = standard || (robust && !is_idle);
        if robust {
            self.landmarks().change_head(|head| head.rows = 0.0);
        }
        if changed {
            self.set_head(Head { alike: alike.into(), ruled_out: 0, ..self.head() });
            self.forget_pool();
        }
        changed
    }

    /// Finds the directions, unless those that it has are from nearly as many rows. Says whether it did.
    pub(crate) fn find_directions(
        &mut self,
        pool: &Rows<'_>,
        any: bool,
        scratch: &mut [f32],
    ) -> bool {
        if pool.count() / 2 < self.head().rows as usize {
            return false;
        }
        let sample = Sample { pool, scaling: self.standard };
        let scales = self.standard.array(Array::Scale).iter().zip(self.robust.array(Array::Scale));
        let differs = |(&a, &b): (&f32, &f32)| max(a, b) > OTHER_SCALE * a.min(b);
        let linear = [
            true,
            any && { scales }.any(differs),
            any && directions::whitening(sample, &mut self.whitening, scratch),
            any && directions::principal(sample, &mut self.principal, scratch),
        ];
        let offered = linear.iter().rfold(u32::MAX, |bits, &on| bits << 1 | u32::from(on));
        self.set_head(Head { offered, rows: pool.count() as u32, ..self.head() });
        true
    }

    /// The same for the landmarks.
    pub(crate) fn find_landmarks(&mut self, pool: &Rows<'_>, scratch: &mut [f32]) -> bool {
        let squashed = self.is_robust(Shape::Blend);
        let scaling = if squashed { &*self.robust } else { &*self.standard };
        let landmarks = &mut Landmarks::view_mut(self.landmarks, self.dim);
        landmarks.refit(Sample { pool, scaling }, scratch, |landmarks, sample, features| {
            if squashed {
                landmarks.fit_squash(sample, features)
            } else {
                landmarks.unsquash()
            }
            landmarks.fit_wide(sample, WIDE, features);
            landmarks.fit_near(sample, features);
        })
    }
}

/// Whether a column has the variance of one that takes only two values.
fn is_flag([medians, moments]: [Survey<'_>; 2], k: usize) -> bool {
    let spread = at(moments.spreads, k);
    let step = at(medians.spreads, k) / SPREAD_PER_DISTANCE / spread;
    let shift = at(moments.shifts, k).abs() / spread;
    (shift * (step - shift) - 1.0).abs() < 0.01
}

/// How many equal columns would share out the variance as evenly as these spreads do.
fn effective_columns(spreads: impl Iterator<Item = f32> + Clone) -> f32 {
    let widest = spreads.clone().fold(f32::MIN_POSITIVE, max);
    let shares = spreads.map(|spread| (spread / widest) * (spread / widest));
    let [sum, squares] = shares.fold([0.0; 2], |[sum, squares], it| [sum + it, squares + it * it]);
    sum * sum / max(squares, 1.0)
}
