package setup

// Editors are the editors for which init prints advice.
var Editors = Targets{
	{Name: "nvim", Label: "Neovim: add this to init.lua, or install the plugin in editors/nvim", Programs: []string{"nvim"}, advice: `
vim.lsp.config('mentionls', { cmd = { PROGRAM }, filetypes = { 'markdown', 'text' }, root_markers = { '.git' } })
vim.lsp.enable('mentionls')
vim.o.completeopt = 'menuone,noselect'
vim.api.nvim_create_autocmd('LspAttach', { callback = function(event)
  vim.lsp.completion.enable(true, event.data.client_id, event.buf, { autotrigger = true })
end })`[1:]},
	{Name: "vscode", Label: "VS Code: install the extension in editors/vscode, and add this to settings.json", Programs: []string{"code", "codium", "cursor"},
		advice: `"mentionls.server.path": PROGRAM`},
	{Name: "helix", Label: "Helix: add this to languages.toml", Programs: []string{"hx", "helix"}, advice: `
[language-server.mentionls]
command = PROGRAM

[[language]]
name = "markdown"
language-servers = ["mentionls", "marksman"]`[1:]},
	{Name: "emacs", Label: "Emacs: add this to init.el, or load editors/emacs/mentionls.el", Programs: []string{"emacs"}, advice: `
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '((markdown-mode text-mode) PROGRAM)))`[1:]},
}
