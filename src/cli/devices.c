#include "base/note.h"
#include "base/quantity.h"
#include "base/row.h"
#include "cli/commands.h"
#include "cli/table.h"
#include "engines/cards.h"

static void print_card_json(int index, const struct gpu_card *card) {
    struct text row = {0};
    row_put(&row, "kind", "gpu");
    row_put(&row, "index", "%d", index);
    row_put(&row, "device", "%s", card->name);
    row_put(&row, "architecture", "sm_%d", card->architecture);
    row_put_count(&row, "multiprocessors", card->multiprocessors);
    row_put_count(&row, "memory", card->memory);
    row_put(&row, "uuid", "%s", card->uuid);
    print_json(row.chars);
    text_clear(&row);
}

static int run(const struct options *options) {
    struct error error;
    int count;
    if (!cards_count(&count, &error)) {
        note("no GPU: %s", error.text);
        count = 0;
    }
    struct table table = {0};
    if (!options->json)
        table_add(&table,
                  count ? "DEVICE\tNAME\tARCHITECTURE\tMULTIPROCESSORS\tMEMORY\tUUID" : "DEVICE\tNAME");
    for (int index = 0; index < count; index++) {
        struct gpu_card card;
        if (!cards_describe(&card, index, &error)) {
            text_clear(&table.cells);
            return complain(EXIT_FAILURE, &error);
        }
        if (options->json)
            print_card_json(index, &card);
        else
            table_add(&table, "%d\t%s\tsm_%d\t%u\t%s\t%s", index, card.name, card.architecture,
                      card.multiprocessors, size_label(card.memory).chars, card.uuid);
    }
    if (options->json)
        print_json("kind=cpu\tdevice=" CPU_NAME);
    else
        table_add(&table, "cpu\tone core a rank");
    table_print(&table);
    return EXIT_SUCCESS;
}

const struct command COMMAND_DEVICES = {
    .name = "devices",
    .operands = "",
    .summary = "list this machine's GPUs",
    .details = "Lists what --device can name on this machine.",
    .examples = "  primefleet devices\n",
    .bit = ON_DEVICES,
    .run = run,
};
