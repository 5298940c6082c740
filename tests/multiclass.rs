//! More than two classes.

mod common;

use common::multiclass::*;
use common::*;
use dbal::class::Class;
use dbal::*;
use rand::RngExt;
use rand_distr::Beta;

const MODELS: [&dyn Class; 4] =
    [&Separator, &Curve, &SmallMulticlassSeparator, &SmallMulticlassCurve];

fn blobs(classes: usize) -> Points {
    Points::blobs(1200, 4, classes, 6.0, 1.0 / classes as f64, 3)
}

/// A learner that knows the labels of the first so many rows.
fn taught<'a>(points: &'a Points, config: Config, labels: usize) -> Owned<'a> {
    let mut learner = learner(config, points.rows());
    learner.tell_many(&Vec::from_iter(0..labels), &points.labels[..labels]).unwrap();
    learner
}

fn error(learner: &Owned<'_>, points: &Points) -> f64 {
    disagreement(&predictions(learner, points.rows()), &points.labels)
}

/// By rejection: for each point, the posterior's chance of each of three classes, given the first so many
/// labels. A draw from the prior is kept if the labels that it makes up are those.
fn exact_shares(points: &Points, labels: usize, noise: Noise) -> Vec<[f64; 3]> {
    let (rng, dim) = (&mut rng(1), points.dim);
    let (mut shares, mut kept) = (vec![[0.0; 3]; points.labels.len()], 0);
    while kept < 3000 {
        let weights = gaussian(rng, 3 * dim);
        let scores = |row| weights.chunks(dim).map(move |it| dot(it, points.row(row)));
        let (blur, coin) = match noise {
            Noise::Auto => (
                rng.random_range(0.003_f32.sqrt()..1.0).powi(2),
                rng.sample(Beta::new(1.0, 19.0).unwrap()),
            ),
            Noise::None => (0.0, 0.0),
        };
        let fits = (0..labels).all(|row| {
            let blurred =
                argmax(scores(row).zip(gaussian(rng, 3)).map(|(score, xi)| score + blur * xi));
            points.labels[row]
                == if rng.random_bool(coin) { rng.random_range(0..3) } else { blurred }
        });
        for (row, shares) in shares.iter_mut().enumerate().filter(|_| fits) {
            shares[argmax(scores(row)) as usize] += 1.0 / 3000.0;
        }
        kept += usize::from(fits);
    }
    shares
}

#[test]
fn the_committee_matches_exact_draws_by_rejection() {
    for (noise, dim, seed) in [(Noise::None, 2, 1), (Noise::None, 3, 2), (Noise::Auto, 3, 2)] {
        let (points, labels, runs) = (Points::sectors(40, dim, 3, seed), 6, 60);
        let mut shares = vec![[0.0; 3]; 40];
        for seed in 0..runs {
            let mut config = points.paper_config(noise, 0.0, seed);
            config.classes = 3;
            let found = vote_shares(&mut taught(&points, config, labels), points.rows());
            let pairs = shares.as_flattened_mut().iter_mut().zip(found.concat());
            pairs.for_each(|(total, share)| *total += share / runs as f64);
        }
        let exact = exact_shares(&points, labels, noise);
        let pairs = shares.as_flattened().iter().zip(exact.as_flattened());
        let worst = pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        assert!(worst < 0.05, "{noise:?}, d = {dim}: {worst}");
    }
}

#[test]
fn each_model_learns_five_classes_with_no_seed_labels() {
    let points = blobs(5);
    for model in MODELS {
        let mut learner = learner(points.config_for(model, 5, 0), points.rows());
        assert_eq!(run(&mut learner, &points.labels), State::Converged, "{model:?}");
        let status = learner.status();
        assert!(error(&learner, &points) < 0.02 && status.labels < 200, "{model:?}: {status}");
        assert_eq!((status.unseen, status.poor_fit), (0, false));
        let given =
            |class| learner.entries().filter(|it| it.answer == Answer::Label(class)).count();
        assert!(learner.labels_by_class().eq((0..5).map(given)));
    }
}

#[test]
fn a_curve_learns_rings_that_a_separator_calls_a_poor_fit() {
    let mut points = Points::tail(3000, 2, 0.0, 0);
    let ring =
        |row: &[f32]| [0.8, 2.2].iter().filter(|&&square| dot(row, row) > square).count() as i32;
    points.labels = points.values.chunks(2).map(ring).collect();
    let [mut curve, mut separator] = [&Curve as &dyn Class, &Separator].map(|model| {
        let mut config = points.config_for(model, 3, 0);
        config.max_labels = 150;
        learner(config, points.rows())
    });
    run(&mut curve, &points.labels);
    run(&mut separator, &points.labels);
    assert!(error(&curve, &points) < 0.05 && !curve.status().poor_fit, "{}", curve.status());
    assert!(separator.status().poor_fit, "{}", separator.status());
}

