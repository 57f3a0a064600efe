// A run of ECM is of one stage. These are the functions of method.h, for that stage.
#pragma once

#include "methods/ecm/batch.h"

// Each stage's own data begins with this.
struct stage {
    bool (*step)(struct stage *stage, struct range *steps, struct error *error);
    bool (*save)(struct stage *stage, struct blob **states, struct error *error);
    void (*close)(struct stage *stage);
    struct batch batch;
};

struct stage *stage1_start(struct piece *pieces, size_t count, struct device *device, struct error *error);
struct stage *stage2_start(struct piece *pieces, size_t count, struct device *device, struct error *error);

// lcm(1..B1), without what the start point has had. It lasts until the next call with other bounds.
mpz_srcptr stage1_multiplier(const struct parameters *bounds);
