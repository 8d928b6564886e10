/* A model that lives in a library which has only the simple interface. */
#ifndef COLLML_HOSTS_BORROWED_MODEL_H
#define COLLML_HOSTS_BORROWED_MODEL_H

#include "models/model.h"

/* The parameters are the address of a pointer to that library's collml_predict_committed. */
collml_evaluate collml_evaluate_borrowed;

#endif