#[test]
fn sixty_four_classes_are_told_apart() {
    let points = Points::blobs(1000, 12, 64, 9.0, 1.0 / 64.0, 0);
    let mut config = points.config_for(&Separator, 64, 0);
    config.committee = 16;
    let mut learner = learner(config, points.rows());
    run_until(&mut learner, &points.labels, |it| it.status().labels == 200);
    assert!(error(&learner, &points) < 0.05, "{}", error(&learner, &points));
    assert!(predictions(&learner, points.rows()).contains(&63));
}

#[test]
fn a_class_of_one_percent_is_found() {
    for seed in 0..3 {
        let points = Points::blobs(4000, 8, 5, 3.0, 0.01, seed);
        let mut learner = learner(points.config_for(&Separator, 5, seed), points.rows());
        assert_eq!(run(&mut learner, &points.labels), State::Converged);
        assert!(points.recall_of(4, &learner) > 0.8, "{}", learner.status());
    }
}

#[test]
fn a_class_that_is_never_met_is_named_after_a_long_search() {
    let points = Points::blobs(1200, 2, 2, 9.0, 0.5, 1);
    let mut learner = learner(points.config_for(&Separator, 3, 0), points.rows());
    assert_eq!(run(&mut learner, &points.labels), State::Converged);
    let status = learner.status();
    assert!((459..500).contains(&status.labels) && !status.poor_fit, "{status}");
    assert!(
        status.unseen == 0b100 && status.to_string().ends_with("never met: class 2"),
        "{status}"
    );
}

#[test]
fn weights_chances_and_the_exported_model_agree_with_the_predictions() {
    let mut points = blobs(4);
    points
        .values
        .iter_mut()
        .enumerate()
        .for_each(|(place, x)| *x = *x * (1 + place % 4) as f32 + 100.0);
    for model in MODELS {
        let learner = taught(&points, points.config_for(model, 4, 0), 40);
        let (predicted, words) = (predictions(&learner, points.rows()), exported(&learner));
        let model = Model::open(model, &words).unwrap();
        let mut chances = vec![0.0; 4 * predicted.len()];
        assert_eq!(
            model.predict_proba(&points.rows(), &mut chances[1..]),
            Err(Error::OutputTooSmall)
        );
        model.predict_proba(&points.rows(), &mut chances).unwrap();
        assert_eq!(
            Vec::from_iter(chances.chunks(4).map(|it| argmax(it.iter().copied()))),
            predicted
        );
        assert!(chances.chunks(4).all(|it| (it.iter().sum::<f32>() - 1.0).abs() < 1e-5));
        assert_eq!(model.weights(&mut [0.0; 4]), Err(Error::WrongClass));
    }
    let learner = taught(&points, points.config_for(&Separator, 4, 0), 40);
    let score = |row: &[f32], class| {
        let mut weights = [0.0; 4];
        let bias = learner.model().class_weights(class, &mut weights).unwrap();
        (bias + weights.iter().zip(row).map(|(w, &x)| w * f64::from(x)).sum::<f64>()) as f32
    };
    let by_weights =
        points.values.chunks(4).map(|row| argmax((0..4).map(|class| score(row, class))));
    assert_eq!(Vec::from_iter(by_weights), predictions(&learner, points.rows()));
    assert_eq!(learner.model().class_weights(4, &mut [0.0; 4]), Err(Error::Label));
    assert_eq!(Model::open(&SmallSeparator, &exported(&learner)).err(), Some(Error::DamagedModel));
}

#[test]
fn a_snapshot_goes_on_with_the_same_questions() {
    let points = blobs(4);
    for model in MODELS {
        let config = points.config_for(model, 4, 0);
        let mut original = learner(config, points.rows());
        run_until(&mut original, &points.labels, |it| it.status().labels == 15);
        let (snapshot, mut copy) =
            (original.to_snapshot(Contents::Everything), learner(config, points.rows()));
        copy.restore(&snapshot).unwrap();
        let [ours, theirs] = [&mut original, &mut copy]
            .map(|it| run_until(it, &points.labels, |it| it.status().labels == 30));
        assert_eq!(ours, theirs, "{model:?}");

        let loaded = Learner::load(&original.to_snapshot(Contents::Labels)).unwrap();
        assert_eq!(exported(&loaded), exported(&original));
        assert!(loaded.labels_by_class().eq(original.labels_by_class()));
        let mut other = poolless(points.config_for(model, 5, 0));
        assert_eq!(other.restore(&snapshot), Err(Error::SnapshotMismatch));
        assert_eq!(other.config().classes_in(&snapshot), Ok(4));
    }
}

