// Package redacttest supplies fake secrets for leak tests. They are assembled at
// run time, so that secret scanners find nothing in the source.
package redacttest

import (
	"math/rand/v2"
	"strings"
)

// A Secret is one fake credential.
type Secret struct {
	Kind  string
	Text  string // what to plant: the value, in the place where it is usually found
	Value string // the random part, of which no piece may be shown
}

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	hex      = "0123456789abcdef"
	alnum    = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	base64   = alnum + "+/"
)

// Secrets returns one secret of each kind, the same on every call.
func Secrets() []Secret { return Seeded(1) }

// Seeded is Secrets with other values for each seed.
func Seeded(seed uint64) []Secret {
	random := rand.New(rand.NewPCG(seed, 0))
	var secrets []Secret
	add := func(kind, before, alphabet string, length int, after string) {
		value := make([]byte, length)
		for i := range value {
			value[i] = alphabet[random.IntN(len(alphabet))]
		}
		value[length/2] = '2' + byte(random.IntN(6))
		secrets = append(secrets, Secret{kind, before + string(value) + after, string(value)})
	}
	pem := func(edge, kind string) string { return "-----" + edge + " " + kind + " PRIVATE KEY-----" }

	add("Anthropic key", "sk-ant-api03-", alnum, 93, "AA")
	add("OpenAI key", "sk-proj-", alnum, 64, "")
	add("Google API key", "AIza", alnum, 35, "")
	add("Google OAuth token", "ya29.", alnum, 80, "")
	add("AWS key id", "AKIA", capitals, 16, "")
	add("AWS secret key", "aws_secret_access_key = ", base64, 40, "")
	add("Azure storage key", "AccountName=shop;AccountKey=", base64, 86, "==;EndpointSuffix=example.com")
	add("GitHub token", "ghp_", alnum, 36, "")
	add("GitHub fine-grained token", "github_pat_", alnum, 82, "")
	add("GitLab token", "glpat-", alnum, 20, "")
	add("Slack token", "xoxb-1234-5678-", alnum, 24, "")
	add("Slack webhook", "https://hooks.slack.com/services/T01/B02/", alnum, 24, "")
	add("Stripe key", "sk_live_", alnum, 24, "")
	add("npm token", "npm_", alnum, 36, "")
	add("PyPI token", "pypi-AgE", alnum, 70, "")
	add("Hugging Face token", "hf_", alnum, 34, "")
	add("SendGrid key", "SG.", alnum, 66, "")
	add("DigitalOcean token", "dop_v1_", hex, 64, "")
	add("Vault token", "hvs.", alnum, 90, "")
	add("Telegram token", "123456789:AA", alnum, 33, "")
	add("age key", "AGE-SECRET-KEY-1", capitals, 58, "")
	add("JWT", "eyJhbGciOiJIUzI1NiJ9."+"eyJzdWIiOiIxIn0.", alnum, 43, "")
	add("private key", pem("BEGIN", "RSA")+"\n", base64, 64, "\n"+pem("END", "RSA"))
	add("URL password", "postgres://app:", alnum, 18, "@db.example.com:5432/shop")
	add("URL parameter", "https://example.com/v1?access_token=", alnum, 32, "&page=2")
	add("bearer header", "Authorization: Bearer ", alnum, 40, "")
	add("basic header", "Authorization: Basic ", alnum, 26, "==")
	add("API key header", "X-Api-Key: ", hex, 32, "")
	add("cookie", "Cookie: session=", alnum, 32, "")
	add("password flag", "deploy --password ", alnum, 16, " --verbose")
	add("curl user", "curl -u admin:", alnum, 16, " https://example.com")
	add("MySQL flag", "mysql -u root -p", alnum, 16, " shop")
	add("shell assignment", "export DB_PASSWORD='", alnum, 16, "'")
	add("dotenv assignment", "SESSION_SECRET=", hex, 48, "")
	add("YAML assignment", "password: ", alnum, 16, "")
	add("JSON member", `{"client_secret": "`, alnum, 32, `"}`)
	add("code assignment", `apiKey := "`, alnum, 32, `"`)
	add("private key without its end", pem("BEGIN", "OPENSSH")+"\n", base64, 70, "")
	return secrets
}

// Planted returns the text of every secret, each on lines of its own.
func Planted() string {
	var text strings.Builder
	for _, secret := range Secrets() {
		text.WriteString(secret.Text + "\n")
	}
	return text.String()
}

// ShownIn reports whether output holds any eight characters in a row of the
// value, so it also catches a secret that was cut before it was masked.
func (s Secret) ShownIn(output string) bool {
	const piece = 8
	for i := range len(s.Value) - piece + 1 {
		if strings.Contains(output, s.Value[i:i+piece]) {
			return true
		}
	}
	return false
}

// Leaks returns the kinds of Secrets that output shows.
func Leaks(output string) (kinds []string) {
	for _, secret := range Secrets() {
		if secret.ShownIn(output) {
			kinds = append(kinds, secret.Kind)
		}
	}
	return kinds
}
