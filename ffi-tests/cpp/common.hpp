// What the C++ tests share.
#ifndef COMMON_HPP
#define COMMON_HPP

#include "../check.h"
#include "dbal.hpp"

using dbal::Config, dbal::Learner, dbal::Rows, dbal::Span, dbal::State;

/// Random points, labelled by a plane.
struct Plane {
    static constexpr size_t dim = 4;
    std::vector<std::array<float, dim>> points;
    std::vector<int32_t> labels;

    explicit Plane(size_t rows) : points(rows) {
        for (auto &x : points) {
            for (float &value : x) value = static_cast<float>(next_random() % 1000);
            labels.push_back(2 * x[0] - x[1] + x[2] > 1000);
        }
    }

    static Config config() { return {dbal::separator(), dim}; }

    Learner learner(const Config &settings = config()) const {
        Learner made = Learner::create(settings).value();
        made.set_pool(points).value();
        return made;
    }

    State run(Learner &learner) const {
        while (auto row = learner.ask().value()) learner.tell(*row, labels[*row]).value();
        return learner.state();
    }

    template <class Predictor> size_t mistakes(const Predictor &predictor) const {
        std::vector<int32_t> predicted = predictor.predict(points).value();
        size_t wrong = 0;
        for (size_t row = 0; row < labels.size(); row++) wrong += predicted[row] != labels[row];
        return wrong;
    }
};

template <class Left, class Right> bool same(const Left &left, const Right &right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end());
}

void test_awkward();
void test_capabilities();
void test_growth();
void test_multiclass();
void test_recorded_runs();
void test_refusals();

#endif
