// One program from several files, which also shows that the header defines nothing twice.
#include "common.hpp"

int main() { // NOLINT(bugprone-exception-escape): an exception fails the test
    test_awkward();
    test_capabilities();
    test_growth();
    test_multiclass();
    test_recorded_runs();
    test_refusals();
}
