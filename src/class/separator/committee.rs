//! The memory of a committee of separators.

use super::billiard::Flight;
use super::noise::Level;
use super::variant::Variant;
use super::walls::Walls;
use crate::base::arena::{Arena, Layout};
use crate::base::label::Noise;
use crate::base::slices::{at, cast_mut, certain, first_mut, put, run_mut};
use crate::class::parameters::Parameters;
use crate::class::posterior::ABREAST;
use crate::kernel::panel::Panel;
use crate::kernel::{padded, small_functions};
use crate::map::linear::Linear;

/// Arrays of one length, side by side. One slice for them all keeps the stack small.
pub(super) struct Arrays<'a, const COUNT: usize>(pub &'a mut [f32]);

impl<const COUNT: usize> Arrays<'_, COUNT> {
    #[inline(always)]
    pub(super) fn all(&mut self) -> [&mut [f32]; COUNT] {
        self.fronts(self.0.len() / COUNT)
    }

    /// The first `length` of each.
    #[inline(always)]
    pub(super) fn fronts(&mut self, length: usize) -> [&mut [f32]; COUNT] {
        self.runs(0, length)
    }

    small_functions! {
        /// Run number `index` of each.
        pub(super) fn runs(&mut self, index: usize, length: usize) -> [&mut [f32]; COUNT] {
            let (whole, mut rest) = (self.0.len() / COUNT, &mut *self.0);
            let mut runs: [&mut [f32]; COUNT] = core::array::from_fn(|_| Default::default());
            for run in &mut runs {
                *run = run_mut(certain(rest.split_off_mut(..whole)), index, length);
            }
            runs
        }
    }
}

/// The few numbers that last from call to call.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Motion {
    /// The tangent of an average flight's duration, tuned to the bounces that it may cost.
    pub duration: f32,
    /// Steps of a flight that had to be finished at once. They still pass, idly, so that a save
    /// does not change how far a given number of steps gets.
    pub steps_done_early: u32,
    /// The members in flight, the labels that they are moving among, and the walls within reach.
    pub flyers: u32,
    pub labels: u32,
    pub walls: u32,
    /// The walls that the Gram matrix covers so far, and those that it then had room for.
    pub covered: u32,
    pub gram_labels: u32,
    /// The features that stand beside a row's own, and whether they make the map curved.
    pub extras: u32,
    pub is_curved: u32,
    padding: [u32; 7],
}

pub(super) struct Committee<'a> {
    pub parameters: &'a Parameters,
    pub variant: &'static dyn Variant,
    pub summary: &'a mut Linear,
    /// The rest of a curve's summary.
    pub summary_landmarks: &'a mut [f32],
    /// With more than two classes, what follows that: see [`Scores`](super::multiclass::Scores).
    pub class_weights: &'a mut [f32],
    /// For a curve, the members' mean. Then the words of the variant's maps.
    pub maps: &'a mut [f32],
    /// Coordinates of a member: the columns, the bias if there is one, and the map's extras.
    pub dim: usize,
    pub members: Panel<'a>,
    pub blurs: &'a mut [f32],
    pub flip_rates: &'a mut [f32],
    /// One over each member's length.
    pub shrinks: &'a mut [f32],
    pub motion: &'a mut Motion,
    pub flights: &'a mut [Flight],
    pub walls: Walls<'a>,
    /// Each logged row's squared length, with the sign of its label.
    pub squares: &'a mut [f32],
    // The rest is scratch: by coordinate, by member, by label, and by feature.
    pub row: &'a mut [f32],
    /// One run for each flight.
    pub positions: &'a mut [f32],
    pub velocity: &'a mut [f32],
    pub margins: &'a mut [f32],
    pub by_label: Arrays<'a, 4>,
    pub by_feature: Arrays<'a, 5>,
    pub spare: &'a mut [f32],
}

/// The features that come before a map's extras.
pub(super) fn coordinates(parameters: &Parameters) -> usize {
    parameters.dim + usize::from(parameters.separator.bias)
}

