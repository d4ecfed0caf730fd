-- Finds a buffer's project and its server, and starts a server again when it dies.
local M = {}

local NAME = 'mentionls'
local MOST_RESTARTS, RESTART_WINDOW_S = 5, 180

--- How long to wait for the server. CTRL-C ends the wait sooner.
M.TIMEOUT_MS = 30000

---@type integer[] When servers were last started again.
local restarts = {}

--- Whether a program opened the file for one message, so that its place says nothing of the project.
---@param bufnr integer
---@return boolean
local function is_message(bufnr)
  local path = vim.fs.normalize(vim.api.nvim_buf_get_name(bufnr), { expand_env = false })
  local codex_home = vim.env.CODEX_HOME and vim.fs.normalize(vim.env.CODEX_HOME)
  local editor_home = path:match('^(.*)/editor/[^/]*%.md$')
  return vim.bo[bufnr].filetype == 'gitcommit'
    or path:find('/claude%-prompt%-[^/]*%.md$') ~= nil
    or path:find('/gemini%-edit%-[^/]*/buffer%.txt$') ~= nil
    or editor_home ~= nil and (editor_home == codex_home or vim.fs.basename(editor_home) == '.codex')
end

--- The buffer's absolute path, if it is a file.
---@param bufnr integer
---@return string?
function M.path(bufnr)
  local name = vim.api.nvim_buf_get_name(bufnr)
  if name ~= '' and vim.bo[bufnr].buftype == '' and not name:find('^%a[%w+.-]*://') then
    return name
  end
end

--- The buffer's absolute path, if it is a file and no message.
---@param bufnr integer
---@return string?
function M.project_file(bufnr)
  local path = M.path(bufnr)
  return path and not is_message(bufnr) and path or nil
end

--- The project around a path, if there is one.
---@param path string
---@return string?
function M.project_of(path)
  return vim.fs.root(path, '.git') or vim.fs.root(path, '.mentionls.toml')
end

--- The project around the buffer's file, else the one around the working directory, else that directory.
---@param bufnr integer
---@return string
function M.root(bufnr)
  local cwd = vim.fn.getcwd()
  return M.project_of(M.project_file(bufnr) or cwd) or M.project_of(cwd) or cwd
end

---@param bufnr integer
---@return vim.lsp.Client?
function M.attached(bufnr)
  return vim.lsp.get_clients({ name = NAME, bufnr = bufnr })[1]
end

--- Starts the server of the buffer's project unless it runs, and attaches nothing to it.
---@param bufnr integer
---@return integer? id
function M.start(bufnr)
  local config = vim.deepcopy(vim.lsp.config[NAME])
  config.root_dir = type(config.root_dir) == 'string' and config.root_dir or M.root(bufnr)
  return vim.lsp.start(config, { bufnr = bufnr, attach = false, silent = true })
end

--- The client for the buffer's project. A buffer that holds code gets one too, but is not attached to it.
---@param bufnr integer
---@return vim.lsp.Client
function M.connect(bufnr)
  local client = M.attached(bufnr)
  if client then
    return client
  end
  local id = M.start(bufnr)
  client = id and vim.lsp.get_client_by_id(id)
  if client then
    vim.wait(M.TIMEOUT_MS, function()
      return client.initialized or client:is_stopped()
    end, 5)
  end
  if not client or not client.initialized then
    error('the server did not start; see :checkhealth mentionls', 0)
  end
  return client
end

--- Calls a mention method and waits for its result. A failure is raised with the server's message.
---@param client vim.lsp.Client
---@param method string Its name after "mention/".
---@param params table
---@return table
function M.call(client, method, params)
  local response, failure = client:request_sync('mention/' .. method, params, M.TIMEOUT_MS)
  if not response then
    error('the server did not answer: ' .. (failure or 'it has stopped'), 0)
  elseif response.err then
    error(response.err.message, 0)
  end
  return response.result
end

---@return boolean
local function may_restart()
  local now = os.time()
  restarts = vim.tbl_filter(function(time)
    return now - time < RESTART_WINDOW_S
  end, restarts)
  table.insert(restarts, now)
  return #restarts <= MOST_RESTARTS
end

--- Starts a new server in place of one that ended unasked. It runs in a fast context.
---@param code integer
---@param signal integer
---@param client_id integer
function M.on_exit(code, signal, client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  if not client or not client.initialized then
    return
  end
  -- Nothing public says who ended a server. Without this field, the way that it ended must do.
  local asked = rawget(client, '_is_stopping')
  if asked or asked == nil and code == 0 and (signal == 0 or signal == vim.uv.constants.SIGTERM) then
    return
  end
  local buffers = vim.tbl_keys(client.attached_buffers)
  vim.schedule(function()
    if vim.v.exiting ~= vim.NIL then
      return
    elseif not may_restart() then
      vim.notify('mentionls: the server keeps stopping; see :checkhealth mentionls', vim.log.levels.ERROR)
      return
    end
    require('mentionls.share').greet(vim.lsp.start(client.config, { attach = false }))
    for _, bufnr in ipairs(vim.tbl_filter(vim.api.nvim_buf_is_loaded, buffers)) do
      vim.lsp.start(client.config, { bufnr = bufnr })
    end
  end)
end

return M
