| The places where the system calls the harness.

        .macro  public name
        .globl  \name
\name:
        .endm

        .macro  go_on_to pointer
        move.l  \pointer(%pc),-(%sp)
        rts
        .endm

        .text
| serial.device. The request is in a1.
        public  open_hook
        clr.b   31(%a1)                 | no error
        bsr     device_opened
        public  nothing_hook
        moveq   #0,%d0
        rts

        public  close_hook
        bsr     device_closed
        bra.s   nothing_hook

        public  begin_io_hook
        move.l  %a1,-(%sp)
        bsr     device_request
        addq.l  #4,%sp
        rts

| dos.library's DateStamp, which fills in the three longs at d1 and returns their address.
        public  date_stamp_hook
        lea     now(%pc),%a0
        move.l  %d1,%a1
        move.l  (%a0)+,(%a1)+
        move.l  (%a0)+,(%a1)+
        move.l  (%a0),(%a1)
        move.l  %d1,%d0
        rts

| exec.library's AllocMem: notes the latest block of the client's size.
        public  alloc_mem_hook
        cmp.l   #3572,%d0
        bne.s   1f
        bsr.s   1f
        lea     latest_block(%pc),%a0
        move.l  %d0,(%a0)
        rts
1:      go_on_to real_alloc_mem

| dos.library's IsInteractive: a file of answers can pass for a console.
        public  is_interactive_hook
        moveq   #-1,%d0
        cmp.l   pretend_console(%pc),%d1
        bne.s   1f
        tst.l   %d1
        beq.s   1f
        rts
1:      go_on_to real_is_interactive

| exec.library's Alert has its number in d7. A task's trap code finds the exception's on the stack.
        public  alert_hook
        move.l  %d7,-(%sp)
        pea     'A'
        bsr     give_up

        public  trap_hook
        pea     'T'
        bsr     give_up
