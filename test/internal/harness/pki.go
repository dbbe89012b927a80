package harness

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"testing"
	"time"
)

// Certificate is a certificate with its key.
type Certificate struct {
	TLS             tls.Certificate
	CertPEM, KeyPEM string
}

// NewCA returns a self-signed certificate authority.
func NewCA(t testing.TB) Certificate {
	t.Helper()
	template := validNow("test authority")
	template.IsCA = true
	template.BasicConstraintsValid = true
	template.KeyUsage = x509.KeyUsageCertSign
	return newCertificate(t, template, nil)
}

// Issue returns a certificate for localhost and 127.0.0.1 that is valid now,
// unless one of the edits says otherwise.
func (c Certificate) Issue(t testing.TB, edits ...func(*x509.Certificate)) Certificate {
	t.Helper()
	template := validNow("localhost")
	template.DNSNames, template.IPAddresses = []string{"localhost"}, []net.IP{net.IPv4(127, 0, 0, 1)}
	for _, edit := range edits {
		edit(template)
	}
	return newCertificate(t, template, &c.TLS)
}

// ClientConfig returns a TLS configuration that trusts only this authority.
func (c Certificate) ClientConfig() *tls.Config {
	roots := x509.NewCertPool()
	roots.AddCert(c.TLS.Leaf)
	return &tls.Config{RootCAs: roots}
}

func validNow(name string) *x509.Certificate {
	now := time.Now()
	return &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotBefore: now.Add(-24 * time.Hour), NotAfter: now.Add(24 * time.Hour)}
}

// newCertificate signs with the issuer's key, or with the new one if there is no issuer.
func newCertificate(t testing.TB, template *x509.Certificate, issuer *tls.Certificate) Certificate {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	Must(t, err)
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	certDER, err := x509.CreateCertificate(rand.Reader, template, issuer.Leaf, key.Public(), issuer.PrivateKey)
	Must(t, err)
	keyDER, err := x509.MarshalECPrivateKey(key)
	Must(t, err)
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: keyDER})
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	Must(t, err)
	return Certificate{pair, string(certPEM), string(keyPEM)}
}
