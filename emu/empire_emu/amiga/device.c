/* The clients' serial.device, and the harness's hold on the block that each shares with Empire.library. */

#include "harness.h"

enum { CONTROL_C = 3, END_OF_FILE = 4, GUARD_DEPTH = 40000, GUARD = 0x47554152 };

/* Shared with hooks.s. */
struct ClientBlock *latest_block;
void (*real_alloc_mem)(void);

static void check_stack(void)
{
    if (*current->stack_guard != GUARD)
        give_up(OVERRAN, 0);
}

static void ask_server(void)
{
    u8 type = current->block->request.type;

    check_stack();
    for (u8 lock = FIRST_LOCK; lock <= LAST_LOCK; lock += 3)
        if (type == lock || type == lock + 1)
            current->state.holding = type == lock;
    current->ask_server();
}

static void echo_off(void)
{
    current->state.hidden = 1;
    current->echo_off();
}

static void echo_on(void)
{
    current->state.hidden = 0;
    current->echo_on();
}

static void note_seed(void)
{
    if (current->block)
        current->state.seed = current->block->seed;
}

/* By the time it opens the line, the client has filled in its block and drawn no random number. */
void device_opened(void)
{
    struct ClientBlock *block = latest_block;

    latest_block = 0;
    current->stack_guard = (u32 *)((u32)__builtin_frame_address(0) - GUARD_DEPTH);
    *current->stack_guard = GUARD;
    if (!block || block->request.message.length != sizeof block->request - sizeof(struct Message))
        return;
    current->block = block;
    current->state.has_block = 1;
    if (current->sets_seed)
        block->seed = current->state.seed;
    current->ask_server = block->ask_server;
    current->echo_off = block->echo_off;
    current->echo_on = block->echo_on;
    block->ask_server = ask_server;
    block->echo_off = echo_off;
    block->echo_on = echo_on;
    block->pause = nothing_hook; /* the pauses of a fight take no time */
}

void device_closed(void)
{
    note_seed();
    current->closed_line = 1;
}

static void give_keys(struct Program *client, struct SerialRequest *request)
{
    if (client->hung_up)
        request->data[request->actual++] = END_OF_FILE;
    for (; client->keys_left && request->actual < request->length; client->keys_left--)
        request->data[request->actual++] = *client->keys++;
}

void resume(struct Program *client)
{
    struct SerialRequest *request = client->waiting;

    client->waiting = 0;
    give_keys(client, request);
    EXEC(ReplyMsg, .a1 = request);
}

/* SEREmp drops tabs and the like. So spaces are typed, and put right as it echoes the Return. */
static void mend_line(const struct SerialRequest *echo)
{
    if (!current->meant || !current->block || !echo->length || echo->data[echo->length - 1] != '\n')
        return;
    for (u8 *to = current->block->typed; (*to++ = *current->meant++);)
        ;
    current->meant = 0;
}

/* The client reads lines by SendIO. Only its poll for ^C reads by DoIO, which asks for a quick answer. */
void device_request(struct SerialRequest *request)
{
    u8 is_quick = request->io.flags & IOF_QUICK;

    check_stack();
    request->io.message.node.type = NT_MESSAGE;
    request->io.error = 0;
    request->actual = 0;
    if (request->io.command == CMD_WRITE) {
        note(SAID, 0, 0, request->data, request->actual = request->length);
        mend_line(request);
    } else if (request->io.command == SDCMD_QUERY) {
        request->actual = current->keys_left ? current->keys_left : current->interrupted;
        request->status = current->dropped && !current->keys_left ? NO_CARRIER : 0;
    } else if (request->io.command == CMD_READ && is_quick) {
        request->data[request->actual++] = CONTROL_C;
        current->interrupted = 0;
    } else if (request->io.command == CMD_READ) {
        give_keys(current, request);
        if (!request->actual) {
            note_seed();
            current->waiting = request;
            return wake_harness();
        }
    }
    if (!is_quick)
        EXEC(ReplyMsg, .a1 = request);
}

void install_device(void)
{
    void *volatile vectors[7]; /* filled in one by one, since nothing here is relocated */
    vectors[0] = open_hook;
    vectors[1] = close_hook;
    vectors[2] = vectors[3] = vectors[5] = nothing_hook;
    vectors[4] = begin_io_hook;
    vectors[6] = (void *)-1;
    struct Node *device = (void *)EXEC(MakeLibrary, .a0 = (void *)vectors, .d0 = 64);
    device->type = NT_DEVICE;
    device->priority = 100;
    device->name = "serial.device";
    EXEC(AddDevice, .a1 = device);

    EXEC(Disable);
    real_alloc_mem = (void *)EXEC(SetFunction, .a1 = exec_library, .a0 = (void *)AllocMem,
                                  .d0 = (u32)alloc_mem_hook);
    EXEC(Enable);
}
