package credential

import (
	"strconv"
	"strings"
	"testing"
)

// Each credential stands between « and ».
var withCredentials = []string{
	`parse "postgres://k3s:«pa#x/y»@db.example.com:5432/k3s": invalid port "«:pa»" after host`,
	`parse "postgres://k3s:«12/a@b»@db:5432/k3s": bad`,
	`parse "postgres://k3s:«two words»@db/k3s": net/url: invalid userinfo`,
	`parse "mysql://k3s:«50%zz»@db/k3s": invalid URL escape "«%zz»"`,
	`ping mysql://k3s:«pw»@tcp(db:3306)/k3s: dial tcp 10.1.2.3:3306: connect: connection refused`,
	`open k3s:«p:w@d»@tcp(db:3306)/k3s?tls=true failed`,
	`redis://:«pw»@cache:6379 and https://«t0ken»@git.example.com/repo`,
	`proxy http://jo@corp.example:«pw»@proxy:3128 refused`,
	`Post "https://authn/check?token=«abc»&timeout=30s&sig=«a%2Fb»": EOF`,
	`{"requestURI":"/api/v1/namespaces/a/pods/b/exec?command=«mysql»\u0026command=«-pabc»\u0026container=db"}`,
	`url:/proxy?code=«abc»,user-agent:curl/8`,
	`denied: env DB_PASSWORD=«abc» must come from a Secret`,
	`host=db user=k3s password='«two words»' sslmode=require`,
	`PGPASSWORD=«a,b» MYSQL_PWD=«c» DB_PASS=«d» AWS_SECRET_ACCESS_KEY=«e/f» STRIPE_KEY=«g» client_secret=«h» apiKey=«i»`,
	`{"msg":"invalid auth token","token":"«abc.42»"}`,
	`{"password": "«a\"b»", "user": "jo"}`,
	`FLAG: --token="«abc»"`,
	`k3s server --token «abc123» --agent-token=«x» --password «letmein» --debug`,
	`"args":["k3s","--token","«abc»","--debug"]`,
	`password: «letmein»`,
	`denied: DB_PASSWORD: «letmein» is plain; env API_TOKEN with value "«abc»"; pass=«a» PASSWORD_2=«b»`,
	`http.Header{"X-Vault-Token":[]string{«"abc"»}} map[X-Api-Key:[«abc»] Accept:[*/*]] X-Auth-Token: «letmein»`,
	`{"auths":{"registry":{"auth":"«am86cHc=»"}}}`,
	`parse "postgres://k3s:«a\"b»@db/k3s": invalid userinfo`,
	`href="/exec?container=a&amp;command=«abc»"`,
	`values: \x«6b3873000a0c0a027631» and «azhzAAoMCgJ2MRIG»`,
	`X-Api-Key: «a1b2c3d4» was refused`,
	`invalid token "«abcdef.0123456789abcdef»"; token «abcdef.0123456789abcdef» has expired`,
	`rest.Config{Username:"jo", Password:"«abc»", BearerToken:"«def»", BearerTokenFile:"/run/token"}`,
	`&Config{User:jo,Password:«abc»,Host:db}`,
	`v1.EnvVar{Name:"DB_PASSWORD", Value:"«abc»"} {"name":"API_TOKEN","value":"«def»"} EnvVar{Name:A_SECRET,Value:«g»,ValueFrom:nil}`,
	`sh%20-c%20password%3D«abc»`,
	`Authorization: Bearer «abcdefgh» and "Authorization":["Basic «am86cHc=»"] and basic «am86cHc=»`,
	`Cookie: «session=abc; theme=dark»`,
	`cannot verify «eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJhIn0.c2ln».`,
	`join with K10` + strings.Repeat("0a", 32) + `::«server:abc» failed`,
	`got k8s-aws-v1.«aHR0cHM6Ly9zdHMuYW1hem9u» and sha256~«AAAAbbbbCCCCddddEEEE»`,
	`-----BEGIN RSA PRIVATE KEY-----«\nMIIE\n»-----END RSA PRIVATE KEY----- is no certificate`,
	`Command:[]string{«"mysql", "-p}abc"»}, Image:"db"`,
	`"ExecSync failed" cmd=[«"sh","-c","x"»] code=1`,
	`values(?, ?) : [[/registry/secrets/shop/db 1 0 0 0 0 [«107 56 115 0 83 69 67»] []]]`,
	`values(?, ?) : [[/registry/secrets/shop/db 1 0 0 0 0 [«107 56 115 0 83 69 6»`,
	`Data:map[string][]uint8{"a":[]uint8{«0x61, 0x62»}}`,
	`{"kind":"Secret","data":{«"a":"YQ=="»},"stringData":{«"b":"}"»},"type":"Opaque"}`,
	`put:<key:"/registry/secrets/a/b" value:"«k8s\000\n\014abc»" >`,
}

