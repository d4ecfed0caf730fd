package secret

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// labelled holds files in which « and » stand around all that must be masked. KEY stands for a made-up key.
var labelled = []struct{ file, text string }{
	{"deploy.sh", "export AWS_SECRET_ACCESS_KEY=«KEY/KEY»\nPGPASSWORD=«sesame» psql -h db\nDB_PASS='«open sesame»' # ours\nAPI_TOKEN=\"«sesame»\"; run"},
	{"deploy.sh", "mysql --password=«sesame» -h db\nlogin --api-key «KEY» --yes\ncurl -u admin:«sesame» $URL\ndocker run -e DB_PASSWORD=«a&b9x!» -u 1000:1000 app"},
	{"deploy.sh", `curl -H "X-Api-Key: «KEY»" -H 'Authorization: Bearer «KEY»' -H "Cookie: «sid=KEY»" "$URL?access_token=«KEY»&page=2"`},
	{"deploy.sh", `: "${DB_PASSWORD:=«sesame»}" "${API_TOKEN:-«KEY»}" "${SECRET:?unset}" "${TOKEN:0:4}" "${PASSWORD:-}"`},
	{"deploy.sh", "PASSWORD=$1\nTOKEN=$(cat token)\nSECRET=`vault read x`\nKEY_FILE=id.key\nPWD=/srv\nread -p 'Password: ' -s pw\necho \"Bad password: try again\"\npasswd root"},
	{"app.env.example", "SMTP_PASSWORD=«Winter2024!»\nAPI_KEY=your-api-key-here\nSECRET=changeme\nTOKEN=\nPASSWORD=<password>\nSECRET_KEY=xxxxxxxx\nJWT_SECRET=«supersecret123»"},
	{"compose.yml", "environment:\n  POSTGRES_PASSWORD: «sesame» # ours\n  REDIS_PASSWORD: «482913»\n  password: &pw «sesame»\n  other_password: *pw\n  pool: 4\n"},
	{"compose.yml", "environment:\n  - DB_PASSWORD=«se#sa,me»\n  - \"API_TOKEN=«sesame»\"\n  - POSTGRES_PASSWORD_FILE=/run/secrets/db\nsecrets:\n  - db_password\n"},
	{"values.yaml", "password: «correct horse battery staple»\napiKey: >-\n  «KEY»\n  «KEY»\nnext: 1\nclientSecret:\n  «KEY»\napi_keys:\n- «KEY»\nsecrets:\n  db: «KEY»\n  name: web\n"},
	{"values.yaml", "existingSecret: web\nsecretName: web-tls\nsecret: web-tls\npasswordKey: admin-password\nusePassword: true\ntokenTTL: 1h\nauth: basic\nmax_tokens: 4096\n"},
	{"values.yaml", "password: {{ .Values.pw | quote }}\ntoken: !Ref Token\nsecret: <%= ENV['A'] %>\napi_key: \"{{ vault_key }}\"\npassword: null\npassword:\n  description: The user's own.\n"},
	{"values.yaml", "auth:\n  password: |\n    «sesame»\n  a_password: «xK(9#mQ2!p»\n  b_password: «john.doe99»\n  c_password: «PROD_DB_2024»\n  d_password: «$3cret!»\n  e_password: «MyTestPass99!»\n"},
	{"ci.yml", "permissions:\n  id-token: write\nsecrets: inherit\ntoken: ${{ secrets.TOKEN }}\nkey: deps-v1-${{ hashFiles('a') }}\npersist-credentials: false\n"},
	{"pod.yaml", "env:\n- name: DB_PASSWORD\n  value: «sesame»\n- name: DB_HOST\n  value: db\n- name: TOKEN\n  valueFrom:\n    secretKeyRef: {name: web, key: token}\n"},
	{"all.yaml", "kind: ConfigMap\ndata:\n  db: plain\n---\ndata:\n  db: «c2VzYW1l»\n  tpl: {{ .Values.a | b64enc }}\nkind: Secret\nmetadata:\n  name: web\n---\ndata:\n  db: plain\n"},
	{"list.yaml", "items:\n- apiVersion: v1\n  kind: Secret\n  stringData:\n    app.ini: |\n      «user=me»\n    b: \"«two words»\"\n  type: Opaque\n- kind: ConfigMap\n  data:\n    a: plain\n"},
	{"dump.json", `[{"data":{"db":"«c2VzYW1l»"},"kind":"Secret"},{"data":{"db":"plain"},"kind":"ConfigMap"}]`},
	{"dump.json", "{\n  \"data\": {\n    \"db\": \"«c2VzYW1l»\"\n  },\n  \"kind\": \"Secret\"\n}"},
	{"app.json", `{"password":"«sesame»","user":"me","headers":{"Authorization":"Bearer «KEY»"},"env":[{"name":"API_KEY","value":"«sesame»"}],"pin_password":«482913»}`},
	{"app.json", `{"Db": "Server=db;User Id=me;Password=«sesame»;Pooling=true", "Blob": "AccountName=a;AccountKey=«KEY+KEY==»;EndpointSuffix=core.windows.net"}`},
	{"app.json", `{"body": "{\"password\": \"«sesame»\"}", "db": "postgres:\/\/app:«sesame»@db\/x"}`},
	{"package.json", `{"jsonwebtoken": "^9.0.0", "next-auth": "4.24.5", "generate-password": "latest", "check:secret": "node scan.js", "csrf-token": "workspace:*"}`},
	{"app.toml", "[db]\npassword = \"«sesame»\"\ntoken = '«sesame»'\nsecret = \"\"\"\n«KEY»\n\"\"\"\npassword_min_length = 12\npublic_key = \"KEY\"\n"},
	{"app.ini", "[db]\r\npassword = «sesame»\r\n; old_password = «sesame2»\r\naws_secret_access_key=«KEY»\r\nprompt_password = Enter your password\r\n"},
	{"application.properties", "spring.datasource.password=«sesame»\nurl=jdbc:postgresql://db/x?user=a&password=«sesame»&ssl=true\ndb.password «sesame»\na.password=${DB_PW}\nb.password=${DB_PASSWORD:«sesame»}\nerror.password=Wrong password\n"},
	{"Dockerfile.prod", "ENV DB_PASSWORD «sesame»\nENV A=1 API_TOKEN=«sesame» B=2\nARG NPM_TOKEN=«KEY»\nARG GITHUB_TOKEN\nRUN --mount=type=secret,id=npm true\n"},
	{"redis.conf", "requirepass «sesame»\nproxy_pass backend;\npassword required pam_unix.so\n"},
	{"web.config", `<add key="ApiKey" value="«sesame»"/><add key="Port" value="8080"/><password>«sesame»</password><user>me</user><entry key="db.password">«sesame»</entry><a id="password">Show</a>`},
	{"Info.plist", "<key>API_KEY</key>\n<string>«KEY»</string>\n<key>NAME</key>\n<string>Shop</string>"},
	{"main.tf", "password = \"«sesame»\"\ntoken = var.token\nsecret = local.a\nvariable \"db_password\" {\n  default = \"«sesame»\"\n}"},
	{"secrets.yaml", "db: «sesame»\nmail:\n  host: smtp\n  login_word: «KEY»\ndebug: true\n"},
	{"secrets.json", "\ufeff{\"db\": \"«sesame»\", \"client_id\": \"web\", \"all\": [\"«sesame»\"]}"},
	{"config/credentials.yml", "aws:\n  key: «sesame»\n  region: eu-west-1\n"},
	{"token.json", `{"access": "«KEY»", "refresh_token": "«1//KEY»", "token_uri": "https://a.io/token", "expiry": "2026-01-01T00:00:00Z"}`},
	{"auth.json", `{"github-oauth": {"github.com": "«KEY»"}}`},
	{"templates/secrets.yaml", "apiVersion: v1\nkind: ExternalSecret\nspec:\n  refresh: hourly\n"},
	{".github/workflows/secrets.yml", "name: Scan for secrets\non: push\n"},
	{"locales/de/auth.json", `{"password": "Passwort", "title": "Anmelden"}`},
	{"messages_fr.properties", "login.password=Mot de passe\npassword=Code"},
	{"app.py", "SECRET_KEY = '«KEY(#KEY»'\napi_key: str = \"«KEY»\"\nconf[\"token\"] = b'«KEY»'\nos.getenv(\"DB_PASSWORD\", \"«Winter2024!»\")\nconnect(password=\"«KEY»\")"},
	{"app.py", "password = request.form[\"password\"]\ntoken = os.environ[\"API_TOKEN\"]\nPASSWORD_ERROR = \"Wrong password\"\nlogin(password=password, token=tok3n_v2)\npassword = \"test\"\nTOKEN_HEADER = \"X-Auth-V2\""},
	{"app.go", "const apiKey = \"«KEY»\"\nvar token string = `«KEY»`\nToken string `json:\"id_token\"`\ndsn := \"app:«sesame»@tcp(db)/x\"\nreq.Header.Set(\"Authorization\", \"Bearer «KEY»\")\nurl := \"?token=\" + token + \"&a=1\""},
	{"app.ts", "const stripeKey = process.env.STRIPE_KEY || '«KEY»'\n<li key=\"3f2504e0-4f89-11d3-9a0c-0305e82c3301\"/>\n{ password: form.password, token: base64Token2, commit: 'KEY' }\n// token: «KEY»"},
	{"app.c", "#define API_KEY \"«KEY»\"\nstatic const char secret[] = \"«KEY»\";\n.set_key = rtl92ce_set_key,\n.key = 0x1F2A3B4C5D6E7F80,"},
	{"App.cs", `var db = "Server=db;Password=«sesame»;"; var other = "Server=db;Password=" + password + ";";`},
	{"app.php", `define('DB_PASSWORD', '«KEY»'); $a = ['client_secret' => '«KEY»', 'password' => 'required|min:8'];`},
	{"names.py", "TokenBucket(value=\"KEY\")\nunique_key = \"KEY\"\n# Public key: KEY\nTOKEN_GITHUB = \"«KEY»\"\ndeps = {\"cookie\": [\"cookie@0.7.2\"]}"},
	{"names.yml", "DEBUG: \"pw:webserver\"\nPW-004: Airai\nSECRET_KEY: long-and-random-string\ntoken: crate::Token\napi_key: nbt_<key>.<token>\n"},
	{"names.yml", "CACHE_PASSWORD: «sesame»\nSITE_PASSWORD: «sesame»\nCSRF_SECRET: «sesame»\ncache_key: KEY\nclient_secret: «open-sesame»\nfrom_secret: hub_login\nprimary_key: id\nCOSMOS_PRIMARY_KEY: «KEY»\n"},
	{"i18n/de.json", `{"mail.authProtocol": "Authentifizierungsprotokoll"}`},
	{"keys.js", `shortcutKey("CtrlOrCmd+Alt+C"); setStripeKey("«KEYKEY»"); a=d.cookie||"";if(a!==e)for(e=a,a=e.split(";"))`},
	{"guide.md", "token = :crypto.strong_rand_bytes(@size)\nSec-WebSocket-Key: KEY==\n"},
	{"Dockerfile", "RUN echo \"dev ALL=(ALL) NOPASSWD: ALL\"\nENV AUTH_ALGORITHMS=HS256,RS256,ES256\n"},
	{"guide.md", "Pass `--disable-warning=WRN003` or `--password=«hunter22»`."},
	{"README.md", "Set `DB_PASSWORD=«hunter22»`.\nPassword: required, and never logged\npassword: string\nconst token = getToken()\n--- PASS: TestX509/a1\n"},
	{"run.log", "> Authorization: Basic «YXBwOnNlc2FtZQ==»\n\x1b[33mpassword\x1b[0m=\x1b[32m«hunter22»\x1b[0m user=me\nGET /?sv=1&sig=«KEY» 200"},
	{"fix.patch", "--- a/.env\n+++ b/.env\n@@ -2 +2 @@ «A=sesame»\n-«B=sesame»\n+«B=other»\n--- a/app.yml\n+++ b/app.yml\n@@ -1 +1 @@\n-password: «sesame»\n+port: 1\n" +
		"--- /dev/null\n+++ b/.env.example\n@@ -0,0 +1 @@\n+B=plain\n"},
}

