/* The size macros bound dbal_memory_size closely, and a learner stays inside its buffer. */
#include "check.h"

static const int is_32_bit = SIZE_MAX == UINT32_MAX;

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

/* The sanitisers do not see inside the library, so this looks at the bytes around the buffer.
 * Returns a hash of the questions. */
static size_t run_between_guards(const dbal_config *config, const dbal_rows *pool, size_t guard,
                                 int junk) {
    dbal_learner *learner;
    unsigned char *block;
    size_t bytes, row, hash = 0;

    OK(dbal_memory_size(config, &bytes));
    block = malloc(bytes + 2 * guard);
    CHECK(block != NULL);
    memset(block, junk, bytes + 2 * guard);
    OK(dbal_init(config, block + guard, bytes, &learner));
    OK(dbal_set_pool(learner, pool));
    while (dbal_ask(learner, &row) == DBAL_OK) {
        CHECK(dbal_tell(learner, row, ((const uint8_t *)pool->data)[row * pool->dim]) >= 0);
        hash = 31 * hash + row;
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
        size_t on_zeros = run_between_guards(&config, &pool, 64, 0);
        CHECK(on_zeros == run_between_guards(&config, &pool, 64 + 8 * (i / CLASSES % 8), 0xFF));
        CHECK(on_zeros == run_between_guards(&config, &pool, 64, 0x42));
    }
}

int main(void) {
    the_macros_are_close_upper_bounds();
    /* On an emulated board this would take minutes. */
    if (!is_32_bit) neither_junk_nor_address_matters();
    return 0;
}
