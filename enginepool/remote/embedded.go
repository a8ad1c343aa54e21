package remote

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"github.com/nats-io/nats-server/v2/server"
)

// startEmbedded runs a NATS server in this process, set up as a cluster's node would be.
func startEmbedded(config HubConfig, k key) (*server.Server, error) {
	address, err := net.ResolveTCPAddr("tcp", config.Listen)
	if err != nil {
		return nil, err
	}
	options := &server.Options{}
	if err := options.ProcessConfigString(k.natsConfig()); err != nil {
		return nil, err
	}
	if address.IP != nil {
		options.Host = address.IP.String()
	}
	if options.Port = address.Port; address.Port == 0 {
		options.Port = server.RANDOM_PORT
	}
	if config.Certificate != nil {
		options.TLSConfig = &tls.Config{Certificates: []tls.Certificate{*config.Certificate}, MinVersion: tls.VersionTLS13}
		options.TLSTimeout = patience.Seconds()
	}
	options.NoSigs, options.JetStream, options.StoreDir = true, true, filepath.Join(config.Folder, "nats")
	// Nothing in it outlasts a server: the loop posts its tasks again, and workers send their results again.
	if err := os.RemoveAll(options.StoreDir); err != nil {
		return nil, err
	}
	embedded, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	failures := make(failureLog, 1)
	embedded.SetLogger(failures, false, false)
	embedded.Start()
	select {
	case err = <-failures:
	default:
		if !embedded.ReadyForConnections(patience) {
			err = errors.New("NATS did not start")
		}
	}
	if err != nil {
		embedded.Shutdown()
		return nil, err
	}
	return embedded, nil
}

// A failureLog keeps what stops a NATS server from starting. The rest of its log is mostly what strangers provoke.
type failureLog chan error

// Fatalf implements server.Logger.
func (l failureLog) Fatalf(format string, args ...any) {
	select {
	case l <- fmt.Errorf(format, args...):
	default:
	}
}

func (failureLog) Errorf(string, ...any)  {}
func (failureLog) Warnf(string, ...any)   {}
func (failureLog) Noticef(string, ...any) {}
func (failureLog) Debugf(string, ...any)  {}
func (failureLog) Tracef(string, ...any)  {}
