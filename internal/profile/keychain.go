package profile

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	"github.com/zalando/go-keyring"
)

const (
	service = "errand"
	// unlockLimit leaves time to type the keychain's password.
	unlockLimit = time.Minute
)

// secrets caches what the keychain gave, by the key's name.
var secrets sync.Map

// keychain makes a call that cannot itself be cancelled.
func keychain(ctx context.Context, call func() (string, error)) (string, error) {
	// Without an address, the D-Bus library would start a bus of its own and leave it running.
	if runtime.GOOS == "linux" && os.Getenv("DBUS_SESSION_BUS_ADDRESS") == "" {
		return "", errors.New("there is no desktop session")
	}
	ctx, cancel := context.WithTimeout(ctx, unlockLimit)
	defer cancel()
	var secret string
	done := make(chan error, 1)
	go func() {
		var err error
		secret, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		return secret, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func hasKeychain(ctx context.Context) bool {
	_, err := keychain(ctx, func() (string, error) { return keyring.Get(service, "profile") })
	return err == nil || errors.Is(err, keyring.ErrNotFound)
}

// newKey puts a key in the keychain, and returns its name.
func newKey(ctx context.Context) (string, error) {
	name := "profile-" + rand.Text()
	if _, err := keychain(ctx, func() (string, error) { return "", keyring.Set(service, name, rand.Text()+rand.Text()) }); err != nil {
		return "", err
	}
	return name, nil
}

func cipherFor(ctx context.Context, name string) (cipher.AEAD, error) {
	secret, known := secrets.Load(name)
	if !known {
		var err error
		if secret, err = keychain(ctx, func() (string, error) { return keyring.Get(service, name) }); err != nil {
			return nil, fmt.Errorf("its key is not available from the system's keychain (%w): unlock the keychain, or delete the file to start again", err)
		}
		secrets.Store(name, secret)
	}
	key := sha256.Sum256([]byte(secret.(string)))
	block, err := aes.NewCipher(key[:])
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

func seal(ctx context.Context, key string, text []byte) ([]byte, error) {
	aead, err := cipherFor(ctx, key)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, text, nil), nil
}

func unseal(ctx context.Context, key string, sealed []byte) ([]byte, error) {
	aead, err := cipherFor(ctx, key)
	if err != nil {
		return nil, err
	}
	return aead.Open(nil, nil, sealed, nil)
}
