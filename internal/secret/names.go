package secret

import (
	"path"
	"strings"
	"sync"

	"github.com/mentionls/mentionls/internal/filetype"
	"github.com/mentionls/mentionls/internal/lazy"
)

// secretNames is the table of names that tools reserve for credentials. A name is in lower case. It may
// start or end with "*", or have one in the middle. One with a slash names the file's folder too.
var secretNames = []struct{ what, names string }{
	{".env files", ".env .env.* .env_* .env-* *.env .envrc .envrc.* .flaskenv .dev.vars .dev.vars.* .secrets"},
	{"private keys", "*.pem *.key *.p8 *.p12 *.pfx *.ppk *.pkcs12 *.keytab secring.gpg private-keys-v1.d/* ssh_host_*_key age/keys.txt"},
	{"keystores", "*.jks *.keystore *.jceks *.bks *.kdbx *.keychain *.keychain-db key.properties keystore.properties"},
	{"Terraform's state and variables", "*.tfstate *.tfvars *.tfvars.json .terraformrc terraform.rc credentials.tfrc.json"},
	{"cloud and cluster logins", "kubeconfig kubeconfig.yaml kubeconfig.yml *.kubeconfig .kube/config .docker/config.json .dockercfg .dockerconfigjson " +
		".aws/credentials .aws/config .boto .s3cfg .passwd-s3fs rclone.conf .databrickscfg .oci/config doctl/config.yaml " +
		".azure/accesstokens.json .azure/msal_* .azure/service_principal_entries.* .azure/credentials .azure/azurermcontext.json .azure/tokencache.dat " +
		".config/gcloud/* gcloud/credentials gcloud/credentials.db gcloud/access_tokens.db adc.json " +
		"credentials.json .credentials.json application_default_credentials.json client_secret*.json service-account*.json service_account*.json " +
		"serviceaccount*.json *-service-account.json *-firebase-adminsdk-* *.publishsettings *.ovpn"},
	{"credential files", ".netrc _netrc .npmrc .pypirc .pgpass pgpass.conf .my.cnf .mylogin.cnf .git-credentials .htpasswd .htdigest .authinfo .msmtprc " +
		".vault-token .vault_pass .vault_pass.txt .vault-pass .vault_password .sentryclirc .streamlit/secrets.toml .gem/credentials .cargo/credentials " +
		".cargo/credentials.toml .m2/settings.xml .m2/settings-security.xml gh/hosts.yml .composer/auth.json .codex/auth.json .gemini/oauth_creds.json " +
		".claude.json .claude.json.* .claude/.config.json opencode/auth.json huggingface/token .kaggle/kaggle.json .bash_history .zsh_history .psql_history .mysql_history"},
}

// secretName is one name of the table, cut at its stars.
type secretName struct {
	what, folder string
	parts        []string
}

// secretNameIndex holds the table by the last byte of a name, and at 0 the names that end in a star.
var secretNameIndex = sync.OnceValue(func() *[256][]secretName {
	var index [256][]secretName
	for _, row := range secretNames {
		for written := range strings.FieldsSeq(row.names) {
			folder, name := path.Split(written)
			last := name[len(name)-1]
			if last == '*' {
				last = 0
			}
			index[last] = append(index[last], secretName{row.what, folder, strings.Split(name, "*")})
		}
	}
	return &index
})

func (s secretName) matches(folder, name string) bool {
	rest, ok := strings.CutPrefix(name, s.parts[0])
	if !ok || !endsInFolder(folder, s.folder) {
		return false
	}
	if len(s.parts) == 1 {
		return rest == ""
	}
	for _, part := range s.parts[1 : len(s.parts)-1] {
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, s.parts[len(s.parts)-1])
}

// endsInFolder reports whether the last names of a folder's path are those of another, which may be "".
func endsInFolder(folder, last string) bool {
	above, ok := strings.CutSuffix(folder, last)
	return ok && (above == "" || strings.HasSuffix(above, "/"))
}

// KindOfFile says what kind of secret a path in lower case names, or returns "".
// An editor's or a person's copy holds the same secret as its original.
func KindOfFile(file string) string {
	folder, name := path.Split(file)
	for copied := false; name != ""; copied = true {
		if what := kindOfName(folder, name, copied); what != "" {
			// A program's messages about credentials may be in a file of that name.
			if path.Ext(name) == ".json" && filetype.IsTranslation(file) {
				return ""
			}
			return what
		}
		original := originalOf(name)
		if original == name {
			break
		}
		name = original
	}
	return ""
}

func kindOfName(folder, name string, copied bool) string {
	if isSSHKey(folder, name) {
		return "private keys"
	}
	index := secretNameIndex()
	for _, candidates := range [...][]secretName{index[name[len(name)-1]], index[0]} {
		for _, s := range candidates {
			// Vim hides its swap files: that of kubeconfig is .kubeconfig.swp.
			if (s.matches(folder, name) || copied && s.matches(folder, strings.TrimPrefix(name, "."))) && !isTemplate(name) {
				return s.what
			}
		}
	}
	return ""
}

// copySuffix matches what editors, merge tools and people add to the name of a copy.
var copySuffix = lazy.Pattern(`(~|___jb_(old|tmp)___|[._-](bak|backup|old|orig|save|saved|copy|tmp|rej|sw[a-p]|un|kate-swp|~\d+|[\d_-]+)|( -)? copy( \d+)?| \(\d+\))$`)

// originalOf takes one mark of a copy off a name.
func originalOf(name string) string {
	if trimmed := strings.Trim(name, "#"); trimmed != name {
		return trimmed
	}
	// Most names end in the extension of a known kind of file, which spares the pattern.
	extension := path.Ext(name)
	if filetype.HasCommonExtension(name) {
		if stem := strings.TrimSuffix(name, extension); strings.Contains(stem, " ") {
			return copySuffix().ReplaceAllString(stem, "") + extension
		}
		return name
	}
	return copySuffix().ReplaceAllString(name, "")
}

// isTemplate accepts .env.example, example.env and .env.d.ts, which show the form of a secret and hold none.
func isTemplate(name string) bool {
	if originalOf(name) != name || !strings.Contains(name, "env") && !strings.Contains(name, ".vars") && !strings.Contains(name, ".tfvars") {
		return false
	}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		switch word {
		case "example", "examples", "sample", "template", "dist", "tpl", "tmpl", "schema":
			return true
		}
	}
	return strings.HasSuffix(name, ".d.ts")
}

// isSSHKey accepts id_rsa, id_ed25519_work and .ssh/deploy, but neither id_rsa.pub nor id_rsa_test.go.
func isSSHKey(folder, name string) bool {
	if endsInFolder(folder, ".ssh/") {
		kind := filetype.Of(name)
		isSource := filetype.HasCommonExtension(name) && kind.Language != "" && kind.Kind != filetype.Data
		return !isSource && !strings.HasSuffix(name, ".pub") && !strings.HasPrefix(name, "known_hosts") && name != "authorized_keys" && name != "config"
	}
	name = strings.TrimPrefix(name, ".")
	if strings.Contains(name, ".") {
		return false
	}
	for _, kind := range [...]string{"rsa", "dsa", "ecdsa", "ed25519"} {
		if rest, ok := strings.CutPrefix(name, "id_"); ok && strings.HasPrefix(rest, kind) {
			return true
		}
	}
	return strings.HasSuffix(name, "_rsa") || strings.HasSuffix(name, "_ed25519")
}
