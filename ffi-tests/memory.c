/* The size macros bound dbal_memory_size closely, and a learner stays inside its buffer. */
#include "check.h"

static const int is_32_bit = SIZE_MAX == UINT32_MAX;

/* The tests for 64-bit Arm run under an emulator too. */
#ifdef __aarch64__
static const int is_arm = 1;
#else
static const int is_arm = 0;
#endif

static uint32_t up_to(uint32_t most) { return 1 + next_random() % most; }

enum { SEPARATOR, SMALL_SEPARATOR, CURVE, SMALL_CURVE, DISJUNCTION, CLASSES };

static dbal_config random_config(size_t kind, uint32_t most) {
    const dbal_class *models[CLASSES] = {DBAL_SEPARATOR, DBAL_SMALL_SEPARATOR, DBAL_CURVE,
                                         DBAL_SMALL_CURVE, DBAL_DISJUNCTION};
    dbal_config config;
    OK(dbal_config_default(&config, models[kind], up_to(most)));
    config.bias = next_random() % 2;
    config.noise = next_random() % 2;
    config.max_labels = up_to(most);
    config.committee = 8 * up_to(18);
    config.shortlist = up_to(most);
    config.sample_rows = up_to(most);
    config.gram_labels = next_random() % most;
    config.max_literals = up_to(DBAL_MAX_LITERALS);
    return config;
}

static void the_macros_are_close_upper_bounds(void) {
    for (size_t i = 0; i < 30000; i++) {
        size_t kind = i % CLASSES, bytes;
        dbal_config c = random_config(kind, i / CLASSES % 3 ? 40 : 3000), plain;
        const uint64_t bounds[CLASSES] = {
            DBAL_MEMORY_SIZE_FOR(DBAL_SEPARATOR, c.dim, c.max_labels, c.committee, c.shortlist,
                                 c.sample_rows, c.gram_labels),
            DBAL_MEMORY_SIZE_FOR(DBAL_SMALL_SEPARATOR, c.dim, c.max_labels, c.committee,
                                 c.shortlist, c.sample_rows, c.gram_labels),
            DBAL_MEMORY_SIZE_FOR(DBAL_CURVE, c.dim, c.max_labels, c.committee, c.shortlist,
                                 c.sample_rows, c.gram_labels),
            DBAL_MEMORY_SIZE_FOR(DBAL_SMALL_CURVE, c.dim, c.max_labels, c.committee, c.shortlist,
                                 c.sample_rows, c.gram_labels),
            DBAL_MEMORY_SIZE_FOR(DBAL_DISJUNCTION, c.dim, c.max_labels, c.committee, c.shortlist,
                                 c.sample_rows, c.max_literals)};
        const uint64_t plain_bounds[CLASSES] = {
            DBAL_MEMORY_SIZE(DBAL_SEPARATOR, c.dim, c.max_labels),
            DBAL_MEMORY_SIZE(DBAL_SMALL_SEPARATOR, c.dim, c.max_labels),
            DBAL_MEMORY_SIZE(DBAL_CURVE, c.dim, c.max_labels),
            DBAL_MEMORY_SIZE(DBAL_SMALL_CURVE, c.dim, c.max_labels),
            DBAL_MEMORY_SIZE(DBAL_DISJUNCTION, c.dim, c.max_labels)};
        uint64_t bound = bounds[kind];
        OK(dbal_memory_size(&c, &bytes));
        CHECK(bytes <= bound && bound % 8 == 0);
        /* The header cannot tell a board, where a disjunction's columns are in words of 32 bits. */
        if (is_32_bit && kind == DISJUNCTION) bytes += sizeof(uint32_t) * c.dim;
        if (c.dim > DBAL_MAX_LITERALS) CHECK(bound < bytes + bytes / 20 + 1024);

        c.source = DBAL_STREAM;
        c.reservoir = 1 + up_to(300);
        c.reservoir_format = DBAL_FORMAT_I16;
        OK(dbal_memory_size(&c, &bytes));
        CHECK(bytes <= bound + DBAL_RESERVOIR_SIZE(c.reservoir, 2ULL * c.dim));

        OK(dbal_config_default(&plain, c.model, c.dim));
        plain.max_labels = c.max_labels;
        OK(dbal_memory_size(&plain, &bytes));
        CHECK(bytes <= plain_bounds[kind]);
    }
}

/* The models that take more than two classes. */
enum { MULTICLASS_KINDS = 4 };

static dbal_config random_multiclass_config(size_t kind, uint32_t most, uint32_t most_classes) {
    const dbal_class *models[MULTICLASS_KINDS] = {DBAL_SEPARATOR, DBAL_SMALL_MULTICLASS_SEPARATOR,
                                                  DBAL_CURVE, DBAL_SMALL_MULTICLASS_CURVE};
    dbal_config config = random_config(kind, most);
    config.model = models[kind];
    config.classes = 1 + up_to(most_classes - 1);
    return config;
}

