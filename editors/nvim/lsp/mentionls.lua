-- There is no on_attach here, since it would replace the one that a user set for all servers.

---@type vim.lsp.Config
return {
  cmd = { 'mentionls', '--stdio' },
  filetypes = { 'markdown', 'markdown.mdx', 'mdx', 'text', 'gitcommit' },
  root_dir = function(bufnr, on_dir)
    on_dir(require('mentionls.server').root(bufnr))
  end,
  init_options = { triggerSuggest = true },
  commands = {
    ['editor.action.triggerSuggest'] = function()
      require('mentionls.popup').open('folder')
    end,
  },
  on_exit = function(code, signal, client_id)
    require('mentionls.server').on_exit(code, signal, client_id)
  end,
}
