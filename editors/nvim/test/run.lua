-- Runs each test of the suites that it is given in a new Neovim. Start it through editors/test.sh.
local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = here .. '/?.lua;' .. package.path
local Editor = require('editor')

local failures = 0

--- Runs a test. Its options are `file`, `config`, and `detached` for a buffer that the server does not attach to.
local function test(name, options, body)
  local editor = Editor.start(options.file or 'prompt.md', options.config)
  local ok, failure = pcall(function()
    if not options.detached then
      editor:await_server()
    end
    body(editor)
    if not editor.stopped then
      editor:expect('vim.v.errmsg', '')
    end
  end)
  editor:stop()
  failures = failures + (ok and 0 or 1)
  io.stdout:write(ok and ('ok  %s\n'):format(name) or ('FAILED  %s\n%s\n'):format(name, failure))
end

io.stdout:write(('Neovim %s\n'):format(vim.version()))
for _, suite in ipairs(arg) do
  require(suite)(test)
end
os.exit(failures == 0 and 0 or 1)
