# shellcheck shell=bash
# Finds the editors and linters, and installs what is missing. Sourced by test.sh, which sets $tools and fail.

# new_enough MINIMUM COMMAND...: whether the command runs, and its last dotted version is at least MINIMUM.
new_enough() {
	local minimum=$1 version
	shift
	version=$("$@" 2>/dev/null | grep -E '^[A-Za-z ]*v?[0-9]+\.[0-9]+' | head -n 1 | grep -oE '[0-9]+(\.[0-9]+)+' | tail -n 1) || true
	[[ -n $version ]] && printf '%s\n' "$minimum" "$version" | sort --version-sort --check=quiet
}

has() { command -v "$1" >/dev/null; }

# from_debian PACKAGE CHECK...: installs the package unless the check passes.
from_debian() {
	local package=$1
	shift
	"$@" && return
	((EUID == 0)) || fail "$package is missing; install it with: sudo apt-get install $package"
	[[ ${apt_updated-} ]] || apt-get update -qq
	apt_updated=yes
	DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$package" >/dev/null
	"$@" || fail "$package was installed, but '$*' still fails"
}

# conda_prefix SPEC: installs a package of conda-forge in a folder of its own, once, and prints that folder.
conda_prefix() {
	local spec=$1 prefix=${1/</-below-}
	prefix=${prefix/>=/-from-}
	prefix=${tools:?}/${prefix/=/-}
	if [[ ! -e $prefix/installed ]]; then
		has micromamba || fail "$spec is missing, and so is micromamba, which would install it"
		rm -rf "$prefix"
		micromamba create --yes --quiet --root-prefix "$tools/mamba" --prefix "$prefix" \
			--override-channels --channel conda-forge "$spec" >&2 || fail "$spec could not be installed from conda-forge"
		touch "$prefix/installed"
	fi
	echo "$prefix"
}

# from_conda SPEC PROGRAM MINIMUM: prints the program's path: the PATH's if that is new enough, else an installed one's.
from_conda() {
	local spec=$1 program=$2 minimum=$3 prefix
	if new_enough "$minimum" "$program" --version; then
		command -v "$program"
		return
	fi
	prefix=$(conda_prefix "$spec")
	echo "$prefix/bin/$program"
}
