package secret

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

// label is what a name says of its value.
type label uint8

const (
	// noLabel is for "port", and for "password_file", which only describes a secret.
	noLabel label = iota
	// vagueLabel is for "key" alone, which also indexes maps and lists.
	vagueLabel
	// likelyLabel is for "STRIPE_KEY", "auth" and "token_github".
	likelyLabel
	// keyLabel is for "api_key", "clientSecret" and "NPM_TOKEN".
	keyLabel
	// passwordLabel is for "DB_PASSWORD". People choose such a value, so it may be a word or a number.
	passwordLabel
)

// role is the set of things that a word can mean in a name or a value.
type role uint16

const (
	// secretKey stands before "key", as in "signing_key".
	secretKey role = 1 << iota
	// denies stands before a secret word, as in "usePassword".
	denies
	// plainKey stands before a key or a token that opens nothing, as in "cache_key". A cache's password is still a secret.
	plainKey
	// describes stands after one, as in "token_url".
	describes
	// selects stands after one and changes nothing, as in "PASSWORD_PROD".
	selects
	// filler stands between a name and its value, as the type in `key: string = "…"`.
	filler
	// keyword is a whole value that switches or names a feature.
	keyword
	// placeholder asks the reader for a value.
	placeholder
)

var vocabulary = []struct {
	role  role
	words string
}{
	{secretKey, "access account admin aes api app application auth client consumer crypto encrypt encryption hmac jwt licence license master " +
		"private priv secret server service session shared signing subscription"},
	{denies, "allow automount disable enable existing forgot has hide invalid is no public pull require required show skip use"},
	{plainKey, "anon cache continuation csrf foreign idempotency next page partition progress pub publishable recv request routing " +
		"site socket sort starting unique xsrf"},
	{describes, "address algorithm arn audience class command count date description digest dir directory domain email enabled encoder endpoint engine env " +
		"error expiration expires expiry field file filename fingerprint format guid header hint host hostname id identifier issuer kind label len length " +
		"lifetime limit location login max message method min mode model name namespace param path pattern policy port prefix prompt provider ref " +
		"regex region role schema scope selector size source stdin strategy suffix template text time timeout title ttl type uri url user username uuid var version"},
	{selects, "b base current data dev development hex live local new old prod production qa secondary stage staging str string test value"},
	{filler, "b byte bytes char const default f l r static str string u value"},
	{keyword, "always any auto basic bearer bool boolean default disable disabled empty enable enabled env error false file generate include inherit int latest " +
		"never nil no none null object off omit on optional random read required str string true undefined unset unused value warn write yes"},
	{placeholder, "abc bar baz change changeme changethis dummy enter example fake fill fixme foo foobar here insert masked mock mypassword not notset paste " +
		"placeholder put random redacted removed replace replaceme sample some string tbd test todo x-oauth-basic your yourpassword"},
}

var roles = sync.OnceValue(func() map[string]role {
	all := map[string]role{}
	for _, row := range vocabulary {
		for word := range strings.FieldsSeq(row.words) {
			all[word] |= row.role
		}
	}
	return all
})

func (r role) fits(word string) bool { return roles()[word]&r != 0 }

// labelOfWord returns what a word in lower case says by itself. It may end a longer one, as in "PGPASSWORD".
func labelOfWord(word string) label {
	switch word {
	case "pass", "pw", "pwd", "dbpass", "requirepass", "masterauth", "storepass", "keypass":
		return passwordLabel
	case "authorization":
		return keyLabel
	case "auth", "cookie", "credential", "credentials", "creds", "keytab", "passwords", "psk", "salt", "secrets", "sessionid", "tokens":
		return likelyLabel
	case "key", "keys":
		return vagueLabel
	}
	stem, isKey := strings.CutSuffix(word, "key")
	switch before, _, _ := strings.Cut(word, "passw"); {
	case denies.fits(before): // sudo has NOPASSWD.
	case strings.HasSuffix(word, "password"), strings.HasSuffix(word, "passwd"), strings.HasSuffix(word, "passphrase"):
		return passwordLabel
	case strings.HasSuffix(word, "secret"), strings.HasSuffix(word, "token"), isKey && secretKey.fits(stem):
		return keyLabel
	}
	return noLabel
}

