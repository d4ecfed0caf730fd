-- Shows a listing in the user's own picker. The server still matches and ranks, so the picker's sorting is off.
local TIMEOUT_MS = require('mentionls.server').TIMEOUT_MS

--- Both pickers want their answers at once.
---@generic T
---@param start fun(done: fun(value: T))
---@return T?
local function await(start)
  local result
  start(function(value)
    result = value
  end)
  vim.wait(TIMEOUT_MS, function()
    return result ~= nil
  end, 2)
  return result
end

--- The rows for a query that can be chosen.
---@param listing mentionls.Listing
---@param query string
---@return mentionls.Entry[]
local function rows(listing, query)
  local page = await(function(done)
    (listing.flat or listing.load)(query, done)
  end)
  return page and page.entries or {}
end

---@param entry mentionls.Entry
---@return string
local function text_of(entry)
  return ((entry.label .. '  ' .. (entry.detail or '')):gsub('%c', ' '))
end

---@param entry mentionls.Entry
---@return mentionls.Preview
local function preview_of(entry)
  return entry.preview and await(entry.preview) or { lines = {} }
end

---@param chosen { entry: mentionls.Entry }[]
---@param on_choice fun(values: any[])
local function finish(chosen, on_choice)
  local values = vim.tbl_map(function(row)
    return row.entry.value
  end, chosen)
  if #values > 0 then
    vim.schedule(function()
      on_choice(values)
    end)
  end
end

---@type table<string, fun(listing: mentionls.Listing, query: string, on_choice: fun(values: any[]))>
local hosts = {}

function hosts.snacks(listing, query, on_choice)
  require('snacks').picker.pick({
    title = listing.title,
    live = true,
    supports_live = true,
    show_empty = true,
    search = query,
    format = 'text',
    finder = function(_, context)
      return vim.tbl_map(function(entry)
        return { text = text_of(entry), entry = entry }
      end, rows(listing, context.filter.search))
    end,
    preview = function(context)
      local preview = preview_of(context.item.entry)
      context.preview:reset()
      context.preview:set_lines(preview.lines)
      context.preview:highlight({ ft = preview.filetype })
    end,
    confirm = function(picker)
      local chosen = picker:selected({ fallback = true })
      picker:norm(function()
        picker:close()
        finish(chosen, on_choice)
      end)
    end,
  })
end

function hosts.telescope(listing, query, on_choice)
  local actions, state = require('telescope.actions'), require('telescope.actions.state')
  require('telescope.pickers').new({}, {
    prompt_title = listing.title,
    default_text = query,
    sorter = require('telescope.sorters').empty(),
    finder = require('telescope.finders').new_dynamic({
      fn = function(text)
        return rows(listing, text)
      end,
      entry_maker = function(entry)
        return { value = entry.key, ordinal = entry.key, display = text_of(entry), entry = entry }
      end,
    }),
    previewer = require('telescope.previewers').new_buffer_previewer({
      define_preview = function(previewer, row)
        local preview, buf = preview_of(row.entry), previewer.state.bufnr
        if vim.api.nvim_buf_is_valid(buf) then
          vim.api.nvim_buf_set_lines(buf, 0, -1, false, preview.lines)
          vim.bo[buf].syntax = preview.filetype or ''
        end
      end,
    }),
    attach_mappings = function(prompt)
      actions.select_default:replace(function()
        local marked = state.get_current_picker(prompt):get_multi_selection()
        local chosen = #marked > 0 and marked or { state.get_selected_entry() }
        actions.close(prompt)
        finish(chosen, on_choice)
      end)
      return true
    end,
  }):find()
end

local M = {}

--- Returns the function that opens the user's picker, or nil for the built-in one.
---@return fun(listing: mentionls.Listing, query: string, on_choice: fun(values: any[]))?
function M.find()
  local name = vim.g.mentionls_picker
  if name == nil then
    name = vim.tbl_get(package.loaded, 'snacks', 'config', 'picker', 'enabled') and 'snacks'
      or pcall(require, 'telescope') and 'telescope'
      or 'builtin'
  end
  if name ~= 'builtin' and not hosts[name] then
    error(('g:mentionls_picker is %s, and must be builtin, snacks or telescope'):format(vim.inspect(name)), 0)
  end
  return hosts[name]
end

return M
