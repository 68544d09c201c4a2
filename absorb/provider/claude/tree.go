package claude

import "hash/maphash"

// tree holds how the records descend from each other. A parent always precedes
// its child, so there can be no cycle: a record whose parent is unknown, be it
// lost or still to come, follows the one before it in the file.
type tree struct {
	nodes []node
	leaf  int32
	// A uuid is known by its hash, which takes a fifth of the memory.
	seed    maphash.Seed
	places  map[uint64]int32
	awaited map[string]bool // parents that were named before they appeared
}

type node struct {
	parent int32
	role   nodeRole
}

type nodeRole uint8

const (
	link    nodeRole = iota // it only carries the chain
	request                 // the user's input, which is where a rewind cuts
	reply                   // the first line of a model's message
)

// root is the parent of a conversation's first record.
const root = 0

func newTree(records int) tree {
	return tree{
		nodes: make([]node, 1, records+1), seed: maphash.MakeSeed(),
		places: make(map[uint64]int32, records), awaited: map[string]bool{},
	}
}

func (t *tree) last() int32 { return int32(len(t.nodes) - 1) }

func (t *tree) find(uuid []byte) (int32, bool) {
	place, found := t.places[maphash.Bytes(t.seed, uuid)]
	return place, found
}

// resolve finds a parent, or bridges the gap by file order.
func (t *tree) resolve(uuid []byte) (parent int32, found bool) {
	if parent, found = t.find(uuid); !found {
		t.awaited[string(uuid)] = true
		return t.last(), false
	}
	return parent, true
}

func (t *tree) add(uuid []byte, parent int32, role nodeRole) int32 {
	place := t.last() + 1
	if len(uuid) > 0 {
		t.places[maphash.Bytes(t.seed, uuid)] = place
		if t.awaited[string(uuid)] {
			role = link // its child was bridged past it, which is no rewind
		}
	}
	t.nodes = append(t.nodes, node{parent, role})
	return place
}

func (t *tree) followPrevious(place int32) { t.nodes[place].parent = place - 1 }

// fate is what became of a record.
type fate struct {
	onChain bool
	// cut is the first record of the abandoned branch that holds it, or root.
	cut int32
}

// fates walks up from the leaf. Being off that chain is not enough to be
// rewound, for parallel calls and hooks branch too. A branch is abandoned only
// from a request on, or from a reply that another one replaced.
func (t *tree) fates() []fate {
	fates := make([]fate, len(t.nodes))
	answered := make([]bool, len(t.nodes))
	for place := t.leaf; place != root; place = t.nodes[place].parent {
		fates[place].onChain = true
		answered[t.nodes[place].parent] = t.nodes[place].role == reply
	}
	for place, node := range t.nodes {
		switch {
		case fates[place].onChain:
		case fates[node.parent].cut != root:
			fates[place].cut = fates[node.parent].cut
		case node.role == request, node.role == reply && answered[node.parent]:
			fates[place].cut = int32(place)
		}
	}
	return fates
}
