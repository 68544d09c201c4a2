package claude

// tree holds how the records descend from each other. A parent always precedes
// its child, so there can be no cycle: a record whose parent is unknown, be it
// lost or still to come, follows the one before it in the file.
type tree struct {
	nodes   []node
	leaf    int
	byUUID  map[string]int
	awaited map[string]bool // parents that were named before they appeared
}

type node struct {
	parent int
	role   nodeRole
}

type nodeRole uint8

const (
	link     nodeRole = iota // it only carries the chain
	progress                 // a link that later records may name long after
	request                  // the user's input, which is where a rewind cuts
	reply                    // the first line of a model's message
)

// root is the parent of a conversation's first record.
const root = 0

func newTree() tree {
	return tree{nodes: make([]node, 1), byUUID: map[string]int{}, awaited: map[string]bool{}}
}

func (t *tree) last() int { return len(t.nodes) - 1 }

func (t *tree) find(uuid []byte) (int, bool) {
	index, found := t.byUUID[string(uuid)]
	return index, found
}

// resolve finds a parent, or bridges the gap by file order.
func (t *tree) resolve(uuid []byte) int {
	if parent, found := t.find(uuid); found {
		return parent
	}
	t.awaited[string(uuid)] = true
	return t.last()
}

func (t *tree) add(uuid []byte, parent int, role nodeRole) int {
	index := len(t.nodes)
	if len(uuid) > 0 {
		t.byUUID[string(uuid)] = index
		if t.awaited[string(uuid)] {
			role = link // its child was bridged past it, which is no rewind
		}
	}
	t.nodes = append(t.nodes, node{parent, role})
	return index
}

func (t *tree) followPrevious(index int) { t.nodes[index].parent = index - 1 }

// cuts gives, for each record, the first record of the abandoned branch that holds it,
// or root if it is live. Being off the leaf's chain is not enough to be rewound, for
// parallel calls and hooks branch too. A branch is abandoned only from a request on, or
// from a reply that another one replaced.
func (t *tree) cuts() []int {
	onChain := make([]bool, len(t.nodes))
	answered := make([]bool, len(t.nodes))
	for index := t.leaf; index != root; index = t.nodes[index].parent {
		onChain[index] = true
		answered[t.nodes[index].parent] = t.nodes[index].role == reply
	}
	cuts := make([]int, len(t.nodes))
	for index, node := range t.nodes {
		switch {
		case onChain[index]:
		case cuts[node.parent] != root:
			cuts[index] = cuts[node.parent]
		case node.role == request, node.role == reply && answered[node.parent]:
			cuts[index] = index
		}
	}
	return cuts
}
