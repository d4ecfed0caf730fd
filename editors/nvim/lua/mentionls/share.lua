-- Supplies @editor:problems, @editor:selection and @editor:terminal.
-- An event only notes that a part has changed, and it is sent a moment later.
local server = require('mentionls.server')
local terminal = require('mentionls.terminal')

local M = {}

local DELAY_MS = 200
local MOST_PROBLEMS, MOST_MESSAGE_BYTES = 1000, 4000
--- Limits the unsaved text of one part.
local MOST_UNSAVED_BYTES = 2 * 1024 * 1024
local SEVERITIES = { 'error', 'warning', 'info', 'hint' }

local timer = assert(vim.uv.new_timer())
--- The parts that have changed. "used" says that the user has done something here.
---@type table<string, true>
local changed = {}
--- The roots whose server was started for their code, and the ids of the clients that have had every part.
---@type table<string, true>, table<integer, true>
local started, told = {}, {}

---@class mentionls.Visual
---@field bufnr integer
---@field tick integer
---@field mode string
---@field from integer[]
---@field to integer[]

--- The last Visual area. It lasts until its buffer changes, since the user leaves Visual mode to write the prompt.
---@type mentionls.Visual?
local visual

--- The text of a buffer that differs from its file. It is empty if it is too long,
--- so that no lines of the file are taken for its own.
---@param bufnr integer
---@param most_bytes integer
---@return string?
local function unsaved_text(bufnr, most_bytes)
  if not vim.api.nvim_buf_is_loaded(bufnr) or not vim.bo[bufnr].modified then
    return nil
  elseif vim.api.nvim_buf_get_offset(bufnr, vim.api.nvim_buf_line_count(bufnr)) > most_bytes then
    return ''
  end
  return table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, false), '\n') .. '\n'
end

local parts = { terminal = terminal.last }

---@return table
function parts.problems()
  local files, by_buffer, paths, count, room = {}, {}, {}, 0, MOST_UNSAVED_BYTES
  for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
    paths[bufnr] = server.project_file(bufnr)
  end
  for severity, name in ipairs(SEVERITIES) do
    for _, diagnostic in ipairs(vim.diagnostic.get(nil, { severity = severity })) do
      local bufnr, path = diagnostic.bufnr, paths[diagnostic.bufnr]
      count = count + (path and 1 or 0)
      if path and count <= MOST_PROBLEMS then
        if not by_buffer[bufnr] then
          by_buffer[bufnr] = { path = path, text = unsaved_text(bufnr, room), problems = {} }
          room = room - #(by_buffer[bufnr].text or '')
          table.insert(files, by_buffer[bufnr])
        end
        table.insert(by_buffer[bufnr].problems, {
          line = math.max(diagnostic.lnum, 0) + 1,
          column = diagnostic.col + 1,
          severity = name,
          message = diagnostic.message:sub(1, MOST_MESSAGE_BYTES),
          source = diagnostic.source and tostring(diagnostic.source),
          code = diagnostic.code and diagnostic.code ~= vim.NIL and tostring(diagnostic.code) or nil,
        })
      end
    end
  end
  return { files = files, omitted = math.max(count - MOST_PROBLEMS, 0) }
end

--- Notes a Visual area of the current buffer, unless it is part of a prompt.
---@param mode string
---@param from integer[] As getpos() gives it.
---@param to integer[]
local function note_visual(mode, from, to)
  local bufnr = vim.api.nvim_get_current_buf()
  if from[2] > to[2] or from[2] == to[2] and from[3] > to[3] then
    from, to = to, from
  end
  local is_prompt = server.attached(bufnr) and table.concat(vim.fn.getline(from[2], to[2])):find('@editor:', 1, true)
  if from[2] > 0 and server.project_file(bufnr) and not is_prompt then
    visual = { bufnr = bufnr, tick = vim.b.changedtick, mode = mode, from = from, to = to }
  end
end

