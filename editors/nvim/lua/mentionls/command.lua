-- The :Mention command. The server writes the text of every mention.
local Listings = require('mentionls.listings')
local hosts = require('mentionls.hosts')
local picker = require('mentionls.picker')
local server = require('mentionls.server')

local api = vim.api
local M = {}

---@class mentionls.Context Where and how the command was given.
---@field client vim.lsp.Client
---@field bufnr integer
---@field from? string The buffer's absolute path.
---@field argument string What follows the subcommand.
---@field lines? [integer, integer] The command's range.

--- Runs an action, and shows its failure as a message and not as a stack trace.
---@param action function
---@param ... any
local function reporting(action, ...)
  local ok, failure = pcall(action, ...)
  if not ok then
    vim.notify('mentionls: ' .. tostring(failure), vim.log.levels.ERROR)
  end
end

---@param client vim.lsp.Client
---@param place mentionls.Place With an absolute path, or a mention.
---@param from? string
---@return mentionls.Item
local function resolve(client, place, from)
  local lines = place.lines and ('#L%d-%d'):format(unpack(place.lines)) or ''
  local reference = place.mention and place.mention .. lines
    or '@"' .. (place.path .. lines):gsub('["\\]', '\\%0') .. '"'
  local resolution = server.call(client, 'resolve', { reference = reference, from = from, wait = true })
  -- Anything but the path as it stands would be another file of the same name.
  if not resolution.exact or not resolution.item then
    error(('%s cannot be mentioned: %s'):format(place.path, resolution.reason or 'it is not in the project'), 0)
  end
  return resolution.item
end

--- Fills the registers that a yank would.
---@param text string
local function yank(text)
  vim.fn.setreg('"', text, 'c')
  for flag, register in pairs({ unnamed = '*', unnamedplus = '+' }) do
    if vim.list_contains(vim.opt.clipboard:get(), flag) then
      vim.fn.setreg(register, text, 'c')
    end
  end
end

