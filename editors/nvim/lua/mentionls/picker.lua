-- A floating picker whose rows come from the server, a page at a time and in the server's order.
-- vim.ui.select cannot ask again as the user types, and the plugins behind it rank by themselves.
local TIMEOUT_MS = require('mentionls.server').TIMEOUT_MS

local api = vim.api
local namespace = api.nvim_create_namespace('mentionls.picker')
local HELP = ' <CR> choose  <Tab> mark  <BS> back  <Esc> close '

---@class mentionls.Entry A row. With a value it can be chosen, and with a listing it can be entered.
---@field key string The same for the same value in any listing.
---@field label string
---@field detail? string
---@field heading? boolean Whether the rows below belong to it.
---@field value? any
---@field listing? mentionls.Listing
---@field preview? fun(done: fun(preview: mentionls.Preview))

---@class mentionls.Preview
---@field lines string[]
---@field filetype? string

---@alias mentionls.Fetch fun(done: fun(page: mentionls.Page))

---@class mentionls.Page
---@field entries mentionls.Entry[]
---@field note? string What keeps the page from being whole, such as a source that failed.
---@field next? mentionls.Fetch

---@class mentionls.Listing One level of the picker, such as a folder.
---@field title string
---@field load fun(query: string, done: fun(page: mentionls.Page))
---@field flat? fun(query: string, done: fun(page: mentionls.Page)) As load, for a picker that cannot enter a row.
---@field parent? fun(): mentionls.Listing The level above, for a picker that starts here.

---@class mentionls.Picker
---@field listing mentionls.Listing
---@field parents mentionls.Listing[]
---@field page mentionls.Page
---@field active integer
---@field marked mentionls.Entry[]
---@field query? string What the page was asked for.
---@field loading? mentionls.Fetch
---@field origin integer The window to return to.
---@field prompt { buf: integer, win: integer }
---@field list { buf: integer, win: integer }
---@field preview { buf: integer, win: integer }
---@field previewed? mentionls.Entry
---@field on_choice fun(values: any[])
local Picker = {}
Picker.__index = Picker

--- Keeps anyone's text to one line.
---@param text string
---@return string
local function one_line(text)
  return (text:gsub('%c', ' '))
end

---@return vim.api.keyset.win_config prompt
---@return vim.api.keyset.win_config list
---@return vim.api.keyset.win_config preview
local function layout()
  local width = math.max(1, math.min(100, vim.o.columns - 4))
  local height = math.max(1, math.min(16, math.floor((vim.o.lines - 9) / 2)))
  local row = math.max(0, math.floor((vim.o.lines - 2 * height - 9) / 3))
  local col = math.floor((vim.o.columns - width - 2) / 2)
  local shared = { relative = 'editor', style = 'minimal', border = 'rounded', width = width, col = col }
  return vim.tbl_extend('error', shared, { row = row, height = 1 }),
    vim.tbl_extend('error', shared, { row = row + 3, height = height, focusable = false }),
    vim.tbl_extend('error', shared, { row = row + 5 + height, height = height, focusable = false })
end

---@param config vim.api.keyset.win_config
---@param enter boolean
---@return { buf: integer, win: integer }
local function float(config, enter)
  local buf = api.nvim_create_buf(false, true)
  vim.bo[buf].bufhidden = 'wipe'
  local win = api.nvim_open_win(buf, enter, config)
  vim.wo[win][0].wrap = false
  return { buf = buf, win = win }
end

---@param entry mentionls.Entry
---@return integer?
function Picker:mark_index(entry)
  for index, marked in ipairs(self.marked) do
    if marked.key == entry.key then
      return index
    end
  end
end

function Picker:render_preview()
  local entry, buf = self.page.entries[self.active], self.preview.buf
  if entry == self.previewed then
    return
  end
  self.previewed = entry
  local function show(preview)
    if entry == self.previewed and api.nvim_buf_is_valid(buf) then
      api.nvim_buf_set_lines(buf, 0, -1, false, preview.lines)
      -- A file type would start that language's plugins and servers.
      vim.bo[buf].syntax = preview.filetype or ''
    end
  end
  if entry and entry.preview then
    entry.preview(show)
  else
    show({ lines = {} })
  end
end

