runtime! indent/mu.vim

" A label or a header goes to the margin as it is typed.
setlocal indentkeys+=<:>,0===