---@return table
function parts.selection()
  if vim.fn.mode():find('^[vV\22]') then
    note_visual(vim.fn.mode(), vim.fn.getpos('v'), vim.fn.getpos('.'))
  end
  if not visual or not vim.api.nvim_buf_is_loaded(visual.bufnr) or vim.b[visual.bufnr].changedtick ~= visual.tick then
    visual = nil
    return vim.empty_dict()
  end
  local region = { line = visual.from[2], column = 1, endLine = visual.to[2] + 1, endColumn = 1 }
  -- A block is given as its whole lines.
  if visual.mode == 'v' then
    local first = vim.fn.getbufoneline(visual.bufnr, visual.from[2])
    local last = vim.fn.getbufoneline(visual.bufnr, visual.to[2])
    local last_byte = math.min(visual.to[3], #last)
    local end_byte = last_byte > 0 and last_byte + vim.str_utf_end(last, last_byte) or 0
    region.column = vim.str_utfindex(first, 'utf-16', visual.from[3] - 1, false) + 1
    region.endLine, region.endColumn = visual.to[2], vim.str_utfindex(last, 'utf-16', end_byte, false) + 1
  end
  return { path = server.path(visual.bufnr), text = unsaved_text(visual.bufnr, MOST_UNSAVED_BYTES), region = region }
end

--- A Neovim that an agent opened for its prompt has no file, and must not take the place of the one that has.
---@return boolean
local function has_a_file()
  return vim.iter(vim.api.nvim_list_bufs()):any(function(bufnr)
    return vim.api.nvim_buf_is_loaded(bufnr) and server.project_file(bufnr) ~= nil
  end)
end

local function send()
  timer:stop()
  local due, made = changed, {}
  changed = {}
  if vim.g.mentionls_share == false or not has_a_file() then
    return
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = 'mentionls' })) do
    local params = { editor = 'Neovim', background = not due.used }
    for name, make in pairs(parts) do
      if due[name] or not told[client.id] then
        made[name] = made[name] or make()
        params[name] = made[name]
      end
    end
    told[client.id] = true
    client:notify('mention/share', params)
  end
end

---@param part string
local function note(part)
  changed[part] = true
  if not timer:is_active() then
    timer:start(DELAY_MS, 0, vim.schedule_wrap(send))
  end
end

--- Sends every part to a client, once it has started.
---@param id integer?
function M.greet(id)
  local client = id and vim.lsp.get_client_by_id(id)
  if client and client.initialized then
    note('problems')
  elseif client and not client:is_stopped() then
    vim.defer_fn(function()
      M.greet(id)
    end, DELAY_MS / 4)
  end
end

--- Starts the server of a file's project, once. A file that is in no project starts none.
---@param bufnr integer
local function start_for(bufnr)
  local path = vim.api.nvim_buf_is_valid(bufnr) and server.project_file(bufnr)
  local root = path and server.project_of(path)
  local is_wanted = vim.g.mentionls_share ~= false and vim.lsp.is_enabled and vim.lsp.is_enabled('mentionls')
  if root and is_wanted and not started[root] then
    started[root] = true
    M.greet(server.start(bufnr))
  end
end

function M.setup()
  local group = vim.api.nvim_create_augroup('mentionls.share', {})
  ---@param events string|string[]
  ---@param handle fun(event: vim.api.keyset.create_autocmd.callback_args)
  ---@param pattern string?
  local function on(events, handle, pattern)
    vim.api.nvim_create_autocmd(events, { group = group, pattern = pattern, callback = handle })
  end
  on({ 'BufEnter', 'FocusGained', 'VimResume' }, function(event)
    note('used')
    vim.schedule(function()
      start_for(event.buf)
    end)
  end)
  on({ 'CursorMoved', 'CursorMovedI', 'ModeChanged' }, function()
    note('used')
    if vim.fn.mode():find('^[vV\22]') then
      note('selection')
    end
  end)
  -- An operator such as "d" has done its work by the time that Visual mode is said to end.
  local tick_before
  on('ModeChanged', function()
    tick_before = vim.b.changedtick
  end, '*:[vV\22]*')
  on('ModeChanged', function()
    if vim.b.changedtick == tick_before then
      note_visual(vim.fn.visualmode(), vim.fn.getpos("'<"), vim.fn.getpos("'>"))
    end
    note('selection')
  end, '[vV\22]*:[^vV\22]*')
  on({ 'TextChanged', 'TextChangedI', 'BufUnload', 'FileChangedShellPost' }, function(event)
    if visual and visual.bufnr == event.buf then
      note('selection')
    end
  end)
  on({ 'DiagnosticChanged', 'BufWipeout', 'LspAttach' }, function()
    note('problems')
  end)
  on({ 'FocusLost', 'VimSuspend' }, send)
  terminal.watch(group, function()
    note('terminal')
  end)
  -- A plugin manager may load this after the first file.
  local first = vim.api.nvim_get_current_buf()
  vim.schedule(function()
    start_for(first)
  end)
end

return M
