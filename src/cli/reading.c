#include "cli/reading.h"

#include "cli/commands.h"
#include "store/store.h"

bool require_job(const char *directory, struct error *error) {
    return store_exists(directory) ||
           fail(error, "there is no job in %s; name its directory with --dir", directory);
}

int read_directories(struct book *book, struct offers *offers, const struct options *options) {
    struct error error;
    FOR_EACH(directory, options->directories)
        if (!require_job(*directory, &error))
            return complain(EXIT_USAGE, &error);

    size_t count = options->directories.count, opened = 0;
    struct store *stores = allocate(count, sizeof *stores);
    bool ok = true;
    for (; ok && opened < count; opened++)
        ok = store_open_to_read(&stores[opened], options->directories.items[opened], book, &error);
    for (size_t i = 0; i < opened; i++) {
        if (ok && offers)
            store_offer(&stores[i], offers);
        store_close(&stores[i]);
    }
    free(stores);
    return ok ? EXIT_SUCCESS : complain(EXIT_FAILURE, &error);
}
