package home

// restrictToUser leaves dir with the access list that it inherits, which under
// the user's profile admits no other user.
func restrictToUser(string) error { return nil }
