-- What the picker lists: matches by name, the children of a folder, group or source, and search hits.

local PREVIEW_BYTES, PREVIEW_LINES = 8192, 40
--- How many suggested files are listed before anything is typed.
local LIKELIEST = 5

---@class mentionls.Item An item of the mention protocol (docs/protocol.md).
---@field ref { source: string, id: string }
---@field kind string
---@field label string
---@field insertText string
---@field detail? string
---@field path? string
---@field root? string
---@field restricted? boolean
---@field reason? string
---@field warning? string

---@class mentionls.Place A file, and perhaps the first and last of some lines.
---@field path string
---@field lines? [integer, integer]
---@field mention? string The mention of a file in another source. Its path is then the one that the source gives.

---@class mentionls.Listings
---@field client vim.lsp.Client
---@field from? string The absolute path of the document being written.
---@field prompt? string Its text up to the cursor.
local Listings = {}
Listings.__index = Listings

---@param client vim.lsp.Client
---@param from? string
---@param prompt? string
---@return mentionls.Listings
function Listings.new(client, from, prompt)
  return setmetatable({ client = client, from = from, prompt = prompt }, Listings)
end

---@param result table
---@return string?
local function note_of(result)
  local failure = result.errors and result.errors[1]
  if failure then
    return failure.source .. ': ' .. failure.message
  elseif result.partial and result.note then
    return result.note
  elseif result.freshness and result.freshness.state == 'building' then
    return 'Still indexing, so there may be more'
  end
end

--- Fetches one page of a mention method.
---@param method string
---@param params table
---@param to_entries fun(self: mentionls.Listings, result: table): mentionls.Entry[]
---@param done fun(page: mentionls.Page)
function Listings:fetch(method, params, to_entries, done)
  local sent = self.client:request('mention/' .. method, params, function(err, result)
    if err then
      return done({ entries = {}, note = err.message })
    end
    done({
      entries = to_entries(self, result),
      note = note_of(result),
      next = result.cursor and function(next_done)
        self:fetch(method, vim.tbl_extend('force', params, { after = result.cursor }), to_entries, next_done)
      end,
    })
  end)
  if not sent then
    done({ entries = {}, note = 'The server has stopped' })
  end
end

--- Wraps done, so that its page starts with other entries.
---@param first mentionls.Entry[]
---@param done fun(page: mentionls.Page)
---@return fun(page: mentionls.Page)
local function after(first, done)
  return function(page)
    done({ entries = vim.list_extend(first, page.entries), note = page.note, next = page.next })
  end
end

---@param item mentionls.Item
---@return mentionls.Entry
local function entry_of(item)
  local remark = item.restricted and 'restricted' or item.warning or item.reason
  return {
    key = item.ref.source .. ':' .. item.ref.id,
    label = item.label .. (item.kind == 'directory' and '/' or ''),
    detail = vim.trim((item.detail or '') .. (remark and ' (' .. remark .. ')' or '')),
    value = item,
  }
end

--- Returns the preview of what mention/read gives. It comes from the server, so it shows what an agent would get.
---@param params table
---@param path? string
---@return fun(done: fun(preview: mentionls.Preview))
function Listings:preview(params, path)
  return function(done)
    local sent = self.client:request('mention/read', params, function(err, read)
      local text = err and err.message or read.binary and 'This is not text.' or read.content or ''
      local filetype = not err and path and vim.filetype.match({ filename = path }) or nil
      done({ lines = vim.split(text, '\r?\n'), filetype = filetype })
    end)
    if not sent then
      done({ lines = {} })
    end
  end
end

---@param result { items: mentionls.Item[] }
---@return mentionls.Entry[]
function Listings:item_entries(result)
  return vim.tbl_map(function(item)
    local entry = entry_of(item)
    entry.listing = (item.kind == 'directory' or item.kind == 'group') and self:inside(item) or nil
    entry.preview = not entry.listing and self:preview({ ref = item.ref, limit = PREVIEW_BYTES }, item.path) or nil
    return entry
  end, result.items)
end

---@param result { sources: table[] }
---@return mentionls.Entry[]
function Listings:source_entries(result)
  local entries = {}
  for _, source in ipairs(result.sources) do
    if source.id ~= 'files' and source.capabilities.browse then
      table.insert(entries, { key = source.id, label = source.label, listing = self:source(source.id, source.label) })
    end
  end
  return entries
end

