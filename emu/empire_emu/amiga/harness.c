/*
 * Runs Empire's server and serial client, unmodified, under conditions that the host sets.
 *
 * It is their serial.device and their clock, and it sets and reads the client's random generator. The serial
 * line carries only the game: the host's orders and our reports go through two files (see ../guest.py).
 */

#include "amiga.h"

enum { PERIOD_115200_BAUD = 30, END_OF_FILE = 4, STACK_SIZE = 40000, TICKS_FOR_SERVER = 1500 };
enum { TICKS_BETWEEN_NUDGES = 50 };
enum { SYS_Input = 0x80000021, SYS_Output, SYS_Asynch, NP_Entry = 0x800003EB, NP_StackSize = 0x800003F3 };
enum { READY = 'R', WAITING = 'W', LEFT = 'L', NO_SERVER = 'S', NO_CLIENT = 'C', OTHER_CLIENT = 'O' };

void open_hook(void), close_hook(void), nothing_hook(void), begin_io_hook(void);
void date_stamp_hook(void), alloc_mem_hook(void), echo_off_hook(void), echo_on_hook(void);

/* Shared with hooks.s. */
struct Order { struct DateStamp now; u16 visit, seed; } order;
struct ClientBlock *latest_block;
void (*real_alloc_mem)(void), (*real_echo_off)(void), (*real_echo_on)(void);
u8 hidden;

static struct { u8 state, hidden; u16 seed; u32 sent, received; } news;
static struct ClientBlock *client;
static u8 line[512], ending;
static u16 line_length, line_taken;

static void read_order(void)
{
    struct Order latest;
    u32 file = DOS(Open, .d1 = (u32)"SYS:order", .d2 = MODE_OLDFILE);
    if (!file)
        return;
    if (DOS(Read, .d1 = file, .d2 = (u32)&latest, .d3 = sizeof latest) == sizeof latest)
        order = latest;
    DOS(Close, .d1 = file);
}

static void report(u8 state)
{
    u32 file = DOS(Open, .d1 = (u32)"SYS:reports", .d2 = MODE_READWRITE);
    news.state = state;
    news.hidden = hidden;
    DOS(Seek, .d1 = file, .d3 = OFFSET_END);
    DOS(Write, .d1 = file, .d2 = (u32)&news, .d3 = sizeof news);
    DOS(Close, .d1 = file);
}

/* Has the server write out all that it holds in memory, as EmpFlush does. */
static void flush_server(void)
{
    static struct ServerRequest request;
    void *server = (void *)EXEC(FindPort, .a1 = SERVER_PORT);
    if (!server)
        return;
    struct Node *port = request.message.reply_port = (void *)EXEC(CreateMsgPort);
    request.message.length = sizeof request - sizeof request.message;
    request.type = REQUEST_FLUSH;
    EXEC(PutMsg, .a0 = server, .a1 = &request);
    EXEC(WaitPort, .a0 = port);
    EXEC(GetMsg, .a0 = port);
    EXEC(DeleteMsgPort, .a0 = port);
}

/* In FS-UAE this polling would swallow an incoming byte, so the host sends only once we report WAITING. */
static void transmit(const u8 *data, u32 length)
{
    while (length--) {
        while (!(SERDATR & READY_TO_SEND))
            ;
        SERDAT = STOP_BIT | *data++;
    }
}

/*
 * The client has nothing left to read, so its step is over. Tell the host, and take in its next line.
 * The port holds one byte, so nothing else may run until the line is whole: then a burst loses nothing.
 */
static void await_line(void)
{
    u16 status;
    u8 byte;

    flush_server();
    if (client)
        news.seed = client->seed;
    report(client ? WAITING : OTHER_CLIENT);
    line_length = line_taken = 0;
    EXEC(Disable);
    do {
        while (!((status = SERDATR) & RECEIVED))
            ;
        INTREQ = RECEIVE_INTERRUPT;
        line[line_length++] = byte = status;
    } while (byte != '\r' && byte != END_OF_FILE && line_length < sizeof line);
    EXEC(Enable);
    news.received += line_length;
    read_order();
}

/* Each request is finished before this returns, in the client's own process. The carrier is always up. */
void device_request(struct SerialRequest *request)
{
    request->message.node.type = NT_MESSAGE;
    request->error = 0;
    request->actual = 0;
    if (request->command == CMD_WRITE) {
        transmit(request->data, request->actual = request->length);
        news.sent += request->length;
    } else if (request->command == CMD_READ) {
        if (line_taken == line_length)
            await_line();
        while (request->actual < request->length && line_taken < line_length)
            request->data[request->actual++] = line[line_taken++];
    } else if (request->command == SDCMD_QUERY) {
        request->actual = line_length - line_taken;
        request->status = 0;
    }
    if (!(request->flags & IOF_QUICK))
        EXEC(ReplyMsg, .a1 = request);
}

