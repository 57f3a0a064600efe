#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/note.h"
#include "base/version.h"
#include "cli/commands.h"
#include "mpi/post.h"

static const struct command *const COMMANDS[] = {&COMMAND_ECM,     &COMMAND_TEST,   &COMMAND_STATUS,
                                                 &COMMAND_RESULTS, &COMMAND_FORGET, &COMMAND_DEVICES,
                                                 &COMMAND_BENCH,   &COMMAND_COMPILE};

// Every rank comes to the same verdict on a command line, so rank 0 speaks and exits for all.
int complain(int status, const struct error *error) {
    if (launcher_rank() != 0)
        return EXIT_SUCCESS;
    note("%s", error->text);
    return status;
}

static void print_overview(FILE *stream) {
    fputs("Usage: primefleet COMMAND [OPTION]...\n"
          "Factoring and primality tests on every GPU of a workstation or cluster.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %-10s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fputs("\nExamples:\n"
          "  primefleet ecm '(3^467-1)/2' --b1 11000 --curves 500\n"
          "  primefleet test M86243\n"
          "  mpirun -n 4 --bind-to none primefleet test -i candidates.txt\n\n"
          "Running a command again resumes it. 'primefleet COMMAND --help' lists a command's options.\n",
          stream);
}

static void print_help(const struct command *command) {
    printf("Usage: primefleet %s [OPTION]... %s\n%s\n\nOptions:\n", command->name, command->operands,
           command->details);
    options_print_help(command->bit);
    printf("\nExamples:\n%s", command->examples);
}

static int run_command(const struct command *command, int argc, char **argv) {
    struct options options;
    struct error error;
    int status = EXIT_SUCCESS;
    if (!options_parse(&options, command->bit, argc, argv, &error)) {
        struct error cause = error;
        error_set(&error, FAULT_NONE, "%s (see 'primefleet %s --help')", cause.text, command->name);
        status = complain(EXIT_USAGE, &error);
    } else if (options.help && launcher_rank() == 0) {
        print_help(command);
    } else if (!options.help && (command->on_every_rank || launcher_rank() == 0)) {
        status = command->run(&options);
    }
    options_clear(&options);
    return status;
}

static int dispatch(int argc, char **argv) {
    const char *word = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (strcmp(word, COMMANDS[i]->name) == 0)
            return run_command(COMMANDS[i], argc - 1, argv + 1);
    if (launcher_rank() != 0)
        return EXIT_SUCCESS;
    if (strcmp(word, "--version") == 0) {
        puts("primefleet " PRIMEFLEET_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    if (*word)
        note("there is no command '%s'; 'primefleet --help' lists them", abbreviate(word).chars);
    else
        print_overview(stderr);
    return EXIT_USAGE;
}

// A file opened later would take a closed one's place, and be printed into.
static void fill_standard_descriptors(void) {
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

// A wrapper that insists on the name "ecm" or "llr" is served by a link.
static bool stands_in_for(const char *program, const char *path) {
    static const char PREFIX[] = "primefleet-";
    const char *name = path ? basename(path) : "";
    return strcmp(name + (strncmp(name, PREFIX, strlen(PREFIX)) == 0 ? strlen(PREFIX) : 0), program) == 0;
}

int main(int argc, char **argv) {
    fill_standard_descriptors();
    memory_serve_gmp();
    int status = stands_in_for("ecm", *argv)   ? gmp_ecm_main(argv)
                 : stands_in_for("llr", *argv) ? llr_main(argv)
                                               : dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    note("cannot write to standard output: %s", strerror(errno));
    return EXIT_FAILURE;
}