var withoutCredentials = []string{
	`Post "https://policy.shop.svc:443/check?timeout=10s": dial tcp 10.0.0.9:443: connect: connection refused`,
	`Get "https://[fd00::1]:6443/apis/user.openshift.io/v1/users/jo@example.com?limit=500&resourceVersion=0": EOF`,
	`Get https://10.0.0.1:6443: refused for jo@example.com`,
	`pull docker://registry:5000/app@sha256:0a1b and etcd-endpoints://0xc000/127.0.0.1:2379`,
	`parse "https://etcd:23x9": invalid port ":23x9" after host`,
	`[invalid bearer token, oidc: verify token: oidc: token is expired (Token Expiry: 2026-12-25 09:00:00 +0000 UTC)]`,
	`failed to get token: oauth2: cannot fetch token: 401 Unauthorized; read token: i/o timeout`,
	`refresh token: Post "https://sts/token": open token /var/run/k8s1/token`,
	`FATAL: password authentication failed for user "admin7"; Access denied (using password: YES)`,
	`secret "db-1" not found; secrets "db-password": forbidden; secret default-token-5x7q2 is gone`,
	`"Deleting expired secret" secret="kube-system/bootstrap-token-abcdef" key="shop/cart-0"`,
	`--token-auth-file=/etc/tokens.csv --use-service-account-credentials=true --client-key=/etc/pki/a.key`,
	`system:serviceaccount:external-secret:reader cannot reach vault-token:8200 in tokencleaner.go:181`,
	`basic auth is off; authorization: webhook timed out; Authorization error (user=jo, verb=get)`,
	`key:"/registry/secrets/shop/token" limit:500; command failed; unexpected token "}"`,
	`Trace[1234567]: [1.0s] [1.0s] END; address [10 0 0 1]; ports [80 443 2379 2380 6443 10250]`,
	`{"apiserver.latency.k8s.io/authorization":"12.5µs","initial-cluster-token":"etcd-cluster"}`,
	`bypass=1; did not pass x509v3; KUBE_TOKEN: not set; "auth failed"`,
	`Starting reflector *v1.Secret (10m0s); [*v1.Secret *v1.Pod]; Secret:(*v1.SecretVolumeSource)(nil); cloudcredentials a.io/v1, b`,
	`tls: private key does not match public key; the server has asked for the client to provide credentials`,
}

func TestMask(t *testing.T) {
	for _, marked := range withCredentials {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		want := ""
		for i, part := range strings.FieldsFunc(" "+marked, func(r rune) bool { return r == '«' || r == '»' }) {
			if i%2 == 1 {
				part = Masked
			}
			want += part
		}
		want = want[1:]
		check(t, text, want)
		check(t, want, want)
		// A raw line holds the message as a quoted string.
		check(t, strconv.Quote(text), strconv.Quote(want))
	}
}

func TestURLThatWasCutInItsPassword(t *testing.T) {
	check(t, `parse "postgres://k3s:hunt`, `parse "postgres://k3s:***`)
}

func TestMaskValue(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{name: "token", value: `a "b"`, want: Masked},
		{name: "secret", value: "shop/db", want: "shop/db"},
		{name: "key", value: "/a?sig=b", want: "/a?sig=" + Masked},
		{name: "err", value: "password=a b", want: "password=" + Masked + " b"},
	} {
		if got := MaskValue(c.name, []byte(c.value)); string(got) != c.want {
			t.Errorf("%s=%s became %s", c.name, c.value, got)
		}
	}
}

func TestWordsThatExplainAFaultStay(t *testing.T) {
	for _, text := range withoutCredentials {
		check(t, text, text)
		check(t, strconv.Quote(text), strconv.Quote(text))
	}
}

func check(t *testing.T, text, want string) {
	t.Helper()
	if got := MaskString(text); got != want {
		t.Errorf("\n  of %s\n got %s\nwant %s", text, got, want)
	}
}

func TestCuesFitTheirIndex(t *testing.T) {
	if len(cues) > 64 {
		t.Errorf("%d cues", len(cues))
	}
	for _, c := range cues {
		if c.text != strings.ToLower(c.text) {
			t.Errorf("%q is not in lower case", c.text)
		}
	}
}

func TestUsualTextIsNotCopied(t *testing.T) {
	text := []byte(withoutCredentials[0])
	if allocations := testing.AllocsPerRun(10, func() { Mask(text) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzMask(f *testing.F) {
	for _, text := range append(withCredentials, withoutCredentials...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for end := max(len(text)-200, 0); end <= len(text); end++ {
			input := []byte(text[:end])
			masked := string(Mask(input))
			if string(input) != text[:end] {
				t.Fatalf("Mask changed its input %q", text[:end])
			}
			if masked != text[:end] && !strings.Contains(masked, Masked) {
				t.Fatalf("%q became %q", text[:end], masked)
			}
		}
	})
}

// go test -run='^$' -bench=Mask ./internal/credential
func BenchmarkMask(b *testing.B) {
	for name, text := range map[string]string{"url": withoutCredentials[0], "words": withoutCredentials[5], "password": withCredentials[0]} {
		b.Run(name, func(b *testing.B) {
			input := []byte(text)
			b.SetBytes(int64(len(input)))
			for b.Loop() {
				Mask(input)
			}
		})
	}
}
