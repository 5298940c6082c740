#include "dbal.h"
int f(const uint32_t*w,const int16_t*r,int32_t*l){dbal_rows row=dbal_rows_i16(r,1,16);return dbal_model_predict(DBAL_EXPORTED_SEPARATOR,w,100,&row,l);}
