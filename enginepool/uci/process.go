package uci

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// Limits on what an engine prints in answer to one command. The longest real line is under 2 KiB, and the fastest
// real output, a forced mate shown at every depth on every line, stays under the burst.
const (
	maxLineBytes   = 64 << 10
	burstBytes     = 16 << 20
	bytesPerSecond = 1 << 20
	// lineOverhead is added to each line's length, so that a flood of empty lines counts too.
	lineOverhead = 64
)

var (
	errHung    = errors.New("stopped answering")
	errFlooded = errors.New("floods its output")
)

// A process is a running program, spoken to in lines.
type process struct {
	input io.Writer
	// lines is closed when the output ends. Only then may ended be read.
	lines chan string
	ended error
	// kill ends the program and all that it has started. It may be called again.
	kill     func()
	patience time.Duration

	asked   time.Time
	printed int
}

func startProcess(path string, patience time.Duration) (*process, error) {
	command := exec.Command(path)
	// Engines look for their network files beside themselves.
	command.Dir = filepath.Dir(path)
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cut, err := startTethered(command)
	if err != nil {
		return nil, fmt.Errorf("cannot be started: %w", err)
	}
	killed := make(chan struct{})
	p := &process{input: input, lines: make(chan string), patience: patience}
	var reading sync.WaitGroup
	reading.Go(func() { p.read(output, killed) })
	p.kill = sync.OnceFunc(func() {
		close(killed)
		cut()
		// Both fail only because the program is dead, which is the aim. Waiting closes the pipes.
		_ = command.Process.Kill()
		_ = command.Wait()
		reading.Wait()
	})
	return p, nil
}

func (p *process) read(output io.Reader, killed <-chan struct{}) {
	defer close(p.lines)
	p.ended = errors.New("crashed")
	scanner := bufio.NewScanner(output)
	scanner.Buffer(nil, maxLineBytes)
	for scanner.Scan() {
		select {
		case p.lines <- scanner.Text():
		case <-killed:
			return
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		p.ended = fmt.Errorf("printed a line of over %d bytes", maxLineBytes)
	}
}

// send writes a command. A failure shows in the output, which then ends or falls silent.
func (p *process) send(command string) {
	// A program that reads nothing fills the pipe in the end, and the write would never return.
	unblock := time.AfterFunc(p.patience, p.kill)
	defer unblock.Stop()
	_, _ = io.WriteString(p.input, command+"\n")
}

// ask sends a command whose answer is held to the limit on output.
func (p *process) ask(command string) {
	p.asked, p.printed = time.Now(), 0
	p.send(command)
}

// admit checks what was received from lines.
func (p *process) admit(line string, open bool) error {
	if !open {
		return p.ended
	}
	p.printed += len(line) + lineOverhead
	if float64(p.printed) > burstBytes+bytesPerSecond*time.Since(p.asked).Seconds() {
		return errFlooded
	}
	return nil
}
