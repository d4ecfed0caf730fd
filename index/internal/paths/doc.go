// Package paths holds a workspace's paths in memory, and ranks them against
// what a user types. It never touches the disk.
//
// # The table
//
// A [Table] is an immutable list of segments. Each segment holds the listings of
// a run of folders in path order, about 4,096 entries in all, so a change
// rebuilds one segment and shares the others (table.go, segment.go).
//
// # What ranks where
//
// A query is parsed once into a plan (plan.go, term.go). An entry can match it in
// several ways: as typed, as an abbreviation, with a typo, as words in any order,
// by its folder's name (entry_file.go), or spread over its folders. Each way is a method of the scorer, and gives a
// tier and a cost. Start reading at scorer.go, which alone defines the ranking.
// The tier, the cost, the caller's boost and the tie-breakers are packed into one
// integer, so that comparing two matches is one instruction (rank.go).
//
// For "user", the file user.go is in the tier of exact stems, user_list.go in that
// of prefixes, and usr_error.go in that of abbreviations.
//
// # Why it is fast
//
// The rest of the package avoids asking the scorer. Each segment has bit columns
// that say which characters, initials and pairs of letters a name holds, and ANDing
// a few of them rejects 64 names at a time (bitset.go). A pass finds the candidates
// for one way of matching (passes.go, passes_folders.go). Passes run from the best
// tier down. Once the page is full, its last rank is a floor, and any pass, folder or
// entry that cannot reach the floor is skipped (scan.go, worker.go).
//
// A test holds the result equal to that of scoring every entry in every way.
package paths
