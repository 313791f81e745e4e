/*
 * Runs Empire's programs, unmodified, through the orders in SYS:orders, and sends notes of what they do down
 * the serial port. It never waits for the host, and the game lives in RAM:, so a busy host changes nothing.
 */

#include "harness.h"

enum { MAKE_FOLDER = 'D', PUT_FILE = 'W', SET_CLOCK = 'T', START_SERVER = 'S', CREATE_WORLD = 'E' };
enum { CONNECT = 'C', TYPE = 'L', HANG_UP = 'H', DROP_CARRIER = 'X', INTERRUPT = 'I' };
enum { NP_Entry = 0x800003EB, NP_Input, NP_Output, NP_StackSize = 0x800003F3, NP_Priority = 0x800003F5 };
enum { NP_Cli = 0x800003FA };
/* The original needs 25,000 bytes. The rest takes the 64 KB that one of its faults writes below that. */
enum { STACK_SIZE = 110000, LAUNCHER_STACK_SIZE = 8000, BELOW_THE_GAME = -5, FASTEST_PERIOD = 1 };

struct Order { u16 kind; u32 client, size; u8 data[]; };
struct Clock { struct DateStamp stamp; u32 seconds; };
struct Typing { u16 count; u8 keys[]; }; /* and then the line that was meant, if the keys cannot spell it */
struct Arrival { u16 seed; u8 sets_seed; };

/* Shared with hooks.s. */
struct DateStamp now;
u32 pretend_console;
void (*real_is_interactive)(void);

struct Program *current;
static struct Program *clients, *server;
static void *harness_task;
static struct Node *reply_port;

u32 length_of(const char *text)
{
    u32 length = 0;
    while (text[length])
        length++;
    return length;
}

static void transmit(const u8 *data, u32 size)
{
    while (size--) {
        while (!(SERDATR & READY_TO_SEND))
            ;
        SERDAT = STOP_BIT | *data++;
    }
}

void note(u8 kind, const void *head, u16 head_size, const void *data, u16 size)
{
    u16 whole = head_size + size;
    transmit(&kind, 1);
    transmit((u8 *)&whole, sizeof whole);
    transmit(head, head_size);
    transmit(data, size);
}

/* It calls nothing of the system's, which may be in ruins. */
void give_up(u32 trouble, u32 number)
{
    u32 both[] = {trouble, number};
    note(TROUBLE, both, sizeof both, 0, 0);
    for (;;)
        ;
}

void wake_harness(void)
{
    EXEC(Signal, .a1 = harness_task, .d0 = SIGBREAKF_CTRL_E);
}

static void launcher(void)
{
    struct Program *program = current;
    u32 code = DOS(LoadSeg, .d1 = (u32)program->path);

    ((struct Task *)EXEC(FindTask))->trap = trap_hook;
    if (code) {
        DOS(RunCommand, .d1 = code, .d2 = STACK_SIZE, .d3 = (u32)program->arguments,
            .d4 = length_of(program->arguments));
        DOS(UnLoadSeg, .d1 = code);
    }
    program->state.ended = 1;
    wake_harness();
}

static struct Program *prepare(const char *path, const char *arguments)
{
    current = (void *)EXEC(AllocVec, .d0 = sizeof *current, .d1 = MEMF_CLEAR);
    current->path = path;
    current->arguments = arguments;
    return current;
}

/* What a program prints goes to a file among the game's, and so reaches the host with them. */
static __attribute__((noipa)) void launch(void (*entry)(void), u32 input)
{
    u32 output = DOS(Open, .d1 = (u32)".console", .d2 = MODE_READWRITE);
    u32 tags[] = {NP_Entry, (u32)entry, NP_Input, input, NP_Output, output, NP_Cli, 1,
                  NP_StackSize, LAUNCHER_STACK_SIZE, NP_Priority, 0, 0};
    DOS(CreateNewProc, .d1 = (u32)tags);
}

static u32 open_to_read(const char *path)
{
    return DOS(Open, .d1 = (u32)path, .d2 = MODE_OLDFILE);
}

static void give_up_with_files(u32 trouble)
{
    note_folder();
    give_up(trouble, 0);
}

/* Has the server write out all that it holds in memory, as EmpFlush does. */
static void flush_server(void)
{
    static struct ServerRequest request;

    request.message.reply_port = reply_port;
    request.message.length = sizeof request - sizeof request.message;
    request.type = REQUEST_FLUSH;
    EXEC(PutMsg, .a0 = (void *)EXEC(FindPort, .a1 = SERVER_PORT), .a1 = &request);
    while (!EXEC(GetMsg, .a0 = reply_port)) {
        if (server->state.ended)
            give_up_with_files(SERVER_QUIT);
        EXEC(Wait, .d0 = ~0);
    }
}

static void start_server(void)
{
    server = prepare("RAM:EmpServ", "\n");
    launch(launcher, open_to_read("NIL:"));
    while (!server->state.ended && !EXEC(FindPort, .a1 = SERVER_PORT))
        DOS(Delay, .d1 = 1);
    if (server->state.ended)
        give_up_with_files(SERVER_QUIT);
    flush_server(); /* it answers only once it has logged its start, so the clock may move after this */
}

static void create_world(u32 as_if_typed)
{
    u32 answers = open_to_read("RAM:answers");

    pretend_console = as_if_typed ? answers : 0;
    prepare("RAM:EmpCre", "-a\n"); /* no colour codes */
    launch(launcher, answers);
    while (!current->state.ended)
        EXEC(Wait, .d0 = SIGBREAKF_CTRL_E);
    note_folder();
    note(STEP_DONE, &current->state, sizeof current->state, 0, 0);
}