#[test]
fn classes_are_added_to_a_live_learner_with_no_label_lost() {
    let points = blobs(4);
    for (model, grows) in MODELS.into_iter().zip([true, false, false, true]) {
        let config = points.config_for(model, 2, 0);
        let mut learner = match grows {
            true => Learner::growing(config),
            false => Learner::new(
                config,
                vec![!0; points.config_for(model, 4, 0).memory_words().unwrap()],
            ),
        }
        .unwrap();
        learner.set_pool(points.rows()).unwrap();
        for classes in 2..4 {
            let rows = Vec::from_iter((0..60).filter(|&row| points.labels[row] < classes));
            rows.iter().for_each(|&row| learner.record(row, points.labels[row]).unwrap());
            learner.work(40).unwrap();
            let entries = Vec::from_iter(learner.entries());
            assert_eq!(learner.tell(70, classes), Err(Error::Label));
            assert_eq!(learner.add_class(), Ok(classes));
            assert_eq!(Vec::from_iter(learner.entries()), entries);
            let predicted = predictions(&learner, points.rows());
            assert!(rows.iter().all(|&row| predicted[row] == points.labels[row]), "{model:?}");
        }
        assert_eq!(run(&mut learner, &points.labels), State::Converged);
        assert!(error(&learner, &points) < 0.02, "{model:?}");
        assert_eq!(learner.add_class(), if grows { Ok(4) } else { Err(Error::MemoryTooSmall) });
    }
}

#[test]
fn bad_numbers_of_classes_and_bad_labels_are_refused() {
    let points = blobs(3);
    for (model, classes) in
        [(&Separator as &dyn Class, 1), (&Curve, 65), (&Disjunction, 3), (&SmallSeparator, 3)]
    {
        assert_eq!(
            points.config_for(model, classes, 0).memory_words(),
            Err(Error::Setting(Setting::Classes))
        );
    }
    let mut full = Learner::growing(points.config_for(&Separator, 64, 0)).unwrap();
    assert_eq!(full.add_class(), Err(Error::Setting(Setting::Classes)));

    let mut learner = taught(&points, points.config_for(&Separator, 3, 0), 10);
    let before = learner.to_snapshot(Contents::Everything);
    for label in [-1, 3, 258] {
        assert_eq!(learner.tell(20, label), Err(Error::Label));
        assert_eq!(learner.tell_many(&[20, 21], &[2, label]), Err(Error::Label));
        assert_eq!(learner.add(&points.rows().only(0).unwrap(), &[label]), Err(Error::Label));
    }
    assert_eq!(learner.to_snapshot(Contents::Everything), before);
}

#[test]
fn a_wrong_label_is_the_first_suspect_and_comes_with_the_right_one() {
    let points = blobs(4);
    let mut learner = taught(&points, points.config_for(&Separator, 4, 0), 80);
    learner.tell(7, (points.labels[7] + 1) % 4).unwrap();
    let suspect = suspects(&mut learner)[0];
    assert!(
        suspect.row == 7 && suspect.label == points.labels[7] && suspect.chance > 0.8,
        "{suspect:?}"
    );
}

#[test]
fn with_no_noise_a_contradiction_is_found_and_can_be_put_right() {
    let points = blobs(3);
    let mut config = points.config_for(&Separator, 3, 0);
    config.noise = Noise::None;
    let mut learner = taught(&points, config, 20);
    let copy = learner.add(&points.rows().only(0).unwrap(), &[(points.labels[0] + 1) % 3]).unwrap();
    assert_eq!(
        (learner.status().state, learner.status().conflict),
        (State::Contradiction, Some(copy))
    );
    learner.forget(copy).unwrap();
    assert_eq!(run(&mut learner, &points.labels), State::Converged);
    assert!(error(&learner, &points) < 0.02);
}

#[test]
fn batches_beat_random_rows_and_an_audit_covers_the_error() {
    let points = Points::sectors(3000, 5, 4, 0);
    let config = points.config_for(&Separator, 4, 0);
    let mut learner = learner(config, points.rows());
    for _ in 0..10 {
        let rows = batch(&mut learner, 10);
        learner
            .tell_many(&rows, &Vec::from_iter(rows.iter().map(|&row| points.labels[row])))
            .unwrap();
    }
    let error_now = error(&learner, &points);
    assert!(
        learner.status().labels == 100
            && error_now < 0.6 * error(&taught(&points, config, 100), &points)
    );
    for row in audit_rows(&mut learner, 200) {
        learner.tell(row, points.labels[row]).unwrap();
    }
    let accuracy = learner.audit().unwrap().accuracy;
    assert!(
        (accuracy.low..accuracy.high).contains(&(1.0 - error_now as f32)) && accuracy.low > 0.9
    );
}

