//! The instructions that step through memory at esi and edi.

use super::words::*;

pub(super) const fn add_rows(t: &mut Table) {
    transfers(t);
    comparisons(t);
    ports(t);
}

const BYTE: Width = Width::Bits8;
const WORD: Width = Width::Bits32;

#[rustfmt::skip]
const fn transfers(t: &mut Table) {
    let copy = row(0xa5, Op::Movs, "movsd|movsw", "copy-next", &[], "copy *esi to *edi, and step both")
        .updates(ESI | EDI).tests("d").loads().stores();
    let store = row(0xab, Op::Stos, "stosd|stosw", "store-next", &[], "copy {e}ax to *edi, and step edi")
        .reads(EAX).updates(EDI).tests("d").stores();
    let load = row(0xad, Op::Lods, "lodsd|lodsw", "load-next", &[], "copy *esi to {e}ax, and step esi")
        .writes(EAX).updates(ESI).tests("d").loads();
    let copy_all = Row { op: Op::RepMovs, ..copy.updates(ECX) };
    let fill = Row { op: Op::RepStos, ..store.updates(ECX) };
    let skip = Row { op: Op::RepLods, ..load.updates(ECX) };
    t.add_sized(&[
        copy, store, load,
        copy_all.variant(0xf3a5, WORD, "rep movsd|rep movsw", "copy-words", "copy ecx words from *esi to *edi"),
        fill.variant(0xf3ab, WORD, "rep stosd|rep stosw", "fill-words", "fill ecx words at *edi with {e}ax"),
        skip.variant(0xf3ad, WORD, "rep lodsd|rep lodsw", "load-words", "copy each of ecx words at *esi to {e}ax"),
    ]);
    t.add(&[
        copy.variant(0xa4, BYTE, "movsb", "copy-next-byte", "copy the byte *esi to *edi, and step both"),
        store.variant(0xaa, BYTE, "stosb", "store-next-byte", "copy al to *edi, and step edi"),
        load.variant(0xac, BYTE, "lodsb", "load-next-byte", "copy the byte *esi to al, and step esi"),
        copy_all.variant(0xf3a4, BYTE, "rep movsb", "copy-bytes", "copy ecx bytes from *esi to *edi"),
        fill.variant(0xf3aa, BYTE, "rep stosb", "fill-bytes", "fill ecx bytes at *edi with al"),
        skip.variant(0xf3ac, BYTE, "rep lodsb", "load-bytes", "copy each of ecx bytes at *esi to al"),
        row(0xfc, Op::Cld, "cld", "step-forward", &[], "make esi and edi step forward").sets("d"),
        row(0xfd, Op::Std, "std", "step-backward", &[], "make esi and edi step backward").sets("d"),
    ]);
}

#[rustfmt::skip]
const fn comparisons(t: &mut Table) {
    let compare = row(0xa7, Op::Cmps, "cmpsd|cmpsw", "compare-next", &[], "compare *esi with *edi, and step both")
        .updates(ESI | EDI).tests("d").sets(STATUS).loads();
    let scan = row(0xaf, Op::Scas, "scasd|scasw", "scan-next", &[], "compare {e}ax with *edi, and step edi")
        .reads(EAX).updates(EDI).tests("d").sets(STATUS).loads();
    t.add_sized(&[compare, scan]);
    t.add(&[
        compare.variant(0xa6, BYTE, "cmpsb", "compare-next-byte", "compare the byte *esi with *edi, and step both"),
        scan.variant(0xae, BYTE, "scasb", "scan-next-byte", "compare al with *edi, and step edi"),
    ]);
    let mut repeats: &[(u32, Condition)] = &[(0xf200, UNEQUAL), (0xf300, EQUAL)];
    while let [(prefix, condition), rest @ ..] = repeats {
        let compare = Row { op: Op::RepCmps(*condition), ..compare.updates(ECX).with(Effects::COUNT_GUARDS_FLAGS) };
        let scan = Row { op: Op::RepScas(*condition), ..scan.updates(ECX).with(Effects::COUNT_GUARDS_FLAGS) };
        t.add_sized(&[
            compare.variant(*prefix | 0xa7, WORD, "rep{cc} cmpsd|rep{cc} cmpsw", "compare-words-while-{if}", "compare up to ecx words at *esi and *edi, while {if}"),
            scan.variant(*prefix | 0xaf, WORD, "rep{cc} scasd|rep{cc} scasw", "scan-words-while-{if}", "compare {e}ax with up to ecx words at *edi, while {if}"),
        ]);
        t.add(&[
            compare.variant(*prefix | 0xa6, BYTE, "rep{cc} cmpsb", "compare-bytes-while-{if}", "compare up to ecx bytes at *esi and *edi, while {if}"),
            scan.variant(*prefix | 0xae, BYTE, "rep{cc} scasb", "scan-bytes-while-{if}", "compare al with up to ecx bytes at *edi, while {if}"),
        ]);
        repeats = rest;
    }
}

#[rustfmt::skip]
const fn ports(t: &mut Table) {
    let input = row(0x6d, Op::System, "insd|insw", "read-port-next", &[], "copy from port dx to *edi, and step edi")
        .reads(EDX).updates(EDI).tests("d").stores().privileged();
    let output = row(0x6f, Op::System, "outsd|outsw", "write-port-next", &[], "copy *esi to port dx, and step esi")
        .reads(EDX).updates(ESI).tests("d").loads().privileged();
    t.add_sized(&[
        input, output,
        input.updates(ECX).variant(0xf36d, WORD, "rep insd|rep insw", "read-port-words", "copy ecx words from port dx to *edi"),
        output.updates(ECX).variant(0xf36f, WORD, "rep outsd|rep outsw", "write-port-words", "copy ecx words from *esi to port dx"),
    ]);
    t.add(&[
        input.variant(0x6c, BYTE, "insb", "read-port-next-byte", "copy a byte from port dx to *edi, and step edi"),
        output.variant(0x6e, BYTE, "outsb", "write-port-next-byte", "copy the byte *esi to port dx, and step esi"),
        input.updates(ECX).variant(0xf36c, BYTE, "rep insb", "read-port-bytes", "copy ecx bytes from port dx to *edi"),
        output.updates(ECX).variant(0xf36e, BYTE, "rep outsb", "write-port-bytes", "copy ecx bytes from *esi to port dx"),
    ]);
}
