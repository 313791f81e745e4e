/* The little of AmigaOS (release 2 or later, or AROS) that our programs use. */

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned long u32;

struct Node { struct Node *next, *previous; u8 type; signed char priority; const char *name; };
struct Message { struct Node node; struct Node *reply_port; u16 length; };
struct DateStamp { u32 days, minute, tick; };

struct Task { struct Node node; u8 before_trap[36]; void (*trap)(void); };
struct FileInfo { u32 key, type; char name[108]; u32 protection, entry_type, size; u8 rest[132]; };

struct Request { struct Message message; void *device, *unit; u16 command; u8 flags, error; };
struct TimeRequest { struct Request io; u32 seconds, microseconds; };
struct SerialRequest { struct Request io; u32 actual, length; u8 *data; u8 settings[36]; u16 status; };

enum { NT_DEVICE = 3, NT_MESSAGE = 5, MEMF_CLEAR = 0x10000, FIBF_ARCHIVE = 0x10, SIGBREAKF_CTRL_E = 0x4000 };
enum { CMD_READ = 2, CMD_WRITE = 3, SDCMD_QUERY = 9, TR_SETSYSTIME = 11, IOF_QUICK = 1, NO_CARRIER = 0x20 };
enum { MODE_READWRITE = 1004, MODE_OLDFILE = 1005, MODE_NEWFILE = 1006, OFFSET_END = 1, SHARED_LOCK = -2 };

/* The serial hardware. */
#define SERDATR (*(volatile u16 *)0xDFF018)
#define SERDAT (*(volatile u16 *)0xDFF030)
#define SERPER (*(volatile u16 *)0xDFF032)

enum { READY_TO_SEND = 0x2000, STOP_BIT = 0x100 };

/* Offsets into the jump tables of exec.library and dos.library. */
enum {
    MakeLibrary = -84, Alert = -108, Disable = -120, Enable = -126, AllocMem = -198, FindTask = -294,
    SetTaskPri = -300, Wait = -318, Signal = -324, AddPort = -354, PutMsg = -366, GetMsg = -372,
    ReplyMsg = -378, WaitPort = -384, FindPort = -390, SetFunction = -420, AddDevice = -432, OpenDevice = -444,
    CloseDevice = -450, DoIO = -456, SendIO = -462, WaitIO = -474, RawPutChar = -516, OpenLibrary = -552,
    CopyMem = -624, CreateMsgPort = -666, AllocVec = -684, FreeVec = -690,
};
enum {
    Open = -30, Close = -36, Read = -42, Write = -48, Input = -54, Output = -60, Seek = -66, Lock = -84,
    UnLock = -90, Examine = -102, ExNext = -108, CreateDir = -120, CurrentDir = -126, LoadSeg = -150,
    UnLoadSeg = -156, SetProtection = -186, DateStamp = -192, Delay = -198, IsInteractive = -216,
    CreateNewProc = -498, RunCommand = -504,
};

/* The system takes its arguments in registers: EXEC(AllocMem, .d0 = size). */
struct Registers { u32 d0, d1, d2, d3, d4; const void *a0, *a1, *a2; };
u32 call_library(void *library, long offset, const struct Registers *registers);
extern void *exec_library, *dos_library;
#define EXEC(function, ...) call_library(exec_library, function, &(struct Registers){__VA_ARGS__})
#define DOS(function, ...) call_library(dos_library, function, &(struct Registers){__VA_ARGS__})

/* What a client of Empire 2.0 sends its server, and the block that it shares with Empire.library. */
#define SERVER_PORT "Empire port"
enum { REQUEST_FLUSH = 5, FIRST_LOCK = 28, LAST_LOCK = 58 }; /* each record has a read, a lock and an unlock */

struct ServerRequest { struct Message message; u32 client, time; u16 unit, other_unit; u8 type, rest[1001]; };

struct ClientBlock {
    void (*ask_server)(void), (*write)(void), (*read)(void), (*echo_off)(void), (*echo_on)(void);
    void (*poll_interrupt)(void), (*pause)(void), (*log)(void);
    struct ServerRequest request;
    u8 typed[500], before_seed[1382];
    u16 seed;
    u8 after_seed[622];
};

_Static_assert(sizeof(struct ClientBlock) == 3572, "the block is known by its size");
_Static_assert(__builtin_offsetof(struct ClientBlock, seed) == 2948, "the generator's place");
