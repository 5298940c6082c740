//! The samplers, the estimators and select, both the default's and the paper's, against exact
//! answers: the arc for separators in a plane, and enumeration for small disjunctions.

mod common;

use common::exact::*;
use common::*;
use dbal::paper::{self, Outcome, Problem};
use dbal::{Config, Noise, Rows};

const DENSITY: f64 = 0.25;
/// Every problem here has had its first few rows labelled.
const TOLD: [usize; 3] = [0, 1, 2];

fn plane() -> (Points, Arc) {
    let points = Points::sphere(2000, 2, 3);
    let arc = points.arc(&TOLD);
    (points, arc)
}

fn trials() -> (Trials, Sets) {
    let trials = Trials::new(2000, 9, DENSITY, 2, 1);
    let sets = trials.version_space(&TOLD, DENSITY);
    assert!(sets.sets.len() > 8);
    (trials, sets)
}

fn told<'a>(config: Config, pool: Rows<'a>, labels: &[i32]) -> Owned<'a> {
    let mut learner = learner(config, pool);
    labels.iter().enumerate().for_each(|(row, &label)| learner.record(row, label).unwrap());
    learner
}

fn default_on_plane(points: &Points, seed: u64) -> Owned<'_> {
    told(points.paper_config(Noise::None, 0.0, seed), points.rows(), &points.labels[..3])
}

fn default_on_trials(trials: &Trials, seed: u64) -> Owned<'_> {
    let mut config = trials.config(Noise::None, 0.0, seed);
    config.literals = Some(2);
    told(config, trials.rows(), &trials.labels()[..3])
}

fn published_after<'a>(
    problem: Problem,
    pool: Rows<'a>,
    labels: &[i32],
    seed: u64,
) -> Published<'a> {
    let mut config = paper::Config::new(problem, pool.dim());
    (config.seed, config.epsilon, config.points) = (seed, 0.1, 64);
    let mut learner = published(config, pool);
    TOLD.into_iter().for_each(|row| learner.tell(row, labels[row]).unwrap());
    learner
}

fn published_on_plane(points: &Points, seed: u64) -> Published<'_> {
    published_after(Problem::separators(2), points.rows(), &points.labels, seed)
}

fn published_on_trials(trials: &Trials, seed: u64) -> Published<'_> {
    let problem = Problem::Disjunctions { literals: 2, density: DENSITY as f32 };
    published_after(problem, trials.rows(), &trials.labels(), seed)
}

/// Pearson's test of independent draws of a cell's number, at a level of about 0.1%. A draw of no
/// cell fails at once.
fn assert_fit(draws: impl Iterator<Item = Option<usize>>, chances: &[f64]) {
    let mut counts = vec![0.0; chances.len()];
    draws.for_each(|cell| counts[cell.expect("an impossible draw")] += 1.0);
    let total: f64 = counts.iter().sum();
    // Cells that expect few draws are pooled with their neighbours.
    let (mut statistic, mut freedom, mut pooled) = (0.0, -1.0, (0.0, 0.0));
    for (count, chance) in counts.iter().zip(chances) {
        pooled = (pooled.0 + count, pooled.1 + chance * total);
        if pooled.1 >= 8.0 {
            statistic += (pooled.0 - pooled.1).powi(2) / pooled.1;
            (freedom, pooled) = (freedom + 1.0, (0.0, 0.0));
        }
    }
    assert!(freedom >= 7.0);
    assert!(statistic < freedom + 3.1 * f64::sqrt(2.0 * freedom) + 6.0, "{statistic} on {freedom}");
}

fn assert_fits_sets(draws: impl Iterator<Item = u128>, sets: &Sets) {
    let chances: Vec<f64> = sets.sets.iter().map(|&(_, chance)| chance).collect();
    assert_fit(draws.map(|draw| sets.sets.iter().position(|&(set, _)| set == draw)), &chances);
}

fn assert_fits_arc(draws: impl Iterator<Item = [f32; 2]>, arc: Arc) {
    let cell =
        |weights: [f32; 2]| Some((12.0 * arc.place(&weights)) as usize).filter(|&cell| cell < 12);
    assert_fit(draws.map(cell), &[1.0 / 12.0; 12]);
}

/// The mean of some estimates must be within four standard errors of the truth, and precise.
fn assert_unbiased(estimates: impl Iterator<Item = f64>, truth: f64) {
    let estimates: Vec<f64> = estimates.collect();
    let count = estimates.len() as f64;
    let mean = estimates.iter().sum::<f64>() / count;
    let error = estimates.iter().map(|x| (x - mean).powi(2)).sum::<f64>().sqrt() / count;
    assert!(
        (mean - truth).abs() < 4.0 * error && error < 0.025 * truth,
        "{mean} ± {error} for {truth}"
    );
}

/// Which of these rows one member votes 1 on. Each seed gives an independent draw.
fn votes_of(learner: &mut Owned<'_>, member: u64, rows: Rows<'_>) -> Vec<u8> {
    let mut votes = vec![0; rows.count()];
    learner.votes(&rows, &mut votes).unwrap();
    votes.iter().map(|votes| (votes >> member & 1) as u8).collect()
}

