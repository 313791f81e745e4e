/* One hunk of position-independent code, with its data inside it. */
ENTRY(entry)
SECTIONS {
    .text : { *(.text.entry) *(.text*) *(.rodata*) . = ALIGN(4); *(.data*) *(.bss*) *(COMMON) . = ALIGN(4); }
    /DISCARD/ : { *(*) }
}
