package redact_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/redact/redacttest"
)

func quoted(s string) string {
	encoded, _ := json.Marshal(s)
	return string(encoded)
}

func TestEveryKindInEverySurrounding(t *testing.T) {
	surroundings := map[string]func(string) string{
		"alone":         func(s string) string { return s },
		"prose":         func(s string) string { return "use " + s + " and retry" },
		"CRLF":          func(s string) string { return strings.ReplaceAll("one\n"+s+"\ntwo", "\n", "\r\n") },
		"colour":        func(s string) string { return "\x1b[1;32m" + s + "\x1b[0m" },
		"Chinese":       func(s string) string { return "密钥是" + s + "。" },
		"escaped":       func(s string) string { return quoted("one\n" + s + "\ntwo") },
		"escaped twice": func(s string) string { return quoted(quoted("one\n" + s + "\ntwo")) },
	}
	for seed := range uint64(200) {
		for _, secret := range redacttest.Seeded(seed) {
			for name, surround := range surroundings {
				input := surround(secret.Text)
				m := redact.New()
				if got := m.Text(input); secret.ShownIn(got) || m.Count() != 1 {
					t.Errorf("%s, %s: %d masked in %q", secret.Kind, name, m.Count(), got)
				}
				if got := m.JSON(`{"text":` + quoted(input) + `}`); secret.ShownIn(got) || !json.Valid([]byte(got)) {
					t.Errorf("%s, %s, as JSON: %s", secret.Kind, name, got)
				}
			}
		}
		if t.Failed() {
			return
		}
	}
}

func TestKeysThatTouch(t *testing.T) {
	keys := slices.DeleteFunc(redacttest.Secrets(), func(s redacttest.Secret) bool {
		return !strings.HasPrefix(redact.New().Text(s.Text), redact.Mask) // it is known by its place
	})
	if len(keys) < 15 {
		t.Fatalf("only %d kinds have a shape", len(keys))
	}
	for _, first := range keys {
		for _, second := range keys {
			for _, mark := range "/+=-_.,:" {
				got := redact.New().Text(first.Text + string(mark) + second.Text)
				if first.ShownIn(got) || second.ShownIn(got) {
					t.Errorf("%s %c %s: %s", first.Kind, mark, second.Kind, got)
				}
			}
		}
	}
}

