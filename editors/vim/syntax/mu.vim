" Mu. A test holds the word lists against the compiler's tables.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'mu'

" A name may hold almost any character.
syntax iskeyword 33-255,^34,^39-42,^44,^46,^47,^58
syntax sync minlines=1

syntax keyword muPrimitive contained add add-to add-with-carry address allocate and and-with clear-object compare
syntax keyword muPrimitive contained compute-offset convert copy copy-byte copy-byte-to copy-object copy-to decrement
syntax keyword muPrimitive contained divide divide-unsigned eprint get increment index inverse-square-root length lookup
syntax keyword muPrimitive contained max min multiply multiply-wide negate not or or-with populate populate-stream print
syntax keyword muPrimitive contained print-to read-from-stream reciprocal reinterpret remainder remainder-unsigned
syntax keyword muPrimitive contained reverse-bytes rotate-left rotate-right shift-left shift-right shift-right-signed
syntax keyword muPrimitive contained sort sort-by square-root subtract subtract-from subtract-with-borrow truncate
syntax keyword muPrimitive contained write-to-stream xor xor-with
syntax keyword muJump contained break break-if loop loop-if return break-if-= break-if-!= break-if-< break-if->
syntax keyword muJump contained break-if-<= break-if->= break-if-addr< break-if-addr> break-if-addr<= break-if-addr>=
syntax keyword muJump contained break-if-float< break-if-float> break-if-float<= break-if-float>= break-if-carry
syntax keyword muJump contained break-if-not-carry break-if-overflow break-if-not-overflow loop-if-= loop-if-!=
syntax keyword muJump contained loop-if-< loop-if-> loop-if-<= loop-if->= loop-if-addr< loop-if-addr> loop-if-addr<=
syntax keyword muJump contained loop-if-addr>= loop-if-float< loop-if-float> loop-if-float<= loop-if-float>=
syntax keyword muJump contained loop-if-carry loop-if-not-carry loop-if-overflow loop-if-not-overflow break-unless
syntax keyword muJump contained loop-unless
syntax keyword muRegister contained eax ecx edx ebx esi edi xmm0 xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7

" Only its place makes a word a verb: a variable may be called `length`.
syntax match muVerb /\%(^\s*\|\s<-\s\+\)\@<=[^ \t,(){}#"]\+:\@<!\%(\s\|$\)\@=\%([^"#]*\s<-\%(\s\|$\)\)\@!/
      \ contains=muPrimitive,muJump
syntax match muKeyword /^\s*var\>\%(:\|\s\+<-\)\@!/
syntax match muKeyword /^\s*\%(fn\|sig\)\s\@=\%(\s\+<-\)\@!/ nextgroup=muFunctionName skipwhite
syntax match muKeyword /^\s*type\s\@=\%(\s\+<-\)\@!/ nextgroup=muType skipwhite
syntax match muKeyword /^\s*const\s\@=\%(\s\+<-\)\@!/
syntax match muFunctionName /\S\+/ contained

syntax match muColon /:\ze\s\+[^ \t{#]/ nextgroup=muType,muTypeList skipwhite
syntax match muType /[^ \t,()]\+/ contained
syntax region muTypeList start=/(/ end=/)/ contained oneline contains=muTypeList,muNumber
syntax match muHome /\/\w\+\ze:/ contains=muRegister
syntax match muBlockName /^\s*[^ \t#]\S*:\ze\s\+{/

syntax match muNumber /[^ \t,(]\@1<!-\=\%(0x\x\+\|\d\+\%(\.\d\+\)\=\)\>/ nextgroup=muMetadata
syntax match muCharacter /[^ \t,]\@1<!'\%(\\x\x\x\|\\.\|.\)'/ nextgroup=muMetadata
syntax match muMetadata /\/[^ \t,()]*/ contained
syntax region muString start=/[^ \t,]\@1<!"/ end=/"\|$/ contains=muEscape
syntax match muEscape /\\\%(x\x\x\|.\)/ contained
syntax match muArrow /\S\@1<!\%(<-\|->\)\S\@!/
syntax match muComment /[^ \t,()]\@1<!#.*/ contains=@Spell

highlight default link muPrimitive Operator
highlight default link muJump Conditional
highlight default link muRegister StorageClass
highlight default link muVerb Function
highlight default link muKeyword Keyword
highlight default link muFunctionName Function
highlight default link muType Type
highlight default link muTypeList Type
highlight default link muBlockName Label
highlight default link muNumber Number
highlight default link muCharacter Character
highlight default link muMetadata Comment
highlight default link muString String
highlight default link muEscape SpecialChar
highlight default link muArrow Operator
highlight default link muComment Comment