#[test]
fn the_default_draws_separators_evenly_from_the_arc() {
    let (points, arc) = plane();
    let turn = |step: usize| (step as f32 + 0.5) * std::f32::consts::TAU / 1440.0;
    let compass: Vec<f32> =
        (0..1440).flat_map(|step| [turn(step).cos(), turn(step).sin()]).collect();
    let draws = (0..1500).map(|seed| {
        // The weights point to the middle of the half that a member calls positive.
        let votes = votes_of(
            &mut default_on_plane(&points, seed),
            seed % 64,
            Rows::new(&compass, 2).unwrap(),
        );
        let sum =
            |k: usize| compass.chunks(2).zip(&votes).map(|(x, &vote)| x[k] * f32::from(vote)).sum();
        [sum(0), sum(1)]
    });
    // The compass has steps, so the arc's ends are known only to within one.
    assert_fits_arc(draws, Arc { start: arc.start - 0.0025, length: arc.length + 0.005 });
}

#[test]
fn the_default_draws_disjunctions_from_the_enumerated_posterior() {
    let trials = trials().0;
    let singles: Vec<u8> = (0..81).map(|cell| u8::from(cell % 10 == 0)).collect();
    for (noise, literals) in
        [(Noise::None, Some(2)), (Noise::None, None), (Noise::Auto, Some(2)), (Noise::Auto, None)]
    {
        let mut labels = trials.labels()[..if noise == Noise::Auto { 7 } else { 3 }].to_vec();
        labels[1] ^= i32::from(noise == Noise::Auto);
        let sizes = literals.map_or(0..=3, |size| size..=size);
        let posterior = Sets::prior(9, sizes, DENSITY).weighed(|set| {
            let is_wrong =
                |&row: &usize| i32::from(set & as_bits(trials.row(row)) != 0) != labels[row];
            let wrong = (0..labels.len()).filter(is_wrong).count() as f64;
            match noise {
                Noise::None => f64::from(wrong == 0.0),
                // The flip rate's Beta(1, 19) prior, integrated out.
                Noise::Auto => {
                    libm::tgamma(1.0 + wrong) * libm::tgamma(19.0 + labels.len() as f64 - wrong)
                }
            }
        });
        let draws = (0..1500).map(|seed| {
            let mut config = trials.config(noise, 0.0, seed);
            (config.literals, config.max_literals, config.sample_rows) = (literals, 3, 1);
            // A disjunction's votes on single features are its literals.
            let mut learner = told(config, Rows::new(&trials.items[..90], 9).unwrap(), &labels);
            as_bits(&votes_of(&mut learner, seed % 64, Rows::new(&singles, 9).unwrap()))
        });
        assert_fits_sets(draws, &posterior);
    }
}

#[test]
fn the_papers_samplers_draw_from_the_version_space() {
    let (points, arc) = plane();
    let mut learner = published_on_plane(&points, 0);
    let mut weights = [0.0; 2];
    assert_fits_arc((0..6000).map(|_| learner.draw(&mut weights).map(|()| weights).unwrap()), arc);

    let (trials, sets) = trials();
    let mut learner = published_on_trials(&trials, 0);
    let mut literals = [0.0; 9];
    let mut draw = || learner.draw(&mut literals).map(|()| as_bits(&literals.map(|on| on as u8)));
    assert_fits_sets((0..6000).map(|_| draw().unwrap()), &sets);
}

#[test]
fn hit_and_run_is_uniform_on_an_octant() {
    // By Archimedes, each coordinate of a uniform point on a sphere's octant is uniform.
    let axes = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];
    let mut learner =
        published_after(Problem::separators(3), Rows::new(&axes, 3).unwrap(), &[1; 3], 0);
    let mut weights = [0.0_f32; 3];
    let cells = (0..6000).map(|draw| {
        learner.draw(&mut weights).unwrap();
        (weights[draw % 3] > 0.0).then_some((10.0 * weights[draw % 3]) as usize)
    });
    assert_fit(cells, &[0.1; 10]);
}

/// A row whose two sides both matter.
fn dividing_row(sides: impl Fn(usize) -> [f64; 2], diameter: f64) -> usize {
    (3..).find(|&row| sides(row).iter().all(|&side| side > 0.06 * diameter)).unwrap()
}

#[test]
fn psi_of_fresh_pairs_is_unbiased_as_lemma_4_says() {
    fn check(mut learner: Published<'_>, diameter: f64, sides: impl Fn(usize) -> [f64; 2]) {
        let row = dividing_row(&sides, diameter);
        assert_unbiased((0..4000).map(|_| learner.diameter(2).unwrap()), diameter);
        for side in 0..2 {
            assert_unbiased(
                (0..8000).map(|_| learner.sides(row, 3).unwrap()[side]),
                sides(row)[side],
            );
        }
    }
    let ((points, arc), (trials, sets)) = (plane(), trials());
    check(published_on_plane(&points, 1), arc.diameter(), |row| arc.sides(points.row(row)));
    check(published_on_trials(&trials, 1), sets.diameter(), |row| sets.sides(trials.row(row)));
}

