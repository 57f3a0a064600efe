#include "formats/sieve_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/note.h"
#include "formats/lines.h"

// A no-break space from a web page looks like a blank, so such a byte is named.
static bool visit_bad(const struct sieve_file *file, struct listing listing, const struct error *cause,
                      struct error *error) {
    const unsigned char *odd = (const unsigned char *)listing.text;
    while (isprint(*odd) || *odd == '\t')
        odd++;
    struct error flaw = *cause;
    if (*odd)
        error_prefix(&flaw, "byte 0x%02X is not plain ASCII", *odd);
    listing.flaw = &flaw;
    return file->visit(file->context, &listing, error);
}

// For a line without which those after it would be misread.
static bool give_up_header(struct sieve_file *file, struct listing listing, const struct error *cause,
                           struct error *error) {
    struct error flaw;
    error_set(&flaw, FAULT_NONE, "%s (nothing is read from here to the next header)", cause->text);
    file->header.layout = LAYOUT_UNREADABLE;
    return visit_bad(file, listing, &flaw, error);
}

static bool visit_candidates(const struct sieve_file *file, const char *template, const struct values *values,
                             struct listing listing, struct error *error) {
    char *forms = template_fill(template, values);
    bool ok = true;
    for (char *rest = forms; ok && rest;) {
        const char *form = strsep(&rest, "&");
        struct text candidate = {0};
        struct error flaw;
        bool good = template_write_candidate(&candidate, form, &flaw);
        listing.text = good ? candidate.chars : form;
        ok = good ? file->visit(file->context, &listing, error) : visit_bad(file, listing, &flaw, error);
        text_clear(&candidate);
    }
    free(forms);
    return ok;
}

static struct grid_block *last_block(const struct sieve_file *file) {
    return &file->blocks.items[file->blocks.count - 1];
}

static double block_size(const struct grid_block *block) {
    return grid_size(&block->grid) * (double)template_forms(block->template);
}

static void begin_block(struct sieve_file *file, struct listing listing) {
    struct grid_block block = {.text = format_string("%s", listing.text),
                               .line = listing.line,
                               .template = format_string("%s", file->header.template),
                               .stop_on_prime = listing.stop_on_prime};
    grid_init(&block.grid, template_variables(block.template));
    file->in_blocks += file->blocks.count ? block_size(last_block(file)) : 0;
    APPEND(file->blocks, block);
}

static bool take_header(struct sieve_file *file, struct listing listing, const char *comment,
                        struct error *error) {
    struct sieve_header *header = &file->header;
    struct error flaw;
    sieve_header_clear(header);
    if (!sieve_header_read(header, listing.text, comment, &flaw))
        return give_up_header(file, listing, &flaw, error);
    if (header->ignores_directive)
        note("%s:%" PRIu64 ": number_primes is ignored; it is obeyed only for one prime of each k, under a "
             "template without &",
             file->name, listing.line);
    listing.stop_on_prime = header->stop_on_prime;
    if (header->layout == LAYOUT_RANGES)
        begin_block(file, listing);
    return header->layout != LAYOUT_DIFFERENCES ||
           visit_candidates(file, header->template, &header->values, listing, error);
}

// A value that was written with a sign keeps one, as it may stand for c.
static void add_difference(char **value, const char *difference) {
    mpz_t sum, addend;
    mpz_init_set_str(sum, *value + (**value == '+'), 10);
    mpz_init_set_str(addend, difference + (*difference == '+'), 10);
    mpz_add(sum, sum, addend);
    bool has_sign = !isdigit((unsigned char)**value);
    free(*value);
    gmp_asprintf(value, has_sign ? "%+Zd" : "%Zd", sum);
    mpz_clears(sum, addend, NULL);
}

static bool take_values(struct sieve_file *file, struct listing listing, struct error *error) {
    struct sieve_header *header = &file->header;
    bool relative = header->layout == LAYOUT_DIFFERENCES;
    struct values values = {0};
    struct error flaw;
    bool good = values_read(&values, listing.text, &flaw) &&
                values_check_count(&values, template_variables(header->template), &flaw);
    for (size_t i = 0; good && relative && i < values.list.count; i++)
        add_difference(&header->values.list.items[i], values.list.items[i]);
    bool ok =
        good ? visit_candidates(file, header->template, relative ? &header->values : &values, listing, error)
        : relative ? give_up_header(file, listing, &flaw, error)
                   : visit_bad(file, listing, &flaw, error);
    values_clear(&values);
    return ok;
}

static bool take_range(struct sieve_file *file, struct listing listing, struct error *error) {
    struct error flaw;
    if (!grid_read(&last_block(file)->grid, listing.text, MOST_TASKS, &flaw))
        return visit_bad(file, listing, &flaw, error);
    return file->in_blocks + block_size(last_block(file)) <= MOST_TASKS ||
           fail(error, "the ranges are past the limit of %d tasks in a job; narrow them, or sieve them first",
                MOST_TASKS);
}

bool sieve_file_claims(const struct sieve_file *file, const char *line) {
    return file->header.layout != LAYOUT_NONE || is_sieve_header(line);
}

bool sieve_file_take(struct sieve_file *file, const char *line, const char *comment, uint64_t line_number,
                     struct error *error) {
    struct listing listing = {.text = line, .line = line_number, .stop_on_prime = file->header.stop_on_prime};
    if (is_sieve_header(line))
        return take_header(file, listing, comment, error);
    if (!line[strspn(line, GAPS)] || file->header.layout == LAYOUT_UNREADABLE)
        return true;
    if (file->header.layout == LAYOUT_SEQUENCES)
        return give_up_header(file, listing, &(struct error){.text = "expected a sequence such as 3*2^n+1"},
                              error);
    return (file->header.layout == LAYOUT_RANGES ? take_range : take_values)(file, listing, error);
}

static bool expand(const struct sieve_file *file, const struct grid_block *block, struct error *error) {
    struct listing listing = {
        .text = block->text, .line = block->line, .stop_on_prime = block->stop_on_prime};
    struct error flaw;
    if (!grid_check(&block->grid, &flaw))
        return visit_bad(file, listing, &flaw, error);
    bool ok = true;
    for (uint64_t i = 0, size = (uint64_t)grid_size(&block->grid); ok && i < size; i++) {
        struct values values = {0};
        grid_values(&values, &block->grid, i);
        ok = visit_candidates(file, block->template, &values, listing, error);
        values_clear(&values);
    }
    return ok;
}

bool sieve_file_finish(struct sieve_file *file, struct error *error) {
    FOR_EACH(block, file->blocks)
        if (!expand(file, block, error))
            return fail_within(error, "%s:%" PRIu64, file->name, block->line);
    return true;
}

void sieve_file_clear(struct sieve_file *file) {
    FOR_EACH(block, file->blocks) {
        free(block->text);
        free(block->template);
        grid_clear(&block->grid);
    }
    free(file->blocks.items);
    sieve_header_clear(&file->header);
}
