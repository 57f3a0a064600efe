// Files that survive a crash: written under another name, synced, then renamed into place.
#pragma once

#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

struct names {
    LIST(char *) list;
};

// Makes the folder and any missing parents.
bool folder_make(const char *path, struct error *error);

// Removes the folder and all that it holds, and follows no link.
bool folder_remove(const char *path, struct error *error);

// Lists a folder, sorted and without hidden names. A folder that does not exist is empty.
bool folder_list(struct names *names, const char *path, struct error *error);
void names_clear(struct names *names);

// Remove the drafts that killed writers left, of any file in a folder or of one. Nobody else may be writing
// them.
bool folder_remove_drafts(const char *path, struct error *error);
bool file_remove_drafts(const char *path, struct error *error);

bool file_exists(const char *path);
bool file_has_contents(const char *path);
bool file_read(struct text *contents, const char *path, struct error *error);
bool file_remove(const char *path, struct error *error); // a missing file is no error

// A name beside `path` that no other writer uses; to be freed.
char *file_draft_name(const char *path);

// Makes the closed draft durable under its real name. On failure the draft is removed.
bool file_publish(const char *draft, const char *path, struct error *error);

// Replaces the file with what `fill` writes to the stream, or leaves it as it was.
typedef bool file_filler(FILE *stream, void *context, struct error *error);
bool file_replace_with(const char *path, file_filler *fill, void *context, struct error *error);
bool file_replace(const char *path, const struct text *contents, struct error *error);

// Appends what `fill` writes, from the start of a line. Several processes may append to one file.
bool file_append_with(const char *path, file_filler *fill, void *context, struct error *error);
