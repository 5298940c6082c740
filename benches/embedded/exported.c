/* Only predicting, from an exported separator. exported_main.c makes the model. */
#include "world.h"

int32_t classify(const uint32_t *model, size_t words, const int16_t *reading) {
    dbal_rows row = dbal_rows_i16(reading, 1, SMALL_SEPARATOR_DIM);
    int32_t label;
    METERED(dbal_model_predict, DBAL_EXPORTED_SEPARATOR, model, words, &row, &label);
    return label;
}
