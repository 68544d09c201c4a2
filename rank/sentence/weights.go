package sentence

import (
	_ "embed"
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
)

// Weights hold, for each feature, its weight for each speaker.
type Weights [][Speakers]float64

// NewWeights returns weights that are all zero.
func NewWeights() Weights { return make(Weights, len(features)) }

//go:embed weights.txt
var fittedTable string

// fitted reads the table, whose rows a test keeps in step with the features.
var fitted = sync.OnceValue(func() Weights {
	weights := NewWeights()
	rows := strings.Split(strings.TrimSpace(fittedTable), "\n")[1:]
	for feature, row := range rows[:min(len(rows), len(weights))] {
		for speaker, number := range strings.Fields(row)[1:] {
			weights[feature][speaker], _ = strconv.ParseFloat(number, 64)
		}
	}
	return weights
})

// String returns the table as it stands in weights.txt.
func (w Weights) String() string {
	var table strings.Builder
	fmt.Fprintf(&table, "%-18s %7s %7s %7s\n", "feature", "user", "agent", "summary")
	for i, row := range w {
		fmt.Fprintf(&table, "%-18s %7.2f %7.2f %7.2f\n", features[i].name, row[User], row[Agent], row[Summary])
	}
	return table.String()
}

// Chance turns a sentence's feature values into the chance that it is needed.
func (w Weights) Chance(speaker Speaker, values []float64) float64 {
	sum := 0.0
	for i, value := range values {
		sum += w[i][speaker] * value
	}
	return 1 / (1 + math.Exp(-sum))
}

// Score sets each sentence's Need. With nil weights it uses the fitted ones.
func (c *Conversation) Score(weights Weights) {
	if weights == nil {
		weights = fitted()
	}
	c.EachFeatures(func(s *Sentence, values []float64) {
		s.Need = weights.Chance(c.Messages[s.Message].Speaker, values)
	})
}
