package listing

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
)

func makeSource(name string, texts ...string) Source {
	source := Source{Name: name}
	for i, text := range texts {
		source.Lines = append(source.Lines, SourceLine{Number: i + 1, Text: text})
	}
	return source
}

func TestSourcesArePairedByName(t *testing.T) {
	base := []Source{makeSource("main.comp", "a", "b", "c"), makeSource("noise.glsl", "x", "y")}
	head := []Source{makeSource("colour.glsl", "p", "q"), makeSource("renamed.comp", "a", "b", "C"), makeSource("noise.glsl", "x", "y")}
	diffs := FoldSources(AlignSources(base, head))
	if len(diffs) != 2 || diffs[0].Name != "colour.glsl" || diffs[0].BaseFileIndex != -1 || diffs[1].BaseFileIndex != 0 || diffs[1].Rows[2].Change != Replaced {
		t.Errorf("got %+v", diffs)
	}
}

func TestChangedLinesFollowMovedLines(t *testing.T) {
	base, head := makeSource("a.comp", "load", "gone", "keep", "store"), makeSource("a.comp", "new", "load", "keep", "store")
	for i, cycles := range []uint64{10, 7, 3, 20} {
		base.Lines[i].Cycles = cycles
	}
	for i, cycles := range []uint64{2, 10, 3, 50} {
		head.Lines[i].Cycles = cycles
	}
	var actual []string
	for _, c := range FindChangedLines(AlignSources([]Source{base}, []Source{head}), true, 5) {
		actual = append(actual, fmt.Sprint(c.Text, ":", c.Number, " ", c.HeadCost-c.BaseCost, " ", c.IsRemoved))
	}
	if expected := []string{"store:4 30 false", "gone:2 -7 true", "new:1 2 false"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestFindErrorLine(t *testing.T) {
	sources := []Source{makeSource("a.hlsl", "1", "2"), makeSource("../lib/b.hlsli", "1", "2", "3")}
	for message, expected := range map[string]int{"glslang: a.hlsl:2: 'x' : undeclared": 2, "dxc: lib/b.hlsli:3:7: error": 3, "b.hlsli(1): error": 1, "a.hlsl:9: error": 0} {
		if line := cmp.Or(FindErrorLine(sources, message), &LocatedLine{}); line.Number != expected {
			t.Errorf("%s: line %d, expected %d", message, line.Number, expected)
		}
	}
}