// mayBeLabel spares most names the splitting into words. Every word that labelOfWord knows has one of these stems.
func mayBeLabel(name []byte) bool {
	var last uint32
	for _, c := range name {
		last = last<<8 | uint32(c|0x20)
		switch last & 0xffffff {
		case 'p'<<16 | 'a'<<8 | 's', 's'<<16 | 'e'<<8 | 'c', 't'<<16 | 'o'<<8 | 'k', 'k'<<16 | 'e'<<8 | 'y', 'a'<<16 | 'u'<<8 | 't',
			'c'<<16 | 'r'<<8 | 'e', 'o'<<16 | 'k'<<8 | 'i', 'p'<<16 | 's'<<8 | 'k', 's'<<16 | 'a'<<8 | 'l', 'n'<<16 | 'i'<<8 | 'd':
			return true
		}
		if last&0xffff == 'p'<<8|'w' {
			return true
		}
	}
	return false
}

// labelOf judges a name by the last secret word in it, and by the words around that.
func labelOf(name []byte) label {
	if !mayBeLabel(name) {
		return noLabel
	}
	words := wordsOf(name)
	at := len(words) - 1
	for at >= 0 && labelOfWord(words[at]) == noLabel {
		at--
	}
	// In "TokenBucket" and "cookie-parser" the last word says what is named. "TOKEN_GITHUB" and "secrets.db" only qualify a secret.
	isQualified := at >= 0 && slices.ContainsFunc(words[at+1:], func(word string) bool { return !selects.fits(word) })
	if at < 0 || isQualified && at == 0 && labelOfWord(words[0]) != passwordLabel && !bytes.ContainsAny(name, "_.") || isRandom(name) && !isIdentifier(name) && len(words[at]) <= len("pwd") {
		return noLabel
	}
	found, after := labelOfWord(words[at]), words[at+1:]
	previous := ""
	if at > 0 {
		previous = words[at-1]
	}
	against := denies
	if found != passwordLabel && words[at] != "secret" {
		against |= plainKey
	}
	switch {
	case against.fits(previous), slices.Contains(words, "public"), slices.ContainsFunc(after, isDescribing):
		return noLabel
	case words[at] == "key" && secretKey.fits(previous):
		found = keyLabel
	case found == vagueLabel && previous != "":
		found = likelyLabel
	case words[at] == "pw" && previous == "" && len(name) > len("pw"):
		found = likelyLabel
	case words[at] == "pass" && previous != "" && !capitalized.holdsAll(name) && !isAccount(previous):
		found = likelyLabel // A compiler, a renderer and a proxy have passes too.
	}
	// In "existingPasswordSecret" and "auth.usePassword" the name's own first word tells that it is a reference or a switch.
	own := wordsOf(name[strings.LastIndexByte(string(name), '.')+1:])
	if len(own) > 1 && against.fits(own[0]) || isQualified {
		return min(found, likelyLabel)
	}
	return found
}

func isDescribing(word string) bool {
	return describes.fits(word) || describes.fits(strings.TrimSuffix(word, "s"))
}

// isAccount reports whether a word names something that one logs in to, or as.
func isAccount(word string) bool {
	return slices.Contains([]string{"admin", "auth", "become", "db", "ftp", "key", "mail", "mysql", "redis", "root", "smtp", "ssh", "store", "sudo", "user"}, word)
}

// wordsOf returns the words of a name in lower case, without its digits.
func wordsOf(name []byte) (words []string) {
	for piece := range piecesOf(name) {
		if letters[piece[0]] {
			words = append(words, strings.ToLower(string(piece)))
		}
	}
	return words
}
