-- Finds the last command that has ended in a terminal buffer, and its output.
-- One that is still running may be the very agent that the prompt is for.
local M = {}

local MOST_LINES = 2000

---@class mentionls.Terminal
---@field widths table<integer, true> Those of the windows that have shown it. A line that wide was wrapped.
---@field status integer? The exit code of its job.
---@field printed true? Set until its new output has been looked at.

---@type table<integer, mentionls.Terminal>
local terminals = {}
--- The buffer that printed last, of those that have not been looked at since.
---@type integer?
local latest
local last_run = vim.empty_dict()

--- The end of a terminal's text, with its wrapped lines joined, since a secret that is cut in two would not be masked.
---@param bufnr integer
---@return string[] lines
---@return boolean cut
local function lines_of(bufnr)
  local first = math.max(vim.api.nvim_buf_line_count(bufnr) - MOST_LINES, 0)
  local lines, wrapped = {}, false
  for _, row in ipairs(vim.api.nvim_buf_get_lines(bufnr, first, -1, false)) do
    if wrapped then
      lines[#lines] = lines[#lines] .. row
    else
      table.insert(lines, row)
    end
    wrapped = terminals[bufnr].widths[vim.api.nvim_strwidth(row)] ~= nil
  end
  while #lines > 0 and (vim.trim(lines[#lines]) == '' or lines[#lines]:find('^%[Process exited %-?%d+%]')) do
    table.remove(lines)
  end
  return lines, first > 0
end

--- A shell that waits shows its prompt last. The last command is on the nearest line above that starts the same.
---@param lines string[]
---@param cut boolean
---@return table?
local function run_in_shell(lines, cut)
  local prompt = vim.trim(table.remove(lines) or '')
  for number = #lines, 1, -1 do
    if lines[number]:sub(1, #prompt + 1) == prompt .. ' ' and vim.trim(lines[number]) ~= prompt then
      return { command = vim.trim(lines[number]:sub(#prompt + 1)), output = table.concat(lines, '\n', number + 1) }
    end
  end
  -- The prompt has changed, or the command has scrolled away.
  if #lines > 0 and (prompt:find('[$#>]$') or prompt:find('%D%%$') or vim.endswith(prompt, '❯')) then
    return { output = table.concat(lines, '\n'), cut = cut }
  end
end

---@param bufnr integer
---@return table?
local function run_in(bufnr)
  local directory, command = vim.api.nvim_buf_get_name(bufnr):match('^term://(.-)//%d+:(.*)$')
  local is_shell = command == vim.o.shell or (command or ''):find('^%S*sh%f[%s%z][%s%-%l]*$') ~= nil
  local status, run = terminals[bufnr].status, nil
  if is_shell and not status then
    run = run_in_shell(lines_of(bufnr))
  elseif not is_shell and status then
    local lines, cut = lines_of(bufnr)
    run = { command = command, output = table.concat(lines, '\n'), cut = cut, exitCode = status }
  end
  if run then
    run.directory = directory and vim.fs.abspath(directory)
  end
  return run
end

--- The last command, in the form of mention/share.
---@return table
function M.last()
  for bufnr, state in pairs(terminals) do
    if not vim.api.nvim_buf_is_loaded(bufnr) then
      terminals[bufnr] = nil
    elseif state.printed and bufnr ~= latest then
      state.printed, last_run = nil, run_in(bufnr) or last_run
    end
  end
  if terminals[latest] then
    terminals[latest].printed, last_run = nil, run_in(latest) or last_run
  end
  latest = nil
  return last_run
end

--- Follows every terminal buffer, and calls on_change when one prints or ends.
---@param group integer
---@param on_change fun()
function M.watch(group, on_change)
  ---@param bufnr integer
  local function note_widths(bufnr)
    for _, win in ipairs(vim.fn.win_findbuf(bufnr)) do
      terminals[bufnr].widths[vim.api.nvim_win_get_width(win) - vim.fn.getwininfo(win)[1].textoff] = true
    end
  end
  ---@param bufnr integer
  local function printed(bufnr)
    if terminals[bufnr] then
      terminals[bufnr].printed, latest = true, bufnr
      note_widths(bufnr)
      on_change()
    end
  end
  ---@param bufnr integer
  local function follow(bufnr)
    terminals[bufnr] = { widths = {} }
    printed(bufnr)
    vim.api.nvim_buf_attach(bufnr, false, {
      on_lines = function()
        -- It is called for each line, and the first call since the last look says it all.
        if terminals[bufnr] and not terminals[bufnr].printed then
          printed(bufnr)
        end
      end,
    })
  end
  vim.api.nvim_create_autocmd({ 'TermOpen', 'TermClose' }, {
    group = group,
    callback = function(event)
      if event.event == 'TermOpen' then
        follow(event.buf)
      elseif terminals[event.buf] then
        terminals[event.buf].status = vim.v.event.status
        printed(event.buf)
      end
    end,
  })
  for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[bufnr].buftype == 'terminal' then
      follow(bufnr)
    end
  end
end

return M
