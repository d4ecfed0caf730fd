-- Runs other people's completion engines and pickers. $MENTIONLS_NVIM_PLUGINS is a folder of their clones.
local function using(...)
  local lines = {}
  for _, name in ipairs({ ... }) do
    local path = vim.env.MENTIONLS_NVIM_PLUGINS .. '/' .. name
    assert(vim.fn.isdirectory(path) == 1, path .. ' is missing')
    table.insert(lines, ('vim.opt.runtimepath:append(%q) '):format(path))
  end
  return table.concat(lines)
end

local engines = {
  {
    name = 'nvim-cmp',
    config = using('nvim-cmp', 'cmp-nvim-lsp') .. [[local cmp = require('cmp') require('cmp_nvim_lsp').setup()
      cmp.setup({ sources = { { name = 'nvim_lsp' } },
        mapping = { ['<CR>'] = cmp.mapping.confirm({ select = true }) } })
      vim.lsp.config('*', { capabilities = require('cmp_nvim_lsp').default_capabilities() })]],
    first = [[(require('cmp').visible() and require('cmp').get_entries()[1].completion_item.label or '')]],
  },
  {
    name = 'blink.cmp',
    config = using('blink.cmp') .. [[require('blink.cmp').setup({ keymap = { preset = 'enter' },
      sources = { default = { 'lsp' } }, fuzzy = { implementation = 'lua' } })]],
    first = [[(require('blink.cmp').is_menu_visible() and require('blink.cmp').get_items()[1].label or '')]],
  },
}

local pickers = {
  snacks = using('snacks.nvim') .. [[require('snacks').setup({ picker = { enabled = true } })]],
  telescope = using('telescope.nvim', 'plenary.nvim') .. 'vim.o.columns = 160', -- Below 120 it has no preview.
}

local function shows(text)
  return ([[vim.iter(vim.api.nvim_list_wins()):any(function(win)
    local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(win), 0, -1, false)
    return table.concat(lines, '\n'):find(%q, 1, true) ~= nil end)]]):format(text)
end

return function(test)
  for name, config in vim.spairs(pickers) do
    test(name .. " shows the server's rows, with a preview", { config = config }, function(editor)
      editor:keys('iCheck revokeSession in<Esc>:Mention<CR>')
      editor:expect(('vim.bo.filetype:lower():find(%q) ~= nil'):format(name), true)
      editor:expect(shows('export function revokeSession'), true)
      editor:keys('paswsord')
      editor:expect(shows('MIN_LENGTH'), true)
      editor:keys('<CR>')
      editor:expect_line('Check revokeSession in @src/auth/password.ts')
    end)
  end
  for _, engine in ipairs(engines) do
    require('typing')(test, engine)
  end
end