// withoutMarks returns a case's text, and what masking must make of it.
func withoutMarks(marked string) (text, masked string) {
	marked = strings.NewReplacer("_KEY", "_KEY", "KEY_", "KEY_", "KEY", "Zq7"+"wXr4Lm9TbV2kHd8Ns").Replace(marked)
	for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
		text += part
		if i%2 == 1 {
			part = stars(part)
		}
		masked += part
	}
	return text, masked
}

func TestALiteralUnderASecretsNameIsMaskedAndNothingElse(t *testing.T) {
	for _, c := range labelled {
		for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
			text, want := withoutMarks(strings.ReplaceAll(strings.ReplaceAll(c.text, "\r\n", "\n"), "\n", lineEnd))
			if got, _ := MaskString(text, SyntaxOf(c.file)); got != want {
				t.Errorf("%s gives\n%s\nand not\n%s", c.file, got, want)
				break
			}
		}
	}
}

// TestAnyRandomKeyUnderAnyNameIsMasked also holds that its neighbours stay, and that a second masking changes nothing.
func TestAnyRandomKeyUnderAnyNameIsMasked(t *testing.T) {
	random := rand.New(rand.NewPCG(24, 24))
	names := []string{"password", "DB_PASSWORD", "apiKey", "client_secret", "AWS_SECRET_ACCESS_KEY", "npmAuthToken", "x-api-key", "STRIPE_KEY", "SECRET_KEY_BASE"}
	forms := []struct{ file, form string }{
		{"a.sh", "export %s=%s"}, {"a.yml", "  %s: %s"}, {"a.yml", "- %s='%s'"}, {"a.json", `{"a": 1, "%s": "%s"},`}, {"a.toml", `%s = "%s"`},
		{"a.ini", "%s = %s"}, {"a.md", "Use `%s=%s` here."}, {"a.go", `%s := "%s"`}, {"a.rb", `{ '%s' => '%s' }`}, {"a.xml", "<%s>%s</a>"},
	}
	alphabets := []string{digits + "abcdef", digits + lowerLetters, digits + upperLetters, digits + upperLetters + lowerLetters,
		digits + upperLetters + lowerLetters + "+/", digits + upperLetters + lowerLetters + "-_"}
	for range 20_000 {
		value, from := make([]byte, 32+random.IntN(32)), alphabets[random.IntN(len(alphabets))]
		for i := range value {
			value[i] = from[random.IntN(len(from))]
		}
		form, name := forms[random.IntN(len(forms))], names[random.IntN(len(names))]
		line := "port: 8080\n" + form.form + "\nuser: shop\n"
		got, count := MaskString(fmt.Sprintf(line, name, value), SyntaxOf(form.file))
		if want := fmt.Sprintf(line, name, stars(string(value))); got != want || count != 1 {
			t.Errorf("%s gives %q, %d", form.file, got, count)
		} else if _, again := MaskString(got, SyntaxOf(form.file)); again != 0 {
			t.Errorf("%q is masked again", got)
		}
	}
}

