/*
 * A small terminal program for the Amiga. It drives the serial hardware, shows what arrives in a window,
 * keeps it in SYS:capture, and types from SYS:script: pairs of lines, a prompt and then its answer.
 */

#include "amiga.h"

#define SERDATR (*(volatile u16 *)0xDFF018)
#define SERDAT (*(volatile u16 *)0xDFF030)
#define SERPER (*(volatile u16 *)0xDFF032)
#define INTENA (*(volatile u16 *)0xDFF09A)
#define INTREQ (*(volatile u16 *)0xDFF09C)

enum { RECEIVED = 0x4000, READY_TO_SEND = 0x2000, STOP_BIT = 0x100, RECEIVE_INTERRUPT = 0x800 };
enum { PERIOD_9600_BAUD = 368 };

void nothing_hook(void);
__asm__(".text\nnothing_hook: rts");

static u8 script[1024], heard[4096];

static void send(u8 byte)
{
    while (!(SERDATR & READY_TO_SEND))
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

static int heard_ends_with(u32 count, const u8 *prompt, u32 length)
{
    while (length && count && heard[count - 1] == prompt[length - 1])
        count--, length--;
    return !length;
}

static u32 receive_until(const u8 *prompt, u32 length)
{
    u32 count = 0;
    while (count < sizeof heard && !heard_ends_with(count, prompt, length)) {
        u16 status = SERDATR;
        if (status & RECEIVED) {
            INTREQ = RECEIVE_INTERRUPT;
            heard[count++] = status;
        }
    }
    return count;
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
        send_line(answer);
        u32 count = receive_until(prompt, line_length(prompt));
        EXEC(Enable);
        if (window)
            DOS(Write, .d1 = window, .d2 = (u32)heard, .d3 = count);
        DOS(Write, .d1 = capture, .d2 = (u32)heard, .d3 = count);
        answer = prompt + line_length(prompt) + 1;
    }
    DOS(Close, .d1 = capture);
    DOS(Close, .d1 = DOS(Open, .d1 = (u32)"SYS:finished", .d2 = MODE_NEWFILE));
    for (;;) /* the system still points at nothing_hook */
        DOS(Delay, .d1 = 50);
}
