package service

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/mentionls/mentionls/capabilities"
	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/manifest"
	"github.com/mentionls/mentionls/internal/workspace/view"
)

// bucketsByMime holds a part of a media type, and the bucket of the types that have it. The first match wins.
var bucketsByMime = []struct {
	parts  []string
	bucket capabilities.Bucket
}{
	{[]string{"image/", "video/", "audio/", "/ogg"}, capabilities.BucketMedia},
	{[]string{"/pdf", "/epub", "/rtf", "msword", "ms-excel", "ms-powerpoint", "officedocument", "opendocument"}, capabilities.BucketDocuments},
	{[]string{"zip", "/x-tar", "/x-xz", "/zstd", "-compressed", "/vnd.rar", "/x-cpio"}, capabilities.BucketArchives},
}

var bucketsByKind = map[filetype.Kind]capabilities.Bucket{
	filetype.Document: capabilities.BucketDocuments, filetype.Image: capabilities.BucketMedia,
	filetype.Media: capabilities.BucketMedia, filetype.Archive: capabilities.BucketArchives,
}

// Classify implements [capabilities.Service].
func (s *Service) Classify(ctx context.Context, p capabilities.ClassifyParams) (capabilities.ClassifyResult, error) {
	result := capabilities.ClassifyResult{Classifications: []capabilities.Classification{}}
	v, err := s.view(ctx, p.Common)
	if err != nil {
		return result, err
	}
	root := v.Current()
	entries, err := root.List("")
	if err != nil {
		return result, view.Refusal(root.Shown, err)
	}
	for _, entry := range entries {
		if err := ctx.Err(); err != nil {
			return result, err
		}
		found := capabilities.Classification{Path: entry.Path}
		if !entry.Folder {
			found.Bucket, found.Reason = classifyFile(root, entry.Path)
		} else if marker := projectMarker(root, entry.Path); marker != "" {
			found.Bucket, found.Reason = capabilities.BucketRepositories, "repository:"+marker
		} else {
			continue
		}
		result.Classifications = append(result.Classifications, found)
	}
	return result, nil
}

// projectMarker returns the name that makes a folder a project, or "". It does not look behind a link that leaves the root.
func projectMarker(root *view.Root, dir string) string {
	dir, err := root.Disk.Real(dir)
	if err != nil {
		return ""
	}
	for _, marker := range slices.Concat([]string{".git", ".hg", ".jj", ".svn"}, manifest.Files) {
		if _, _, err := root.Disk.Stat(view.Join(dir, marker)); err == nil {
			return marker
		}
	}
	return ""
}

// classifyFile trusts a file's first bytes over its name. A restricted file cannot be opened, so only its name counts.
func classifyFile(root *view.Root, name string) (bucket capabilities.Bucket, reason string) {
	mime, isText := "", false
	if file, err := root.Open(name); err == nil {
		mime, isText = file.Mime(), file.Mime() == "" && file.Size() > 0
		file.Close()
	}
	for _, row := range bucketsByMime {
		if slices.ContainsFunc(row.parts, func(part string) bool { return strings.Contains(mime, part) }) {
			return row.bucket, "magic:" + mime
		}
	}
	if bucket, ok := bucketsByKind[filetype.Of(name).Kind]; ok && path.Ext(name) != "" {
		return bucket, "ext:" + strings.ToLower(path.Ext(name)[1:])
	}
	if isText {
		return capabilities.BucketDocuments, "text-content"
	}
	return capabilities.BucketOther, "unknown"
}
