/*
 * Stands in for each of the original's programs, so that the harness can be tested without them.
 *
 * It knows nothing of Empire. As the server, it answers every message. As the client, it takes the same
 * steps to reach the line, then follows the cues in the file Doc/cues-XXXX, where XXXX is its seed.
 * tests/support/stand_in.py writes those. As EmpCre, it prints its input, and puts its clock in a file.
 */

#include "amiga.h"

enum { SEND = 'S', READ_LINE = 'L', ECHO_OFF = 'H', ECHO_ON = 'E', SET_SEED = 'R' };
enum { WRITE_FILE = 'W', TELL_TIME = 'T', HANG = 'Z', SEND_IF_INTERRUPTED = 'I', SEND_IF_READ = 'F' };
enum { TELL_LINE = 'l', REQUEST = 'Q', DIVIDE_BY_ZERO = '/', OVERRUN = 'V' };

enum { FindName = -276, DEVICE_LIST = 350 };

struct Cue { u32 kind, length; u8 data[]; };

const char notice[] = "This is a stand-in, not Amiga Empire.";

static struct SerialRequest request;
static u8 echoing;

static void echo_off(void) { echoing = 0; }
static void echo_on(void) { echoing = 1; }

static void ask_server(void) {}

static void prepare(u16 command, const void *data, u32 length)
{
    request.io.command = command;
    request.data = (u8 *)data;
    request.length = length;
}

static void transfer(u16 command, const void *data, u32 length)
{
    prepare(command, data, length);
    EXEC(DoIO, .a1 = &request);
}

/* False at the end of file, or without a carrier. */
static int read_line(u8 *line)
{
    for (u8 key;;) {
        transfer(SDCMD_QUERY, 0, 0);
        if (request.status & NO_CARRIER)
            return 0;
        prepare(CMD_READ, &key, 1);
        EXEC(SendIO, .a1 = &request);
        EXEC(WaitIO, .a1 = &request);
        if (key == 4)
            return 0;
        if (key == '\r') {
            *line = 0;
            transfer(CMD_WRITE, "\r\n", 2);
            return 1;
        }
        if (key >= ' ' && (*line++ = key) && echoing)
            transfer(CMD_WRITE, &key, 1);
    }
}

static int is_interrupted(void)
{
    u8 key = 0;

    transfer(SDCMD_QUERY, 0, 0);
    if (request.actual)
        transfer(CMD_READ, &key, 1);
    return key == 3;
}

static void write_file(struct Cue *cue)
{
    u32 name_size = 0;
    while (cue->data[name_size++])
        ;
    u32 file = DOS(Open, .d1 = (u32)cue->data, .d2 = MODE_NEWFILE);
    DOS(Write, .d1 = file, .d2 = (u32)cue->data + name_size, .d3 = cue->length - name_size);
    DOS(Close, .d1 = file);
}

static void follow(struct Cue *cue, struct ClientBlock *block)
{
    struct DateStamp now;

    if (cue->kind == SEND)
        transfer(CMD_WRITE, cue->data, cue->length);
    else if (cue->kind == READ_LINE)
        read_line(block->typed);
    else if (cue->kind == SEND_IF_INTERRUPTED && is_interrupted())
        transfer(CMD_WRITE, cue->data, cue->length);
    else if (cue->kind == SEND_IF_READ && read_line(block->typed))
        transfer(CMD_WRITE, cue->data, cue->length);
    else if (cue->kind == TELL_LINE)
        transfer(CMD_WRITE, block->typed, *cue->data);
    else if (cue->kind == REQUEST)
        block->request.type = *cue->data, block->ask_server();
    else if (cue->kind == DIVIDE_BY_ZERO)
        __asm__ volatile("divu #0,%%d0" ::: "d0");
    else if (cue->kind == OVERRUN)
        __builtin_memset((void *)((u32)&now - 65000), ' ', 64000);
    else if (cue->kind == ECHO_OFF)
        block->echo_off();
    else if (cue->kind == ECHO_ON)
        block->echo_on();
    else if (cue->kind == SET_SEED)
        block->seed = *(u16 *)cue->data;
    else if (cue->kind == WRITE_FILE)
        write_file(cue);
    else if (cue->kind == TELL_TIME)
        transfer(CMD_WRITE, (void *)DOS(DateStamp, .d1 = (u32)&now), sizeof now);
    else if (cue->kind == HANG)
        for (;;)
            ;
}

static int be_client(void)
{
    static u8 path[] = "RAM:Doc/cues-XXXX";
    struct ClientBlock *block = (void *)EXEC(AllocMem, .d0 = sizeof *block);

    block->request.message.length = sizeof block->request - sizeof(struct Message);
    block->ask_server = ask_server;
    block->echo_off = echo_off;
    block->echo_on = echo_on;
    echoing = 1;
    request.io.message.reply_port = (void *)EXEC(CreateMsgPort);
    request.io.message.length = sizeof request;
    if (EXEC(OpenDevice, .a0 = "serial.device", .a1 = &request))
        return 20;

    for (int digit = 0; digit < 4; digit++)
        path[sizeof path - 2 - digit] = "0123456789abcdef"[block->seed >> 4 * digit & 15];
    u32 file = DOS(Open, .d1 = (u32)path, .d2 = MODE_OLDFILE);
    if (!file)
        return 20;
    u32 size = 0;
    DOS(Read, .d1 = file, .d2 = (u32)&size, .d3 = sizeof size);
    u8 *cues = (void *)EXEC(AllocMem, .d0 = size);
    DOS(Read, .d1 = file, .d2 = (u32)cues, .d3 = size);
    DOS(Close, .d1 = file);
    for (u8 *at = cues; at < cues + size; at += sizeof(struct Cue) + ((((struct Cue *)at)->length + 1) & ~1))
        follow((struct Cue *)at, block);
    EXEC(CloseDevice, .a1 = &request);
    return 0;
}

static int be_server(void)
{
    struct Node *port = (void *)EXEC(CreateMsgPort);

    port->name = SERVER_PORT;
    EXEC(AddPort, .a1 = port);
    for (;;) {
        EXEC(WaitPort, .a0 = port);
        EXEC(ReplyMsg, .a1 = (void *)EXEC(GetMsg, .a0 = port));
    }
    return 0;
}

static int be_creator(void)
{
    struct DateStamp now;
    u8 answers[200];
    u32 input = DOS(Input), size = DOS(Read, .d1 = input, .d2 = (u32)answers, .d3 = sizeof answers);
    u32 file = DOS(Open, .d1 = (u32)(DOS(IsInteractive, .d1 = input) ? "typed" : "read"), .d2 = MODE_NEWFILE);

    DOS(Write, .d1 = DOS(Output), .d2 = (u32)answers, .d3 = size);
    DOS(Write, .d1 = file, .d2 = DOS(DateStamp, .d1 = (u32)&now), .d3 = sizeof now);
    return DOS(Close, .d1 = file);
}

int program(void)
{
    if (!EXEC(FindName, .a0 = (u8 *)exec_library + DEVICE_LIST, .a1 = "serial.device"))
        return 0; /* it is being tried as a library, before the harness is in place */
    dos_library = (void *)EXEC(OpenLibrary, .a1 = "dos.library", .d0 = 36);
    if (DOS(Lock, .d1 = (u32)"RAM:answers", .d2 = SHARED_LOCK))
        return be_creator();
    return EXEC(FindPort, .a1 = SERVER_PORT) ? be_client() : be_server();
}
