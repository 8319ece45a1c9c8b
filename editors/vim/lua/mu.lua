-- Starts `mu lsp` for Mu and SubX buffers, in Neovim 0.7 and later: require('mu').setup()

local M = {}

---@param config? table<string, any> merged into the client's configuration, so it may give `cmd` or `on_attach`
function M.setup(config)
  config = vim.tbl_extend('force', { name = 'mu', cmd = { 'mu', 'lsp' } }, config or {})

  -- The server finds each file's program by itself, so one serves all buffers.
  ---@type integer?
  local client

  ---@param event { buf: integer }
  local function attach(event)
    if vim.lsp.start then
      vim.lsp.start(config, { bufnr = event.buf, reuse_client = function(other) return other.name == config.name end })
      return
    end
    if not (client and vim.lsp.get_client_by_id(client)) then
      client = vim.lsp.start_client(config)
    end
    if client then
      vim.lsp.buf_attach_client(event.buf, client)
      vim.bo[event.buf].omnifunc = 'v:lua.vim.lsp.omnifunc'
      vim.bo[event.buf].tagfunc = 'v:lua.vim.lsp.tagfunc'
    end
  end

  local group = vim.api.nvim_create_augroup('mu', {})
  vim.api.nvim_create_autocmd('FileType', { group = group, pattern = { 'mu', 'subx' }, callback = attach })
end

return M