--- Puts mentions after the cursor, where the server says that they fit.
---@param client vim.lsp.Client
---@param mentions string
local function put(client, mentions)
  local line, row, column = api.nvim_get_current_line(), unpack(api.nvim_win_get_cursor(0))
  local split = line == '' and 0 or math.min(#line, column + 1 + vim.str_utf_end(line, math.min(#line, column + 1)))
  local caret = vim.str_utfindex(line, 'utf-16', split)
  local span = { start = caret, ['end'] = caret }
  local edit = server.call(client, 'place', { text = line, span = span, insert = mentions })
  local from = vim.str_byteindex(line, 'utf-16', edit.span.start)
  local to = vim.str_byteindex(line, 'utf-16', edit.span['end'])
  local lines = vim.split(edit.text, '\n')
  api.nvim_buf_set_text(0, row - 1, from, row - 1, to, lines)
  api.nvim_win_set_cursor(0, { row + #lines - 1, math.max(0, (#lines == 1 and from or 0) + #lines[#lines] - 1) })
end

--- Opens the picker, and puts the mentions of what is chosen.
---@param context mentionls.Context
---@param listing mentionls.Listing
---@param query string
---@param to_items fun(context: mentionls.Context, values: any[]): mentionls.Item[]
---@param open? function The user's own picker.
local function choose(context, listing, query, to_items, open)
  if not vim.bo[context.bufnr].modifiable then
    error('this buffer cannot be changed', 0)
  end
  open = open or picker.open
  open(listing, query, function(values)
    reporting(function()
      context.client = server.connect(context.bufnr) -- The server may have started again meanwhile.
      local items = to_items(context, values)
      put(context.client, vim.iter(items):map(function(item)
        return item.insertText
      end):join(' '))
      for _, item in ipairs(items) do
        if item.warning then
          vim.notify('mentionls: ' .. item.warning, vim.log.levels.WARN)
        end
        if item.path then
          server.call(context.client, 'record', { paths = { item.path }, root = item.root, action = 'used' })
        end
      end
    end)
  end)
end

--- Checks the items against their sources now.
---@param context mentionls.Context
---@param items mentionls.Item[]
---@return mentionls.Item[]
local function prepare(context, items)
  local refs = vim.tbl_map(function(item)
    return item.ref
  end, items)
  return server.call(context.client, 'prepare', { refs = refs, from = context.from }).references
end

--- A hit's path counts from the root, while a relative reference would count from the document first.
---@param context mentionls.Context
---@param places mentionls.Place[]
---@return mentionls.Item[]
local function resolve_hits(context, places)
  local root = server.call(context.client, 'status', vim.empty_dict()).roots[1].root
  return vim.tbl_map(function(place)
    local absolute = place.mention and place or { path = root .. '/' .. place.path, lines = place.lines }
    return resolve(context.client, absolute, context.from)
  end, places)
end

--- The server reads only the end of a prompt, so a long buffer is not sent whole.
---@param context mentionls.Context
---@return mentionls.Listings
local function listings(context)
  local row = api.nvim_win_get_cursor(0)[1]
  local lines = api.nvim_buf_get_lines(context.bufnr, math.max(0, row - 200), row, false)
  return Listings.new(context.client, context.from, vim.fn.slice(table.concat(lines, '\n'), -16384))
end

---@type table<string, fun(context: mentionls.Context)>
local subcommands = {}

function subcommands.pick(context)
  choose(context, listings(context):everything(), context.argument, prepare, hosts.find())
end

function subcommands.browse(context)
  local folders = {}
  if context.argument ~= '' then
    local path = context.argument:gsub('/+$', '')
    folders = vim.tbl_filter(function(item)
      return item.kind == 'directory'
    end, server.call(context.client, 'locate', { path = path, from = context.from }).items)
  end
  choose(context, listings(context):browse(folders), '', prepare)
end

function subcommands.search(context)
  choose(context, listings(context):search(), context.argument, resolve_hits, hosts.find())
end

function subcommands.yank(context)
  if not context.from then
    error('only a file on disk can be mentioned', 0)
  end
  local text = resolve(context.client, { path = context.from, lines = context.lines }).insertText
  yank(text)
  vim.notify('Yanked ' .. text)
end

function subcommands.expand(context)
  local first, last = unpack(context.lines or { 1, -1 })
  local text = table.concat(api.nvim_buf_get_lines(context.bufnr, first - 1, last, true), '\n')
  local expanded = server.call(context.client, 'expand', { text = text, from = context.from, wait = true })
  yank(expanded.text)

  local summary = ('Yanked the expanded prompt: about %d tokens'):format(expanded.tokens)
  local receipts = {}
  for _, attachment in ipairs(expanded.attachments) do
    if attachment.status ~= 'full' and attachment.status ~= 'listing' then
      table.insert(receipts, ('%s (%s)'):format(attachment.mention, attachment.status))
    end
  end
  if #receipts == 0 then
    vim.notify(summary)
  else
    vim.notify(summary .. '. Not whole: ' .. table.concat(receipts, ', '), vim.log.levels.WARN)
  end
end

---@param lead string
---@return string[]
local function names(lead)
  local found = vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, vim.tbl_keys(subcommands))
  table.sort(found)
  return found
end

--- With no subcommand, it yanks a range and otherwise picks.
---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  reporting(function()
    local lines = command.range > 0 and { command.line1, command.line2 } or nil
    local name, argument = command.args:match('^(%S*)%s*(.*)$')
    local subcommand = subcommands[name ~= '' and name or lines and 'yank' or 'pick']
    if not subcommand then
      error(('"%s" is not one of %s'):format(name, table.concat(names(''), ', ')), 0)
    end
    local bufnr = api.nvim_get_current_buf()
    local client = server.connect(bufnr)
    subcommand({ client = client, bufnr = bufnr, from = server.path(bufnr), argument = argument, lines = lines })
  end)
end

--- Completes the subcommand's name.
---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  return line:find('Men%a*%s+%S+%s') and {} or names(lead)
end

return M
