package remote

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"lastpiece/board"
	"lastpiece/enginepool"
)

// Protocol rises with each change that an older worker or server would misread.
const Protocol = 2

var (
	// ErrRefused is returned to a worker whose token is unknown or revoked.
	ErrRefused = errors.New("the server refused the token")
	// ErrIncompatible is returned to a worker that speaks another protocol than its server.
	ErrIncompatible = errors.New("the versions do not fit")
)

// patience is how long one exchange with NATS may take.
const patience = 10 * time.Second

// A seat stands for one token in subjects, so that nothing a person chose appears in one.
type seat string

func seatOf(token string) seat {
	hash := sha256.Sum256([]byte("seat " + token))
	return seat(hex.EncodeToString(hash[:16]))
}

// requests is where a seat's workers speak to the hub.
func (s seat) requests() string { return "lastpiece.from." + string(s) }

// inbox is the prefix of all that a seat's workers may hear.
func (s seat) inbox() string { return "lastpiece.to." + string(s) }

// recalls is where the hub tells one worker to ask after its lease at once.
func (s seat) recalls(worker string) string { return s.inbox() + ".recall." + worker }

// bucket takes the seat's large results.
func (s seat) bucket() string { return "results-" + string(s) }

type verb string

const (
	hello verb = "hello"
	// take waits a part of the lease for a task.
	take  verb = "take"
	renew verb = "renew"
	// stow asks for room in the object store.
	stow   verb = "stow"
	submit verb = "submit"
	// leave gives the task in hand back.
	leave verb = "leave"
	// These two must stay as they are in every protocol: by them an old worker gets a new build.
	releases verb = "releases"
	download verb = "download"
)

type request struct {
	Protocol int  `json:"protocol"`
	Verb     verb `json:"verb"`
	// Token comes with every request. So revoking it works at once, and a worker that has JetStream reply to another's
	// subject does not speak for them.
	Token string `json:"token"`
	// Worker tells one person's processes apart.
	Worker  string  `json:"worker"`
	Machine Machine `json:"machine"`
	Ticket  ticket  `json:"ticket,omitzero"`
	// Result is left out when it is Stowed in the object store.
	Result []byte `json:"result,omitempty"`
	Stowed bool   `json:"stowed,omitempty"`
	// Release is downloaded from Offset on.
	Release Release `json:"release,omitzero"`
	Offset  int64   `json:"offset,omitempty"`
}

type status string

const (
	done         status = "done"
	refused      status = "refused"
	incompatible status = "incompatible"
	// over says that the lease has ended, or that the ticket is worth nothing.
	over status = "over"
	// later asks for the same request again.
	later status = "later"
	// missing asks for the result to be stowed again.
	missing  status = "missing"
	rejected status = "rejected"
)

type reply struct {
	Status status        `json:"status"`
	Why    string        `json:"why,omitempty"`
	Name   string        `json:"name,omitempty"`
	Lease  time.Duration `json:"lease,omitempty"`
	Ticket ticket        `json:"ticket,omitzero"`

	Releases []Release `json:"releases,omitempty"`
	Chunk    []byte    `json:"chunk,omitempty"`
}

// A Machine is what a worker says of itself.
type Machine struct {
	// Platform is the system and the processor, as in "linux-amd64".
	Platform string `json:"platform"`
	Threads  int    `json:"threads"`
	// Engines lists the variants for which it has an engine.
	Engines []board.Variant `json:"engines,omitempty"`
}

const maxWord = 100

func (r *request) check() error {
	isPlain := func(c rune) bool { return 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' }
	switch {
	case r.Worker == "" || len(r.Worker) > maxWord || strings.TrimFunc(r.Worker, isPlain) != "":
		return errors.New("the worker's id is not capitals and digits")
	case !isPlatform(r.Machine.Platform) || r.Machine.Threads < 1 || r.Machine.Threads > enginepool.MaxThreads:
		return fmt.Errorf("a machine has a platform and 1 to %d threads", enginepool.MaxThreads)
	case len(r.Machine.Engines) > len(variants) || slices.ContainsFunc(r.Machine.Engines, isUnknown):
		return errors.New("the machine has an engine for an unknown variant")
	}
	return nil
}

var variants = [...]board.Variant{board.Antichess, board.Atomic}

func isUnknown(variant board.Variant) bool { return !slices.Contains(variants[:], variant) }

// isOneLine reports whether a stranger's text is fit to show.
func isOneLine(text string) bool {
	return text != "" && utf8.RuneCountInString(text) <= maxWord && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}