function Picker:render()
  self:render_preview()
  local entries, buf = self.page.entries, self.list.buf
  local lines = vim.tbl_map(function(entry)
    return (self:mark_index(entry) and '+ ' or '  ') .. one_line(entry.label)
  end, entries)
  api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  for index, entry in ipairs(entries) do
    local plain = index == self.active -- Other colours clash with the selection's.
    api.nvim_buf_set_extmark(buf, namespace, index - 1, 0, {
      end_col = #lines[index],
      hl_group = not plain and (entry.listing or entry.heading) and 'Directory' or nil,
      virt_text = { { ' ' .. one_line(entry.detail or ''), not plain and 'Comment' or nil } },
      hl_mode = 'combine',
    })
  end
  api.nvim_win_set_cursor(self.list.win, { self.active, 0 })
  vim.wo[self.list.win][0].cursorline = #entries > 0

  local marks = #self.marked > 0 and (', %d marked'):format(#self.marked) or ''
  local title = (' %s (%d%s%s) '):format(one_line(self.listing.title), #entries, self.page.next and '+' or '', marks)
  api.nvim_win_set_config(self.prompt.win, { title = title })
  local note = self.page.note and { { ' ' .. one_line(self.page.note) .. ' ', 'WarningMsg' } }
  api.nvim_win_set_config(self.list.win, { footer = note or HELP })
end

---@param fetch mentionls.Fetch
---@param kept mentionls.Entry[] The earlier pages.
function Picker:load(fetch, kept)
  self.loading = fetch
  fetch(function(page)
    if self.loading ~= fetch then
      return
    end
    self.active = #kept > 0 and self.active or 1
    self.page = { entries = vim.list_extend(kept, page.entries), note = page.note, next = page.next }
    self.loading = nil
    self:render()
  end)
end

--- Loads the rows for the prompt's text, unless they have been asked for.
function Picker:sync()
  local query = table.concat(api.nvim_buf_get_lines(self.prompt.buf, 0, -1, false), ' ')
  if query ~= self.query then
    self.query = query
    self:load(function(done)
      self.listing.load(query, done)
    end, {})
  end
end

--- A key may come before the rows for what was typed. It is meant for those, not for the ones on show.
---@return mentionls.Entry?
function Picker:current()
  self:sync()
  local loaded = vim.wait(TIMEOUT_MS, function()
    return not self.loading
  end, 5)
  return loaded and self.page.entries[self.active] or nil
end

---@param listing mentionls.Listing
---@param query string
function Picker:show(listing, query)
  self.listing, self.query = listing, nil
  api.nvim_buf_set_lines(self.prompt.buf, 0, -1, false, { query })
  self:sync()
end

---@param rows integer
function Picker:move(rows)
  self:current()
  self.active = math.max(1, math.min(#self.page.entries, self.active + rows))
  self:render()
  if self.page.next and not self.loading and self.active == #self.page.entries then
    self:load(self.page.next, self.page.entries)
  end
end

function Picker:mark()
  local entry = self:current()
  if entry and entry.value ~= nil then
    local index = self:mark_index(entry)
    if index then
      table.remove(self.marked, index)
    else
      table.insert(self.marked, entry)
    end
  end
  self:move(1)
end

function Picker:accept()
  local entry = self:current()
  if entry and entry.listing and not self:mark_index(entry) then
    table.insert(self.parents, self.listing)
    return self:show(entry.listing, '')
  end
  local values = vim.tbl_map(function(chosen)
    return chosen.value
  end, #self.marked > 0 and self.marked or { entry })
  if #values > 0 then
    self:close(function()
      self.on_choice(values)
    end)
  end
end

function Picker:backspace()
  if api.nvim_get_current_line() ~= '' then
    return api.nvim_feedkeys(vim.keycode('<BS>'), 'in', false)
  end
  local parent = table.remove(self.parents) or self.listing.parent and self.listing.parent()
  if parent then
    self:show(parent, '')
  end
end

--- Insert mode must end while the prompt is current, or it would move the cursor of the window behind.
---@param after? fun()
function Picker:close(after)
  self.loading = nil
  api.nvim_create_autocmd('InsertLeave', {
    buffer = self.prompt.buf,
    callback = vim.schedule_wrap(function()
      self:dispose()
      if api.nvim_win_is_valid(self.origin) then
        api.nvim_set_current_win(self.origin)
      end
      if after then
        after()
      end
    end),
  })
  vim.cmd.stopinsert()
end

function Picker:dispose()
  self.loading = nil
  for _, win in ipairs({ self.list.win, self.preview.win, self.prompt.win }) do
    if api.nvim_win_is_valid(win) then
      api.nvim_win_close(win, true)
    end
  end
end

function Picker:bind()
  local page = api.nvim_win_get_height(self.list.win)
  for _, binding in ipairs({
    { keys = { '<CR>', '<C-y>' }, self.accept },
    { keys = { '<Tab>' }, self.mark },
    { keys = { '<BS>' }, self.backspace },
    { keys = { '<Esc>', '<C-c>' }, self.close },
    { keys = { '<Down>', '<C-n>' }, self.move, 1 },
    { keys = { '<Up>', '<C-p>' }, self.move, -1 },
    { keys = { '<PageDown>' }, self.move, page },
    { keys = { '<PageUp>' }, self.move, -page },
  }) do
    for _, key in ipairs(binding.keys) do
      vim.keymap.set('i', key, function()
        binding[1](self, binding[2])
      end, { buffer = self.prompt.buf, nowait = true })
    end
  end

  vim.keymap.set('n', '<Esc>', '<Cmd>close<CR>', { buffer = self.prompt.buf })

  local function on(events, callback)
    api.nvim_create_autocmd(events, { buffer = self.prompt.buf, callback = callback })
  end
  on({ 'TextChangedI', 'TextChanged' }, function()
    self:sync()
  end)
  on('WinLeave', vim.schedule_wrap(function()
    self:dispose()
  end))
  on('VimResized', function()
    local prompt, list, preview = layout()
    api.nvim_win_set_config(self.prompt.win, prompt)
    api.nvim_win_set_config(self.list.win, list)
    api.nvim_win_set_config(self.preview.win, preview)
  end)
end

local M = {}

--- Opens the picker. Unless it is dismissed, on_choice gets the chosen values, back in the window it was opened from.
---@param listing mentionls.Listing
---@param query string
---@param on_choice fun(values: any[])
function M.open(listing, query, on_choice)
  local prompt, list, preview = layout()
  local origin = api.nvim_get_current_win()
  local self = setmetatable({
    parents = {},
    marked = {},
    page = { entries = {} },
    active = 1,
    on_choice = on_choice,
    origin = origin,
    list = float(list, false),
    preview = float(preview, false),
    prompt = float(prompt, true),
  }, Picker)
  vim.wo[self.list.win][0].winhighlight = 'CursorLine:PmenuSel'
  vim.w[self.preview.win].mentionls_preview = true
  vim.b[self.prompt.buf].completion = false -- blink.cmp's switch.
  if vim.fn.exists('+autocomplete') == 1 then
    vim.bo[self.prompt.buf].autocomplete = false
  end
  self:bind()
  self:show(listing, query)
  vim.cmd('startinsert!')
end

return M
