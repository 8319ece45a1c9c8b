" :make FILE... checks a program, and fills the quickfix list.
if exists('current_compiler')
  finish
endif
let current_compiler = 'mu'

CompilerSet makeprg=mu\ check
CompilerSet errorformat=%Eerror[%.%\\{-}]:\ %m,%Wwarning[%.%\\{-}]:\ %m,%Z%*[\ ]-->\ %f:%l:%c,%-G%.%#