// In each case the secrets are «marked».
var markedCases = []string{
	`DB_PASSWORD=«hunter» make run`,
	`PGPASSWORD=«p&ss;w,rd!» psql`,
	`export TOKEN="«abc123def»" && run`,
	"db:\n  password: «swordfish»\n  port: 5432",
	"- name: DB_PASSWORD\n  value: «hunter22»",
	`passphrase = "«correct horse battery staple»"`,
	`password: str = "«hunter»"`,
	`password = "«a\"b\"c12»"; next()`,
	`os.environ["API_KEY"] = "«0a1b2c3d4e5f»"`,
	`'password' => '«hunter»',`,
	`{\"password\":\"«hunter»\",\"user\":\"app\"}`,
	`["login", "--password", "«hunter»"]`,
	`<password>«hunter22»</password>`,
	`Server=db;Password=«Swordfish»;Database=shop`,
	`**Password:** «Tr0ub4dor&3»`,
	`the password is «Tr0ub4dor&3», thanks`,
	`the password is «hunter2»`,
	`machine example.com login app password «s3cr3tpw»`,
	`HEROKU_API_KEY=«0b9f6a52-7c1e-4d3a-9f10-2a6c8e4b7d15»`,
	`redis://:«p@ss»@cache:6379/0`,
	`amqp://app:«ab/cd»@queue`,
	`https:\/\/app:«hunter»@example.com`,
	`https://«0a1b2c3d4e5f6a7b8c9d0e1f»@example.com/repo.git`,
	`tool --token=«abcdef12» --api-key «0a1b2c3d»`,
	`sshpass -p «hunter» ssh -p 2222 host`,
	`docker login -u app -p «hunter22» example.com`,
	`redis-cli -a «hunter22» ping`,
	`CREATE USER app IDENTIFIED BY '«hunter»';`,
	`ALTER ROLE app PASSWORD '«hunter»';`,
	`curl -H "Authorization: Token «abcdef12»" -H 'Cookie: theme=dark; sid=«a1b2c3d4»' example.com`,
	`//example.com/:_authToken=«0a1b2c3d4e5f»`,
	"[client]\npassword = «swordfish»\n",
	`password:«hunter22»`,
	`spring.datasource.password=«swordfish»`,
	`PRIVATE_KEY=«0x` + strings.Repeat("4c0883a69102937d", 4) + `»`,
	`docker run -e POSTGRES_PASSWORD=«postgres1» -e MYSQL_PWD=«hunter» db`,
	`ENV API_TOKEN «a1B2c3D4e5F6g7H8i9J0kL»`,
	`$env:API_KEY = "«0a1b2c3d4e5f»"`,
	`set -x API_KEY «a1B2c3D4e5F6g7H8i9J0kL»`,
	`jdbc:mysql://db/shop?user=app&password=«hunter»&ssl=true`,
	`mongodb+srv://app:«p%40ss»@cluster.example.com/db`,
	`https://oauth2:«0a1b2c3d»@example.com/repo.git`,
	`PRIVATE-TOKEN: «0a1b2c3d4e5f»`,
	`const apiKey: string = '«0a1b2c3d4e5f»';`,
	`client = Client(api_key="«0a1b2c3d4e5f»")`,
	`PASSWORD="«пароль-密码»"`,
	`password="«MyPassword123»"`,
	`echo TOKEN=«0a1b2c3d4e5f» >> .env`,
	`my API key is «a1B2c3D4e5F6g7H8i9J0kL»`,
	`aws configure set aws_secret_access_key «a1B2c3D4e5F6g7H8/9J0kLa1B2c3D4e5F6g7H8i9»`,
	`"auth": "«YXBwOnB3MTIzNDU2Nzg5MGFi»"`,
	`<add key="ApiKey" value="«0a1b2c3d4e5f»"/>`,
	`openssl rsa -passin pass:«hunter22» -in a`,
	`define('DB_PASSWORD', '«hunter22»');`,
	`SECRET_KEY = '«dj-0a$1b#2c(3d)4e5f!x9»'`,
	`PASSWORD=«$ecr3tPa55»`,
	`if password == "«hunter2»" {`,

	`ALLOW_OVERWRITE_KEY = 0x00004000`,
	`func Logon(user *uint16, password *uint16)`,
	`CHALLENGE_PASSWORD: "challengePassword",`,
	`"passwd:shell", group:password:members`,
	"self._passphrase = passphrase\nself.user, self.password = pair\n",
	`user_pass = '%s:%s' % pair`,
	`The --password options can't be combined.`,
	`"secret": "\u3299"`,
	`token := next()`,
	`password: string`,
	`password: string;`,
	`token: Token, secret: Option<String>`,
	`connect(password=password, token=self.token2, api_key=args.key)`,
	`const password = await bcrypt.hash(input, 10)`,
	`password = os.environ["DB_PASSWORD"]`,
	`password = input("Password: ")`,
	`print("Password: " + name + " ok")`,
	`API_KEY=$API_KEY TOKEN="${TOKEN}" PASSWORD=$(cat file) SECRET=%SECRET%`,
	`token: ${{ secrets.GITHUB_TOKEN }}`,
	`API_KEY=your-api-key-here PASSWORD=<password> TOKEN=**** SECRET= make`,
	`OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx`,
	`"max_tokens": 4096, "token": "identifier", "key": "user.name"`,
	`"password": "Password must have 8 characters"`,
	`commit 3f786850e387550fdab836ed7e6dc881de23001b`,
	`key: 3f786850e387550fdab836ed7e6dc881de23001b`,
	`session 0b9f6a52-7c1e-4d3a-9f10-2a6c8e4b7d15, key=0b9f6a52-7c1e-4d3a-9f10-2a6c8e4b7d15`,
	`--- PASS: TestLogin2 (0.01s)`,
	`PWD=/home/app/v2 GOOGLE_APPLICATION_CREDENTIALS=./key.json`,
	`internal/token.go:287: bad token`,
	`/etc/passwd: line12`,
	`class="sk-fading-circle-with-a-long-name" task-0a1b2c3d4e5f6a7b8c9d0e1f`,
	`https://example.com:8080/@scope/pkg ssh://git@example.com:22/repo postgres://user:password@db`,
	`mkdir -p mysql/data; docker run mysql -p3306:3306; mysql -u root -p shop; docker run -u 1000:1000 app`,
	`  --password PASSWORD   the password`,
	`Use a Bearer token, or pass --token to the command.`,
	`Authorization: Bearer $TOKEN`,
	`if strings.HasPrefix(s, "-----BEGIN PRIVATE KEY-----") { return parsePrivateKey(s) }`,
}

