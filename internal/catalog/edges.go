package catalog

import "slices"

// Reach is how far from itself trouble can cause other trouble.
type Reach uint8

// Each reach includes those before it.
const (
	NoReach Reach = iota
	SameProgram
	SameNode
	AnyNode
)

func (r Reach) String() string { return [...]string{"none", "program", "node", "any"}[r] }

// Edges names other kinds, by their reach.
type Edges struct {
	Program List `yaml:"program,omitempty"`
	Node    List `yaml:"node,omitempty"`
	Any     List `yaml:"any,omitempty"`
}

func (e Edges) byReach() [AnyNode + 1]List {
	return [...]List{SameProgram: e.Program, SameNode: e.Node, AnyNode: e.Any}
}

// Edge says that one kind of trouble can cause another.
type Edge struct {
	From, To string
	Reach    Reach
}

// Link is how one kind can lead to another.
type Link struct {
	// Direct is the reach of an edge between the two.
	Direct Reach
	// Chained also counts the ways through other kinds, whose trouble the logs need not show.
	// An edge within one program is part of no such way, since its two ends must be seen to be the same program's.
	Chained Reach
}

// Graph says what can cause what.
type Graph struct {
	// Edges are as they were declared.
	Edges []Edge
	links map[[2]string]Link
	// onward holds, by their start, the edges that can be part of a way.
	onward  map[string][]Edge
	isCause map[string]bool
}

// NewGraph follows the edges among some kinds to their ends.
func NewGraph(kinds []*Kind, edges []Edge) *Graph {
	g := &Graph{Edges: edges, links: map[[2]string]Link{}, onward: map[string][]Edge{}, isCause: map[string]bool{}}
	for _, kind := range kinds {
		g.isCause[kind.Name] = kind.Cause != ""
	}
	for _, edge := range edges {
		pair := [2]string{edge.From, edge.To}
		link := g.links[pair]
		link.Direct = max(link.Direct, edge.Reach)
		if edge.Reach == SameProgram {
			link.Chained = SameProgram
		} else {
			g.onward[edge.From] = append(g.onward[edge.From], edge)
		}
		g.links[pair] = link
	}
	for from := range g.onward {
		g.follow(from, from, SameNode)
	}
	return g
}

// follow links from to all that via leads to. A way reaches as far as its widest edge. It never leads
// from a symptom on to a cause: a timeout can stop a program, but is not blamed for what an unseen stop would do.
func (g *Graph) follow(from, via string, reach Reach) {
	for _, edge := range g.onward[via] {
		if g.isCause[edge.To] && !g.isCause[via] {
			continue
		}
		pair := [2]string{from, edge.To}
		link := g.links[pair]
		wider := max(reach, edge.Reach)
		if wider > link.Chained {
			link.Chained = wider
			g.links[pair] = link
			g.follow(from, edge.To, wider)
		}
	}
}

// Link returns how one kind can lead to another. It is zero if it cannot.
func (g *Graph) Link(from, to *Kind) Link { return g.links[[2]string{from.Name, to.Name}] }

// Reach returns from how far one kind can be blamed for another. Trouble that is a
// cause by itself is put down to other trouble only by an edge that says just that.
func (g *Graph) Reach(from, to *Kind) Reach {
	link := g.Link(from, to)
	if to.Cause != "" {
		return link.Direct
	}
	return link.Chained
}

func edgesOf(kinds []*Kind) []Edge {
	var edges []Edge
	for _, kind := range kinds {
		for reach, names := range kind.Causes.byReach() {
			for _, name := range names {
				edges = append(edges, Edge{From: kind.Name, To: name, Reach: Reach(reach)})
			}
		}
		for reach, names := range kind.CausedBy.byReach() {
			for _, name := range names {
				edges = append(edges, Edge{From: name, To: kind.Name, Reach: Reach(reach)})
			}
		}
	}
	return edges
}

func (e Edges) names() List { return slices.Concat(e.Program, e.Node, e.Any) }