impl<'a> Committee<'a> {
    #[inline(always)]
    pub(super) fn plan(
        parameters: &Parameters,
        variant: &impl Variant,
        scores: usize,
        layout: &mut Layout,
    ) {
        let [most_extras, maps, spare] = variant.sizes(parameters);
        let (dim, with_gram) =
            (coordinates(parameters) + most_extras, variant.gram_labels(parameters));
        let (members, labels) = (padded(parameters.members), padded(parameters.capacity));
        let lanes = if with_gram > 0 { ABREAST } else { 1 };
        // Whole cache lines come first, so that they keep the arena's alignment.
        layout.add::<Motion>(1);
        let (width, by_label) = (padded(dim), labels.max(members).max(lanes * padded(with_gram)));
        let by_member =
            [(scores * members).saturating_mul(dim), members, members, scores * members, members];
        // A flight among more than two classes has a position for each, and walls by class and label.
        let (positions, tables) =
            if scores > 1 { (scores + 1, 2 * scores * labels) } else { (lanes, 0) };
        for length in by_member.into_iter().chain([width, positions * width, width, labels]) {
            layout.add::<f32>(length);
        }
        layout.add_unwritten::<f32>(4 * by_label);
        Walls::plan(layout, parameters.capacity, with_gram, dim);
        layout.add_unwritten::<f32>(padded(spare).max(tables));
        layout.add::<f32>(maps);
        layout.add::<f32>(5 * parameters.dim);
        layout.add::<Flight>(lanes);
    }

    #[inline(always)]
    pub(super) fn open<'m: 'a>(
        parameters: &'a Parameters,
        variant: &'static impl Variant,
        summary: &'a mut [u32],
        arena: &mut Arena<'m>,
        run: impl FnOnce(&mut Self),
    ) {
        let [motion, ..]: &mut [Motion] = arena.take() else { return };
        let dim = coordinates(parameters) + motion.extras as usize;
        let (summary, rest) = certain(summary.split_at_mut_checked(Linear::words(parameters.dim)));
        // Filling the fields where they lie keeps a second copy of them off the stack.
        let committee = &mut Self {
            parameters,
            variant,
            summary: Linear::of_mut(summary),
            summary_landmarks: cast_mut(rest),
            class_weights: &mut [],
            maps: &mut [],
            spare: &mut [],
            dim,
            motion,
            members: Panel::over(&mut [], dim),
            walls: Walls::empty(variant.gram_labels(parameters), dim),
            flights: &mut [],
            blurs: &mut [],
            flip_rates: &mut [],
            shrinks: &mut [],
            squares: &mut [],
            row: &mut [],
            positions: &mut [],
            velocity: &mut [],
            margins: &mut [],
            by_label: Arrays(&mut []),
            by_feature: Arrays(&mut []),
        };
        committee.take(arena);
        run(committee);
    }

    #[inline(never)]
    fn take<'m: 'a>(&mut self, arena: &mut Arena<'m>) {
        self.members = Panel::over(arena.take(), self.dim);
        self.blurs = arena.take();
        self.flip_rates = arena.take();
        self.margins = arena.take();
        self.shrinks = arena.take();
        self.row = arena.take();
        self.positions = arena.take();
        self.velocity = arena.take();
        self.squares = arena.take();
        self.by_label = Arrays(arena.take());
        self.walls.take(arena);
        self.spare = arena.take();
        self.maps = arena.take();
        self.by_feature = Arrays(arena.take());
        self.flights = arena.take();
    }

    /// The scratch `row`, as far as the map in use fills it.
    #[inline(always)]
    pub(super) fn mapped(&mut self) -> &mut [f32] {
        first_mut(self.row, padded(self.dim))
    }

    pub(super) fn is_curved(&self) -> bool {
        self.motion.is_curved != 0
    }

    pub(super) fn is_noisy(&self) -> bool {
        self.parameters.noise == Noise::Auto
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn level(&self, member: usize) -> Level {
        Level { blur: at(self.blurs, member), flip_rate: at(self.flip_rates, member) }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn set_level(&mut self, member: usize, level: Level) {
        put(self.blurs, member, level.blur);
        put(self.flip_rates, member, level.flip_rate);
    }
}