func TestAHunkIsMaskedByTheNamesOutsideIt(t *testing.T) {
	const changed = "-  db: c2VzYW1l\n+  db: b3RoZXI=\n"
	whole := "@@ -1,3 +1,3 @@\n kind: Secret\n data:\n" + changed
	got, count := MaskPatch("@@ -3 +3 @@ data:\n"+changed, whole, Settings)
	if want := "@@ -3 +3 @@ data:\n-  db: ********\n+  db: ********\n"; got != want || count != 2 {
		t.Errorf("got %q, %d", got, count)
	}
}

func TestFilesOfSecretsAreKnownByTheirWholeNames(t *testing.T) {
	for _, file := range []string{"age/keys.txt", ".config/gcloud/a.db", ".azure/msal_token_cache.json", ".ssh/deploy", "a/credentials.json", ".claude.json", ".claude.json.mentionls.bak"} {
		if KindOfFile(file) == "" {
			t.Errorf("%s is not known", file)
		}
	}
	for _, file := range []string{"storage/keys.txt", "internal/gcloud/client.go", ".azure/pipelines.yml", ".ssh/readme.md", "i18n/fr/credentials.json", "high/hosts.yml"} {
		if what := KindOfFile(file); what != "" {
			t.Errorf("%s is taken for one of the %s", file, what)
		}
	}
}
