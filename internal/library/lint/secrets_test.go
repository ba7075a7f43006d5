package lint

import (
	"strings"
	"testing"
)

func TestSecretSeverity(t *testing.T) {
	const hexKey, randomKey = "9c41e07b5d2a8f36" + "b1d09e7c4a52f8d3", "q7ZrT2mXk9LwB4vN" + "c8HsY3pJd6FgR1eU"
	for _, test := range []struct {
		path, text string
		expected   Severity
	}{
		{"theme.py", `styles = {Token: "#d8dee9"}`, ""},
		{"report.css", ".pass { color: #1a7f37; }", ""},
		{"keys.py", "def sign(private_key: ed25519.Ed25519PrivateKey): ...", ""},
		{"keys.md", "    key: ed25519.hexToDER(info),", ""},
		{"ast.ts", "export type LiteralToken = NoSubstitutionTemplateLiteral2 | Other", ""},
		{"lexer.py", `name_pat = r'[a-z][a-z0-9]*'`, ""},
		{"api.md", "Pass it to `run()`, for example `WeatherLookupTool20250101::new()`.", ""},
		{"api.md", "Authorization: Basic <base64 of user:key>", ""},
		{"api.md", "API_KEY=<paste the key from step 2>", ""},
		{"api.md", "API_KEY=sk-ant-api03-" + strings.Repeat("x", 24), ""},
		{"api.md", "Use AKIA" + "IOSFODNN7EXAMPLE.", Warning},
		{"api.md", "Use ghp_" + "abcdefghijklmnopqrstuvwxyz0123456789.", Warning},
		{"api.md", "Pay with 4242 4242 4242 4242.", Warning},
		{"module.js", `const wasm = decode("` + randomKey + `")`, Warning},
		{"client.py", `API_KEY = "` + hexKey + `"`, Error},
		{"client.py", `# the token is ` + hexKey, Error},
		{"client.js", `fetch(url, {headers: {Authorization: "Bearer ` + randomKey + `"}})`, Error},
		{"client.go", "var name = ghp_" + randomKey, Error},
		{"run.sh", "mysql -u root -pMaple7tree shop", Error},
		{"config.yaml", "password: Maple7tree", Error},
		{".env", "DB_PASSWORD=maple7.tree", Error},
		{"notes.md", "postgres://app:Maple7tree@db/app", Error},
		{"notes.md", "apple river stone cloud tiger paper green light music ocean table window", Error},
	} {
		c := checker{findingCounts: map[string]int{}}
		c.checkFileSecrets(test.path, test.text)
		var actual Severity
		if len(c.findings) > 0 {
			actual = c.findings[0].Severity
		}
		if actual != test.expected {
			t.Errorf("%s: %q has severity %q, expected %q", test.path, test.text, actual, test.expected)
		}
	}
}
