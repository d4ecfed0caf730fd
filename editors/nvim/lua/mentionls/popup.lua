-- Completes mentions with the built-in popup.
--
-- vim.lsp.completion will not do: it closes on Backspace, misses keys that come
-- fast, filters and sorts by 'completeopt', and ignores the end of an edit's range.
local server = require('mentionls.server')

local api = vim.api
local M = {}

---@class mentionls.Offer The server's latest list.
---@field row integer
---@field start integer The byte index of the @.
---@field trailing integer[] For each item, the bytes after the cursor that accepting it replaces.
---@field selectable boolean Whether the first item may be selected unasked.
---@field items lsp.CompletionItem[]

local offer ---@type mentionls.Offer?
local saved_completeopt ---@type string? The buffer's own value, while the popup is ours.
local replacing = false -- True within complete(), which ends the list before it.
local typed = false -- Whether a character was typed since the last change.
local settled ---@type string? The text before the cursor when the user last accepted or dismissed the list.
local wrapped = {} ---@type table<integer, true> The clients whose empty lists are seen to.
local generation = 0 -- Counts requests, to tell a late answer.

--- The name of the completion plugin that shows mentions instead of this module, if any.
---@return string?
function M.other_engine()
  return package.loaded['blink.cmp'] and 'blink.cmp' or package.loaded['cmp'] and 'nvim-cmp' or nil
end

---@return boolean
function M.enabled()
  local setting = vim.g.mentionls_popup
  if setting == nil then
    return not M.other_engine()
  end
  return setting ~= false and setting ~= 0
end

---@return string text
---@return integer row
local function before_cursor()
  local row, column = unpack(api.nvim_win_get_cursor(0))
  return api.nvim_get_current_line():sub(1, column), row
end

---@param completed table? One of |complete-items|.
---@return lsp.CompletionItem?
local function item_of(completed)
  local data = completed and completed.user_data
  return offer and type(data) == 'table' and offer.items[data.mentionls] or nil
end

--- Sets 'completeopt' so that nothing is inserted or reordered, until the popup closes.
---@param selectable boolean
local function borrow_completeopt(selectable)
  saved_completeopt = saved_completeopt or api.nvim_get_option_value('completeopt', { scope = 'local' })
  local own = vim.split(saved_completeopt ~= '' and saved_completeopt or vim.go.completeopt, ',')
  local selects_first = selectable and vim.list_contains(own, 'noinsert') and not vim.list_contains(own, 'noselect')
  local flags = 'menuone,' .. (selects_first and 'noinsert' or 'noselect')
  vim.bo.completeopt = flags .. (vim.list_contains(own, 'popup') and ',popup' or '')
end

---@param bufnr integer
local function return_completeopt(bufnr)
  if saved_completeopt then
    vim.bo[bufnr].completeopt, saved_completeopt = saved_completeopt, nil
  end
end

---@param shown mentionls.Offer
local function show(shown)
  local matches = {}
  for index, item in ipairs(shown.items) do
    matches[index] = {
      word = item.textEdit.newText,
      abbr = item.label,
      menu = item.labelDetails and item.labelDetails.description or item.detail,
      equal = 1, -- The server has filtered.
      dup = 1,
      user_data = { mentionls = index },
    }
  end
  offer = shown
  borrow_completeopt(shown.selectable)
  replacing = true
  vim.fn.complete(shown.start + 1, matches)
  replacing = false
end

local function close()
  offer = nil
  if saved_completeopt then
    vim.fn.complete(vim.fn.col('.'), {})
    return_completeopt(0)
  end
end

---@param text string
---@return boolean
local function has_at(text)
  return text:find('@', 1, true) ~= nil or text:find('＠', 1, true) ~= nil
end

