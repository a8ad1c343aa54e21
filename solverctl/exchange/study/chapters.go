package study

import (
	"cmp"
	"slices"
)

// A size is an upper bound on the room that some moves take in a chapter.
type size struct{ moves, characters int }

func (s size) plus(other size) size {
	return size{s.moves + other.moves, s.characters + other.characters}
}

func (l StudyLimits) admit(s size) bool { return s.moves <= l.Moves && s.characters <= l.Characters }

// The most characters that each part of a chapter can take, as words.go words it.
const (
	headingCharacters   = 3000
	numberCharacters    = len("10000... ")
	variationCharacters = len("(  ) ")
	commentCharacters   = len("{  } ")
	winsCharacters      = len("#9999. ")
	twinCharacters      = len("Transposes to  (chapter 64). ")
	cutCharacters       = len("Cut: 999 more defences, none longer than #9999. ")
	referralCharacters  = len("10000...: chapter 64. ") + commentCharacters
	studyCharacters     = len("study 32, ")
)

// reference is the room for a reference to a chapter, which among several studies names the study too.
func (l StudyLimits) reference(characters int) int {
	if l.Studies > 1 {
		return characters + studyCharacters
	}
	return characters
}

// A chapterIndex counts from 0, through all the studies.
type chapterIndex uint16

// A placement is what dividing the tree notes in a node.
type placement struct {
	// whole is the size of the node and all that follows it, and deepest the depth of the last of those.
	whole   size
	deepest int
	// chapter is the chapter that treats the move, once it is placed.
	chapter chapterIndex
	placed  bool
}

// A chapter treats one or more branches.
type chapter struct {
	// start is the position that its moves are played from.
	start    *studyNode
	branches []*studyNode
	used     size
}

// A division assigns the nodes to chapters. A branch that is too large for one chapter gets a chapter for its main
// line and its smallest variations. Its other variations follow, in the order of play, several to a chapter if they fit.
type division struct {
	tree     *studyTree
	limits   StudyLimits
	chapters []chapter
}

// divide keeps a number of the tree's lines, and reports whether they fit a study.
func divide(tree *studyTree, lines int) ([]chapter, bool) {
	tree.kept = lines
	d := division{tree: tree, limits: tree.limits}
	d.measure(tree.top)
	fits := d.open(tree.top)
	return d.chapters, fits
}

func (d *division) ownSize(n *studyNode) size {
	if n.parent == nil {
		return size{}
	}
	characters := numberCharacters + len(n.san) + 1
	if n.parent.next[0] != n {
		characters += variationCharacters
	}
	comment := 0
	if n.wins > 0 {
		comment += winsCharacters
	}
	if n.transposition != nil {
		comment += d.limits.reference(twinCharacters) + len(n.route)
	}
	if len(d.tree.cut(n)) > 0 {
		comment += cutCharacters
	}
	if comment > 0 {
		characters += commentCharacters + comment
	}
	return size{1, characters}
}

func (d *division) measure(n *studyNode) {
	n.placement = placement{whole: d.ownSize(n), deepest: n.depth}
	for _, child := range d.tree.children(n) {
		d.measure(child)
		n.whole, n.deepest = n.whole.plus(child.whole), max(n.deepest, child.deepest)
	}
}

// open starts a chapter for a branch, and as many more as the branch needs.
func (d *division) open(branch *studyNode) bool {
	start, leadIn := d.leadIn(branch)
	own, ok := d.newChapter(start, leadIn)
	if !ok {
		return false
	}
	d.chapters[own].branches = []*studyNode{branch}
	if d.tryToPlace(branch, own) {
		return true
	}

	variations, shared := d.placeMainLine(branch, own)
	smallestFirst := slices.Clone(variations)
	slices.SortStableFunc(smallestFirst, func(a, b *studyNode) int { return cmp.Compare(a.whole.moves, b.whole.moves) })
	for _, variation := range smallestFirst {
		d.tryToPlace(variation, own)
	}

	var collections []chapterIndex
	for _, variation := range variations {
		if variation.placed {
			continue
		}
		if !d.limits.admit(shared.plus(variation.whole)) || variation.deepest-start.depth > d.limits.Plies {
			if !d.open(variation) {
				return false
			}
			continue
		}
		if !slices.ContainsFunc(collections, func(c chapterIndex) bool { return d.tryToPlace(variation, c) }) {
			collection, ok := d.newChapter(start, shared)
			if !ok {
				return false
			}
			collections = append(collections, collection)
			d.tryToPlace(variation, collection)
		}
		d.chapters[variation.chapter].branches = append(d.chapters[variation.chapter].branches, variation)
	}
	return true
}

// leadIn gives the position from which a chapter on a branch starts, and the room that it takes to get to the branch.
func (d *division) leadIn(branch *studyNode) (*studyNode, size) {
	room := size{characters: headingCharacters}
	if branch.depth-1 > d.limits.leadIn() {
		return branch.parent, room
	}
	for n := branch.parent; n != nil; n = n.parent {
		room = room.plus(d.ownSize(n))
	}
	return d.tree.top, room
}

func (d *division) newChapter(start *studyNode, used size) (chapterIndex, bool) {
	if len(d.chapters) == d.limits.allChapters() {
		return 0, false
	}
	d.chapters = append(d.chapters, chapter{start: start, used: used})
	return chapterIndex(len(d.chapters) - 1), true
}

// placeMainLine puts a branch's main line into its chapter, with room to refer to every variation. It returns those,
// and the room that another chapter needs to lead to any of them. What does not fit of the line is the last variation.
func (d *division) placeMainLine(branch *studyNode, own chapterIndex) (variations []*studyNode, shared size) {
	c := &d.chapters[own]
	shared = c.used
	for n := branch; ; {
		d.place(n, own)
		shared, c.used = shared.plus(d.ownSize(n)), c.used.plus(d.ownSize(n))
		children := d.tree.children(n)
		if len(children) == 0 {
			return variations, shared
		}
		for _, child := range children[1:] {
			c.used.characters += d.limits.reference(referralCharacters) + len(child.san)
		}
		variations = append(variations, children[1:]...)
		// The last fifth is ample for one more move, its comment and its referrals.
		if n.depth-c.start.depth == d.limits.Plies || c.used.characters > d.limits.Characters*8/10 {
			c.used.characters += d.limits.reference(referralCharacters) + len(children[0].san)
			return append(variations, children[0]), shared
		}
		n = children[0]
	}
}

// tryToPlace puts a node and all that follows it into a chapter, if there is room.
func (d *division) tryToPlace(n *studyNode, chapter chapterIndex) bool {
	c := &d.chapters[chapter]
	if !d.limits.admit(c.used.plus(n.whole)) || n.deepest-c.start.depth > d.limits.Plies {
		return false
	}
	c.used = c.used.plus(n.whole)
	d.placeWhole(n, chapter)
	return true
}

func (d *division) placeWhole(n *studyNode, chapter chapterIndex) {
	d.place(n, chapter)
	for _, child := range d.tree.children(n) {
		d.placeWhole(child, chapter)
	}
}

func (d *division) place(n *studyNode, chapter chapterIndex) { n.chapter, n.placed = chapter, true }
