#!/usr/bin/env bash
# Lints the editor plugins, and drives the real editors against a fresh build of the server.
#
#   editors/test.sh [lint] [nvim] [helix] [emacs] [vscode] [web] [plugins]
#
# With no argument it runs all but plugins, which tries Neovim plugins that no package registry has.
# Missing editors go into $MENTIONLS_TOOLS (.tools by default), and
# missing Debian packages are installed when it runs as root. Screenshots go to the screenshots folder there.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "$0")"

fail() {
	echo "editors/test.sh: $*" >&2
	exit 1
}

tools=$(realpath -m "${MENTIONLS_TOOLS:-../.tools}")
# shellcheck source=test/tools.sh
source test/tools.sh

suites=("$@")
((${#suites[@]} > 0)) || suites=(lint nvim helix emacs vscode web)
for suite in "${suites[@]}"; do
	[[ $suite =~ ^(lint|nvim|helix|emacs|vscode|web|plugins)$ ]] || fail "'$suite' is not one of lint, nvim, helix, emacs, vscode, web, plugins"
done

# Short, since it holds sockets.
work=$(realpath "$(mktemp -d /tmp/mentionls.XXXXXX)")
clean_up() {
	[[ ! -x $work/bin/mentionls ]] || "$work/bin/mentionls" stop >/dev/null
	rm -rf "$work"
}
trap clean_up EXIT
export MENTIONLS_HOME=$work/state PATH=$work/bin:$PATH LC_ALL=C.UTF-8
unset MENTIONLS_NO_DAEMON MENTIONLS_WATCH

# isolated COMMAND...: runs it away from the user's own config, with $SCRATCH empty but for a new project.
isolated() {
	local scratch
	scratch=$(mktemp -d "$work/XXX")
	test/project.sh "$scratch/storefront"
	SCRATCH=$scratch HOME=$scratch TMPDIR=$scratch XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data \
		XDG_STATE_HOME=$scratch/state XDG_CACHE_HOME=$scratch/cache "$@"
}

node_modules() {
	new_enough 20 node --version || fail "Node.js 20 or later is missing"
	[[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || npm --prefix "$1" ci --ignore-scripts
}

suite_lint() {
	from_debian lua-check has luacheck
	from_debian shellcheck has shellcheck
	for package in vscode web agents; do
		node_modules "$package"
		npm --prefix "$package" run --silent lint
	done
	(cd nvim && luacheck --quiet --no-color .)
	shellcheck --external-sources --source-path SCRIPTDIR test.sh test/*.sh helix/*.sh emacs/*.sh
	if grep -n '"resolved":' {vscode,web,agents}/package-lock.json; then
		fail "package-lock.json names a registry"
	fi
}

suite_nvim() {
	local nvim
	nvim=$(from_conda nvim=0.12 nvim 0.11)
	isolated "$nvim" --clean -l nvim/test/run.lua completion features command typing share
}

suite_plugins() {
	local nvim
	[[ -d ${MENTIONLS_NVIM_PLUGINS-} ]] || fail "MENTIONLS_NVIM_PLUGINS must be a folder of the clones that nvim/test/plugins.lua names"
	nvim=$(from_conda nvim=0.12 nvim 0.11)
	isolated "$nvim" --clean -l nvim/test/run.lua plugins
}

suite_helix() {
	local hx
	from_debian tmux has tmux
	hx=$(from_conda helix=25.07 hx 25.07)
	isolated helix/test.sh "$hx"
}

suite_emacs() {
	from_debian tmux has tmux
	from_debian emacs-nox has emacs
	from_debian elpa-eglot emacs --batch --eval "(progn (package-initialize) (kill-emacs (if (locate-library \"eglot\") 0 1)))"
	isolated emacs/test.sh
}

suite_vscode() {
	local code_server
	from_debian chromium has chromium
	from_debian procps has ps
	from_debian fonts-dejavu-core test -d /usr/share/fonts/truetype/dejavu
	code_server=$(XDG_CONFIG_HOME=$work from_conda code-server=4.114 code-server 1.114)
	node_modules vscode
	npm --prefix vscode run --silent package -- --out "$work/plain.vsix"
	npm --prefix vscode run --silent package -- --out "$work/bundled.vsix" --server "$work/bin/mentionls"
	CODE_SERVER=$code_server CHROMIUM=$(command -v chromium) PACKAGES=$work SCREENSHOTS=$tools/screenshots \
		isolated npm --prefix vscode test --silent
}

suite_web() {
	from_debian chromium has chromium
	from_debian procps has pgrep
	from_debian fonts-dejavu-core test -d /usr/share/fonts/truetype/dejavu
	node_modules web
	CHROMIUM=$(command -v chromium) SCREENSHOTS=$tools/screenshots isolated npm --prefix web test --silent
}

has go || fail "Go is missing"
from_debian git has git
(cd .. && go build -o "$work/bin/mentionls" .)
for suite in "${suites[@]}"; do
	echo "== $suite"
	"suite_$suite"
done
echo "Passed in $SECONDS s: ${suites[*]}"
