package disk

import (
	"bytes"
	"encoding/pem"
	"path"
	"strings"
)

// isPublic reports whether a file that is named like a private key is something else:
// only certificates and public keys, or a slide deck in a .key file.
func (d *Disk) isPublic(name string) bool {
	const maxBundleBytes = 1 << 20
	extension := strings.ToLower(path.Ext(name))
	// A name is judged at every key, which is too often to fetch the file.
	if extension != ".pem" && extension != ".key" || d.fetch != nil {
		return false
	}
	file, err := d.openRegular(name)
	if err != nil {
		return false
	}
	defer file.Close()
	if extension == ".key" {
		head := make([]byte, 4)
		if _, err := file.raw.ReadAt(head, 0); err == nil && string(head) == "PK\x03\x04" {
			return true
		}
	}
	text, err := file.ReadText(maxBundleBytes, nil)
	blocks := bytes.Count(text, []byte("-----BEGIN "))
	public := 0
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if strings.Contains(block.Type, "CERTIFICATE") || strings.HasSuffix(block.Type, "PUBLIC KEY") || block.Type == "X509 CRL" || strings.HasSuffix(block.Type, " PARAMETERS") {
			public++
		}
	}
	// Text outside the blocks may spell out a key, as that of "openssl rsa -text" does.
	return err == nil && public > 0 && public == blocks && !bytes.Contains(bytes.ToLower(text), []byte("private"))
}
