-- What the editor shows reaches a prompt that another process expands, as an agent's hook does.
local Editor = require('editor')

local TOKEN = 'ghp_' .. ('k3Vq8ZpL1x'):rep(3) .. 'T7bN2c'
local in_code = { file = 'src/auth/session.ts', detached = true }

--- Waits until a mention expands to a text with all of some pieces, and returns the text.
local function expect(mention, ...)
  local pieces, text = { ... }, nil
  local ok = vim.wait(30000, function()
    text = vim.system({ 'mentionls', 'expand' }, { cwd = Editor.project, stdin = mention }):wait().stdout
    return vim.iter(pieces):all(function(piece)
      return text:find(piece, 1, true) ~= nil
    end)
  end, 50)
  assert(ok, ('%s lacks one of %s:\n%s'):format(mention, vim.inspect(pieces), text))
  return text
end

local function refute(text, piece)
  assert(not text:find(piece, 1, true), ('%s is in:\n%s'):format(piece, text))
end

local function report(editor, file, line, message)
  local diagnostic = ('{ lnum = %d, col = 2, message = %q, source = "tsc", code = 2304 }'):format(line - 1, message)
  local buffer = ('(function() local b = vim.fn.bufadd(%q) vim.fn.bufload(b) return b end)()'):format(file)
  editor:eval(('vim.diagnostic.set(vim.api.nvim_create_namespace("test"), %s, { %s })'):format(buffer, diagnostic))
end

local function with_secret_file(body)
  local path = Editor.project .. '/.env.shared'
  vim.fn.writefile({ 'GREETING=open sesame' }, path)
  local ok, failure = pcall(body)
  vim.fn.delete(path)
  assert(ok, failure)
end

return function(test)
  test('problems, with only code open, until the editor ends', in_code, function(editor)
    expect('@editor:problems', 'Problems in Neovim: 0.')
    editor:keys('13Gccstor.delete(token);<Esc>0d^')
    editor:expect_line('stor.delete(token);')
    report(editor, 'src/auth/session.ts', 13, 'Cannot find stor.')
    expect('@editor:problems', 'session.ts:13:3: error: Cannot find stor. (tsc 2304)', '13: stor.delete(token);')
    editor:expect('#vim.lsp.get_clients({ bufnr = 0 })', 0)
    editor:stop()
    expect('@editor:problems', 'no editor has this project open')
  end)

  test('the selection outlasts Visual mode, and not a change', in_code, function(editor)
    expect('@editor:selection', 'nothing is selected in Neovim')
    editor:keys('12GVjj')
    expect('@editor:selection', 'session.ts, lines 12-14\nexport function revokeSession', 'store.delete(token);\n}\n</')
    editor:keys('<Esc>ggO🙂 größer<Esc>0wve<Esc>')
    expect('@editor:selection', 'lines 1-1, with unsaved changes\ngrößer\n</')
    editor:keys('Vd')
    expect('@editor:selection', 'nothing is selected')
  end)

  test('nothing of a restricted file', in_code, function(editor)
    with_secret_file(function()
      editor:keys(':edit .env.shared<CR>V<Esc>')
      refute(expect('@editor:selection', 'status="restricted"'), 'sesame')
      report(editor, '.env.shared', 1, 'Quote open sesame.')
      refute(expect('@editor:problems', 'Withheld, in restricted files: 1.'), 'sesame')
      editor:keys(':terminal grep -r GREETING .<CR>')
      refute(expect('@editor:terminal', '$ grep -r GREETING', '.env.shared:***'), 'sesame')
      editor:keys(':terminal base64 .env.shared<CR>')
      expect('@editor:terminal', 'status="restricted"')
    end)
  end)

  test("a shell's last command, with a secret that is wrapped", in_code, function(editor)
    editor:keys(':terminal sh<CR>i')
    editor:expect('vim.fn.getline(1):find("[$#] ?$") ~= nil', true)
    editor:keys('echo first<CR>')
    expect('@editor:terminal', '$ echo first\nfirst\n</')
    editor:keys(('printf "%%070d %%s%%s\\n" 7 %s %s<CR>'):format(TOKEN:sub(1, 6), TOKEN:sub(7)))
    local text = expect('@editor:terminal', '07 ***')
    refute(text, 'echo first')
    refute(text:match('07 %*.*'), TOKEN:sub(-10))
  end)

  test('a command with much output, and one that has not ended', in_code, function(editor)
    editor:keys(':terminal seq 500000; exit 3<CR>')
    expect('@editor:terminal', 'which exited with 3', 'its start is left out', '\n500000\n</')
    editor:keys(':terminal echo agent; sleep 100<CR>')
    editor:expect('vim.fn.getline(1)', 'agent')
    report(editor, 'src/auth/session.ts', 1, 'Later.')
    expect('@editor:problems', 'Later.')
    expect('@editor:terminal', '\n500000\n</')
  end)

  test('of two editors, the one last used answers', in_code, function(first)
    report(first, 'src/auth/session.ts', 1, 'Of the first.')
    expect('@editor:problems', 'Of the first.')
    local second = Editor.start('src/billing/retry.ts')
    local prompt = Editor.start(vim.env.SCRATCH .. '/claude-prompt-1.md')
    local ok, failure = pcall(function()
      report(second, 'src/billing/retry.ts', 1, 'Of the second.')
      second:keys('j')
      expect('@editor:problems', 'Of the second.')
      prompt:await_server()
      prompt:keys('iFix it<Esc>')
      report(first, 'src/auth/session.ts', 1, 'In the background.')
      vim.wait(600)
      expect('@editor:problems', 'Of the second.')
      first:keys('j')
      expect('@editor:problems', 'In the background.')
    end)
    prompt:stop()
    second:stop()
    assert(ok, failure)
  end)

  test('sharing goes on after the daemon, and then the server, is killed', in_code, function(editor)
    report(editor, 'src/auth/session.ts', 1, 'Still here.')
    expect('@editor:problems', 'Still here.')
    assert(vim.uv.kill(Editor.ask('status').pid, 'sigkill'))
    expect('@editor:problems', 'Still here.')
    assert(vim.uv.kill(editor:eval('vim.api.nvim_get_proc_children(vim.fn.getpid())[1]'), 'sigkill'))
    editor:expect('vim.tbl_get(vim.lsp.get_clients(), 1, "id")', 2)
    expect('@editor:problems', 'Still here.')
  end)

  local off = { file = 'src/auth/session.ts', detached = true, config = 'vim.g.mentionls_share = false' }
  test('g:mentionls_share turns it off', off, function(editor)
    editor:keys(':edit prompt.md<CR>V<Esc>')
    editor:await_server()
    vim.wait(600)
    expect('@editor:selection', 'no editor has this project open')
  end)
end
