#include "mpi/post.h"

#include <mpi.h>

#include "base/note.h"

// A blocking receive would spin, so a rank probes and sleeps. A long message moves only while its sender
// calls MPI, so a sender sleeps less.
static const double SLEEP_ALONE = 5e-3, SLEEP_IDLE = 1e-3, SLEEP_SENDING = 5e-5;

// A message travels in up to three parts, which MPI keeps in order.
enum { HEADER, ROWS, BLOB, PARTS };

struct header {
    uint64_t kind, epoch, rows_size, blob_size;
};

struct parcel {
    struct header header;
    struct message *message;
    MPI_Request requests[PARTS];
};

static void check(int result, const char *call) {
    if (result == MPI_SUCCESS)
        return;
    char reason[MPI_MAX_ERROR_STRING] = "";
    int length;
    note("%s failed: %s; saved work is intact, so run the command again", call,
         MPI_Error_string(result, reason, &length) == MPI_SUCCESS ? reason : "unknown error");
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    exit(EXIT_FAILURE);
}

#define CHECKED(function, ...) check(function(__VA_ARGS__), #function)

static long environment_number(const char *name, long otherwise) {
    const char *value = getenv(name);
    return value ? strtol(value, NULL, 10) : otherwise;
}

int launcher_rank(void) {
    long in_slurm_step = getenv("SLURM_STEP_NUM_TASKS") ? environment_number("SLURM_PROCID", 0) : 0;
    return (int)environment_number("PMIX_RANK", environment_number("PMI_RANK", in_slurm_step));
}

// A Slurm step of several tasks without PMIx counts too: MPI then says what is wrong, where otherwise each
// task would start a job of its own.
static bool was_launched(void) {
    return getenv("PMIX_RANK") || getenv("PMI_RANK") || environment_number("SLURM_STEP_NUM_TASKS", 1) > 1;
}

void post_open(struct post *post) {
    *post = (struct post){.ranks = 1, .local = MAILBOX_EMPTY, .uses_mpi = was_launched()};
    if (!post->uses_mpi)
        return;
    int provided;
    MPI_Comm machine;
    CHECKED(MPI_Init_thread, NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    check(provided >= MPI_THREAD_FUNNELED ? MPI_SUCCESS : MPI_ERR_UNSUPPORTED_OPERATION,
          "asking for MPI_THREAD_FUNNELED");
    CHECKED(MPI_Comm_set_errhandler, MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    CHECKED(MPI_Comm_rank, MPI_COMM_WORLD, &post->rank);
    CHECKED(MPI_Comm_size, MPI_COMM_WORLD, &post->ranks);
    CHECKED(MPI_Comm_split_type, MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, post->rank, MPI_INFO_NULL, &machine);
    CHECKED(MPI_Comm_rank, machine, &post->local_rank);
    CHECKED(MPI_Comm_free, &machine);
}

static void collect_delivered(struct post *post) {
    for (size_t i = post->in_transit.count; i--;) {
        struct parcel *parcel = post->in_transit.items[i];
        int delivered;
        CHECKED(MPI_Testall, PARTS, parcel->requests, &delivered, MPI_STATUSES_IGNORE);
        if (delivered) {
            message_free(parcel->message);
            free(parcel);
            REMOVE(post->in_transit, &post->in_transit.items[i]);
        }
    }
}

void post_close(struct post *post) {
    while (post->in_transit.count) {
        message_free(mailbox_take(&post->local, SLEEP_SENDING));
        collect_delivered(post);
    }
    free(post->in_transit.items);
    for (struct message *message; (message = mailbox_take(&post->local, 0));)
        message_free(message);
    if (post->uses_mpi && MPI_Finalize() != MPI_SUCCESS)
        note("MPI_Finalize failed; the job's own work is not affected");
}

// No state is longer than the 512 MiB of a number at the limit, so sizes fit MPI's int.
static void send_part(struct parcel *parcel, int part, const void *bytes, uint64_t size, int rank) {
    parcel->requests[part] = MPI_REQUEST_NULL;
    if (size)
        CHECKED(MPI_Isend, bytes, (int)size, MPI_BYTE, rank, part, MPI_COMM_WORLD, &parcel->requests[part]);
}

void post_send(struct post *post, int rank, struct message *message) {
    if (rank == post->rank) {
        message->from = rank;
        mailbox_put(&post->local, message);
        return;
    }
    struct parcel *parcel = allocate(1, sizeof *parcel);
    struct blob *blob = message->blob;
    parcel->header =
        (struct header){message->kind, message->epoch, message->rows.length, blob ? blob->size : 0};
    parcel->message = message;
    send_part(parcel, HEADER, &parcel->header, sizeof parcel->header, rank);
    send_part(parcel, ROWS, message->rows.chars, parcel->header.rows_size, rank);
    send_part(parcel, BLOB, blob ? blob->bytes : NULL, parcel->header.blob_size, rank);
    APPEND(post->in_transit, parcel);
}

static void receive_part(int part, void *bytes, uint64_t size, int rank) {
    CHECKED(MPI_Recv, bytes, (int)size, MPI_BYTE, rank, part, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static struct message *receive_remote(void) {
    int arrived;
    MPI_Status status;
    CHECKED(MPI_Iprobe, MPI_ANY_SOURCE, HEADER, MPI_COMM_WORLD, &arrived, &status);
    if (!arrived)
        return NULL;
    struct header header;
    receive_part(HEADER, &header, sizeof header, status.MPI_SOURCE);
    struct message *message = message_new((enum message_kind)header.kind, header.epoch);
    message->from = status.MPI_SOURCE;
    if (header.rows_size) {
        message->rows =
            (struct text){allocate(header.rows_size + 1, 1), header.rows_size, header.rows_size + 1};
        receive_part(ROWS, message->rows.chars, header.rows_size, message->from);
    }
    if (header.blob_size) {
        message->blob = blob_new(header.blob_size);
        receive_part(BLOB, message->blob->bytes, header.blob_size, message->from);
    }
    return message;
}

struct message *post_receive(struct post *post) {
    if (post->ranks == 1)
        return mailbox_take(&post->local, SLEEP_ALONE);
    collect_delivered(post);
    struct message *message = receive_remote();
    return message ? message
                   : mailbox_take(&post->local, post->in_transit.count ? SLEEP_SENDING : SLEEP_IDLE);
}
