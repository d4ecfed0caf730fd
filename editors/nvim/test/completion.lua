local Editor = require('editor')

return function(test)
  test('a fuzzy mention, with nothing inserted unasked', {}, function(editor)
    editor:keys('i🚀 @')
    editor:expect('vim.fn.pumvisible()', 1)
    editor:expect_line('🚀 @')
    editor:keys('usrsvc')
    editor:expect_first('userService.ts')
    editor:expect_line('🚀 @usrsvc')
    editor:keys('<C-n><C-y>')
    editor:expect_line('🚀 @src/users/userService.ts')
    editor:keys(' next')
    editor:expect_line('🚀 @src/users/userService.ts next')
    editor:expect(Editor.popup, {})
  end)

  test('an accepted file is recorded', {}, function(editor)
    editor:keys('i@checkout')
    editor:accept_first('checkout.ts')
    editor:expect('vim.trim(vim.fn.system("mentionls complete --limit 5")):find("checkout.ts", 1, true) ~= nil', true)
  end)

  test('Enter takes no item', {}, function(editor)
    editor:keys('i@sess')
    editor:expect('vim.fn.pumvisible()', 1)
    editor:keys('<CR>x')
    editor:expect('vim.fn.getline(1, "$")', { '@sess', 'x' })
  end)

  local own_omnifunc = { config = [[Own = function(start) return start == 1 and vim.fn.col('.') - 1 or { 'own' } end
    vim.api.nvim_create_autocmd('BufWinEnter', { command = 'setlocal omnifunc=v:lua.Own' })]] }
  test('CTRL-X CTRL-O lists a guess, and completes as before outside a mention', own_omnifunc, function(editor)
    editor:keys('i@pasword<C-x><C-o>')
    editor:accept_first('password.ts')
    editor:expect_line('@src/auth/password.ts')
    editor:keys(' <C-x><C-o>')
    editor:expect_line('@src/auth/password.ts own')
  end)

  test("a diff is added to an agent's prompt", { file = vim.env.SCRATCH .. '/claude-prompt-2.md' }, function(editor)
    vim.fn.writefile({ '# Storefront', 'A new line.' }, Editor.project .. '/README.md')
    Editor.ask('status', '--wait')
    editor:keys('iReview @git:chang')
    editor:accept_first('changes')
    editor:keys(' today')
    editor:expect_line('Review git:changes today')
    editor:expect('{ vim.fn.getline(2), vim.fn.search("^+A new line", "n") > 2 }', { '', true })
  end)

  test('Backspace keeps the list open', {}, function(editor)
    editor:keys('i@sessionStore')
    editor:expect_first('sessionStore.ts')
    for _ = 1, #'Store' do
      editor:keys('<BS>')
      assert(editor:eval('vim.fn.pumvisible()') == 1, 'the popup closed')
    end
    editor:expect_first('session.ts')
  end)

  test('moving through the list does not change it, and CTRL-E dismisses it', {}, function(editor)
    local ranking = Editor.ranking('invoice', 50)
    editor:keys('i@invoice')
    editor:expect(Editor.popup, ranking)
    editor:keys('<C-n>')
    editor:expect(('vim.iter(%s):any(function(line) return line:find("totalOf") end)'):format(Editor.float), true)
    editor:expect(Editor.popup, ranking)
    editor:keys('<C-e>')
    editor:expect_line('@invoice')
    editor:expect(Editor.popup, {})
  end)

  test('a name with spaces, over a paired quote', {}, function(editor)
    editor:keys('i@"" ok<Left><Left><Left><Left>release pl')
    editor:accept_first('Release Plan.md')
    editor:expect_line('@"docs/Release Plan.md" ok')
  end)

  test('entering a folder', {}, function(editor)
    editor:keys('i@billing')
    editor:accept_first('billing/')
    editor:expect(Editor.popup, { 'billing/', 'invoice.ts', 'retry.ts' })
    editor:keys('ret')
    editor:accept_first('retry.ts')
    editor:expect_line('@src/billing/retry.ts')
  end)

  test('entering a folder with a space', {}, function(editor)
    editor:keys('i@"team no')
    editor:accept_first('team notes/')
    editor:expect(Editor.popup, { 'team notes/', 'on call.md' })
    editor:keys('on')
    editor:accept_first('on call.md')
    editor:expect_line('@"team notes/on call.md"')
  end)

  local fuzzy = { config = 'vim.o.completeopt = "menu,fuzzy,longest"' }
  test("hundreds in the server's order, whatever 'completeopt' says, which is kept", fuzzy, function(editor)
    editor:keys('i@invoice')
    editor:expect(Editor.popup, Editor.ranking('invoice', 50))
    editor:expect_line('@invoice')
    editor:expect('vim.go.completeopt', 'menu,fuzzy,longest')
    editor:keys(' ')
    editor:expect('{ vim.o.completeopt, vim.bo.completeopt }', { 'menu,fuzzy,longest', '' })
  end)

  test('a file created while running', {}, function(editor)
    vim.fn.writefile({}, Editor.project .. '/src/newcomer.ts')
    Editor.ask('resolve', 'src/newcomer.ts')
    editor:keys('i@newcom')
    editor:accept_first('newcomer.ts')
    editor:expect_line('@src/newcomer.ts')
  end)

  local autotrigger = [[vim.api.nvim_create_autocmd('LspAttach', { callback = function(event)
    vim.lsp.completion.enable(true, event.data.client_id, event.buf, { autotrigger = true }) end })]]
  test('vim.lsp.completion adds nothing', { config = autotrigger }, function(editor)
    editor:keys('i@src/billing/')
    editor:expect(Editor.popup, { 'billing/', 'invoice.ts', 'retry.ts' })
    editor:keys('ret')
    editor:accept_first('retry.ts')
    editor:expect_line('@src/billing/retry.ts')
  end)

  for _, engine in ipairs({ 'blink.cmp', 'cmp' }) do
    test('the popup is left to ' .. engine, { config = ('package.loaded[%q] = {}'):format(engine) }, function(editor)
      editor:eval([[vim.api.nvim_create_autocmd('LspRequest', { callback = function(event)
        vim.g.asked = vim.g.asked or event.data.request.method == 'textDocument/completion' end })]])
      editor:keys('i@src/gone.ts')
      editor:expect('vim.lsp.buf_request_sync(0, "mention/status", vim.empty_dict(), 30000) ~= nil', true)
      editor:expect('{ vim.g.asked, vim.fn.pumvisible() }', { false, 0 })
    end)
  end

  for file, mention in pairs({
    ['claude-prompt-1.md'] = '@"docs/Release Plan.md"',
    ['gemini-edit-1/buffer.txt'] = '@docs/Release\\ Plan.md',
    ['.codex/editor/1.md'] = '"docs/Release Plan.md"',
  }) do
    -- The prompt's own folder is a repository, as a home folder may be.
    local path = vim.env.SCRATCH .. '/elsewhere/' .. file
    vim.fn.mkdir(vim.env.SCRATCH .. '/elsewhere/.git', 'p')
    vim.fn.mkdir(vim.fs.dirname(path), 'p')
    test('the prompt buffer ' .. file, { file = path, detached = true }, function(editor)
      editor:keys('i@releasepl')
      editor:accept_first('Release Plan.md')
      editor:keys('<Esc>:Mention pick releasepl<CR><CR>')
      editor:expect_line(mention .. ' ' .. mention)
    end)
  end
end