#[test]
fn a_stream_converges() {
    let points = Points::blobs(60_000, 4, 4, 6.0, 0.25, 3);
    for model in [&Separator as &dyn Class, &SmallMulticlassSeparator] {
        let mut learner = poolless(as_stream(points.config_for(model, 4, 0)));
        let asked = stream(&mut learner, points.rows(), &points.labels, |_| false);
        assert_eq!(learner.status().state, State::Converged, "{model:?}");
        assert!(asked.len() < 200 && error(&learner, &points) < 0.02, "{model:?}: {}", asked.len());
    }
}

#[test]
fn a_small_model_predicts_the_same_while_its_scaling_changes() {
    let points = blobs(3);
    let moved = Vec::from_iter(points.values.iter().map(|x| 9.0 * x + 50.0));
    let mut learner = taught(&points, points.config_for(&SmallMulticlassSeparator, 3, 0), 30);
    let (before, words) = (predictions(&learner, points.rows()), exported(&learner));
    learner.replace_pool(Rows::new(&moved, 4).unwrap()).unwrap();
    assert_ne!(exported(&learner), words);
    assert_eq!(predictions(&learner, points.rows()), before);
}

#[test]
fn the_estimators_agree_with_a_committee_of_one_s_own() {
    let points = blobs(4);
    let mut learner = taught(&points, points.config_for(&Separator, 4, 0), 5);
    let mut bits = vec![0; 3 * points.labels.len()];
    learner.votes(&points.rows(), &mut bits).unwrap();
    let diameter = Votes::with_classes(&bits, 64, 4).unwrap().diameter().unwrap();
    assert_eq!(learner.estimate_diameter(&points.rows()), Ok(diameter));
    let shares = vote_shares(&mut learner, points.rows());
    let split_share = |it: &Vec<f64>| (1.0 - it.iter().map(|p| p * p).sum::<f64>()) * 64.0 / 63.0;
    assert!(
        (shares.iter().map(split_share).sum::<f64>() / 1200.0 - f64::from(diameter.value)).abs()
            < 1e-5
    );
    let split = learner.estimate_split(&points.rows(), 9, &points.rows()).unwrap();
    assert_eq!(f64::from(split.support), shares[9].iter().copied().fold(0.0, f64::max));
    assert!(split.rho > 0.0 && split.plus + split.minus < diameter.value);
    // A member has two votes here.
    assert_eq!(Votes::with_classes(&[0b011, 0b110], 4, 3).err(), Some(Error::Votes));
}

#[test]
fn a_class_that_is_added_late_is_learned_from_its_first_label() {
    let points = Points::blobs(4000, 6, 4, 4.0, 0.02, 5);
    let is_common = |row: &usize| points.labels[*row] < 3;
    let common = points.reordered(&Vec::from_iter(
        (0..4000).filter(is_common).chain((0..4000).filter(|row| !is_common(row))),
    ));
    let known = common.labels.iter().position(|&label| label == 3).unwrap();
    let mut config = common.config_for(&Separator, 3, 0);
    (config.epsilon, config.committee) = (0.0, 32);
    let mut learner = Learner::growing(config).unwrap();
    learner.set_pool(common.rows()).unwrap();
    // Until then, the labeller skips what fits no class.
    while learner.status().labels < 470 {
        for row in batch(&mut learner, 50) {
            if row < known { learner.record(row, common.labels[row]) } else { learner.skip(row) }
                .unwrap();
        }
    }
    let class = learner.add_class().unwrap();
    (known..4000).for_each(|row| learner.forget(row).unwrap());
    learner.tell(known, class).unwrap();
    learner.set_epsilon(0.01).unwrap();
    assert_eq!(run(&mut learner, &common.labels), State::Converged);
    assert!(
        common.recall_of(3, &learner) > 0.8 && learner.status().labels < 800,
        "{}",
        learner.status()
    );
}

#[test]
fn a_stream_stops_without_a_class_that_never_comes() {
    let points = Points::blobs(60_000, 2, 2, 9.0, 0.5, 1);
    for (drop_oldest, max_labels) in [(false, 600), (true, 120)] {
        let mut config = as_stream(points.config_for(&Separator, 3, 0));
        (config.drop_oldest, config.max_labels, config.committee) = (drop_oldest, max_labels, 32);
        let mut learner = poolless(config);
        let asked = stream(&mut learner, points.rows(), &points.labels, |_| false).len();
        assert!(learner.status().state == State::Converged && asked < max_labels, "{asked}");
    }
}
