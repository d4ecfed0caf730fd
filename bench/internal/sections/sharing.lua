-- Prints Neovim's processor time, in nanoseconds, for a move of the cursor and for new diagnostics.
-- Its arguments are the plugin's folder and the binary, or none to go without.
local plugin, binary = arg[1], arg[2]
if plugin then
  vim.opt.runtimepath:append(plugin)
  vim.cmd.runtime('plugin/mentionls.lua')
  vim.lsp.config('mentionls', { cmd = { binary, '--stdio' } })
  vim.lsp.enable('mentionls')
end
vim.cmd.edit('a.go')
local lines, diagnostics = {}, {}
for i = 1, 1000 do
  lines[i] = ('\tvalue%d := compute(input, %d)'):format(i, i)
  diagnostics[i] = { lnum = i - 1, col = 1, message = ('declared and not used: value%d'):format(i) }
end
vim.api.nvim_buf_set_lines(0, 0, -1, false, lines)
assert(not plugin or vim.wait(30000, function()
  return #vim.lsp.get_clients() > 0
end))

local function cost(count, pause_ms, step)
  vim.wait(500)
  local start = os.clock()
  for i = 1, count do
    step(i)
    vim.wait(pause_ms)
  end
  return math.floor((os.clock() - start) / count * 1e9)
end

local move = cost(200, 20, function(i)
  vim.api.nvim_win_set_cursor(0, { i, 0 })
  vim.api.nvim_exec_autocmds('CursorMoved', {})
end)
local report = cost(20, 300, function()
  vim.diagnostic.set(vim.api.nvim_create_namespace('bench'), 0, diagnostics)
end)
if plugin then
  local expanded = vim.system({ binary, 'expand' }, { stdin = '@editor:problems' }):wait().stdout
  assert(expanded:find('Problems in Neovim: 1000.', 1, true), expanded)
end
io.stdout:write(move, ' ', report, '\n')
