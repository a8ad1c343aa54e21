package remote

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"github.com/nats-io/nkeys"
)

// account is the NATS account in which a hub and its workers meet.
const account = "LASTPIECE"

// A key is a server's one secret. Its login to NATS, its right to admit workers and its seal on tickets derive from it.
type key []byte

// loadKey reads the key in a folder, and makes both if need be.
func loadKey(folder string) (key, error) {
	path := filepath.Join(folder, "key")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, err
		}
		// The new file can be read by its owner alone.
		text = []byte(rand.Text() + rand.Text() + "\n")
		err = atomic.WriteFile(path, bytes.NewReader(text))
	}
	if text = bytes.TrimSpace(text); err == nil && len(text) < sha256.Size {
		err = fmt.Errorf("%s is too short to be a key: delete it to get a new one", path)
	}
	return text, err
}

func (k key) seal(purpose string, data []byte) []byte {
	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(purpose + "\n"))
	mac.Write(data)
	return mac.Sum(nil)
}

func (k key) pair(role nkeys.PrefixByte) (pair nkeys.KeyPair, public string) {
	pair, err := nkeys.FromRawSeed(role, k.seal(role.String(), nil))
	if err == nil {
		public, err = pair.PublicKey()
	}
	if err != nil {
		panic("remote: any 32 bytes are a seed: " + err.Error())
	}
	return pair, public
}

// NATSConfig is what each node of a cluster needs in its configuration to carry the hub whose folder is given.
// It holds public keys only.
func NATSConfig(folder string) (string, error) {
	k, err := loadKey(folder)
	if err != nil {
		return "", err
	}
	return k.natsConfig(), nil
}

func (k key) natsConfig() string {
	_, issuer := k.pair(nkeys.PrefixByteAccount)
	_, user := k.pair(nkeys.PrefixByteUser)
	return fmt.Sprintf(`accounts {
  %[1]s { jetstream: enabled, users: [{nkey: %[3]s}] }
}
authorization {
  timeout: 5
  auth_callout {
    issuer: %[2]s
    account: %[1]s
    allowed_accounts: [%[1]s]
    auth_users: [%[3]s]
  }
}
`, account, issuer, user)
}
