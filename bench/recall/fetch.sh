#!/bin/sh
# Puts the code bases that questions.tsv asks about into a folder, each under its name there.
# It needs go, git, npm, and Debian 12's apt-get and dpkg-deb.
set -eu
list=$(cd "$(dirname "$0")" && pwd)/corpora.tsv
mkdir -p "${1:?usage: fetch.sh FOLDER}"
cd "$1"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Debian keeps only the latest patch release of each: Django 3.2, Python 3.11 and Linux 6.1.
unpack_debian() {
	(cd "$work" && apt-get download "$1" && dpkg-deb -x "$1"_*.deb "$1")
}

copy_module() {
	if [ ! -d "$1" ]; then
		go mod download "$2"
		cp -R "$(go env GOMODCACHE)/$2" "$1"
		chmod -R u+w "$1"
	fi
}

copy_module tools golang.org/x/tools@v0.53.0
copy_module bleve github.com/blevesearch/bleve/v2@v2.6.3
if [ ! -d webpack ]; then
	(cd "$work" && npm pack --silent webpack@5.97.1 && tar -xzf webpack-5.97.1.tgz)
	mv "$work/package" webpack
fi
if [ ! -d django ]; then
	unpack_debian python3-django
	mv "$work/python3-django/usr/lib/python3/dist-packages/django" django
fi
if [ ! -d python ]; then
	unpack_debian libpython3.11-minimal
	unpack_debian libpython3.11-stdlib
	cp -R "$work/libpython3.11-minimal/usr" "$work/libpython3.11-stdlib"
	mv "$work/libpython3.11-stdlib/usr/lib/python3.11" python
fi
if [ ! -d linux ]; then
	unpack_debian linux-source-6.1
	top=linux-source-6.1
	tar -C "$work" -xf "$work/$top/usr/src/$top.tar.xz" \
		"$top/kernel" "$top/mm" "$top/lib" "$top/block" "$top/include/linux" "$top/Documentation/core-api" "$top/Documentation/admin-guide"
	rm -r "${work:?}/$top/usr"
	mv "$work/$top" linux
fi

# The others are repositories, each at the commit that corpora.tsv names.
while read -r name _ origin commit _; do
	case $origin in github.com/*) ;; *) continue ;; esac
	if [ ! -d "$name" ]; then
		git init -q "$work/$name"
		git -C "$work/$name" fetch -q --depth 1 "https://$origin" "$commit"
		git -C "$work/$name" checkout -q FETCH_HEAD
		mv "$work/$name" "$name"
	fi
done <"$list"
