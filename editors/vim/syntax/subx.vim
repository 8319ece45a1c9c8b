" SubX. A test holds the word lists against the assembler's tables.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'subx'

syntax iskeyword @,48-57,_,-,?,!,$
syntax sync minlines=1

syntax keyword subxKind contained mod rm32 xm32 r32 x32 subop base index scale disp8 disp16 disp32 imm8 imm16 imm32
syntax keyword subxRegister contained eax ecx edx ebx esp ebp esi edi al cl dl bl ah ch dh bh xmm0 xmm1 xmm2 xmm3
syntax keyword subxRegister contained xmm4 xmm5 xmm6 xmm7

syntax match subxMetadata /\/\S*/ contains=subxKind
syntax match subxNumber /\S\@1<!\%(-\=\%(0x\x\+\|\d\x*\)\|\x\x\)\ze\%([] \t/)]\|$\)/
syntax match subxEdge /\S\@1<!\%(break\|loop\)\ze\//
syntax match subxSigil /\S\@1<![%*]\%(([^)]*)\|\[[^]]*\]\|[^ \t/)]*\)/ contains=subxRegister
syntax match subxDirective /^\s*\%(bytes\|const\|macro\|bits\|text\|reserve\|align\|pad-to\)\S\@!/
syntax match subxCharacter /[^ \t[(+]\@1<!'\%([^\\]\|\\x\x\x\|\\.\)'/
syntax match subxParenthesis /^\s*(/ nextgroup=subxCallee skipwhite
syntax match subxCallee /[^ \t)]\+/ contained
syntax match subxLabel /^\s*[^ \t#"]\S*:\S\@!/
syntax match subxHeader /^\s*==\s\+[^ \t#]\S*/
syntax region subxString start=/\S\@1<!"/ end=/"\|$/ contains=subxEscape
syntax match subxEscape /\\\%(x\x\x\|.\)/ contained
syntax match subxComment /[^ \t{})]\@1<!#.*/ contains=@Spell
syntax match subxMark /^\s*#@.*/

highlight default link subxKind Type
highlight default link subxRegister StorageClass
highlight default link subxMetadata Comment
highlight default link subxNumber Number
highlight default link subxEdge Conditional
highlight default link subxSigil Identifier
highlight default link subxDirective Keyword
highlight default link subxCharacter Character
highlight default link subxCallee Function
highlight default link subxLabel Function
highlight default link subxHeader PreProc
highlight default link subxString String
highlight default link subxEscape SpecialChar
highlight default link subxComment Comment
highlight default link subxMark SpecialComment