/* By the time it opens the line, the client has filled in its block and drawn no random number. */
void device_opened(void)
{
    struct ClientBlock *block = latest_block;
    if (!block || block->request.message.length != sizeof block->request - sizeof(struct Message))
        return;
    client = block;
    client->seed = order.seed;
    real_echo_off = client->echo_off;
    real_echo_on = client->echo_on;
    client->echo_off = echo_off_hook;
    client->echo_on = echo_on_hook;
    client->pause = nothing_hook; /* the pauses of a fight take no time */
}

void device_closed(void)
{
    if (client) {
        news.seed = client->seed;
        ending = LEFT;
    }
}

static void install(void)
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
    EXEC(SetFunction, .a1 = dos_library, .a0 = (void *)DateStamp, .d0 = (u32)date_stamp_hook);
    real_alloc_mem = (void *)EXEC(SetFunction, .a1 = exec_library, .a0 = (void *)AllocMem,
                                  .d0 = (u32)alloc_mem_hook);
    /* The system's own debugging messages would otherwise go down the same line. */
    EXEC(SetFunction, .a1 = exec_library, .a0 = (void *)RawPutChar, .d0 = (u32)nothing_hook);
    EXEC(Enable);
    INTENA = RECEIVE_INTERRUPT;
    SERPER = PERIOD_115200_BAUD;
}

static void run(const char *command, const char *console, u32 in_background)
{
    u32 input = DOS(Open, .d1 = (u32)"NIL:", .d2 = MODE_OLDFILE);
    u32 output = DOS(Open, .d1 = (u32)console, .d2 = MODE_NEWFILE);
    u32 tags[] = {SYS_Input, input, SYS_Output, output, SYS_Asynch, in_background, NP_StackSize, STACK_SIZE, 0};
    DOS(SystemTagList, .d1 = (u32)command, .d2 = (u32)tags);
    if (!in_background) {
        DOS(Close, .d1 = input);
        DOS(Close, .d1 = output);
    }
}

/*
 * Without this, FS-UAE on a busy host stalled about once in a thousand steps, around a use of its drive.
 * A lost wake-up between its threads is the likely cause, and any later request would end that.
 */
static void keep_drive_awake(void)
{
    for (;;) {
        DOS(Delay, .d1 = TICKS_BETWEEN_NUDGES);
        DOS(UnLock, .d1 = DOS(Lock, .d1 = (u32)"SYS:", .d2 = SHARED_LOCK));
    }
}

static __attribute__((noipa)) void start_process(void (*entry)(void))
{
    u32 tags[] = {NP_Entry, (u32)entry, 0};
    DOS(CreateNewProc, .d1 = (u32)tags);
}

static int start_server(void)
{
    run("SYS:EmpServ", "SYS:server-console", 1);
    for (int ticks = 0; ticks < TICKS_FOR_SERVER; ticks++) {
        if (EXEC(FindPort, .a1 = SERVER_PORT))
            return 1;
        DOS(Delay, .d1 = 1);
    }
    return 0;
}

int program(void)
{
    static const u8 end_of_boot[] = "\r\n<harness>\r\n";

    if (!(dos_library = (void *)EXEC(OpenLibrary, .a1 = "dos.library", .d0 = 36)))
        return 20;
    read_order();
    install();
    start_process(keep_drive_awake);
    DOS(CurrentDir, .d1 = DOS(Lock, .d1 = (u32)"SYS:Game", .d2 = SHARED_LOCK));
    transmit(end_of_boot, sizeof end_of_boot - 1);
    if (start_server()) {
        flush_server(); /* it answers only once it has logged its start, so the clock may move after this */
        report(READY);
    } else {
        report(NO_SERVER);
    }
    for (u16 visit = 0;; visit = order.visit) {
        for (read_order(); order.visit == visit; read_order())
            DOS(Delay, .d1 = 1);
        client = latest_block = 0;
        hidden = 0;
        ending = NO_CLIENT;
        /* One visit and no more, on a line that is already set up, with an idle limit out of reach. */
        run("SYS:SEREmp Getty i tt9999999", "SYS:client-console", 0);
        report(ending);
    }
}
