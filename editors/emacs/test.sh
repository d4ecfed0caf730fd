#!/usr/bin/env bash
# Drives Emacs with mentionls.el. Run it through editors/test.sh.
set -euo pipefail
cd "$(dirname "$0")"
# shellcheck source=../test/terminal.sh
source ../test/terminal.sh

mkdir "$HOME/.emacs.d"
echo '(setq native-comp-deferred-compilation nil native-comp-jit-compilation nil)' >"$HOME/.emacs.d/early-init.el"
cat >"$HOME/.emacs.d/init.el" <<END
(load "$PWD/mentionls.el")
(add-hook 'text-mode-hook #'mentionls-ensure)
(add-to-list 'auto-mode-alist '("[.]md$" . text-mode)) ; Emacs comes with no Markdown mode.
(setq inhibit-startup-screen t completions-format 'one-column make-backup-files nil create-lockfiles nil)
END

complete_at_point() { press C-M-i; }

# begin TEXT: types it on a new line, and asks for completion.
begin() {
	press 'M->' Enter
	type_text "$1"
	complete_at_point
}

# accept_first MENTION: takes the first of the listed completions, once MENTION is among them.
accept_first() {
	await shows 'Possible completions|possible completions'
	await shows "^$1"
	press M-x
	type_text switch-to-completions
	press Enter Enter
}

expect_line() {
	press C-x C-s
	await saved "$1"
}

echo 'Read @src/billing/rety.ts' >"$project/prompt.md"
launch emacs --no-window-system prompt.md
await shows 'Flymake\[1 '
press C-e C-b M-x
type_text eglot-code-actions
press Enter
await shows 'Pick an action'
press Enter
expect_line 'Read @src/billing/retry.ts'
passed 'a diagnostic and its quick fix'

press C-e C-b M-.
await shows 'exponential backoff'
press M-,
passed 'go to definition'

begin 'See @usrsvc'
expect_line 'See @src/users/userService.ts'
passed 'a fuzzy mention'

begin '@"release pl'
expect_line '@"docs/Release Plan.md"'
passed 'a name with spaces'

begin '@billing'
accept_first @src/billing/
type_text ret
complete_at_point
expect_line '@src/billing/retry.ts'
passed 'entering a folder'

create src/newcomer.ts
begin '@newcom'
expect_line '@src/newcomer.ts'
passed 'a file created while running'

begin '@invoice'
await lists_in_order invoice 25
passed "a list of hundreds, in the server's order"

echo 'A new line.' >>"$project/README.md"
press C-x C-f
type_text "$project/claude-prompt-1.md"
press Enter
await shows 'claude-prompt-1.md .*eglot'
type_text 'Review @git:changes'
complete_at_point
await shows '^[+]A new line'
passed "a diff is added to an agent's prompt"
