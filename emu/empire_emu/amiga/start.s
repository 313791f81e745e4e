| What C cannot say: the entry point, and calls that pass their arguments in registers.

        .section .text.entry
        .globl  entry
entry:
        lea     exec_library(%pc),%a0
        move.l  4,(%a0)
        bra     program

        .globl  call_library
call_library:
        movem.l %d2-%d4/%a2-%a3/%a6,-(%sp)
        movem.l 28(%sp),%a0-%a2         | the library, the offset, the registers
        move.l  %a0,%a6
        lea     (%a0,%a1.l),%a3
        movem.l (%a2),%d0-%d4/%a0-%a2
        jsr     (%a3)
        movem.l (%sp)+,%d2-%d4/%a2-%a3/%a6
        rts

| The compiler clears and copies structures with these two.
        .globl  memset, memcpy
memset: movem.l 4(%sp),%a0-%a1
        move.l  12(%sp),%d0
        move.w  %a1,%d1
        bra.s   2f
1:      move.b  %d1,(%a0)+
2:      subq.l  #1,%d0
        bcc.s   1b
        bra.s   3f

memcpy: movem.l 4(%sp),%a0-%a1
        move.l  12(%sp),%d0
        bra.s   2f
1:      move.b  (%a1)+,(%a0)+
2:      subq.l  #1,%d0
        bcc.s   1b
3:      move.l  4(%sp),%a0
        move.l  %a0,%d0
        rts

        .globl  exec_library, dos_library
exec_library:   .long 0
dos_library:    .long 0