/// Checks the committee's estimates over 300 seeds, each with a sample of rows of its own.
fn check_estimates(
    estimate: impl Fn(u64) -> (dbal::Interval, dbal::Split),
    diameter: f64,
    sides: [f64; 2],
) {
    let estimates: Vec<_> = (0..300).map(estimate).collect();
    assert_unbiased(estimates.iter().map(|(interval, _)| interval.value.into()), diameter);
    assert_unbiased(estimates.iter().map(|(_, split)| split.plus.into()), sides[0]);
    assert_unbiased(estimates.iter().map(|(_, split)| split.minus.into()), sides[1]);
    let rho = estimates.iter().map(|(_, split)| f64::from(split.rho)).sum::<f64>() / 300.0;
    assert!((rho - (1.0 - sides[0].max(sides[1]) / diameter)).abs() < 0.05);

    let covered =
        estimates.iter().filter(|(i, _)| (i.low..=i.high).contains(&(diameter as f32))).count();
    let width = estimates.iter().map(|(i, _)| f64::from(i.high - i.low)).sum::<f64>() / 300.0;
    assert!(covered >= 276 && width < 0.6 * diameter, "{covered} covered, {width} wide");
}

#[test]
fn the_committees_estimates_are_unbiased_and_their_interval_covers() {
    let (points, arc) = plane();
    let row = dividing_row(|row| arc.sides(points.row(row)), arc.diameter());
    let estimate = |seed| {
        let (mut learner, sample) =
            (default_on_plane(&points, seed), Points::sphere(500, 2, 100 + seed));
        (
            learner.estimate_diameter(&sample.rows()).unwrap(),
            learner.estimate_split(&points.rows(), row, &sample.rows()).unwrap(),
        )
    };
    check_estimates(estimate, arc.diameter(), arc.sides(points.row(row)));

    let (trials, sets) = trials();
    let row = dividing_row(|row| sets.sides(trials.row(row)), sets.diameter());
    let estimate = |seed| {
        let (mut learner, sample) =
            (default_on_trials(&trials, seed), Trials::new(500, 9, DENSITY, 2, 100 + seed));
        (
            learner.estimate_diameter(&sample.rows()).unwrap(),
            learner.estimate_split(&trials.rows(), row, &sample.rows()).unwrap(),
        )
    };
    check_estimates(estimate, sets.diameter(), sets.sides(trials.row(row)));
}

/// Checks the true rho of each choice against the best of any row in the pool.
fn assert_near_best(
    choices: impl Iterator<Item = usize>,
    diameter: f64,
    sides: impl Fn(usize) -> [f64; 2],
) {
    let rho = |row| 1.0 - sides(row).into_iter().fold(0.0, f64::max) / diameter;
    let best = (0..2000).map(rho).fold(0.0, f64::max);
    let shares: Vec<f64> = choices.map(|row| rho(row) / best).collect();
    let mean = shares.iter().sum::<f64>() / shares.len() as f64;
    assert!(mean > 0.92 && shares.iter().all(|&share| share > 0.7), "{shares:?}");
    assert!((0..2000).map(rho).sum::<f64>() / 2000.0 < 0.7 * best, "any row would do");
}

#[test]
fn both_selects_choose_nearly_the_best_split() {
    let ask = |mut learner: Published<'_>| match learner.ask().unwrap() {
        Outcome::Question(row) => row,
        outcome => panic!("{outcome:?}"),
    };
    let (points, arc) = plane();
    let sides = |row| arc.sides(points.row(row));
    assert_near_best(
        (0..40).map(|seed| default_on_plane(&points, seed).ask().unwrap().unwrap()),
        arc.diameter(),
        sides,
    );
    assert_near_best(
        (0..8).map(|seed| ask(published_on_plane(&points, seed))),
        arc.diameter(),
        sides,
    );

    let (trials, sets) = trials();
    let sides = |row| sets.sides(trials.row(row));
    assert_near_best(
        (0..40).map(|seed| default_on_trials(&trials, seed).ask().unwrap().unwrap()),
        sets.diameter(),
        sides,
    );
    assert_near_best(
        (0..8).map(|seed| ask(published_on_trials(&trials, seed))),
        sets.diameter(),
        sides,
    );
}

#[test]
fn looking_at_the_estimates_changes_no_question() {
    let points = Points::sphere(500, 5, 4);
    let asked = run_until(&mut learner(points.config(0), points.rows()), &points.labels, |_| false);
    let mut watched = learner(points.config(0), points.rows());
    for (round, row) in asked.into_iter().enumerate() {
        watched.work(20 * round).unwrap();
        watched.estimate_diameter(&points.rows()).unwrap();
        watched.estimate_split(&points.rows(), row, &points.rows()).unwrap();
        assert_eq!(watched.ask(), Ok(Some(row)));
        watched.record(row, points.labels[row]).unwrap();
    }
}
