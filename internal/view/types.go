package view

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/capabilities"
)

// typeByExtension also holds, by their whole names, some files that have no extension.
var typeByExtension = sync.OnceValue(func() map[string]capabilities.FileType {
	types := map[string]capabilities.FileType{}
	for fileType, extensions := range map[capabilities.FileType]string{
		capabilities.TypeCode: `asm astro awk bash bat bazel bzl c cc cjs clj cljs cmake cmd cpp cs css cts cu cxx dart dts dtsi el elm erl ex exs
			f90 fish fs glsl go gql gradle graphql groovy h hcl hh hpp hrl hs htm html java jl js jsx kt kts less lisp lua m mjs mk ml mli mm mts
			nim nix php pl pm prisma proto ps1 py pyi pyx r rb rs s sass scala scm scss sh sol sql sv svelte swift tcl tf ts tsx v vb vhd vim vue wgsl zig zsh
			/dockerfile /gemfile /justfile /kbuild /kconfig /makefile /rakefile`,
		capabilities.TypeDocument: `adoc doc docx epub markdown md mdc mdx odp odt org pdf ppt pptx rst rtf tex txt
			/authors /changelog /copying /license /notice /readme`,
		capabilities.TypeData: `arrow avro cfg conf csv db env geojson ini ipynb json json5 jsonc jsonl lock log mod ndjson ods parquet plist
			properties sqlite sum toml tsv xls xlsx xml yaml yml`,
		capabilities.TypeImage:   `avif bmp gif heic ico jpeg jpg png psd svg tif tiff webp`,
		capabilities.TypeMedia:   `aac avi flac m4a m4v mkv mov mp3 mp4 mpeg mpg ogg opus wav webm wmv`,
		capabilities.TypeArchive: `7z bz2 deb dmg gz iso jar rar rpm tar tgz war whl xz zip zst`,
		capabilities.TypeOther:   `bin crt diff dll dylib exe key otf patch pem tmpl ttf wasm woff woff2`,
	} {
		for extension := range strings.FieldsSeq(extensions) {
			types[extension] = fileType
		}
	}
	return types
})

// TypeOf tells a file's type by its name.
func TypeOf(file string) capabilities.FileType {
	name := strings.ToLower(path.Base(file))
	key := "/" + name
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		key = name[dot+1:]
	}
	if fileType, ok := typeByExtension()[key]; ok {
		return fileType
	}
	return capabilities.TypeOther
}

// HasKnownExtension reports whether a word ends as the name of a file does.
func HasKnownExtension(word string) bool {
	_, known := typeByExtension()[strings.ToLower(strings.TrimPrefix(path.Ext(word), "."))]
	return known
}

// Passes reports whether an entry passes a filter, in which types keep only files.
func Passes(filter capabilities.Filter, e Entry) bool {
	if e.Folder {
		return filter.Types == nil && filter.AllowsKind(capabilities.KindDirectory)
	}
	return filter.AllowsKind(capabilities.KindFile) && (filter.Types == nil || slices.Contains(filter.Types, TypeOf(e.Path)))
}

// PassesKind reports whether an item that is no file passes a filter.
func PassesKind(filter capabilities.Filter, kind capabilities.Kind) bool {
	return filter.Types == nil && filter.AllowsKind(kind)
}
