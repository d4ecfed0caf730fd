local Editor = require('editor')

local first_row = Editor.float .. '[1]'

return function(test)
  test('the picker takes keys that come before its rows', {}, function(editor)
    editor:keys('iSee.<Esc>h:Mention<CR>usrsvc<CR>')
    editor:expect_line('See @src/users/userService.ts.')
    editor:expect('{ #vim.api.nvim_list_wins(), vim.fn.mode() }', { 1, 'n' })
  end)

  test('the picker reads the prompt, previews its row, and moves on after a mark', {}, function(editor)
    local preview = [[vim.iter(vim.api.nvim_list_wins()):map(function(win) return vim.w[win].mentionls_preview
      and vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(win), 0, 1, false)[1] or nil end):next()]]
    editor:keys('iA declined card needs a longer backoff<Esc>:Mention<CR>')
    editor:expect(preview, '// A declined card is tried again after an exponential backoff.')
    editor:keys('src/billing/<C-n><Tab><Tab><CR>')
    editor:expect('select(2, vim.api.nvim_get_current_line():gsub("@src/billing/%a+%.ts", ""))', 2)
  end)

  test('the picker enters and leaves folders, and marks several', {}, function(editor)
    editor:keys(':Mention<CR>billing<CR>')
    editor:expect(Editor.float, { 'billing/', 'invoice.ts', 'retry.ts' })
    editor:keys('<C-n><C-n><Tab><BS>')
    editor:expect(first_row, 'Recent')
    editor:keys('release plax<BS>n<Tab><CR>')
    editor:expect_line('@src/billing/retry.ts @"docs/Release Plan.md"')
  end)

  test("the picker loads further pages, in the server's order", {}, function(editor)
    local ranking = Editor.ranking('invoice', 300)
    editor:keys(':Mention pick invoice<CR>' .. ('<PageDown>'):rep(60))
    editor:expect(('vim.list_slice(%s, 1, 300)'):format(Editor.float), ranking)
    editor:keys('<Esc>')
    editor:expect('{ #vim.api.nvim_list_wins(), vim.fn.getline(1) }', { 1, '' })
  end)

  test('the picker puts nothing if a chosen file is gone', {}, function(editor)
    local path = Editor.project .. '/src/fleeting.ts'
    vim.fn.writefile({}, path)
    Editor.ask('resolve', 'src/fleeting.ts')
    editor:keys(':Mention pick fleeting<CR>')
    editor:expect(first_row, 'fleeting.ts')
    os.remove(path)
    editor:keys('<CR>')
    editor:expect_message('fleeting.ts')
    editor:expect_line('')
  end)

  test('browse', {}, function(editor)
    editor:keys(':Mention browse src/billing/<CR>')
    editor:expect(first_row, 'billing/')
    editor:keys('<BS>')
    editor:expect(first_row, 'src/')
    editor:keys('<CR>')
    editor:expect_line('@src/')
  end)

  test('search', {}, function(editor)
    Editor.ask('status', '--wait')
    editor:keys(':Mention search exponential backoff<CR>')
    editor:expect(first_row, 'src/billing/retry.ts')
    editor:keys('<Down><CR>')
    editor:expect_line('@src/billing/retry.ts#L1')
  end)

  test('yank a selection of code', { file = 'src/auth/session.ts', detached = true }, function(editor)
    editor:keys('6GV4j:Mention<CR>')
    editor:expect('vim.fn.getreg()', '@src/auth/session.ts#L6-10')
    editor:expect('#vim.lsp.get_clients({ bufnr = 0 })', 0)
  end)

  local odd = 'docs/odd $(zap) %#<CR> "q" [a](b).md'
  local codex = 'vim.lsp.config("mentionls", { init_options = { dialect = "codex" } })'
  test("a name's special characters stay text", { file = odd, config = codex }, function(editor)
    local mention = [["docs/odd $(zap) %#<CR> \"q\" [a](b).md]]
    editor:keys(':1Mention yank<CR>')
    editor:expect('vim.fn.getreg()', mention .. ':1"')
    editor:keys('o<Esc>:Mention pick odd zap<CR>')
    editor:expect(first_row, vim.fs.basename(odd))
    editor:keys('<CR>')
    editor:expect_line(mention .. '"')
  end)

  test('expand', {}, function(editor)
    editor:keys('iExplain @src/billing/retry.ts and @src/gone.ts<Esc>:Mention expand<CR>')
    editor:expect('vim.fn.getreg():find("^Explain .*exponential backoff") ~= nil', true)
    editor:expect_message(' tokens. Not whole: @src/gone.ts (missing)')
  end)

  test('a wrong subcommand names the right ones', {}, function(editor)
    editor:keys(':Mention nope<CR>')
    editor:expect_message('"nope" is not one of browse, expand, pick, search, yank')
    editor:expect('vim.fn.getcompletion("Mention s", "cmdline")', { 'search' })
  end)
end
