//! Settings of every kind, all small enough to run quickly.

use dbal::ffi::*;

use crate::input::Input;

/// `dbal_separator`, or another such function.
pub type Class = extern "C" fn() -> *const dbal_class;

pub fn defaults(model: Class, dim: usize) -> dbal_config {
    let (mut config, bytes) = (std::mem::MaybeUninit::uninit(), size_of::<dbal_config>());
    assert_eq!(c!(dbal_config_default_sized(config.as_mut_ptr(), bytes, model(), dim)), DBAL_OK);
    // SAFETY: the call filled it.
    unsafe { config.assume_init() }
}

pub(crate) fn is_curve(config: &dbal_config) -> bool {
    [dbal_curve(), dbal_small_curve(), dbal_small_multiclass_curve()].contains(&config.model)
}

pub(crate) fn takes_many_classes(config: &dbal_config) -> bool {
    ![dbal_disjunction(), dbal_small_separator(), dbal_small_curve()].contains(&config.model)
}

pub(crate) fn memory_size(config: &dbal_config) -> usize {
    let mut bytes = 0;
    assert_eq!(c!(dbal_memory_size(config, &mut bytes)), DBAL_OK);
    bytes
}

/// A small separator that takes so many classes.
pub(crate) fn small_separator(classes: u32, input: &mut Input) -> *const dbal_class {
    if classes > 2 || input.one_in(3) {
        dbal_small_multiclass_separator()
    } else {
        dbal_small_separator()
    }
}

pub(crate) fn arbitrary(input: &mut Input) -> dbal_config {
    let model = input.pick(&[
        dbal_separator,
        dbal_disjunction,
        dbal_curve,
        dbal_separator,
        dbal_disjunction,
        dbal_small_curve,
        dbal_small_multiclass_curve,
    ]);
    let dim = input.pick(&[2, 1, 3, 3, 5, 8, 16, 17, 33, 65]);
    let config = dbal_config {
        seed: input.byte().into(),
        epsilon: input.pick(&[0.1, 0.0, 0.01, 0.3, 0.9]),
        bias: (!input.one_in(4)).into(),
        standardize: (!input.one_in(4)).into(),
        max_literals: input.pick(&[2, 1, 3]),
        literals: input.pick(&[0, 0, 1, 2]).min(dim as u32),
        ..defaults(model, dim)
    };
    let classes = if takes_many_classes(&config) {
        input.pick(&[2, 2, 2, 2, 2, 2, 3, 3, 3, 5, 5, 17])
    } else {
        2
    };
    retuned(dbal_config { classes, ..config }, input)
}

/// Other values for the settings in which a learner may differ from a snapshot that it restores.
pub(crate) fn retuned(config: dbal_config, input: &mut Input) -> dbal_config {
    let (model, last) = if config.model == dbal_disjunction() {
        (config.model, dbal_trials())
    } else if is_curve(&config) {
        (config.model, dbal_pool())
    } else {
        let small = small_separator(config.classes, input);
        (input.pick(&[dbal_separator(), dbal_separator(), small]), dbal_pool())
    };
    let source = input.pick(&[dbal_pool(), dbal_pool(), dbal_stream(), last]);
    let noise = input.pick(&[DBAL_NOISE_AUTO, DBAL_NOISE_AUTO, DBAL_NOISE_NONE]);
    let committee = input.pick(&[8, 8, 8, 8, 8, 16, 24, 72]);
    // Trying each of a curve's maps for a fit to random labels of many classes can take seconds.
    let is_slow =
        model == dbal_curve() && config.classes > 2 && (config.classes > 3 || committee > 8);
    dbal_config {
        model,
        source,
        noise: if is_slow { DBAL_NOISE_AUTO } else { noise },
        max_labels: input.pick(&[12, 1, 2, 5, 16, 17, 33, 70]),
        committee,
        shortlist: input.pick(&[4, 1, 17]),
        sample_rows: input.pick(&[16, 1, 5, 40]),
        scan_rows: input.pick(&[8, 1, 40]),
        bounces: input.pick(&[2, 1, 6]),
        gram_labels: input.pick(&[70, 0, 4]),
        reservoir: input.pick(&[4, 2, 17]),
        reservoir_format: input.pick(&[DBAL_FORMAT_F64, DBAL_FORMAT_F64, DBAL_FORMAT_F32]),
        rows_per_question: input.pick(&[1, 1, 3]),
        allowance: input.pick(&[0, 2]),
        drop_oldest: (source == dbal_stream() && input.one_in(2)).into(),
        max_items: input.pick(&[0, 0, 1, 3]),
        ..config
    }
}

/// Whether settings that came from a forged snapshot are still quick to run.
pub(crate) fn is_small(config: &dbal_config) -> bool {
    let sizes = [config.dim, config.max_labels, config.committee, config.shortlist];
    let efforts = [config.sample_rows, config.scan_rows, config.bounces, config.reservoir];
    config.classes <= 24 && sizes.into_iter().chain(efforts).all(|value| value <= 72)
}
