" Tries editors/vim without the language server. editors.rs runs this in Vim and in Neovim.

set encoding=utf-8

function! s:edit(name, lines) abort
  %bwipeout!
  call writefile(a:lines, a:name)
  execute 'edit' a:name
endfunction

function! s:highlights() abort
  let kinds = {'': 'Plain', 'Callee': 'Function', 'Edge': 'Jump', 'FunctionName': 'Function', 'Label': 'Function',
        \ 'Metadata': 'Comment', 'TypeList': 'Type', 'Verb': 'Function'}
  for [language, line, marks] in json_decode(join(readfile($EDITORS . '/highlighting.json')))
    call s:edit('sample.' . language, [line])
    for [word, kind] in items(marks)
      let group = synIDattr(synID(1, stridx(line, word) + 1, 1), 'name')[len(language):]
      call assert_equal(kind, get(kinds, group, group), word . ' in: ' . line . ' is ' . group)
    endfor
  endfor
endfunction

function! s:indents_and_formats(name, tidy) abort
  let flat = map(copy(a:tidy), 'trim(v:val)')
  call s:edit(a:name, flat)
  silent normal! gg=G
  call assert_equal(a:tidy, getline(1, '$'))
  call s:edit(a:name, flat + ['', ''])
  MuFormat
  call assert_equal(a:tidy, getline(1, '$'))
  call s:edit(a:name, flat + ['}'])
  silent MuFormat
  call assert_equal(flat + ['}'], getline(1, '$'))
endfunction

function! s:fills_quickfix_list() abort
  call s:edit('wrong.mu', ['fn main -> _: int {', '  return nothing', '}'])
  silent make! %
  call assert_equal([[2, 10, 'E']], map(getqflist(), '[v:val.lnum, v:val.col, v:val.type]'))
  call s:edit('wide.mu', ['fn main -> _: int {', "\tvar größe: int", "\tcopy-to größe, nothing", 'return 0', '}'])
  silent make %
  call assert_equal('nothing', getline('.')[col('.') - 1:])
  silent make! % missing.mu
  call assert_match('missing.mu', getqflist()[0].text)
endfunction

try
  call s:highlights()
  call s:indents_and_formats('a.mu', ['fn f {', '  out: {  # {', '    # }', "    g '{'", '    g', '  }', '}'])
  call s:indents_and_formats('a.subx', ['== code', '# f', 'f:', '  {', '$f:in:  # x', '    c3', '  }', '  c3'])
  call s:fills_quickfix_list()
catch
  call add(v:errors, v:exception . ' at ' . v:throwpoint)
endtry
call writefile(empty(v:errors) ? ['passed'] : v:errors, 'result')