static void the_multiclass_macros_are_close_upper_bounds(void) {
    for (size_t i = 0; i < 24000; i++) {
        size_t kind = i % MULTICLASS_KINDS, round = i / MULTICLASS_KINDS, bytes;
        dbal_config c =
            random_multiclass_config(kind, round % 3 ? 40 : 3000, round % 2 ? 6 : DBAL_MAX_CLASSES);
        /* For these settings, and then for the defaults. */
        const uint64_t bounds[MULTICLASS_KINDS][2] = {
            {DBAL_MULTICLASS_SIZE_FOR(DBAL_SEPARATOR, c.dim, c.max_labels, c.classes, c.committee,
                                      c.shortlist, c.sample_rows, c.gram_labels),
             DBAL_MULTICLASS_SIZE(DBAL_SEPARATOR, c.dim, c.max_labels, c.classes)},
            {DBAL_MULTICLASS_SIZE_FOR(DBAL_SMALL_MULTICLASS_SEPARATOR, c.dim, c.max_labels,
                                      c.classes, c.committee, c.shortlist, c.sample_rows,
                                      c.gram_labels),
             DBAL_MULTICLASS_SIZE(DBAL_SMALL_MULTICLASS_SEPARATOR, c.dim, c.max_labels, c.classes)},
            {DBAL_MULTICLASS_SIZE_FOR(DBAL_CURVE, c.dim, c.max_labels, c.classes, c.committee,
                                      c.shortlist, c.sample_rows, c.gram_labels),
             DBAL_MULTICLASS_SIZE(DBAL_CURVE, c.dim, c.max_labels, c.classes)},
            {DBAL_MULTICLASS_SIZE_FOR(DBAL_SMALL_MULTICLASS_CURVE, c.dim, c.max_labels, c.classes,
                                      c.committee, c.shortlist, c.sample_rows, c.gram_labels),
             DBAL_MULTICLASS_SIZE(DBAL_SMALL_MULTICLASS_CURVE, c.dim, c.max_labels, c.classes)}};
        dbal_config both[2] = {c, c};
        OK(dbal_config_default(&both[1], c.model, c.dim));
        both[1].max_labels = c.max_labels;
        both[1].classes = c.classes;
        for (size_t k = 0; k < 2; k++) {
            const uint64_t bound = bounds[kind][k];
            OK(dbal_memory_size(&both[k], &bytes));
            CHECK(bytes <= bound && bound % 8 == 0);
            /* The macros always count a bias, which each class of each member has. */
            both[k].bias = 1;
            OK(dbal_memory_size(&both[k], &bytes));
            CHECK(bound < bytes + bytes / 20 + 1024);
        }
    }
}

/* The sanitisers do not see inside the library, so this looks at the bytes around the buffer.
 * So many classes are added on the way. Returns a hash of the questions. */
static size_t run_between_guards(const dbal_config *config, const dbal_rows *pool, uint32_t added,
                                 size_t guard, int junk) {
    dbal_config last = *config;
    uint32_t classes = config->classes;
    dbal_learner *learner;
    unsigned char *block;
    size_t bytes, row, hash = 0;

    last.classes += added;
    OK(dbal_memory_size(&last, &bytes));
    block = malloc(bytes + 2 * guard);
    CHECK(block != NULL);
    memset(block, junk, bytes + 2 * guard);
    OK(dbal_init(config, block + guard, bytes, &learner));
    OK(dbal_set_pool(learner, pool));
    for (;;) {
        const int is_asked = dbal_ask(learner, &row) == DBAL_OK;
        int32_t label;
        if (is_asked) {
            label = ((const uint8_t *)pool->data)[row * pool->dim] % (int32_t)classes;
            CHECK(dbal_tell(learner, row, label) >= 0);
            hash = 31 * hash + row;
        }
        if (classes < last.classes && (!is_asked || status_of(learner).labels % 5 == 0)) {
            OK(dbal_add_class(learner, &label));
            classes++;
        } else if (!is_asked) {
            break;
        }
    }
    for (size_t i = 0; i < guard; i++) CHECK(block[i] == junk && block[guard + bytes + i] == junk);
    free(block);
    return hash;
}

static void neither_junk_nor_address_matters(void) {
    static uint8_t data[200 * 40];
    for (size_t i = 0; i < sizeof data; i++) data[i] = next_random() % 2;
    for (size_t i = 0; i < 150; i++) {
        dbal_config config = random_config(i % CLASSES, 40);
        dbal_rows pool = dbal_rows_u8(data, 200, config.dim);
        size_t on_zeros = run_between_guards(&config, &pool, 0, 64, 0);
        CHECK(on_zeros == run_between_guards(&config, &pool, 0, 64 + 8 * (i / CLASSES % 8), 0xFF));
        CHECK(on_zeros == run_between_guards(&config, &pool, 0, 64, 0x42));
    }
}

static void nor_do_they_with_more_classes(void) {
    static uint8_t data[200 * 40];
    for (size_t i = 0; i < sizeof data; i++) data[i] = (uint8_t)(next_random() % 20);
    for (size_t i = 0; i < 48; i++) {
        const size_t round = i / MULTICLASS_KINDS;
        const uint32_t added = (uint32_t)(round % 3);
        dbal_config config = random_multiclass_config(i % MULTICLASS_KINDS, 40, 4);
        dbal_rows pool = dbal_rows_u8(data, 200, config.dim);
        size_t on_zeros;
        /* A seventeenth class starts another tile of the summary. */
        if (round % 8 == 7) config.classes = 16;
        on_zeros = run_between_guards(&config, &pool, added, 64, 0);
        CHECK(on_zeros == run_between_guards(&config, &pool, added, 64 + 8 * (round % 8), 0xFF));
        CHECK(on_zeros == run_between_guards(&config, &pool, added, 64, 0x42));
    }
}

int main(void) {
    the_macros_are_close_upper_bounds();
    the_multiclass_macros_are_close_upper_bounds();
    /* On an emulated board these would take minutes. */
    if (!is_32_bit) neither_junk_nor_address_matters();
    if (!is_32_bit && !is_arm) nor_do_they_with_more_classes();
    return 0;
}