func unmark(marked string) (input, want string) {
	for {
		before, rest, found := strings.Cut(marked, "«")
		if !found {
			return input + before, want + before
		}
		secret, after, _ := strings.Cut(rest, "»")
		input, want, marked = input+before+secret, want+before+redact.Mask, after
	}
}

func TestOnlyTheSecretIsMasked(t *testing.T) {
	line := strings.Repeat("MIIEvQ0b", 8)
	begin, end := "-----BEGIN EC PRIVATE"+" KEY-----", "-----END EC PRIVATE"+" KEY-----"
	keys := []string{
		begin + "\n«" + line + "\n" + line + "\nab==»\n" + end + "\ndone",
		begin + `\n«` + line + `\nab==»\n` + end,
		begin + "\n«" + line + "\nMIIEvQ0bMI»\n[output was cut here]",
		"1\t" + begin + "\n2\t«" + line + "\n3\t" + line + "»",
		"tail:\n«" + line + "\n" + line + "\nab==»\n" + end,
	}
	for _, marked := range append(keys, markedCases...) {
		input, want := unmark(marked)
		if got := redact.New().Text(input); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}

func TestJSONKeepsItsLayout(t *testing.T) {
	for _, marked := range []string{
		`{ "password" : "«hunter»", "n": 1.50, "é": "\u00e9" }`,
		`{"a":"password=","b":"hunter22"}`,
		`{"password":12345678,"token":null}`,
		`{"argv":["login","--password","«hunter»"]}`,
		`{"Authorization":"Basic «YXBwOnB3»","Cookie":"sid=«a1b2c3d4»"}`,
		`{"a":"PASSWORD='«hunter»"}` + "\n" + `{"b":"\\"}` + "\n",
		`not JSON: PASSWORD=«hunter»`,
		`{"a":1} PASSWORD=«hunter»`,
		`{"cut":"PASSWORD=«hunter»`,
	} {
		input, want := unmark(marked)
		if got := redact.New().JSON(input); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestNilMasksNothing(t *testing.T) {
	var m *redact.Masker
	planted := redacttest.Planted()
	if m.Text(planted) != planted || m.JSON(quoted(planted)) != quoted(planted) || m.Count() != 0 {
		t.Error("a nil Masker changed or counted something")
	}
	if got, want := len(redacttest.Leaks(planted)), len(redacttest.Secrets()); got != want {
		t.Errorf("Leaks found %d of %d unmasked secrets", got, want)
	}
}

func TestConcurrentUseCountsEverySecret(t *testing.T) {
	m := redact.New()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if leaks := redacttest.Leaks(m.JSON(quoted(redacttest.Planted()))); leaks != nil {
				t.Errorf("leaked %q", leaks)
			}
		})
	}
	group.Wait()
	if want := 8 * len(redacttest.Secrets()); m.Count() != want {
		t.Errorf("counted %d, want %d", m.Count(), want)
	}
}

const cleanText = "func (p *Parser) advance() {\n\ttoken := p.next() // see https://example.com/lexer\n" +
	"\tp.depth++\n}\nok  \tshop/internal/token_queue\t0.529s\n"