---@param client vim.lsp.Client
---@param cause 'typing'|'folder'|'asking'
local function request(client, cause)
  local bufnr, line = api.nvim_get_current_buf(), api.nvim_get_current_line()
  local before, row = before_cursor()
  local encoding = client.offset_encoding
  generation = generation + 1
  local mine = generation
  -- The context tells the server that this popup opens by itself, so it must stay closed when Enter means a new line.
  local context = cause ~= 'asking' and { triggerKind = vim.lsp.protocol.CompletionTriggerKind.Invoked } or nil
  local params = vim.tbl_extend('error', vim.lsp.util.make_position_params(0, encoding), { context = context })
  client:request('textDocument/completion', params, function(err, list)
    local now, now_row = before_cursor()
    local moved = api.nvim_get_current_buf() ~= bufnr or now ~= before or now_row ~= row
    if mine ~= generation or moved or not api.nvim_get_mode().mode:find('^i') then
      return
    elseif err then
      vim.notify_once('mentionls: ' .. err.message, vim.log.levels.WARN)
    end
    if not list or #list.items == 0 then
      return close()
    end
    local range = list.items[1].textEdit.range
    show({
      row = row,
      start = vim.str_byteindex(line, encoding, range.start.character, false),
      trailing = vim.tbl_map(function(item)
        return vim.str_byteindex(line, encoding, item.textEdit.range['end'].character, false) - #before
      end, list.items),
      -- A folder that was typed out is a whole mention, so Enter after it is a new line.
      selectable = cause ~= 'typing' or not vim.endswith(before, '/'),
      items = list.items,
    })
  end, bufnr)
end

--- Whether the text changed only because the user moved through a popup.
---@param before string
---@return boolean
local function is_browsing(before)
  if vim.fn.pumvisible() == 0 then
    return false
  elseif not saved_completeopt or not offer then
    return true -- The popup is someone else's.
  end
  local item = offer.items[vim.fn.complete_info({ 'selected' }).selected + 1]
  return item ~= nil and item.textEdit.newText == before:sub(offer.start + 1)
end

--- Backspace and punctuation close the popup. Showing the old list until the new one comes keeps it from flickering.
--- Meanwhile no row is selected, since only the server knows whether Enter may still take one.
---@param before string
---@param row integer
local function keep_open(before, row)
  if offer and offer.row == row and has_at(before:sub(offer.start + 1)) and not before:find('%s$') then
    offer.selectable = false
    show(offer)
  end
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function on_text_changed(event)
  local was_typed, client = typed, server.attached(event.buf)
  local before, row = before_cursor()
  typed = false
  if not client or not M.enabled() or not was_typed and (before == settled or is_browsing(before)) then
    return
  end
  settled = nil
  if not has_at(before) then
    return close()
  end
  keep_open(before, row)
  request(client, 'typing')
end

