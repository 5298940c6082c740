/* More than two classes, as a program would use them. */
#include "check.h"

enum { ROWS = 300, DIM = 2, CLASSES = 4, MAX_LABELS = 120, WORDS = 1024 };

static float data[ROWS][DIM];
static int32_t labels[ROWS], predicted[ROWS];
static dbal_rows pool;

static dbal_config settings(const dbal_class *model, uint32_t classes) {
    dbal_config config;
    OK(dbal_config_default(&config, model, DIM));
    config.classes = classes;
    config.max_labels = MAX_LABELS;
    return config;
}

static size_t mistakes(const dbal_learner *learner) {
    size_t count = 0;
    OK(dbal_predict(learner, &pool, predicted));
    for (size_t row = 0; row < ROWS; row++) count += predicted[row] != labels[row];
    return count;
}

static void weights_and_chances_agree_with_the_labels(const dbal_learner *learner) {
    static float chances[ROWS][CLASSES];
    double weights[CLASSES][DIM], biases[CLASSES];
    CHECK(dbal_weights(learner, weights[0], DIM, biases) == DBAL_ERROR_WRONG_CLASS);
    for (int32_t k = 0; k < CLASSES; k++)
        OK(dbal_class_weights(learner, k, weights[k], DIM, &biases[k]));
    OK(dbal_predict(learner, &pool, predicted));
    OK(dbal_predict_proba(learner, &pool, &chances[0][0]));
    for (size_t row = 0; row < ROWS; row++) {
        double scores[CLASSES];
        for (size_t k = 0; k < CLASSES; k++)
            scores[k] = weights[k][0] * data[row][0] + weights[k][1] * data[row][1] + biases[k];
        for (size_t k = 0; k < CLASSES; k++) {
            CHECK(scores[k] <= scores[predicted[row]]);
            CHECK(chances[row][k] <= chances[row][predicted[row]]);
        }
    }
}

static void an_export_predicts_the_same(const dbal_learner *learner) {
    static uint32_t words[WORDS];
    static int32_t same[ROWS];
    size_t classes;
    OK(dbal_export(learner, words, WORDS));
    OK(dbal_model_classes(DBAL_EXPORTED_MULTICLASS_SEPARATOR, words, WORDS, &classes));
    OK(dbal_model_predict(DBAL_EXPORTED_MULTICLASS_SEPARATOR, words, WORDS, &pool, same));
    OK(dbal_predict(learner, &pool, predicted));
    CHECK(classes == CLASSES && memcmp(same, predicted, sizeof same) == 0);
    CHECK(dbal_model_predict(DBAL_EXPORTED_SEPARATOR, words, WORDS, &pool, same) ==
          DBAL_ERROR_DAMAGED_MODEL);
}

static void a_wrong_label_is_corrected(dbal_learner *learner) {
    dbal_correction correction;
    size_t count;
    for (size_t row = 0; row < 40; row++) OK(dbal_tell(learner, row, labels[row]));
    OK(dbal_tell(learner, 0, 3));
    OK(dbal_corrections(learner, &correction, 1, &count));
    CHECK(count == 1 && correction.index == 0 && correction.label == labels[0]);
}

static void its_votes_serve_as_a_committee_of_your_own(dbal_learner *learner) {
    static uint64_t bits[ROWS * (CLASSES - 1) * ((DBAL_DEFAULT_COMMITTEE + 63) / 64)];
    static float scratch[ROWS];
    const dbal_ballot ballot = {bits, ROWS, DBAL_DEFAULT_COMMITTEE};
    dbal_interval own, learners;
    size_t best, batch[3], count;
    OK(dbal_votes(learner, &pool, bits, sizeof bits / sizeof *bits));
    OK(dbal_multiclass_diameter(CLASSES, &ballot, &own));
    OK(dbal_estimate_diameter(learner, &pool, &learners));
    CHECK(own.value == learners.value);
    OK(dbal_multiclass_select(CLASSES, &ballot, &ballot, &best));
    OK(dbal_multiclass_select_batch(CLASSES, &ballot, &ballot, scratch, batch, 3, &count));
    CHECK(count == 3 && batch[0] == best);
}