func TestCleanTextIsNotCopied(t *testing.T) {
	m := redact.New()
	if allocations := testing.AllocsPerRun(10, func() { m.Text(cleanText) }); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzMasking(f *testing.F) {
	for _, secret := range redacttest.Secrets() {
		f.Add(secret.Text)
	}
	for _, marked := range append(allCases(f, 1), markedCases...) {
		input, _ := unmark(marked)
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, s string) { checkProperties(t, s) })
}

// Tool output is often cut, and may then run into other text.
func TestCutAndJoinedCases(t *testing.T) {
	cases := append(allCases(t, 4), markedCases...)
	random := rand.New(rand.NewPCG(1, 0))
	for _, marked := range cases {
		input, _ := unmark(marked)
		other, _ := unmark(cases[random.IntN(len(cases))])
		for i := range input {
			checkProperties(t, input[:i])
			checkProperties(t, input[i:])
			checkProperties(t, input[:i]+other[random.IntN(len(other)):])
		}
	}
}

// checkProperties checks that masking is counted and idempotent, and keeps JSON valid.
func checkProperties(t *testing.T, s string) {
	t.Helper()
	m := redact.New()
	once := m.Text(s)
	if (once != s) != (m.Count() > 0) {
		t.Errorf("counted %d for %q", m.Count(), once)
	}
	if twice := m.Text(once); twice != once {
		t.Errorf("once %q, twice %q", once, twice)
	}
	for _, document := range []string{s, quoted(s), `{"password":` + quoted(s) + `}`} {
		once := m.JSON(document)
		if !json.Valid([]byte(document)) {
			continue
		}
		if !json.Valid([]byte(once)) || m.JSON(once) != once {
			t.Errorf("%s became %s, then %s", document, once, m.JSON(once))
		}
	}
}

// Whatever surrounds a secret on other lines, it is masked and they are kept.
func TestSecretsAmongOrdinaryLines(t *testing.T) {
	ordinary := slices.DeleteFunc(slices.Clone(markedCases), func(c string) bool { return strings.Contains(c, "«") })
	line := rapid.OneOf(rapid.SampledFrom(ordinary), rapid.StringMatching(`[a-j0-9 .,(){}é密]{0,40}`))
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.SampledFrom(redacttest.Seeded(rapid.Uint64Range(0, 199).Draw(t, "seed"))).Draw(t, "secret")
		before := strings.Join(rapid.SliceOf(line).Draw(t, "before"), "\n") + "\n"
		after := "\n" + strings.Join(rapid.SliceOf(line).Draw(t, "after"), "\n")
		got := redact.New().Text(before + secret.Text + after)
		if secret.ShownIn(got) || !strings.HasPrefix(got, before) || !strings.HasSuffix(got, after) {
			t.Fatalf("%s: %q", secret.Kind, got)
		}
	})
}

func BenchmarkJSON(b *testing.B) {
	record := `{"type":"user","uuid":"0b9f6a52-7c1e-4d3a-9f10-2a6c8e4b7d15","content":` +
		quoted(strings.Repeat(cleanText, 10)) + "}\n"
	text := strings.Repeat(record, 1000)
	b.SetBytes(int64(len(text)))
	for m := redact.New(); b.Loop(); {
		m.JSON(text)
	}
}

// The rate of a hostile input is the same at both sizes if the scan is linear.
func BenchmarkText(b *testing.B) {
	units := []string{
		cleanText, redacttest.Planted(), "token=", "key", `password="$`, "sk-", "eyJ-", "://a:", " -p",
		"-----BEGIN PRIVATE KEY-----", "password is ", "name: password\n", "密码", "\x1b[0m", "cookie: a=b; ",
	}
	for _, unit := range units {
		for name, size := range map[string]int{"100KB": 100e3, "1MB": 1e6} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(unit[:min(len(unit), 10)]+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for m := redact.New(); b.Loop(); {
					m.Text(text)
				}
			})
		}
	}
}
