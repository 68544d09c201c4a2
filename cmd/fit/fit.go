package main

import (
	"math"
	"slices"

	"session-absorb/absorb/digest"
	"session-absorb/rank/sentence"
)

const (
	// staleWeight is how many ordinary sentences the statements of one superseded item count for.
	staleWeight = 10
	// answerWeight is what the answer to a labelled question counts for, beside a fact.
	answerWeight = 0.5
	// Each speaker's weights are drawn towards their mean by tie, and towards zero by decay.
	tie, decay = 1, 4
	rounds     = 200
)

// example is a sentence, with how much it counts as needed and as not needed.
type example struct {
	speaker sentence.Speaker
	values  []float64
	yes, no float64
}

// examplesOf labels each sentence. A fact that many sentences state needs none of them much.
func examplesOf(s *labelled) []example {
	var examples []example
	var texts []string
	conversation := digest.Sentences(s.Session)
	conversation.EachFeatures(func(said *sentence.Sentence, values []float64) {
		speaker := conversation.Messages[said.Message].Speaker
		examples = append(examples, example{speaker: speaker, values: slices.Clone(values), no: 1})
		texts = append(texts, plain(said.Text))
	})
	stating := func(l label) (found []*example) {
		for i, text := range texts {
			if l.isIn(text) {
				found = append(found, &examples[i])
			}
		}
		return found
	}
	for _, item := range s.Stale {
		found := stating(item)
		for _, e := range found {
			e.no += staleWeight / float64(len(found))
		}
	}
	for _, fact := range s.Facts {
		found := stating(fact)
		for _, e := range found {
			e.yes += 1 / float64(len(found))
			e.no = 0
		}
	}
	for _, question := range s.Questions {
		found := stating(question)
		for _, e := range found {
			e.yes += answerWeight / float64(len(found))
		}
	}
	return examples
}

// fit is logistic regression by gradient descent with Adam's step sizes. Nothing in it is random.
func fit(sessions []*labelled) sentence.Weights {
	const rate, meanMemory, squareMemory = 0.1, 0.9, 0.99
	weights := sentence.NewWeights()
	weights[0] = [sentence.Speakers]float64{-3, -3, -3} // few sentences are needed
	mean := sentence.NewWeights()
	square := sentence.NewWeights()
	for round := 1; round <= rounds; round++ {
		step := rate * float64(rounds-round) / rounds
		for f, row := range gradient(sessions, weights) {
			for speaker, slope := range row {
				mean[f][speaker] = meanMemory*mean[f][speaker] + (1-meanMemory)*slope
				square[f][speaker] = squareMemory*square[f][speaker] + (1-squareMemory)*slope*slope
				usual := math.Sqrt(square[f][speaker] / (1 - math.Pow(squareMemory, float64(round))))
				weights[f][speaker] -= step * mean[f][speaker] / (usual + 1e-9)
			}
		}
	}
	return weights
}

func gradient(sessions []*labelled, weights sentence.Weights) sentence.Weights {
	slopes := sentence.NewWeights()
	for _, s := range sessions {
		for _, e := range s.examples {
			chance := weights.Chance(e.speaker, e.values)
			miss := e.no*chance - e.yes*(1-chance)
			for f, value := range e.values {
				slopes[f][e.speaker] += miss * value
			}
		}
	}
	for f := 1; f < len(weights); f++ { // the first is the bias, which is free
		mean := 0.0
		for _, weight := range weights[f] {
			mean += weight / float64(sentence.Speakers)
		}
		for speaker, weight := range weights[f] {
			slopes[f][speaker] += tie*(weight-mean) + decay*weight
		}
	}
	return slopes
}
