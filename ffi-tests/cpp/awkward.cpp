// Awkward pools must simply work, awkward answers must show, and the limits must cost nothing.
#include <string_view>

#include "common.hpp"

namespace {

using Point = std::array<float, Plane::dim>;
using Values = std::vector<double>;

/// Learns the plane's labels from what `seen` makes of each point.
template <class Seen> void is_learned(const Plane &plane, Seen seen) {
    Values values;
    for (const Point &point : plane.points)
        for (double value : seen(point)) values.push_back(value);
    size_t count = plane.points.size(), dim = values.size() / count, wrong = 0;
    Learner learner = Learner::create({dbal::separator(), dim}).value();
    learner.set_pool({values, dim}).value();
    plane.run(learner);
    std::vector<int32_t> predicted = learner.predict({values, dim}).value();
    for (size_t row = 0; row < count; row++) wrong += predicted[row] != plane.labels[row];
    CHECK(wrong <= count / 20 && learner.status().labels < 200 && !learner.poor_fit());
    CHECK(dbal::message(learner.status()) == dbal::message(learner.state()));
}

void awkward_pools_work() {
    auto plain = [](const Point &x) { return x; };
    const Plane plane(1000);
    Plane equal(1), duplicates = plane;
    is_learned(equal, plain);
    for (Plane *copies : {&equal, &duplicates}) {
        copies->points.resize(3000, Point(copies->points[0]));
        copies->labels.resize(3000, int32_t{copies->labels[0]});
        is_learned(*copies, plain);
    }
    is_learned(plane, [](const Point &x) { return Values{x[0], x[1], x[2], 0, 7, -3.0 * x[0]}; });
    is_learned(plane, [](const Point &x) { return Values{1e-20 * x[0], 1e20 * x[1], x[2]}; });
    is_learned(plane, [](const Point &x) { return Values{1e12 + x[0], 1e12 + x[1], x[2]}; });
    is_learned(plane, [](const Point &x) {
        return Values{x[0], x[1], x[2], x[3] < 4 ? 1e12 : double{x[3]}};
    });
    is_learned(Plane(30), [](const Point &x) {
        Values wide;
        while (wide.size() < 200) wide.insert(wide.end(), x.begin(), x.end());
        return wide;
    });
}

template <class Rule> void is_a_poor_fit(const dbal_class *model, Rule rule) {
    constexpr size_t known = 200;
    Plane plane(1000);
    for (size_t row = 0; row < plane.points.size(); row++) {
        for (float &value : plane.points[row]) value = value < 500 ? 0 : 1;
        plane.labels[row] = rule(plane.points[row][0] > 0, plane.points[row][1] > 0);
    }
    Config config(model, Plane::dim);
    config.max_labels = known + 30;
    Learner learner = plane.learner(config);
    for (size_t row = 0; row < known; row++) learner.record(row, plane.labels[row]).value();
    plane.run(learner);
    CHECK(learner.poor_fit());
    CHECK(std::string_view(dbal::message(learner.status())).substr(0, 8) == "poor fit");
}

void a_poor_fit_shows() {
    is_a_poor_fit(dbal::separator(), [](bool, bool) { return next_random() % 2 == 0; });
    is_a_poor_fit(dbal::separator(), [](bool a, bool b) { return a != b; });
    is_a_poor_fit(dbal::disjunction(), [](bool a, bool b) { return a && b; });
}

void the_limits_come_before_any_allocation() {
    const Plane plane(100);
    Learner learner = plane.learner();
    CHECK(Learner::create({dbal::separator(), DBAL_MAX_DIM + 1}).code() == DBAL_ERROR_DIM);
    CHECK(Learner::create({dbal::separator(), SIZE_MAX}).code() == DBAL_ERROR_DIM);

    // No machine has room for these outputs, so an attempt would fail the test.
    Rows repeated(plane.points[0]);
    repeated.row_stride = 0;
    repeated.count = SIZE_MAX / 16;
    CHECK(learner.predict(repeated).code() == DBAL_ERROR_TOO_MANY_ROWS);
    CHECK(learner.predict_proba(repeated).code() == DBAL_ERROR_TOO_MANY_ROWS);
    CHECK(learner.votes(repeated).code() == DBAL_ERROR_TOO_MANY_ROWS);
    CHECK(learner.set_pool(repeated).code() == DBAL_ERROR_TOO_MANY_ROWS);

    size_t capacity = learner.capacity();
    repeated.count = DBAL_MAX_LABELS + 1;
    CHECK(learner.add(repeated, std::vector<int32_t>(repeated.count)).code() == DBAL_LOG_FULL);
    CHECK(learner.capacity() == capacity);
}

} // namespace

void test_awkward() {
    awkward_pools_work();
    a_poor_fit_shows();
    the_limits_come_before_any_allocation();
}
