package remote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"lastpiece/db"
)

// Platform is this program's system and processor.
const Platform = runtime.GOOS + "-" + runtime.GOARCH

// maxRelease is several times the size of an engine with its network built in.
const maxRelease = 512 << 20

// ErrInsecure is returned for releases over a connection on which others could change them.
var ErrInsecure = errors.New("updates need TLS, unless the server is on this machine")

// A Program is one of the two things that a server's owner can publish.
type Program string

// The programs.
const (
	EngineProgram Program = "engine"
	WorkerProgram Program = "worker"
)

// A Release is a published file for one platform.
type Release struct {
	Program Program `json:"program"`
	SHA256  string  `json:"sha256"`
	Size    int64   `json:"size"`
}

func (r Release) file() string { return string(r.Program) + "." + r.SHA256 }

func isPlatform(text string) bool {
	system, processor, _ := strings.Cut(text, "-")
	isPlain := func(c rune) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
	return system != "" && processor != "" && len(text) <= maxWord && strings.TrimFunc(system+processor, isPlain) == ""
}

func shelf(folder, platform string) string { return filepath.Join(folder, "releases", platform) }

// Digest gives a file's SHA-256 as a Release states it.
func Digest(path string) (string, error) {
	file, err := db.OpenFile(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// Publish copies a file into a hub's folder, in place of the program's last release for the platform.
// An empty path only withdraws that one.
func Publish(folder string, program Program, platform, path string) (release Release, err error) {
	if !isPlatform(platform) {
		return release, fmt.Errorf("%q is no platform: give a system and a processor, such as linux-amd64 or windows-amd64", platform)
	}
	folder = shelf(folder, platform)
	if path != "" {
		if release, err = shelve(folder, program, path); err != nil {
			return release, err
		}
	}
	published, err := releasesOn(folder)
	for _, old := range published {
		if old.Program == program && old != release {
			err = errors.Join(err, os.Remove(filepath.Join(folder, old.file())))
		}
	}
	return release, err
}

func shelve(folder string, program Program, path string) (release Release, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return release, err
	}
	if !info.Mode().IsRegular() || info.Size() == 0 || info.Size() > maxRelease {
		return release, fmt.Errorf("%s is not a file of 1 byte to %d MiB", path, maxRelease>>20)
	}
	release = Release{Program: program, Size: info.Size()}
	if release.SHA256, err = Digest(path); err != nil {
		return release, err
	}
	file, err := db.OpenFile(path)
	if err != nil {
		return release, err
	}
	defer file.Close()
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return release, err
	}
	return release, atomic.WriteFile(filepath.Join(folder, release.file()), file)
}

func releasesOn(shelf string) (published []Release, err error) {
	entries, err := os.ReadDir(shelf)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		program, digest, _ := strings.Cut(entry.Name(), ".")
		// A file that is being written has a longer name.
		if info, err := entry.Info(); err == nil && len(digest) == hex.EncodedLen(sha256.Size) {
			published = append(published, Release{Program(program), digest, info.Size()})
		}
	}
	return published, err
}

// handOut lists the releases for a worker's platform, or gives a part of one.
func handOut(h *Hub, r *request) reply {
	if !isPlatform(r.Machine.Platform) {
		return reply{Status: over}
	}
	folder := shelf(h.config.Folder, r.Machine.Platform)
	published, err := releasesOn(folder)
	h.complain(err)
	if r.Verb == releases {
		return reply{Status: done, Releases: published}
	}
	if !slices.Contains(published, r.Release) {
		return reply{Status: over}
	}
	file, err := os.Open(filepath.Join(folder, r.Release.file()))
	if err != nil {
		return reply{Status: over}
	}
	defer file.Close()
	chunk := make([]byte, maxInline)
	size, _ := file.ReadAt(chunk, r.Offset) // The worker notices what is lacking.
	return reply{Status: done, Chunk: chunk[:size]}
}

// Releases lists what the server's owner has published for the worker's platform.
func (c *Client) Releases(ctx context.Context) ([]Release, error) {
	answer, err := c.askSecurely(ctx, request{Verb: releases})
	return answer.Releases, err
}

func (c *Client) askSecurely(ctx context.Context, r request) (reply, error) {
	answer, err := c.insist(ctx, r)
	// Each answer is checked, since the connection may have moved to another node of a cluster.
	address, lost := netip.ParseAddrPort(c.conn.ConnectedAddr())
	if _, plain := c.conn.TLSConnectionState(); err == nil && lost == nil && plain != nil && !address.Addr().IsLoopback() {
		return reply{}, ErrInsecure
	} else if err == nil && lost != nil {
		return c.askSecurely(ctx, r)
	}
	return answer, err
}

// Download writes a release out. It fails unless what it wrote has the release's SHA-256.
func (c *Client) Download(ctx context.Context, release Release, out io.Writer) error {
	hash := sha256.New()
	for offset := int64(0); offset < min(release.Size, maxRelease); {
		answer, err := c.askSecurely(ctx, request{Verb: download, Release: release, Offset: offset})
		if len(answer.Chunk) == 0 {
			return cmp.Or(err, errors.New("the server no longer has it"))
		}
		if _, err := io.MultiWriter(out, hash).Write(answer.Chunk); err != nil {
			return err
		}
		offset += int64(len(answer.Chunk))
	}
	if digest := hex.EncodeToString(hash.Sum(nil)); digest != release.SHA256 {
		return fmt.Errorf("its SHA-256 is %s, which is not the one published", digest)
	}
	return nil
}
