-- :checkhealth mentionls
local popup = require('mentionls.popup')
local server = require('mentionls.server')

local health = vim.health
local M = {}

local function check_binary()
  local cmd = vim.lsp.config.mentionls.cmd
  if type(cmd) ~= 'table' then
    return health.info('`cmd` is a function, so the binary was not checked')
  elseif vim.fn.executable(cmd[1]) == 0 then
    return health.error(('`%s` was not found'):format(cmd[1]), {
      'Run `go install .` in a clone of mentionls, and put the binary on the PATH.',
      "Or name it: vim.lsp.config('mentionls', { cmd = { '/path/to/mentionls' } })",
    })
  end
  local result = vim.system({ cmd[1], '--version' }, { text = true }):wait(server.TIMEOUT_MS)
  if result.code == 0 then
    health.ok(('%s at %s'):format(vim.trim(result.stdout), vim.fn.exepath(cmd[1])))
  else
    health.error(('`%s --version` failed: %s'):format(cmd[1], result.stderr))
  end
end

local function check_setup()
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('mentionls') then
    health.warn('the server is not enabled', "Add vim.lsp.enable('mentionls') to your config.")
  end
  local engine = popup.other_engine() or 'your own set-up, since g:mentionls_popup is off'
  health.ok('completion is shown by ' .. (popup.enabled() and 'the built-in popup' or engine))
end

---@param client vim.lsp.Client
local function check_roots(client)
  local ok, status = pcall(server.call, client, 'status', vim.empty_dict())
  if not ok then
    return health.error(tostring(status))
  end
  for _, root in ipairs(status.roots) do
    health.ok(('%s: %d files; names %s, contents %s, watched by %s'):format(
      root.root, root.files, root.paths.state, root.content.state, root.watch
    ))
    for _, problem in ipairs(root.problems) do
      health.warn(problem)
    end
  end
end

function M.check()
  health.start('Set-up')
  check_binary()
  check_setup()

  health.start('Projects')
  local clients = vim.lsp.get_clients({ name = 'mentionls' })
  if #clients == 0 then
    health.info('no server is running; one starts with the first Markdown, text or commit buffer')
  end
  for _, client in ipairs(clients) do
    check_roots(client)
  end
end

return M
