/* The published algorithm and the estimators, through the C interface. */
#include "check.h"

enum { ROWS = 1000, ITEMS = 8 };

static float plane[ROWS][2];
static uint8_t items[ROWS][ITEMS];

static int near(double value, double wanted, double slack) {
    return value > wanted - slack && value < wanted + slack;
}

static dbal_paper *new_paper(const dbal_paper_config *config, const dbal_rows *pool) {
    dbal_paper *learner;
    size_t bytes;
    OK(dbal_paper_memory_size(config, &bytes));
    OK(dbal_paper_init(config, malloc(bytes), bytes, &learner));
    OK(dbal_paper_set_pool(learner, pool));
    return learner;
}

/* Uniform directions, except that rows 0 and 1 are the two axes. */
static void make_pools(void) {
    plane[0][0] = plane[1][1] = 1;
    for (size_t row = 2; row < ROWS; row++) {
        float *x = plane[row];
        do {
            x[0] = (float)(next_random() % 2001) - 1000;
            x[1] = (float)(next_random() % 2001) - 1000;
        } while (x[0] * x[0] + x[1] * x[1] > 1e6F);
    }
    for (size_t row = 0; row < ROWS; row++)
        for (size_t k = 0; k < ITEMS; k++) items[row][k] = next_random() % 4 == 0;
}

/* One label leaves half a turn, of diameter 1/3. The other axis cuts that into two halves of
 * diameter 1/6, each of which holds a quarter of the pairs. */
static void both_estimators_measure_half_a_turn(void) {
    dbal_rows pool = dbal_rows_f32(&plane[0][0], ROWS, 2), axis = dbal_rows_f32(plane[0], 1, 2);
    dbal_paper_config paper_config;
    dbal_config config;
    dbal_paper *paper;
    dbal_learner *learner;
    dbal_interval interval;
    dbal_split split;
    double diameter, plus, minus;
    uint64_t votes[16];

    OK(dbal_paper_config_default(&paper_config, 2));
    paper = new_paper(&paper_config, &pool);
    OK(dbal_paper_tell(paper, 0, 1));
    OK(dbal_paper_diameter(paper, 20000, &diameter));
    OK(dbal_paper_sides(paper, 1, 20000, &plus, &minus));
    CHECK(near(diameter, 1.0 / 3, 0.01) && near(plus, 1.0 / 24, 0.003) &&
          near(minus, 1.0 / 24, 0.003));

    OK(dbal_config_default(&config, DBAL_SEPARATOR, 2));
    config.bias = config.standardize = 0;
    config.noise = DBAL_NOISE_NONE;
    config.committee = 1024;
    learner = new_learner(&config, &pool);
    OK(dbal_record(learner, 0, 1));
    OK(dbal_estimate_diameter(learner, &pool, &interval));
    CHECK(near(interval.value, 1.0 / 3, 0.025) && interval.high - interval.low < 0.05);
    CHECK(interval.low < interval.value && interval.value < interval.high);
    OK(dbal_estimate_split(learner, &pool, 1, &pool, &split));
    CHECK(near(split.support, 0.5, 0.06) && near(split.rho, 0.875, 0.04));
    CHECK(near(split.plus + split.minus, 1.0 / 12, 0.01));
    OK(dbal_votes(learner, &axis, votes, 16));
    for (size_t word = 0; word < 16; word++) CHECK(votes[word] == UINT64_MAX);

    CHECK(dbal_votes(learner, &axis, votes, 15) == DBAL_ERROR_OUTPUT_TOO_SMALL);
    CHECK(dbal_estimate_split(learner, &pool, ROWS, &pool, &split) == DBAL_ERROR_ROW_INDEX);
    CHECK(dbal_estimate_diameter(learner, &pool, NULL) == DBAL_ERROR_NULL);
    CHECK(dbal_paper_tell((dbal_paper *)learner, 0, 1) == DBAL_ERROR_HANDLE);
    CHECK(dbal_tell((dbal_learner *)paper, 0, 1) == DBAL_ERROR_HANDLE);
    CHECK(dbal_paper_diameter(paper, 0, &diameter) == DBAL_PAPER_ERROR_NO_PAIRS);
    CHECK(dbal_paper_tell(paper, ROWS, 1) == DBAL_ERROR_ROW_INDEX);
    CHECK(dbal_paper_tell(paper, 0, 2) == DBAL_ERROR_LABEL);
    free(paper);
    free(learner);
}

static void algorithm_1_finds_a_disjunction(void) {
    dbal_rows pool = dbal_rows_u8(&items[0][0], ROWS, ITEMS);
    dbal_paper_config config;
    dbal_paper *learner;
    dbal_result result;
    float literals[ITEMS];
    size_t row;

    OK(dbal_paper_config_default(&config, ITEMS));
    config.literals = 2;
    CHECK(dbal_paper_memory_size(&config, &row) == DBAL_PAPER_ERROR_DENSITY);
    config.density = 0.25F;
    learner = new_paper(&config, &pool);
    while ((result = dbal_paper_ask(learner, &row)) == DBAL_OK)
        OK(dbal_paper_tell(learner, row, items[row][1] | items[row][6]));
    CHECK(result == DBAL_CONVERGED);
    OK(dbal_paper_draw(learner, literals, ITEMS));
    for (size_t k = 0; k < ITEMS; k++) CHECK((literals[k] == 1) == (k == 1 || k == 6));
    free(learner);

    config.budget = 100;
    learner = new_paper(&config, &pool);
    CHECK(dbal_paper_ask(learner, &row) == DBAL_PAPER_BUDGET_SPENT);
    free(learner);
}

static void each_code_has_a_message(void) {
    for (dbal_result code = DBAL_PAPER_ERROR_NO_PAIRS; code <= DBAL_PAPER_ERROR_CONFIDENCE; code++)
        CHECK(strstr(dbal_paper_result_message(code), " must ") ||
              strstr(dbal_paper_result_message(code), " needs "));
    CHECK(strstr(dbal_paper_result_message(DBAL_PAPER_BUDGET_SPENT), "budget") != NULL);
    CHECK(dbal_paper_result_message(DBAL_ERROR_LABEL) == dbal_result_message(DBAL_ERROR_LABEL));
}

int main(void) {
    make_pools();
    both_estimators_measure_half_a_turn();
    algorithm_1_finds_a_disjunction();
    each_code_has_a_message();
    return 0;
}
