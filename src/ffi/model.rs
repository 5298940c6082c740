//! Reading what has been learned, from a learner or from an exported model.

use super::config::dbal_class;
use super::learner::{dbal_learner, reader};
use super::pointer::{attempt, input, inputs, output, outputs};
use super::result::{Refusal, dbal_result};
use super::rows::{dbal_rows, read_rows};
use crate::{Error, Model, Rows};

/// Runs a prediction that writes so many items for each row.
///
/// # Safety
///
/// The module's contract, for `rows` and for as many items of `out`.
unsafe fn for_rows<'a, T: bytemuck::Pod>(
    model: Result<Model<'a>, Refusal>,
    rows: *const dbal_rows,
    out: *mut T,
    each: fn(&Model<'a>) -> usize,
    predict: fn(&Model<'a>, &Rows<'_>, &mut [T]) -> Result<(), Error>,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (model, rows) = (model?, unsafe { read_rows(rows)? });
        // SAFETY: the module's contract.
        Ok(predict(&model, &rows, unsafe {
            outputs(out, rows.count().saturating_mul(each(&model)))?
        })?)
    })
}

/// Writes a list and its length, if it fits.
///
/// # Safety
///
/// The module's contract, for `capacity` items of `out` and for `count`.
pub(super) unsafe fn write_list(
    items: impl Iterator<Item = usize> + Clone,
    out: *mut usize,
    capacity: usize,
    count: *mut usize,
) -> Result<(), Refusal> {
    // SAFETY: the module's contract.
    let (out, count) = unsafe { (outputs(out, capacity)?, output(count)?) };
    let out = out.get_mut(..items.clone().count()).ok_or(Error::OutputTooSmall)?;
    out.iter_mut().zip(items).for_each(|(out, item)| *out = item);
    count.write(out.len());
    Ok(())
}

/// Writes the label of each row. `labels` has room for rows->count. In a table of more than
/// 16,384 values, a bad one may be refused only after the rows before it have been written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_predict(
    learner: *const dbal_learner,
    rows: *const dbal_rows,
    labels: *mut i32,
) -> dbal_result {
    // SAFETY: the module's contract.
    unsafe {
        for_rows(
            reader(learner).map(|learner| learner.model()),
            rows,
            labels,
            |_| 1,
            Model::predict,
        )
    }
}

/// Writes, for each row, the chance that it would be labelled 1. `chances` has room for
/// rows->count. With more than two classes it writes the chance of each in turn, and needs room for
/// rows->count * classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_predict_proba(
    learner: *const dbal_learner,
    rows: *const dbal_rows,
    chances: *mut f32,
) -> dbal_result {
    // SAFETY: the module's contract.
    unsafe {
        for_rows(
            reader(learner).map(|learner| learner.model()),
            rows,
            chances,
            Model::chances_a_row,
            Model::predict_proba,
        )
    }
}

/// Writes a separator's dim weights and its bias, in the caller's own units: the label is 1 where
/// weights . row + bias > 0. With more than two classes, use dbal_class_weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_weights(
    learner: *const dbal_learner,
    weights: *mut f64,
    capacity: usize,
    bias: *mut f64,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, weights, bias) =
            unsafe { (reader(learner)?, outputs(weights, capacity)?, output(bias)?) };
        bias.write(learner.model().weights(weights)?);
        Ok(())
    })
}

/// dbal_weights for one of any number of classes: a row's label is that of the largest
/// weights . row + bias. With two classes, those of the label 0 are zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_class_weights(
    learner: *const dbal_learner,
    label: i32,
    weights: *mut f64,
    capacity: usize,
    bias: *mut f64,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, weights, bias) =
            unsafe { (reader(learner)?, outputs(weights, capacity)?, output(bias)?) };
        bias.write(learner.model().class_weights(label, weights)?);
        Ok(())
    })
}

/// Writes a disjunction's literals in rising order, and how many there are. A capacity of
/// DBAL_MAX_LITERALS is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_literals(
    learner: *const dbal_learner,
    literals: *mut usize,
    capacity: usize,
    count: *mut usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| unsafe {
        write_list(reader(learner)?.model().literals()?, literals, capacity, count)
    })
}

/// Writes the other features that equal `feature` in every row of the pool, and how many there
/// are. Where a disjunction names one of them it means any. A capacity of dim is always enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_twins(
    learner: *const dbal_learner,
    feature: usize,
    twins: *mut usize,
    capacity: usize,
    count: *mut usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| unsafe { write_list(reader(learner)?.twins(feature)?, twins, capacity, count) })
}

/// How many words dbal_export writes. Only adding a class changes that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_export_size(
    learner: *const dbal_learner,
    count: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (learner, count) = unsafe { (reader(learner)?, output(count)?) };
        count.write(learner.model().export_words());
        Ok(())
    })
}

/// Copies the model to a plain block of words, which predicts with no learner and no pool.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_export(
    learner: *const dbal_learner,
    words: *mut u32,
    capacity: usize,
) -> dbal_result {
    // SAFETY: the module's contract.
    attempt(|| Ok(unsafe { reader(learner)?.model().export(outputs(words, capacity)?) }?))
}

/// # Safety
///
/// The module's contract, for `model` and for `count` words.
unsafe fn exported<'a>(
    model: *const dbal_class,
    words: *const u32,
    count: usize,
) -> Result<Model<'a>, Refusal> {
    // SAFETY: the module's contract.
    Ok(unsafe { Model::open(input(model)?.predictor, inputs(words, count)?) }?)
}

/// Writes how many classes an exported model has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_model_classes(
    model: *const dbal_class,
    words: *const u32,
    count: usize,
    classes: *mut usize,
) -> dbal_result {
    attempt(|| {
        // SAFETY: the module's contract.
        let (model, classes) = unsafe { (exported(model, words, count)?, output(classes)?) };
        classes.write(model.classes());
        Ok(())
    })
}

/// dbal_predict for an exported model of the class `model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_model_predict(
    model: *const dbal_class,
    words: *const u32,
    count: usize,
    rows: *const dbal_rows,
    labels: *mut i32,
) -> dbal_result {
    // SAFETY: the module's contract.
    unsafe { for_rows(exported(model, words, count), rows, labels, |_| 1, Model::predict) }
}

/// dbal_predict_proba for an exported model of the class `model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dbal_model_predict_proba(
    model: *const dbal_class,
    words: *const u32,
    count: usize,
    rows: *const dbal_rows,
    chances: *mut f32,
) -> dbal_result {
    // SAFETY: the module's contract.
    unsafe {
        for_rows(
            exported(model, words, count),
            rows,
            chances,
            Model::chances_a_row,
            Model::predict_proba,
        )
    }
}