static void four_classes_are_learned(void) {
    const dbal_config config = settings(DBAL_SEPARATOR, CLASSES);
    dbal_learner *learner = new_learner(&config, &pool);
    size_t counts[DBAL_MAX_CLASSES], classes;
    CHECK(dbal_tell(learner, 0, CLASSES) == DBAL_ERROR_LABEL);
    its_votes_serve_as_a_committee_of_your_own(learner);
    CHECK(run(learner, labels) == DBAL_CONVERGED && mistakes(learner) <= 3);
    OK(dbal_labels_by_class(learner, counts, DBAL_MAX_CLASSES, &classes));
    CHECK(classes == CLASSES && counts[0] && counts[1] && counts[2] && counts[3]);
    CHECK(counts[0] + counts[1] + counts[2] + counts[3] == status_of(learner).labels);
    weights_and_chances_agree_with_the_labels(learner);
    an_export_predicts_the_same(learner);
    a_wrong_label_is_corrected(learner);
    free(learner);
}

/* A firmware starts with two classes, meets two more, and takes them up again after a power cut. */
static void classes_are_added_within_fixed_memory(void) {
    static uint64_t
        memory[DBAL_MULTICLASS_SIZE(DBAL_SMALL_MULTICLASS_SEPARATOR, DIM, MAX_LABELS, CLASSES) / 8];
    static unsigned char snapshot[8192];
    const dbal_config config = settings(DBAL_SMALL_MULTICLASS_SEPARATOR, 2);
    dbal_learner *learner;
    size_t bytes, classes;
    int32_t added = 1;
    OK(dbal_init(&config, memory, sizeof memory, &learner));
    OK(dbal_set_pool(learner, &pool));
    for (size_t row = 0; row < CLASSES; row++) {
        if (labels[row] > added) OK(dbal_add_class(learner, &added));
        OK(dbal_tell(learner, row, labels[row]));
    }
    CHECK(added == CLASSES - 1 && status_of(learner).labels == CLASSES);
    CHECK(dbal_add_class(learner, &added) == DBAL_ERROR_MEMORY_TOO_SMALL);
    CHECK(run(learner, labels) == DBAL_CONVERGED && mistakes(learner) <= 3);
    OK(dbal_save(learner, DBAL_SAVE_LABELS, snapshot, sizeof snapshot, &bytes));

    OK(dbal_init(&config, memory, sizeof memory, &learner));
    CHECK(dbal_restore(learner, snapshot, bytes) == DBAL_ERROR_SNAPSHOT_MISMATCH);
    OK(dbal_snapshot_classes(learner, snapshot, bytes, &classes));
    for (size_t k = 2; k < classes; k++) OK(dbal_add_class(learner, &added));
    OK(dbal_restore(learner, snapshot, bytes));
    CHECK(mistakes(learner) <= 3);
}

static void a_learner_grows_for_each_class_up_to_the_limit(void) {
    const dbal_config config = settings(DBAL_SMALL_MULTICLASS_SEPARATOR, DBAL_MAX_CLASSES - 1);
    dbal_learner *learner = new_learner(&config, &pool), *grown;
    size_t bytes;
    uint32_t max_labels;
    int32_t added;
    OK(dbal_allow_growth(learner));
    OK(dbal_tell(learner, 0, 0));
    CHECK(dbal_add_class(learner, &added) == DBAL_ERROR_NEEDS_MEMORY);
    OK(dbal_growth_size(learner, &bytes, &max_labels));
    OK(dbal_grow(learner, malloc(bytes), bytes, &grown));
    free(learner);
    OK(dbal_add_class(grown, &added));
    OK(dbal_tell(grown, 1, added));
    CHECK(added == DBAL_MAX_CLASSES - 1 && status_of(grown).labels == 2);
    CHECK(dbal_add_class(grown, &added) == DBAL_ERROR_CLASSES);
    free(grown);
}

static void some_models_take_only_two(void) {
    const dbal_class *models[] = {DBAL_SMALL_SEPARATOR, DBAL_SMALL_CURVE, DBAL_DISJUNCTION};
    for (size_t i = 0; i < 3; i++) {
        const dbal_config two = settings(models[i], 2), three = settings(models[i], 3);
        dbal_learner *learner = new_learner(&two, NULL);
        size_t bytes;
        int32_t added;
        CHECK(dbal_memory_size(&three, &bytes) == DBAL_ERROR_CLASSES);
        CHECK(dbal_add_class(learner, &added) == DBAL_ERROR_CLASSES);
        free(learner);
    }
}

int main(void) {
    /* A class in each quadrant, with gaps between them. */
    for (size_t row = 0; row < ROWS; row++) {
        labels[row] = (int32_t)(row % CLASSES);
        for (size_t k = 0; k < DIM; k++)
            data[row][k] = (float)(next_random() % 100 + 150 * (row >> k & 1));
    }
    pool = dbal_rows_f32(&data[0][0], ROWS, DIM);
    four_classes_are_learned();
    classes_are_added_within_fixed_memory();
    a_learner_grows_for_each_class_up_to_the_limit();
    some_models_take_only_two();
    return 0;
}
