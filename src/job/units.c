#include "job/units.h"

void unit_give(struct scheduler *scheduler, int rank, struct task *task, struct piece piece,
               const struct offer *from) {
    struct unit *unit = &scheduler->units[rank];
    struct handout handout = {rank, ++unit->last_epoch, task, piece, 0};
    scheduler->take_order(scheduler->context, ORDER_WORK, &handout, from);
    blob_release(piece.state);
    handout.piece.state = NULL;
    APPEND(unit->handouts, handout);
    unit->out++;
    task->pieces_out++;
}

void unit_withdraw(struct scheduler *scheduler, struct handout *handout) {
    scheduler->units[handout->rank].out--;
    handout->task->pieces_out--;
    handout->task = NULL;
    piece_clear(&handout->piece);
}

struct handout *units_next(const struct scheduler *scheduler, const struct handout *after) {
    size_t index = after ? (size_t)(after - scheduler->units[after->rank].handouts.items) + 1 : 0;
    for (int rank = after ? after->rank : 0; scheduler->units && rank < scheduler->ranks; rank++, index = 0)
        for (const struct unit *unit = &scheduler->units[rank]; unit->out && index < unit->handouts.count;
             index++)
            if (unit->handouts.items[index].task)
                return &unit->handouts.items[index];
    return NULL;
}
