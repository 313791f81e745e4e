/* Tells the host what has changed in the current folder, by reading each written file beside a copy of it. */

#include "harness.h"

enum { PART = 32, CHUNK = 16384 };

struct Copy { struct Copy *next; u8 *data; u32 size; u8 is_known, is_present; char name[108]; };

static struct Copy *copies;
static u8 *chunk;

static struct Copy *copy_named(const char *name)
{
    struct Copy *copy;

    for (copy = copies; copy; copy = copy->next)
        for (const char *one = copy->name, *other = name; *one == *other++;)
            if (!*one++)
                return copy;
    copy = (void *)EXEC(AllocVec, .d0 = sizeof *copy, .d1 = MEMF_CLEAR);
    EXEC(CopyMem, .a0 = name, .a1 = copy->name, .d0 = length_of(name));
    copy->next = copies;
    return copies = copy;
}

/* Zeros follow the end, as far as the end of its last part. */
static void resize(struct Copy *copy, u32 size)
{
    u8 *data = (void *)EXEC(AllocVec, .d0 = size + PART, .d1 = MEMF_CLEAR);

    if (!data)
        give_up(NO_MEMORY, 0);
    EXEC(CopyMem, .a0 = copy->data, .a1 = data, .d0 = size < copy->size ? size : copy->size);
    EXEC(FreeVec, .a1 = copy->data);
    copy->data = data;
    copy->size = size;
}

static void announce(struct Copy *copy)
{
    note(FILE_SIZE, &copy->size, sizeof copy->size, copy->name, length_of(copy->name));
}

static inline __attribute__((always_inline)) int parts_differ(const u32 *one, const u32 *other)
{
    return one[0] != other[0] || one[1] != other[1] || one[2] != other[2] || one[3] != other[3] ||
           one[4] != other[4] || one[5] != other[5] || one[6] != other[6] || one[7] != other[7];
}

static void note_file(struct Copy *copy, u32 size)
{
    u32 file = DOS(Open, .d1 = (u32)copy->name, .d2 = MODE_OLDFILE);
    int is_announced = !copy->is_known || size != copy->size;

    if (!file)
        return; /* the server is in the middle of writing it */
    if (is_announced) {
        resize(copy, size);
        announce(copy);
        copy->is_known = 1;
    }
    for (u32 offset = 0; offset < size;) {
        u8 *end = chunk + DOS(Read, .d1 = file, .d2 = (u32)chunk, .d3 = CHUNK);
        __builtin_memset(end, 0, PART);
        for (u8 *part = chunk; part < end; part += PART, offset += PART) {
            if (!parts_differ((u32 *)part, (u32 *)(copy->data + offset)))
                continue;
            if (!is_announced++)
                announce(copy);
            EXEC(CopyMem, .a0 = part, .a1 = copy->data + offset, .d0 = PART);
            u32 at = offset;
            note(FILE_PART, &at, sizeof at, part, end - part < PART ? end - part : PART);
        }
    }
    DOS(Close, .d1 = file);
    DOS(SetProtection, .d1 = (u32)copy->name, .d2 = FIBF_ARCHIVE); /* the next write clears it */
}

void note_folder(void)
{
    static struct FileInfo *entry;
    u32 folder = DOS(Lock, .d1 = (u32)"", .d2 = SHARED_LOCK);

    if (!entry) {
        entry = (void *)EXEC(AllocVec, .d0 = sizeof *entry);
        chunk = (void *)EXEC(AllocVec, .d0 = CHUNK + PART);
    }
    DOS(Examine, .d1 = folder, .d2 = (u32)entry);
    while (DOS(ExNext, .d1 = folder, .d2 = (u32)entry)) {
        struct Copy *copy = copy_named(entry->name);
        copy->is_present = 1;
        if (!(entry->protection & FIBF_ARCHIVE))
            note_file(copy, entry->size);
    }
    DOS(UnLock, .d1 = folder);
    for (struct Copy *copy = copies; copy; copy = copy->next) {
        if (copy->is_known && !copy->is_present) {
            note(FILE_GONE, 0, 0, copy->name, length_of(copy->name));
            copy->is_known = copy->size = 0;
        }
        copy->is_present = 0;
    }
}
