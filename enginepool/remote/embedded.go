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

// An embeddedServer is a NATS server in this process, with the URL that workers are given.
type embeddedServer struct {
	*server.Server
	url string
}

// startEmbedded runs a NATS server in this process, set up as a cluster's node would be.
func startEmbedded(config HubConfig, k key) (*embeddedServer, error) {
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
	options.Port = address.Port
	if address.Port == 0 {
		options.Port = server.RANDOM_PORT
	}
	var fingerprint string
	if config.Certificate == nil && !address.IP.IsLoopback() && !config.PlainText {
		if config.Certificate, fingerprint, err = k.certificate(); err != nil {
			return nil, err
		}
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
	if fingerprint == "" {
		return &embeddedServer{embedded, embedded.ClientURL()}, nil
	}
	address.Port = embedded.Addr().(*net.TCPAddr).Port
	if address.IP == nil || address.IP.IsUnspecified() {
		address.IP = networkAddress()
	}
	return &embeddedServer{embedded, "tls://" + address.String() + "/" + fingerprint}, nil
}

// networkAddress is this machine's first IPv4 address that others can reach, or else the loopback's.
func networkAddress() net.IP {
	addresses, _ := net.InterfaceAddrs() // The URL's host may be replaced by any other of the machine.
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			return network.IP
		}
	}
	return net.IPv4(127, 0, 0, 1)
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
