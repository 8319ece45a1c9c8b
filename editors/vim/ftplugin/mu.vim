" Settings for Mu, which SubX shares.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:# commentstring=#\ %s
setlocal expandtab shiftwidth=2 softtabstop=2
setlocal iskeyword+=-,?,!,$
compiler mu
command! -buffer -bar MuFormat call mu#format()

let b:undo_ftplugin = 'setlocal comments< commentstring< expandtab< shiftwidth< softtabstop< iskeyword<'
      \ . ' makeprg< errorformat< | delcommand MuFormat'
