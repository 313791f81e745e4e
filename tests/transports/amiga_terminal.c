/*
 * A small terminal program for the Amiga. It drives the serial hardware, shows what arrives in a window,
 * keeps it in SYS:capture, and types from SYS:script: pairs of lines, a prompt and then its answer.
 */

#include "amiga.h"

#define INTENA (*(volatile u16 *)0xDFF09A)
#define INTREQ (*(volatile u16 *)0xDFF09C)

enum { RECEIVED = 0x4000, RECEIVE_INTERRUPT = 0x800 };
enum { PERIOD_9600_BAUD = 368, POLLS_BETWEEN_KEYS = 20000 };

void nothing_hook(void);
__asm__(".text\nnothing_hook: rts");

static u8 script[1024], heard[4096];
static u32 heard_count;

/* In FS-UAE any read of SERDATR takes the byte that waits there, so this is the only one. */
static u16 poll(void)
{
    u16 status = SERDATR;
    if (status & RECEIVED) {
        INTREQ = RECEIVE_INTERRUPT;
        if (heard_count < sizeof heard)
            heard[heard_count++] = status;
    }
    return status;
}

/* Slowly enough that the echo comes back in the middle of a line, as it does for a typist. */
static void send(u8 byte)
{
    for (u32 polls = 0; polls < POLLS_BETWEEN_KEYS; polls++)
        poll();
    while (!(poll() & READY_TO_SEND))
        ;
    SERDAT = STOP_BIT | byte;
}

static const u8 *send_line(const u8 *line)
{
    while (*line != '\n')
        send(*line++);
    send('\r');
    return line + 1;
}

static u32 line_length(const u8 *line)
{
    u32 length = 0;
    while (line[length] != '\n')
        length++;
    return length;
}

static int heard_ends_with(const u8 *prompt, u32 length)
{
    u32 count = heard_count;
    while (length && count && heard[count - 1] == prompt[length - 1])
        count--, length--;
    return !length;
}

static void receive_until(const u8 *prompt, u32 length)
{
    while (heard_count < sizeof heard && !heard_ends_with(prompt, length))
        poll();
}

int program(void)
{
    u32 file;

    dos_library = (void *)EXEC(OpenLibrary, .a1 = "dos.library");
    /* The system's debugging messages share the port, so silence them before the line is connected. */
    EXEC(SetFunction, .a1 = exec_library, .a0 = (void *)RawPutChar, .d0 = (u32)nothing_hook);
    INTENA = RECEIVE_INTERRUPT;
    SERPER = PERIOD_9600_BAUD;
    u32 window = DOS(Open, .d1 = (u32)"CON:0/0/640/200/Terminal", .d2 = MODE_NEWFILE);
    u32 capture = DOS(Open, .d1 = (u32)"SYS:capture", .d2 = MODE_NEWFILE);
    send_line((const u8 *)"<terminal>\n");
    while (!(file = DOS(Open, .d1 = (u32)"SYS:script", .d2 = MODE_OLDFILE)))
        DOS(Delay, .d1 = 5);
    DOS(Read, .d1 = file, .d2 = (u32)script, .d3 = sizeof script - 1);

    for (const u8 *answer = (const u8 *)"\n", *prompt = script; *prompt; prompt = answer + line_length(answer) + 1) {
        /* The port holds one byte, so nothing else may run until the whole reply is in. */
        EXEC(Disable);
        heard_count = 0;
        send_line(answer);
        receive_until(prompt, line_length(prompt));
        EXEC(Enable);
        if (window)
            DOS(Write, .d1 = window, .d2 = (u32)heard, .d3 = heard_count);
        DOS(Write, .d1 = capture, .d2 = (u32)heard, .d3 = heard_count);
        answer = prompt + line_length(prompt) + 1;
    }
    DOS(Close, .d1 = capture);
    DOS(Close, .d1 = DOS(Open, .d1 = (u32)"SYS:finished", .d2 = MODE_NEWFILE));
    for (;;) /* the system still points at nothing_hook */
        DOS(Delay, .d1 = 50);
}
