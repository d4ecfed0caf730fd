// Package index keeps the paths and the contents of one folder searchable while its files change.
//
// [Open] starts a [Workspace], which walks the folder, obeys its ignore files and follows
// its changes. [Workspace.Snapshot] gives an immutable view of it, with which to look up a
// path, list a folder, match a few typed letters against all paths, or search what files hold.
// The content of a file that is named like a secret, or that [Options] restricts, is never
// indexed or searched.
//
// A path is relative to the root and has forward slashes. The root's own path is "".
package index
