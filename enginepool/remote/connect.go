package remote

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"lastpiece/db"
)

var errOtherServer = errors.New("the server's key does not have the fingerprint that ends the URL: ask its owner for the URL again")

// connect opens a connection that comes back however long it is lost. Unless plainText, it takes TLS wherever it could
// leave the machine: a server's offer of plain text may be that of someone in between.
func connect(urls, authority string, plainText bool, options ...nats.Option) (*nats.Conn, error) {
	local, fingerprints, err := inspect(urls)
	if err != nil {
		return nil, err
	}
	options = append(options,
		nats.Timeout(patience), nats.MaxReconnects(-1), nats.ReconnectWait(time.Second), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(patience), nats.NoCallbacksAfterClientClose(),
		// What was not sent is asked again, and must not arrive late as well.
		nats.ReconnectBufSize(-1))
	switch {
	case len(fingerprints) > 0:
		// The fingerprint takes an authority's place, under any name of the host.
		options = append(options, nats.Secure(&tls.Config{InsecureSkipVerify: authority == "", VerifyConnection: func(state tls.ConnectionState) error {
			if !slices.Contains(fingerprints, fingerprintOf(state.PeerCertificates[0])) {
				return errOtherServer
			}
			return nil
		}}))
	case plainText:
	case !local:
		options = append(options, nats.Secure())
	case authority == "":
		// The other nodes that a local one names may be anywhere.
		options = append(options, nats.IgnoreDiscoveredServers())
	}
	if db.InUse(authority) {
		return nil, fmt.Errorf("%s: %w", authority, db.ErrInUse)
	} else if authority != "" {
		options = append(options, nats.RootCAs(authority))
	}
	conn, err := nats.Connect(urls, options...)
	if _, unknown := errors.AsType[*tls.CertificateVerificationError](err); unknown && authority == "" {
		err = fmt.Errorf("%w: give the whole URL that the server prints, or its authority with --tls-ca", err)
	} else if errors.Is(err, nats.ErrSecureConnWanted) && !local {
		err = fmt.Errorf("%w: a token would travel unencrypted, which only --plain-text allows", err)
	}
	return conn, err
}

// inspect reports whether all of a list of URLs are on loopback, and gives the fingerprints that end them.
func inspect(urls string) (local bool, fingerprints []string, err error) {
	local = true
	for text := range strings.SplitSeq(urls, ",") {
		if text = strings.TrimSpace(text); text == "" {
			continue
		} else if !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		address, err := url.Parse(text)
		if err != nil {
			return false, nil, err
		}
		local = local && (strings.EqualFold(address.Hostname(), "localhost") || net.ParseIP(address.Hostname()).IsLoopback())
		if path := strings.Trim(address.Path, "/"); address.Scheme == "tls" && path != "" {
			fingerprints = append(fingerprints, strings.ToLower(path))
		}
	}
	return local, fingerprints, nil
}

// certificate is signed by itself. Its fingerprint follows from the key, so a URL outlasts the server's restarts.
func (k key) certificate() (_ *tls.Certificate, fingerprint string, err error) {
	private := ed25519.NewKeyFromSeed(k.seal("tls", nil))
	template := &x509.Certificate{NotAfter: time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)}
	encoded, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		return nil, "", err
	}
	leaf, err := x509.ParseCertificate(encoded)
	if err != nil {
		return nil, "", err
	}
	return &tls.Certificate{Certificate: [][]byte{encoded}, PrivateKey: private}, fingerprintOf(leaf), nil
}

// fingerprintOf is the first half of the SHA-256 of a certificate's public key.
func fingerprintOf(certificate *x509.Certificate) string {
	hash := sha256.Sum256(certificate.RawSubjectPublicKeyInfo)
	return hex.EncodeToString(hash[:sha256.Size/2])
}
