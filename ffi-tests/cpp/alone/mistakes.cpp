// This compiles as it stands. mistakes.sh checks that it does not with any one of the marked lines.
#include "dbal.hpp"

using Table = std::vector<std::array<float, 2>>;

void use(dbal::Learner &learner, const Table &table, const std::vector<float> &values) {
    learner.set_pool(table).value();
    learner.set_pool({values, 2}).value();
    learner.predict(Table(table)).value();
    // MISTAKE nodiscard: learner.tell(0, 1);
    // MISTAKE nodiscard: learner.ask();
    // MISTAKE bool: while (learner.ask()) {}
    // MISTAKE deleted: learner.set_pool(Table(table)).value();
    // MISTAKE deleted: learner.set_pool({std::vector<float>(values), 2}).value();
    // MISTAKE deleted: dbal::Model(dbal::separator(), learner.export_model().value());
    // MISTAKE deleted: dbal::Ballot(learner.votes(table).value(), 64);
    // MISTAKE deleted: dbal::Ballot(learner.votes(table).value(), 64, 3);
    // MISTAKE predict: learner.predict(table, std::vector<int32_t>(table.size())).value();
    // MISTAKE predict: learner.predict(std::vector<std::vector<float>>()).value();
}
