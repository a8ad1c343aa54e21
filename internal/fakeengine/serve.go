package fakeengine

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"lastpiece/board"
)

// logName starts with a dot, so that discovery passes over it.
const logName = ".heard"

const greeting = `id name Fake %s
option name Hash type spin default 16 min 1 max 1024
option name MultiPV type spin default 1 min 1 max 500
option name Skill Level type spin default 20 min -20 max 20
option name Use NNUE type check default false
option name EvalFile type string default <empty>
option name SyzygyPath type string default <empty>
option name UCI_Variant type combo default chess var chess%s
uciok
`

type fake struct {
	fault    Fault
	variant  board.Variant
	position board.Position
}

func serve(fault Fault) {
	log, err := os.OpenFile(logName, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	if stat, err := log.Stat(); fault == CrashesOnce && err == nil && stat.Size() > 0 {
		fault = Sound
	}
	_, _ = fmt.Fprintln(log, "start")
	f := fake{fault: fault}
	for input := bufio.NewScanner(os.Stdin); fault != Exits && input.Scan(); {
		_, _ = fmt.Fprintln(log, input.Text())
		f.obey(input.Text())
	}
}

func (f *fake) obey(command string) {
	name, rest, _ := strings.Cut(command, " ")
	switch {
	case f.fault == Mute:
	case f.fault == FloodsEarly:
		forEver(strings.Repeat("noise ", 1000) + "\n")
	case name == "uci" && f.fault == NoVariants:
		fmt.Printf(greeting, f.fault, "")
	case name == "uci":
		fmt.Printf(greeting, f.fault, " var antichess var atomic")
	case name == "isready":
		fmt.Print("readyok\r\n")
	case command == "setoption name UCI_Variant value atomic":
		f.variant = board.Atomic
	case name == "position":
		fen, moves, _ := strings.Cut(strings.TrimPrefix(rest, "fen "), " moves ")
		f.position = must(board.ParseLine(must(board.ParseFEN(f.variant, fen)), moves)).End()
	case command == "go perft 1" && f.fault == PlainChess:
		fmt.Println("Nodes searched: 29")
	case command == "go perft 1" && f.fault != NoPerft:
		fmt.Println("Nodes searched:", f.position.CountMoves())
	case name == "go":
		moves := f.position.Moves()
		if _, only, ok := strings.Cut(rest, "searchmoves"); ok {
			moves = slices.DeleteFunc(moves, func(m board.Move) bool { return !slices.Contains(strings.Fields(only), m.String()) })
		}
		f.search(moves)
	}
}

func (f *fake) search(moves []board.Move) {
	score, line := "cp 50", moves[0].String()
	switch f.fault {
	case Crashes, CrashesOnce:
		os.Exit(1)
	case Hangs:
		time.Sleep(time.Hour)
	case Dawdles:
		return
	case Floods:
		forEver(fmt.Sprintf("info depth 9 score cp 1 nodes 9 pv %s string %s\n", line, strings.Repeat("x", 8000)))
	case LongLine:
		forEver(strings.Repeat("x", 8000))
	case Garbles:
		score = "cp NaN"
	case Illegal:
		score, line = "mate 1", "a1h7"
	case ChessMoves:
		score, line = "mate 3", f.pawnPush().String()
	case MateZero:
		fmt.Println("info depth 0 score mate 0\nbestmove (none)")
		return
	case CutLine:
		score = "mate 4"
	case IllegalTail:
		score, line = "mate 1", line+" a1h7"
	case FalseMate:
		if helped := f.helpedWin(moves); len(helped.Moves) > 0 {
			score, line = fmt.Sprint("mate ", board.Plies(len(helped.Moves)).Moves()), helped.UCI()
		}
	}
	fmt.Printf("info depth 60 score %s nodes 1000 pv %s\nbestmove %s\n", score, line, strings.Fields(line)[0])
}

// pawnPush is a move of chess, which antichess forbids when there is a capture.
func (f *fake) pawnPush() board.Move {
	side := f.position.Turn()
	for from := range f.position.Pieces(side, board.Pawn).Squares() {
		if to := from.Bit().Forward(side) &^ f.position.Occupied(); to != 0 {
			return board.NewMove(from, to.First(), board.NoRole)
		}
	}
	return board.NoMove
}

// helpedWin is the shortest of some random games that the side to move wins.
func (f *fake) helpedWin(first []board.Move) (shortest board.Line) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		line, position, moves := board.Line{Start: f.position}, f.position, first
		for ; len(line.Moves) < 50 && position.Outcome() == board.Ongoing; moves = position.Moves() {
			move := moves[random.IntN(len(moves))]
			line.Moves = append(line.Moves, move)
			position.Play(move)
		}
		if position.Outcome() == board.WinFor(f.position.Turn()) && (shortest.Moves == nil || len(line.Moves) < len(shortest.Moves)) {
			shortest = line
		}
	}
	return shortest
}

func forEver(text string) {
	for {
		fmt.Print(text)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