--- Adds what an item stands for to the end of an agent's prompt, which is where the server puts any further edit.
--- It waits, since the user may quit with the next key.
---@param client vim.lsp.Client
---@param item lsp.CompletionItem
---@param bufnr integer
local function add_attachment(client, item, bufnr)
  local edits = item.additionalTextEdits
  if not edits and type(item.data) == 'table' then
    local response, failure = client:request_sync('completionItem/resolve', item, server.TIMEOUT_MS, bufnr)
    if not response or response.err then
      local cause = response and response.err.message or failure or 'the server has stopped'
      return vim.notify(('mentionls: %s was not attached: %s'):format(item.label, cause), vim.log.levels.ERROR)
    end
    edits = response.result.additionalTextEdits
  end
  for _, edit in ipairs(edits or {}) do
    local lines = vim.split(edit.newText:gsub('\n$', ''), '\r?\n')
    -- The server counts the buffer's last line end, which Neovim does not show as a line.
    api.nvim_buf_set_lines(bufnr, -1, -1, true, edit.range.start.character > 0 and vim.list_slice(lines, 2) or lines)
  end
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function on_complete_done(event)
  if replacing or not saved_completeopt then
    return
  end
  return_completeopt(event.buf)
  local before, row = before_cursor()
  local reason, item = vim.v.event.reason, item_of(vim.v.completed_item)
  local accepted = offer and item and reason ~= 'cancel' and vim.endswith(before, item.textEdit.newText)
  if accepted then
    ---@cast offer -?
    ---@cast item -?
    local trailing = offer.trailing[vim.v.completed_item.user_data.mentionls]
    api.nvim_buf_set_text(event.buf, row - 1, #before, row - 1, #before + trailing, {})
    local client = server.attached(event.buf)
    if client then
      add_attachment(client, item, event.buf)
    end
    if client and item.command then
      client:exec_cmd(item.command, { bufnr = event.buf })
    end
  end
  if accepted or reason == 'accept' or reason == 'cancel' then
    offer, settled, generation = nil, before, generation + 1
  end
end

--- Shows the selected item's preview beside the popup.
---@param event vim.api.keyset.create_autocmd.callback_args
local function on_complete_changed(event)
  local item, client = item_of(vim.v.event.completed_item), server.attached(event.buf)
  -- Nothing stable can add a preview to a list that is on show.
  if not item or not client or not api.nvim__complete_set or not vim.o.completeopt:find('popup') then
    return
  end
  client:request('completionItem/resolve', item, function(_, resolved)
    local selected = vim.fn.complete_info({ 'selected' }).selected
    if not (resolved and resolved.documentation and offer and offer.items[selected + 1] == item) then
      return
    end
    local preview = api.nvim__complete_set(selected, { info = resolved.documentation.value })
    if preview.winid and api.nvim_win_is_valid(preview.winid) then
      vim.wo[preview.winid].conceallevel = 2
      pcall(vim.treesitter.start, preview.bufnr, 'markdown') -- A build without parsers shows plain text.
    end
  end, event.buf)
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function on_insert_char(event)
  typed = true
  local client = has_at(vim.v.char) and M.enabled() and server.attached(event.buf)
  if client then
    -- Many configs turn this on for every server, and it would add each item a second time.
    vim.lsp.completion.enable(false, client.id, event.buf)
  end
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function on_leave(event)
  offer, settled, typed = nil, nil, false
  return_completeopt(event.buf)
end

--- nvim-cmp keeps its old rows when a list is empty, and Enter would accept one. So it gets a row that matches nothing.
---@param client vim.lsp.Client
local function clear_stale_rows(client)
  if wrapped[client.id] then
    return
  end
  wrapped[client.id] = true
  local send = client.request
  ---@diagnostic disable-next-line: duplicate-set-field
  client.request = function(self, method, params, handler, ...)
    if method ~= 'textDocument/completion' or not handler or M.enabled() or M.other_engine() ~= 'nvim-cmp' then
      return send(self, method, params, handler, ...)
    end
    return send(self, method, params, function(err, list, ...)
      -- The row's range must hold a letter, since nvim-cmp lets any row match mere punctuation.
      local before = before_cursor()
      local at = before:find('@%S*%a%S*$')
      if list and list.items and #list.items == 0 and at then
        local character = vim.str_utfindex(before, self.offset_encoding, at - 1)
        local start = { line = params.position.line, character = character }
        local edit = { newText = '\1', range = { start = start, ['end'] = params.position } }
        list = { isIncomplete = true, items = { { label = '\1', textEdit = edit } } }
      end
      return handler(err, list, ...)
    end, ...)
  end
end

--- Opens the list, as after a folder was accepted.
---@param cause 'typing'|'folder'|'asking'
function M.open(cause)
  vim.schedule(function()
    local client = server.attached(0)
    if client and M.enabled() then
      request(client, cause)
    end
  end)
end

--- In a mention, CTRL-X CTRL-O lists every match, guesses too. Elsewhere it does what it did before.
---@param findstart integer
---@param base string
---@return any
function M.omnifunc(findstart, base)
  local LEAVE_SILENTLY = -3
  local previous = vim.b.mentionls_omnifunc
  if findstart == 1 and M.enabled() and has_at(before_cursor():match('%S*$')) then
    typed, settled = false, (before_cursor()) -- Keys that came just before must not ask for a list of their own.
    M.open('asking')
    return LEAVE_SILENTLY
  elseif previous == '' then
    return LEAVE_SILENTLY
  end
  return vim.fn.eval(('%s(%d, %s)'):format(previous, findstart, vim.fn.string(base)))
end

---@param bufnr integer
---@param client vim.lsp.Client
function M.attach(bufnr, client)
  clear_stale_rows(client)
  local omnifunc = "v:lua.require'mentionls.popup'.omnifunc"
  if M.enabled() and vim.bo[bufnr].omnifunc ~= omnifunc then
    vim.b[bufnr].mentionls_omnifunc, vim.bo[bufnr].omnifunc = vim.bo[bufnr].omnifunc, omnifunc
  end
  local group = api.nvim_create_augroup('mentionls.popup', { clear = false })
  api.nvim_clear_autocmds({ group = group, buffer = bufnr })
  for events, callback in pairs({
    InsertCharPre = on_insert_char,
    [{ 'TextChangedI', 'TextChangedP' }] = on_text_changed,
    CompleteChanged = on_complete_changed,
    CompleteDone = on_complete_done,
    [{ 'InsertLeave', 'BufLeave' }] = on_leave,
  }) do
    api.nvim_create_autocmd(events, { group = group, buffer = bufnr, callback = callback })
  end
  -- In a prompt buffer, the user may well be typing before the server is up.
  if bufnr == api.nvim_get_current_buf() and api.nvim_get_mode().mode == 'i' then
    M.open('typing')
  end
end

return M
