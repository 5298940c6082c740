// Learns which of 10,000 sensor readings are faults, and then measures how well.
#include <array>
#include <iostream>
#include <random>
#include <vector>

#include "dbal.hpp"

using Reading = std::array<float, 4>;

// Stands in for the person or the experiment that gives a label.
static bool is_fault(const Reading &x) { return 3 * x[0] - 2 * x[1] + x[2] > 120; }

int main() try {
    std::vector<Reading> readings(10000);
    std::minstd_rand random;
    for (Reading &reading : readings)
        for (float &value : reading) value = static_cast<float>(random() % 1000) / 10;

    auto learner = dbal::Learner::create({dbal::separator(), 4}).value();
    learner.set_pool(readings).value();
    while (auto row = learner.ask().value()) learner.tell(*row, is_fault(readings[*row])).value();
    dbal::Status status = learner.status();
    std::cout << status.labels << " labels (" << dbal::message(status) << ")\n";

    for (size_t row : learner.ask_audit(100).value())
        learner.tell(row, is_fault(readings[row])).value();
    dbal::Interval accuracy = learner.audit().value().accuracy;
    std::cout << "accuracy from " << accuracy.low << " to " << accuracy.high << '\n';
} catch (const std::exception &error) {
    std::cerr << "dbal: " << error.what() << '\n';
    return 1;
}
