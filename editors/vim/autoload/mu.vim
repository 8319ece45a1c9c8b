let s:opens = '\v^\s*([^# \t][^#]*\s)?\{\s*(#.*)?$'
let s:closes = '\v^\s*\}'
let s:label_or_header = '\v^\s*(\=\=\s|[^#" \t]\S*:(\s+#.*|\s*)$)'

function! s:is_at_margin(line) abort
  return &filetype ==# 'subx' && a:line =~# s:label_or_header
endfunction

" Goes by the nearest statement above.
function! mu#indent(number) abort
  let line = getline(a:number)
  if s:is_at_margin(line)
    return 0
  elseif &filetype ==# 'subx' && line =~# '^#'
    return -1
  endif
  let above = prevnonblank(a:number - 1)
  while above > 0 && (s:is_at_margin(getline(above)) || getline(above) =~# '^\s*#')
    let above = prevnonblank(above - 1)
  endwhile
  let steps = (getline(above) =~# s:opens) - (line =~# s:closes)
  return max([max([indent(above), 0]) + steps * shiftwidth(), &filetype ==# 'subx' ? shiftwidth() : 0])
endfunction

" Runs the buffer through `mu fmt`. After an error the buffer is as it was.
function! mu#format() abort
  let lines = getline(1, '$')
  let formatted = systemlist('mu fmt -', lines + [''])
  if v:shell_error
    echohl ErrorMsg | echo join(formatted, "\n") | echohl None
  elseif formatted !=# lines
    let view = winsaveview()
    call setline(1, formatted)
    call deletebufline('%', len(formatted) + 1, '$')
    call winrestview(view)
  endif
endfunction

" `mu check` counts a column in characters, and the quickfix list in bytes.
function! mu#count_columns_in_bytes(get_list, set_list) abort
  if &makeprg !~# '\v^%(mu|subx) '
    return
  endif
  let items = a:get_list()
  let files = {}
  for item in filter(copy(items), 'v:val.col > 1 && filereadable(bufname(v:val.bufnr))')
    if !has_key(files, item.bufnr)
      let files[item.bufnr] = readfile(bufname(item.bufnr))
    endif
    let item.col = max([item.col, byteidxcomp(get(files[item.bufnr], item.lnum - 1, ''), item.col - 1) + 1])
  endfor
  call a:set_list([], 'r', {'items': items})
endfunction
