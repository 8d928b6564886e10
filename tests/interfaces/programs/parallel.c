/* Prints a checksum of many results. The work is shared among POSIX threads (-DWITH_THREADS),
 * OpenMP threads (-fopenmp) or MPI ranks (-DWITH_MPI), or else is serial. */
#include "random.h"

#include <collml.h>
#include <stdio.h>
#include <string.h>

#ifdef WITH_MPI
#include <mpi.h>
#endif
#ifdef WITH_THREADS
#include <pthread.h>
#endif

enum {
    SHARES = 4,
    CALLS = 3000
};

static uint64_t mixed(uint64_t sum, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        sum = sum * 1099511628211U + ((const unsigned char *)data)[i];
    }
    return sum;
}

/* Replaces a seed by the checksum of its calls. */
static void *work(void *share) {
    uint64_t state = *(uint64_t *)share;
    uint64_t sum = 0;
    collml_settings settings;
    collml_settings_init(COLLML_UNITS_SI, &settings);
    for (int i = 0; i < CALLS; i++) {
        const double mass = uniform(&state, 1e-3, 3);
        const double ratio = uniform(&state, 1e-3, 1);
        const double speed = uniform(&state, 0.8, 6);
        const double angle = uniform(&state, 0, 90);
        collml_outcome out;
        settings.model = i % COLLML_MODEL_COUNT;
        collml_predict_with(settings.model, mass, ratio, speed, angle, 0.3, 0.4, &out);
        const collml_body a = {.mass = 6e24 * mass, .radius = 6e6, .core = 0.3};
        const collml_body b = {.mass = a.mass * ratio,
                               .radius = 3e6,
                               .pos = {9e6},
                               .vel = {-5e3 * speed, 100 * angle}};
        collml_hit hit;
        collml_resolve(&settings, &a, &b, 0.5, &hit);
        sum = mixed(mixed(sum, &out, sizeof out), &hit, sizeof hit);
    }
    *(uint64_t *)share = sum;
    return NULL;
}

int main(void) {
    uint64_t shares[SHARES] = {0, 1, 2, 3};
#if defined(WITH_MPI)
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    work(&shares[rank]);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, shares, 1, MPI_UINT64_T, MPI_COMM_WORLD);
    MPI_Finalize();
    if (rank > 0) {
        return 0;
    }
#elif defined(WITH_THREADS)
    pthread_t threads[SHARES];
    for (int i = 0; i < SHARES; i++) {
        pthread_create(&threads[i], NULL, work, &shares[i]);
    }
    for (int i = 0; i < SHARES; i++) {
        pthread_join(threads[i], NULL);
    }
#else
#ifdef _OPENMP
#pragma omp parallel for num_threads(SHARES)
#endif
    for (int i = 0; i < SHARES; i++) {
        work(&shares[i]);
    }
#endif
    printf("%016llx\n", (unsigned long long)mixed(0, shares, sizeof shares));
    return 0;
}