static void connect(u32 number, const struct Arrival *arrival)
{
    /* One visit and no more, on a line that is already set up, with an idle limit out of reach. */
    struct Program *client = prepare("RAM:SEREmp", "Getty tt999999999\n");

    client->number = number;
    client->state.seed = arrival->seed;
    client->sets_seed = arrival->sets_seed;
    client->next = clients;
    clients = client;
    launch(launcher, open_to_read("NIL:"));
}

static void act(const struct Order *order)
{
    const struct Typing *typing = (void *)order->data;

    for (current = clients; current->number != order->client; current = current->next)
        ;
    if (current->state.ended)
        give_up(HAD_LEFT, 0);
    if (order->kind == INTERRUPT) {
        current->interrupted = 1;
        return;
    }
    current->keys = typing->keys;
    current->keys_left = typing->count;
    current->meant = order->size > sizeof *typing + typing->count ? typing->keys + typing->count : 0;
    current->hung_up = order->kind == HANG_UP;
    current->dropped = order->kind == DROP_CARRIER;
    resume(current);
}

static void finish_step(void)
{
    while (!server->state.ended && !current->waiting && !current->state.ended)
        EXEC(Wait, .d0 = SIGBREAKF_CTRL_E);
    if (server->state.ended)
        give_up_with_files(SERVER_QUIT);
    if (current->state.ended && !current->closed_line)
        give_up_with_files(CLIENT_QUIT);
    flush_server();
    note_folder();
    note(STEP_DONE, &current->state, sizeof current->state, 0, 0);
}

/* The system's own clock is set too, for programs that do not read it through DateStamp. */
static void set_clock(const struct Clock *clock)
{
    static struct TimeRequest request;

    now = clock->stamp;
    if (!request.io.device) {
        request.io.message.reply_port = reply_port;
        request.io.message.length = sizeof request;
        EXEC(OpenDevice, .a0 = "timer.device", .a1 = &request);
    }
    request.io.command = TR_SETSYSTIME;
    request.seconds = clock->seconds;
    request.microseconds = 0;
    EXEC(DoIO, .a1 = &request);
}

static void put_file(const struct Order *order)
{
    u32 name_size = length_of((char *)order->data) + 1;
    u32 file = DOS(Open, .d1 = (u32)order->data, .d2 = MODE_NEWFILE);

    DOS(Write, .d1 = file, .d2 = (u32)order->data + name_size, .d3 = order->size - name_size);
    DOS(Close, .d1 = file);
}

static void obey(const struct Order *order)
{
    if (order->kind == MAKE_FOLDER) { /* the last one made is the game's */
        DOS(UnLock, .d1 = DOS(CreateDir, .d1 = (u32)order->data));
        DOS(CurrentDir, .d1 = DOS(Lock, .d1 = (u32)order->data, .d2 = SHARED_LOCK));
    } else if (order->kind == PUT_FILE) {
        put_file(order);
    } else if (order->kind == SET_CLOCK) {
        set_clock((void *)order->data);
    } else if (order->kind == START_SERVER) {
        start_server();
    } else if (order->kind == CREATE_WORLD) {
        create_world(order->data[0]);
    } else {
        if (order->kind == CONNECT)
            connect(order->client, (void *)order->data);
        else
            act(order);
        finish_step();
    }
}

static void install(void)
{
    install_device();
    EXEC(Disable);
    EXEC(SetFunction, .a1 = dos_library, .a0 = (void *)DateStamp, .d0 = (u32)date_stamp_hook);
    real_is_interactive = (void *)EXEC(SetFunction, .a1 = dos_library, .a0 = (void *)IsInteractive,
                                       .d0 = (u32)is_interactive_hook);
    EXEC(SetFunction, .a1 = exec_library, .a0 = (void *)Alert, .d0 = (u32)alert_hook);
    /* The system's own debugging messages would otherwise go down the same line. */
    EXEC(SetFunction, .a1 = exec_library, .a0 = (void *)RawPutChar, .d0 = (u32)nothing_hook);
    EXEC(Enable);
    SERPER = FASTEST_PERIOD;
    reply_port = (void *)EXEC(CreateMsgPort);
    harness_task = (void *)EXEC(FindTask);
    EXEC(SetTaskPri, .a1 = harness_task, .d0 = BELOW_THE_GAME); /* so it runs only while the game waits */
}

int program(void)
{
    static const u8 end_of_boot[] = "<harness>";
    u32 size = 0;

    if (!(dos_library = (void *)EXEC(OpenLibrary, .a1 = "dos.library", .d0 = 36)))
        return 20;
    u32 file = open_to_read("SYS:orders");
    DOS(Read, .d1 = file, .d2 = (u32)&size, .d3 = sizeof size);
    u8 *orders = (void *)EXEC(AllocVec, .d0 = size);
    DOS(Read, .d1 = file, .d2 = (u32)orders, .d3 = size);
    EXEC(OpenLibrary, .a1 = "Empire.library"); /* the last use of the host's disk */
    install();
    transmit(end_of_boot, sizeof end_of_boot - 1);
    for (u8 *at = orders; at < orders + size; at += sizeof(struct Order) + ((((struct Order *)at)->size + 1) & ~1))
        obey((struct Order *)at);
    note(END, 0, 0, 0, 0);
    for (;;)
        EXEC(Wait);
}
