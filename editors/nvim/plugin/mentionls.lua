if vim.g.loaded_mentionls then
  return
end
vim.g.loaded_mentionls = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('mentionls needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('mentionls', {}),
  desc = 'Complete mentions with the built-in popup',
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'mentionls' then
      require('mentionls.popup').attach(event.buf, client)
    end
  end,
})

require('mentionls.share').setup()

vim.api.nvim_create_user_command('Mention', function(command)
  require('mentionls.command').run(command)
end, {
  desc = 'Pick, browse, search, yank or expand mentions',
  nargs = '*',
  range = true,
  complete = function(lead, line)
    return require('mentionls.command').complete(lead, line)
  end,
})
