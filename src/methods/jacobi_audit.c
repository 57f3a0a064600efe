#include "methods/jacobi_audit.h"

#include "base/mailbox.h"
#include "base/memory.h"
#include "methods/squarings.h"

struct audit {
    atomic_int owners;
    struct blob *state;
    struct number modulus;
    struct mailbox done;
    bool ended, sound;
};

void audit_release(struct audit *audit) {
    if (!audit || atomic_fetch_sub(&audit->owners, 1) > 1)
        return;
    mailbox_take(&audit->done, 0);
    blob_release(audit->state);
    number_clear(&audit->modulus);
    free(audit);
}

// With both symbols right, those of all later values are too. A symbol of 0 would mean a factor in common,
// which is no error.
static void judge(struct audit *audit) {
    mpz_t s, n, view;
    mpz_inits(s, n, NULL);
    number_value(n, &audit->modulus);
    mpz_sub_ui(s, state_value(view, audit->state, &audit->modulus), 2);
    audit->sound = mpz_jacobi(s, n) <= 0;
    mpz_add_ui(s, s, 4);
    audit->sound = audit->sound && mpz_jacobi(s, n) >= 0;
    mpz_clears(s, n, NULL);
    mailbox_put(&audit->done, audit);
}

static void *run(void *audit) {
    judge(audit);
    audit_release(audit);
    return NULL;
}

struct audit *audit_start(struct blob *state, const struct number *modulus) {
    struct audit *audit = allocate(1, sizeof *audit);
    *audit = (struct audit){.owners = 2, .state = blob_share(state), .done = MAILBOX_EMPTY};
    number_init_copy(&audit->modulus, modulus);
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, audit) == 0) {
        pthread_detach(thread);
    } else {
        audit->owners = 1;
        judge(audit);
    }
    return audit;
}

enum verdict audit_verdict(struct audit *audit, double seconds) {
    audit->ended = audit->ended || mailbox_take(&audit->done, seconds);
    return !audit->ended ? VERDICT_PENDING : audit->sound ? VERDICT_SOUND : VERDICT_BROKEN;
}
