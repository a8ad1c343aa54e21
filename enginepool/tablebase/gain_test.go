package tablebase

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"lastpiece/board"
	"lastpiece/board/proof"
	"lastpiece/enginepool"
	"lastpiece/enginepool/prover"
)

const (
	endingsASize = 20
	// An ending counts if the prover alone leaves it open after easyNodes. Each side of the comparison then gets endingNodes.
	easyNodes   = 10_000
	endingNodes = 200_000
)

// BenchmarkGainOnEndings counts in nodes, so that its figures do not depend on the machine's speed.
func BenchmarkGainOnEndings(b *testing.B) {
	set := sharedSetWith(b, "PPPvP", "PPvPP")
	for pieces := 5; pieces <= 7; pieces++ {
		b.Run(fmt.Sprint(pieces, " pieces"), func(b *testing.B) {
			endings := hardEndings(b, pieces)
			for b.Loop() {
				for name, endgames := range map[string]enginepool.Endgames{"without": nil, "with": set} {
					var settled, nodes float64
					for _, position := range endings {
						answer := searchEnding(b, position, endgames, endingNodes)
						nodes += float64(answer.Nodes)
						if answer.Verdict == enginepool.Won || answer.Verdict == enginepool.NoWin {
							settled++
						}
					}
					b.ReportMetric(settled, "settled-"+name)
					b.ReportMetric(nodes, "nodes-"+name)
				}
			}
		})
	}
}

func searchEnding(b *testing.B, position board.Position, endgames enginepool.Endgames, budget proof.Nodes) enginepool.Answer {
	searcher, err := prover.New(prover.Config{Memory: 32 << 20, Endgames: endgames})
	must(b, err)
	defer func() { must(b, searcher.Close()) }()
	answer, err := searcher.Analyse(b.Context(), enginepool.Question{Position: position, Winner: position.Turn(), Budget: budget})
	must(b, err)
	return answer
}

func hardEndings(b *testing.B, pieces int) (endings []board.Position) {
	roles := []board.Role{board.Pawn, board.Pawn, board.Pawn, board.Knight, board.Bishop, board.Rook, board.Queen, board.King}
	random := rand.New(rand.NewPCG(uint64(pieces), 16))
	for len(endings) < endingsASize {
		var placed []board.Placement
		// Off the back ranks, any square suits any piece.
		for i, square := range random.Perm(48)[:pieces] {
			piece := board.Piece{Role: roles[random.IntN(len(roles))], Color: board.Color(i % 2)}
			placed = append(placed, board.Placement{Piece: piece, Square: board.Square(square + 8)})
		}
		position := board.Arrange(board.Antichess, board.Color(random.IntN(2)), placed)
		if searchEnding(b, position, nil, easyNodes).Verdict == enginepool.Open {
			endings = append(endings, position)
		}
	}
	return endings
}
