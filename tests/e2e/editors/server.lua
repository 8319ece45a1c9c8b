-- Works on a program in Neovim, through its own client and our set-up. editors.rs runs this.

-- Ends a wait for a server that hangs. It measures nothing.
local PATIENCE_MS = 100000

---@param what string
---@param condition fun(): any
local function wait_for(what, condition)
  assert(vim.wait(PATIENCE_MS, condition, 5), 'gave up waiting for ' .. what)
end

---@param number integer|string
---@return string
local function line(number)
  return vim.fn.getline(number)
end

---@param pattern string
local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, pattern)
end

local function work()
  require('mu').setup()
  vim.o.hidden = true
  vim.fn.mkdir('my prögram')
  vim.fn.writefile({ '# Says it.', 'fn greet text: (addr array byte), times: int {', '  print-string 0, text', '}' },
    'my prögram/greet.mu')
  vim.fn.writefile({ 'fn main -> _: int {', 'var n: int', '  greet "😀é", m', '  return 0', '}' }, 'my prögram/main.mu')
  vim.cmd('edit my\\ prögram/main.mu')

  wait_for('a diagnostic', function() return #vim.diagnostic.get(0) == 1 end)
  local problem = vim.diagnostic.get(0)[1]
  assert(line(3):sub(problem.col + 1, problem.end_col) == 'm', vim.inspect(problem))
  vim.api.nvim_buf_set_text(0, 2, problem.col, 2, problem.end_col, { 'n' })
  wait_for('it to clear', function() return #vim.diagnostic.get(0) == 0 end)

  local format = vim.lsp.buf.format or vim.lsp.buf.formatting
  format()
  wait_for('formatting', function() return line(2) == '  var n: int' end)

  go_to(', \\zsn')
  vim.lsp.buf.rename('größe')
  wait_for('the rename', function() return line(3) == '  greet "😀é", größe' and line(2) == '  var größe: int' end)

  go_to('greet')
  local at = vim.lsp.util.make_position_params(0, 'utf-16')
  local _, offered = next(vim.lsp.buf_request_sync(0, 'textDocument/completion', at, PATIENCE_MS))
  assert(#vim.tbl_filter(function(item) return item.label == 'greet' end, offered.result) == 1)

  vim.lsp.buf.hover()
  wait_for('the hover', function() return #vim.api.nvim_list_wins() == 2 end)
  local window = vim.api.nvim_list_wins()[2]
  local shown = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true), '\n')
  assert(shown:find('Says it.', 1, true) and shown:find('e8 ?? ?? ?? ??', 1, true), shown)
  vim.api.nvim_win_close(window, true)

  vim.lsp.buf.definition()
  wait_for('the other file', function() return line('.'):find('^fn greet') end)
  go_to('print-string')
  vim.lsp.buf.definition()
  wait_for('the library', function() return line('.'):find('^fn print%-string') end)
  assert(vim.bo.filetype == 'mu')

  vim.fn.writefile({ '== code', 'fast:', '  e9/jump slow/disp32' }, 'my prögram/fast.subx')
  vim.cmd('edit my\\ prögram/fast.subx')
  wait_for('a diagnostic in SubX', function() return #vim.diagnostic.get(0) == 1 end)
  assert(vim.diagnostic.get(0)[1].code == 'undefined-label')
  assert(#(vim.lsp.get_clients or vim.lsp.get_active_clients)() == 1)
end

local has_passed, failure = xpcall(work, debug.traceback)
vim.fn.writefile(has_passed and { 'passed' } or vim.split(failure, '\n'), 'result')
