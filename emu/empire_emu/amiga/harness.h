/* What the parts of the harness share. ../orders.py writes its orders, and ../transcript.py reads its notes. */

#include "amiga.h"

enum { SAID = 'O', STEP_DONE = 'R', FILE_SIZE = 'F', FILE_PART = 'P', FILE_GONE = 'G', TROUBLE = '!', END = 'Z' };
enum { TRAPPED = 'T', ALERTED = 'A', OVERRAN = 'V', SERVER_QUIT = 'S', CLIENT_QUIT = 'Q' };
enum { HAD_LEFT = 'L', NO_MEMORY = 'M' };

/* One of the original's programs, in a process of its own. Only one of the clients runs at a time. */
struct Program {
    struct Program *next;
    u32 number;
    struct { u8 ended, hidden, holding, has_block; u16 seed; } state; /* as it is reported */
    u8 sets_seed, closed_line, interrupted, hung_up, dropped;
    const char *path, *arguments;
    struct ClientBlock *block;
    void (*ask_server)(void), (*echo_off)(void), (*echo_on)(void);
    struct SerialRequest *waiting;
    const u8 *keys, *meant;
    u16 keys_left;
    u32 *stack_guard;
};

extern struct Program *current;

void note(u8 kind, const void *head, u16 head_size, const void *data, u16 size);
void give_up(u32 trouble, u32 number) __attribute__((noreturn));
void wake_harness(void);
u32 length_of(const char *text);

void install_device(void);
void resume(struct Program *client);
void note_folder(void);

void open_hook(void), close_hook(void), begin_io_hook(void), nothing_hook(void), trap_hook(void);
void alert_hook(void), date_stamp_hook(void), alloc_mem_hook(void), is_interactive_hook(void);
