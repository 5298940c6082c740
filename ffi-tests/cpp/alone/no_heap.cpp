// A learner in static storage, as firmware would have it. It is linked with no C++ library, and
// linked.sh checks what else it does without.
#include "dbal.hpp"

constexpr size_t items = 8, max_labels = 48, members = 16;

static uint8_t combinations[1 << items];
static uint64_t storage[DBAL_MEMORY_SIZE_FOR(DBAL_DISJUNCTION, items, max_labels, members,
                                             DBAL_DEFAULT_SHORTLIST, DBAL_DEFAULT_SAMPLE_ROWS,
                                             DBAL_DEFAULT_MAX_LITERALS) /
                        8];

int main() { // NOLINT(bugprone-exception-escape): it is built without them
    for (size_t row = 0; row < sizeof combinations; row++) combinations[row] = uint8_t(row);
    dbal::Config config(dbal::disjunction(), items);
    config.max_labels = max_labels;
    config.committee = members;

    auto learner = dbal::Learner::create(config, storage).value();
    learner.set_pool(dbal::Rows::bits(combinations, items)).value();
    while (auto row = learner.ask().value()) learner.tell(*row, (*row & 0x24) != 0).value();

    // A disjunction takes no third class, but asking must not link the heap.
    if (learner.add_class().code() != DBAL_ERROR_CLASSES) return 1;

    size_t room[DBAL_MAX_LITERALS];
    dbal::Span<size_t> literals = learner.literals(room).value();
    return literals.size() == 2 && literals[0] == 2 && literals[1] == 5 ? 0 : 1;
}
