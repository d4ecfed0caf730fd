-- Types whole paragraphs key by key, in a set-up where Enter accepts the first row, and compares the saved file.
local Editor = require('editor')

--- A popup that was going to open has done so within this time.
local PAUSE_MS = 400

local function shared(name)
  return vim.json.decode(table.concat(vim.fn.readfile(Editor.plugin .. '/../test/' .. name), '\n'))
end

--- Plays the keys of a row of typing.json. `first` is an expression for the first row's label, or '' with no popup.
local function play(editor, first, keys, saved)
  editor:keys('i')
  for _, step in ipairs(keys) do
    if step == '\n' then
      vim.wait(PAUSE_MS)
      editor:keys('<CR>')
    elseif type(step) == 'string' then
      for _, character in ipairs(vim.fn.split(step, '\\zs')) do
        editor:keys(character)
        vim.wait(40)
      end
    elseif step.accept then
      vim.wait(PAUSE_MS)
      editor:expect(first, step.accept)
      editor:keys('<CR>')
      vim.wait(PAUSE_MS)
    else
      for _ = 1, step.backspace or step.left or step.right do
        editor:keys(step.backspace and '<BS>' or step.left and '<Left>' or '<Right>')
        vim.wait(40)
      end
    end
  end
  editor:keys('<Esc>:write<CR>')
  editor:expect('table.concat(vim.fn.readfile("typed.md"), "\\n")', saved)
end

--- Adds the tests for one completion engine.
return function(test, engine)
  engine = engine or {
    name = 'the built-in popup',
    config = 'vim.o.completeopt = "menuone,noinsert"',
    first = ('(%s[1] or "")'):format(Editor.popup),
  }
  local function typing(name, config, keys, saved, after)
    test(engine.name .. ': ' .. name, { file = 'typed.md', config = engine.config .. ' ' .. config }, function(editor)
      editor:keys(':%delete<CR>')
      play(editor, engine.first, keys, saved)
      if after then
        after(editor)
      end
    end)
  end
  for _, row in ipairs(shared('typing.json')) do
    typing(row.name, '', row.keys, row.saved)
  end
  for seed = 1, 2 do
    local made = vim.system({ 'node', Editor.plugin .. '/../test/random.mjs', tostring(seed * 7919), '25' }):wait()
    local session = vim.json.decode(made.stdout)
    typing('at random, seed ' .. seed, '', session.keys, session.saved, function()
      for mention, path in pairs(session.picks) do
        assert(Editor.ask('resolve', mention).item.path == path, mention)
      end
    end)
  end
  for dialect, mention in vim.spairs(shared('dialects.json')) do
    local config = ('vim.lsp.config("mentionls", { init_options = { dialect = %q } })'):format(dialect)
    local keys = { 'See @releasepl', { accept = 'Release Plan.md' }, '.', '\n', 'End' }
    typing('the dialect ' .. dialect, config, keys, 'See ' .. mention:gsub('PROJECT', Editor.project) .. '.\nEnd')
  end
  local keys = { '@usrsvc', { accept = 'userService.ts' } }
  typing('undo and redo', '', keys, '@src/users/userService.ts', function(editor)
    editor:keys(':undo 0<CR>')
    editor:expect('vim.api.nvim_get_current_line():find("userService") == nil', true)
    editor:keys(':later 1h<CR>')
    editor:expect_line('@src/users/userService.ts')
  end)
end
