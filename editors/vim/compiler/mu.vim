" :make FILE... checks a program, and fills the quickfix list.
if exists('current_compiler')
  finish
endif
let current_compiler = 'mu'

CompilerSet makeprg=mu\ check
CompilerSet errorformat=%Eerror[%.%\\{-}]:\ %m,%Wwarning[%.%\\{-}]:\ %m,%Z%*[\ ]-->\ %f:%l:%c,%trror:\ %m,%-G%.%#

augroup mu_compiler
  autocmd!
  autocmd QuickFixCmdPost make call mu#count_columns_in_bytes(function('getqflist'), function('setqflist'))
  autocmd QuickFixCmdPost lmake call mu#count_columns_in_bytes(function('getloclist', [0]), function('setloclist', [0]))
augroup END
