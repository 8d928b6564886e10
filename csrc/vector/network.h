/* A small dense network. */
#ifndef COLLML_VECTOR_NETWORK_H
#define COLLML_VECTOR_NETWORK_H

enum {
    COLLML_MAX_LAYERS = 5,
    COLLML_MAX_WIDTH = 48
};

/* `sizes` has the number of inputs and then each layer's width, a multiple of COLLML_GROUP.
 * `weights` holds the layers in turn: a row for each input, and then the bias. */
typedef struct collml_network {
    int layers;
    int sizes[COLLML_MAX_LAYERS + 1];
    const float *weights;
} collml_network;

#endif
