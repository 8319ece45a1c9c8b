//! The SSE2 instructions that the vectorizer uses. Each is only a key to its row of the x86 table.

/// Makes the enum and its table from one list. A subop follows a slash.
macro_rules! instructions {
    ($($name:ident = $opcode:literal $(/ $subop:literal)?,)*) => {
        /// Named by Intel's mnemonic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Sse {
            $($name,)*
        }

        impl Sse {
            /// Each with its opcode, read as a number, and its subop. They are in the order of the variants.
            pub const ALL: &[(Sse, u32, u8)] = &[$((Sse::$name, $opcode, 0 $(+ $subop)?),)*];
        }
    };
}

#[rustfmt::skip]
instructions! {
    Paddb = 0x660ffc, Paddw = 0x660ffd, Paddd = 0x660ffe,
    Psubb = 0x660ff8, Psubw = 0x660ff9, Psubd = 0x660ffa,
    Pmullw = 0x660fd5, Pmuludq = 0x660ff4, Pmaddwd = 0x660ff5, Psadbw = 0x660ff6,
    Pand = 0x660fdb, Pandn = 0x660fdf, Por = 0x660feb, Pxor = 0x660fef,
    Pcmpeqb = 0x660f74, Pcmpeqw = 0x660f75, Pcmpeqd = 0x660f76,
    Pcmpgtb = 0x660f64, Pcmpgtw = 0x660f65, Pcmpgtd = 0x660f66,
    Pminub = 0x660fda, Pmaxub = 0x660fde, Pminsw = 0x660fea, Pmaxsw = 0x660fee,
    Packuswb = 0x660f67, Packsswb = 0x660f63, Packssdw = 0x660f6b,
    Punpcklbw = 0x660f60, Punpckhbw = 0x660f68, Punpcklwd = 0x660f61, Punpckhwd = 0x660f69,
    Punpckldq = 0x660f62, Punpcklqdq = 0x660f6c,
    Psrlw = 0x660f71 / 2, Psraw = 0x660f71 / 4, Psllw = 0x660f71 / 6,
    Psrld = 0x660f72 / 2, Psrad = 0x660f72 / 4, Pslld = 0x660f72 / 6,
    Addps = 0x0f58, Subps = 0x0f5c, Mulps = 0x0f59, Divps = 0x0f5e, Minps = 0x0f5d, Maxps = 0x0f5f,
    Sqrtps = 0x0f51, Cvtdq2ps = 0x0f5b, Cvtps2dq = 0x660f5b, Cvttps2dq = 0xf30f5b,
}

impl Sse {
    pub fn mnemonic(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