--- Each matching file, then its matching lines.
---@param result { groups: table[] }
---@param source? string The source that was searched in place of the files.
---@return mentionls.Entry[]
function Listings:hit_entries(result, source)
  local entries = {}
  for _, group in ipairs(result.groups) do
    local mention = source and group.insertText
    local function from_line(line)
      local range = { startLine = math.max(1, line - 2), endLine = line + PREVIEW_LINES }
      if not mention then
        return self:preview({ path = group.path, range = range }, group.path)
      end
      return function(done)
        self.client:request('mention/resolve', { reference = mention }, function(_, found)
          self:preview({ ref = found and found.item and found.item.ref, range = range }, group.path)(done)
        end)
      end
    end
    local file = { key = ':' .. group.path, label = group.path, heading = true, preview = from_line(1) }
    table.insert(entries, vim.tbl_extend('error', file, { value = { path = group.path, mention = mention } }))
    for _, hit in ipairs(group.hits) do
      table.insert(entries, {
        key = hit.line .. ':' .. group.path,
        label = ('%5d: %s'):format(hit.line, vim.trim(hit.text)),
        detail = hit.context,
        preview = from_line(hit.line),
        value = { path = group.path, mention = mention, lines = { hit.line, hit.line } },
      })
    end
  end
  return entries
end

---@param query string
---@param source? string
---@param done fun(page: mentionls.Page)
function Listings:matches(query, source, done)
  local params = { query = query, sources = source and { source }, from = self.from, context = self.prompt }
  self:fetch('complete', params, self.item_entries, done)
end

--- All that can be mentioned. Until something is typed, that is the shortcuts, the other sources, a few suggested files
--- and the root's entries. Files that the prompt points at come first.
---@return mentionls.Listing
function Listings:everything()
  local function load(query, done)
    if query ~= '' then
      return self:matches(query, nil, done)
    end
    self:fetch('shortcuts', { source = 'files' }, self.item_entries, function(shortcuts)
      self:fetch('sources', vim.empty_dict(), self.source_entries, function(sources)
        self:matches('', nil, function(suggested)
          local likeliest, listed = vim.list_slice(suggested.entries, 1, LIKELIEST), {}
          local places = vim.list_extend(shortcuts.entries, sources.entries)
          for _, entry in ipairs(likeliest) do
            listed[entry.key] = true
          end
          local is_lifted = likeliest[1] and likeliest[1].value.reason
          local first = is_lifted and vim.list_extend(likeliest, places) or vim.list_extend(places, likeliest)
          self:fetch('children', { from = self.from }, self.item_entries, function(top)
            top.entries = vim.tbl_filter(function(entry)
              return not listed[entry.key]
            end, top.entries)
            top.note = top.note or suggested.note
            after(first, done)(top)
          end)
        end)
      end)
    end)
  end
  local function flat(query, done)
    self:matches(query, nil, done)
  end
  return { title = 'Mention', load = load, flat = flat }
end

---@param id string
---@param title string
---@return mentionls.Listing
function Listings:source(id, title)
  local function load(query, done)
    if query ~= '' then
      return self:matches(query, id, done)
    end
    self:fetch('children', { source = id, from = self.from }, self.item_entries, done)
  end
  return { title = title, load = load }
end

--- The query that leads into a folder. One outside the workspace has no path, so its mention serves if unquoted.
---@param folder mentionls.Item
---@return string?
local function query_for(folder)
  if folder.path then
    return (folder.root and folder.root .. '/' or '') .. folder.path .. '/'
  end
  return folder.insertText:match('^@([^"]+:.*/)$')
end

--- A folder or group: itself, so that it can be chosen too, then its children.
---@param item mentionls.Item
---@return mentionls.Listing
function Listings:inside(item)
  local folder = item.kind == 'directory' and query_for(item) or nil
  local function load(query, done)
    if query ~= '' and folder then
      return self:matches(folder .. query, item.ref.source, done)
    elseif query ~= '' then
      return self:fetch('children', { ref = item.ref, query = query, from = self.from }, self.item_entries, done)
    end
    local itself = vim.tbl_extend('force', entry_of(item), { detail = 'mention it as a whole' })
    self:fetch('children', { ref = item.ref, from = self.from }, self.item_entries, after({ itself }, done))
  end
  return { title = folder or item.label, load = load }
end

--- The last of some nested folders, from which the picker can go back up to the root.
---@param folders mentionls.Item[] From the top down.
---@return mentionls.Listing
function Listings:browse(folders)
  if #folders == 0 then
    return self:source('files', 'Files')
  end
  local listing = self:inside(folders[#folders])
  listing.parent = function()
    return self:browse(vim.list_slice(folders, 1, #folders - 1))
  end
  return listing
end

--- Its values are places, not items. A query that starts with a source's prefix searches that source.
---@return mentionls.Listing
function Listings:search()
  local function search(query, source, done)
    if vim.fn.strchars(query) < 2 then
      return done({ entries = {} })
    end
    self:fetch('search', { query = query, source = source }, function(_, result)
      return self:hit_entries(result, source)
    end, done)
  end
  local function load(typed, done)
    local prefix, query = typed:match('^([^%s:]+):%s*(.*)')
    local asked = prefix
      and self.client:request('mention/sources', vim.empty_dict(), function(_, result)
        local source = vim.iter(result and result.sources or {}):find(function(each)
          return each.prefix == prefix and each.capabilities.searchText
        end)
        search(source and query or typed, source and source.id, done)
      end)
    if not asked then
      search(typed, nil, done)
    end
  end
  return { title = 'Search', load = load }
end

return Listings
