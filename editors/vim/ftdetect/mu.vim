" `set`, because Vim has already taken .mu for MuPAD.
autocmd BufNewFile,BufRead *.mu set filetype=mu
autocmd BufNewFile,BufRead *.subx set filetype=subx
