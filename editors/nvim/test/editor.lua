-- Drives a child Neovim as a user would: by keys, waiting for what they bring about.
local TIMEOUT_MS = 30000
local PLUGIN = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2))))

local Editor = { project = vim.env.SCRATCH .. '/storefront', plugin = PLUGIN }
Editor.__index = Editor

--- Starts Neovim in the project on a file, set up as the help says, after the Lua in `config`.
function Editor.start(file, config)
  local setup = ('lua vim.opt.runtimepath:append(%q) %s vim.lsp.enable("mentionls")'):format(PLUGIN, config or '')
  setup = setup:gsub('\n', ' ')
  -- Messages are collected, since a long one would block the child at a hit-enter prompt.
  local collect = 'lua Messages = {} vim.notify = function(text) table.insert(Messages, text) end'
  local channel = vim.fn.jobstart(
    { vim.v.progpath, '--clean', '-n', '--embed', '--headless', '--cmd', collect, '--cmd', setup, file },
    { rpc = true, cwd = Editor.project }
  )
  return setmetatable({ channel = channel }, Editor)
end

function Editor:stop()
  self.stopped = true
  pcall(vim.rpcnotify, self.channel, 'nvim_input', '<C-\\><C-n>:qall!<CR>')
  if vim.fn.jobwait({ self.channel }, TIMEOUT_MS)[1] == -1 then
    vim.fn.jobstop(self.channel)
    error('Neovim did not quit')
  end
end

--- Evaluates a Lua expression in the child.
function Editor:eval(expression)
  if vim.rpcrequest(self.channel, 'nvim_get_mode').blocking then
    return '<waiting for a key>'
  end
  return vim.rpcrequest(self.channel, 'nvim_exec_lua', 'return ' .. expression, {})
end

--- Sends keys all at once, faster than anyone types.
function Editor:keys(keys)
  vim.rpcrequest(self.channel, 'nvim_input', keys)
end

--- Waits until the expression has the wanted value.
function Editor:expect(expression, wanted)
  local got
  local ok = vim.wait(TIMEOUT_MS, function()
    got = self:eval(expression)
    return vim.deep_equal(got, wanted)
  end, 10)
  if not ok then
    local context = self:eval('{ vim.v.errmsg, Messages, vim.api.nvim_get_current_line() }')
    error(('%s\nis %s\nnot %s\n%s'):format(expression, vim.inspect(got), vim.inspect(wanted), vim.inspect(context)), 0)
  end
end

function Editor:await_server()
  self:expect('#vim.lsp.get_clients({ bufnr = 0, name = "mentionls" })', 1)
end

function Editor:expect_line(text)
  self:expect('vim.api.nvim_get_current_line()', text)
end

--- An expression for the popup's labels.
Editor.popup = [[vim.tbl_map(function(item) return item.abbr end,
  vim.fn.pumvisible() == 1 and vim.fn.complete_info({ 'items' }).items or {})]]

--- An expression for the lines of the float that has no focus: the picker's list, or a hover.
Editor.float = [[(function()
  for _, win in ipairs(vim.api.nvim_list_wins()) do
    if win ~= vim.api.nvim_get_current_win() and vim.api.nvim_win_get_config(win).relative ~= ''
      and not vim.w[win].mentionls_preview then
      return vim.tbl_map(vim.trim, vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(win), 0, -1, false))
    end
  end
  return {}
end)()]]

function Editor:expect_first(label)
  self:expect(Editor.popup .. '[1]', label)
end

function Editor:accept_first(label)
  self:expect_first(label)
  self:keys('<C-n><C-y>')
end

function Editor:expect_message(text)
  self:expect(('table.concat(Messages, "\\n"):find(%q, 1, true) ~= nil'):format(text), true)
end

--- Runs a mentionls command in the project, and returns its JSON.
function Editor.ask(...)
  local result = vim.system(vim.list_extend({ 'mentionls', ... }, { '--json' }), { cwd = Editor.project }):wait()
  assert(result.code == 0, result.stderr)
  return vim.json.decode(result.stdout)
end

--- The labels that the server ranks first for a query.
function Editor.ranking(query, limit)
  return vim.tbl_map(function(item)
    return item.label
  end, Editor.ask('complete', query, '--from', 'prompt.md', '--limit', tostring(limit)).items)
end

return Editor
