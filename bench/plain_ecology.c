/* The plain way to run the May-Leonard lattice: one step at a time, with xoshiro256++ (Blackman and
 * Vigna). It is the stated speed baseline (cc -O2), and shares nothing with the library.
 * Usage: plain_ecology SIDE MOBILITY TIME SEED
 * Prints the seconds that the steps took, and the mean share of empty sites over the later half. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint64_t s[4];

static uint64_t rotated(uint64_t word, int by) { return word << by | word >> (64 - by); }

static inline uint64_t next(void) {
    uint64_t result = rotated(s[0] + s[3], 23) + s[0], shifted = s[1] << 17;
    s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3], s[2] ^= shifted;
    s[3] = rotated(s[3], 45);
    return result;
}

int main(int count, char **arguments) {
    if (count != 5) return 2;
    static const int right[4] = {1, -1, 0, 0}, down[4] = {0, 0, 1, -1};
    int side = atoi(arguments[1]), sites = side * side, units = atoi(arguments[3]);
    double total = 2 + 2 * atof(arguments[2]) * sites, empty = 0;
    for (int i = 0; i < 4; i++) s[i] = 0x9e3779b97f4a7c15u * (atoi(arguments[4]) * 4 + i + 1);
    unsigned char *lattice = malloc(sites);
    for (int site = 0; site < sites; site++) lattice[site] = next() >> 62;

    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int unit = 0; unit < units; unit++) {
        for (long steps = (long)(sites * total + 0.5); steps > 0; steps--) {
            /* Two words a step, and no division. */
            uint64_t place = next(), choice = next();
            int x = (place >> 32) * side >> 32, y = (place & 0xffffffff) * side >> 32;
            int u = x + right[choice & 3], v = y + down[choice & 3];
            if (u < 0) u += side; else if (u == side) u = 0;
            if (v < 0) v += side; else if (v == side) v = 0;
            unsigned char *own = lattice + y * side + x, *other = lattice + v * side + u;
            double reaction = (int64_t)(choice >> 11) * 0x1p-53 * total;
            if (reaction < 1) {
                if (*own && *other == *own % 3 + 1) *other = 0;
            } else if (reaction < 2) {
                if (!*other) *other = *own;
            } else {
                unsigned char moved = *own;
                *own = *other, *other = moved;
            }
        }
        int empties = 0;
        for (int site = 0; site < sites; site++) empties += !lattice[site];
        if (unit >= units / 2) empty += (double)empties / sites / (units - units / 2);
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%.6f %.6f\n", end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) * 1e-9, empty);
    return 0;
}
